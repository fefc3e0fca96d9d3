"""The main window, which only assembles."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QShortcut,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from explorer.gui.export.exports import Exports
from explorer.gui.export.reporting import Reporting
from explorer.gui.files.opening import Opening
from explorer.gui.files.recovery import RecoveryOffer
from explorer.gui.files.saving import Saving
from explorer.gui.lessons.panel import LessonPanel
from explorer.gui.lessons.teaching import Teaching
from explorer.gui.shell import menus
from explorer.gui.shell.appearance import Appearance
from explorer.gui.shell.handout import write_handout
from explorer.gui.shell.header import Header
from explorer.gui.shell.notices import Banner
from explorer.gui.shell.view_menu import ViewMenu, help_menu, panel_menu
from explorer.gui.shell.workspace import Workspace
from explorer.gui.state.state import Notice, State
from explorer.gui.widgets.basics import column, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.panels import panel_around
from explorer.gui.widgets.table_menu import add_table_actions, table_around
from explorer.gui.widgets.terms import explain_terms_in
from explorer.gui.widgets.view import Pages, View
from explorer.lessons.scene import Tab
from explorer.lessons.schema import Lesson
from explorer.project.loading import LoadRequest
from explorer.work import Work


def _write_web_page(lesson: Lesson, path: Path) -> Work[list[str]]:
    from explorer.gui.shell.web_lesson import write_lesson_page  # The app starts without it.

    return write_lesson_page(lesson, path)


class Body(QWidget):
    """Every widget of the window. It holds no state, so that a new theme can make it anew."""

    def __init__(
        self,
        state: State,
        style: PanelStyle,
        teaching: Teaching,
        menus: Sequence[QMenu],
        texts: QMenu,
    ):
        super().__init__()
        self._state = state
        self.workspace = Workspace(state, style)
        self.header = Header(state, menus, texts)
        self.lessons = LessonPanel(state, style, teaching)
        below = row((self.workspace, 1), (self.lessons, 1), spacing=0)
        self.setLayout(column(style.off_slide(self.header), (below, 1), spacing=0))
        explain_terms_in(self)
        self.banner = Banner(self.workspace, state)
        # A click on anything that takes no keys brings them back to the tab.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.workspace)
        state.scene.changed.connect(self._follow_scene)
        self._follow_scene()

    def focusNextPrevChild(self, next: bool) -> bool:
        """The keys of a widget that is hidden go to the tab, not to whatever slider comes next."""
        losing = self.window().focusWidget()
        if losing and not losing.isVisible() and not losing.isAncestorOf(self.workspace.pages):
            self.setFocus()
            return True
        return super().focusNextPrevChild(next)

    def _follow_scene(self) -> None:
        choices = self._state.scene.choices
        self.lessons.setVisible(bool(choices.lessons))
        is_covered = choices.words_alone and not choices.full_app
        self.setFocusProxy(self.lessons if is_covered else self.workspace)
        self.workspace.setVisible(not is_covered)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = state = State(self)
        self.saving = Saving(self, state)
        Reporting(self, state, self.saving.save)
        self.teaching = Teaching(self, state, self.saving, write_handout, _write_web_page)
        self.opening = opening = Opening(self, state, self.saving, self.teaching.open)
        opening.assignment_opened.connect(self.teaching.resume)
        self.recovery_offer = RecoveryOffer(
            state, self.saving.recovery, opening.offer_recovery, lambda: not self.banner.isHidden()
        )
        self.appearance = Appearance(self, state.scene)
        self._texts_menu = menus.texts_menu(self, opening)
        self.menus = [
            menus.FileMenu(
                self,
                state,
                opening,
                self.saving,
                self._texts_menu,
                Exports(self, state),
                self.teaching,
            ),
            menus.EditMenu(self, state, opening),
            menus.run_menu(self, state.player, self._click),
            ViewMenu(self, state, self.appearance),
        ]
        self.menus.append(help_menu(self, state, self.menus))
        # Their keys must work on a slide too, where the menus are hidden.
        self.addActions([action for menu in self.menus for action in menu.actions()])
        # A presenter's clicker sends these. Tables keep them, except in front of a class.
        self._clicker = [QShortcut(QKeySequence(key), self) for key in ("PgUp", "PgDown")]
        self._clicker[0].activated.connect(lambda: self._click(False))
        self._clicker[1].activated.connect(lambda: self._click(True))
        self._waiting: Notice | None = None
        """The notice that was up when the body was last made anew."""
        self._build()
        self.setAcceptDrops(True)
        self.setMinimumSize(900, 460)
        self.appearance.about_to_present.connect(self.teaching.try_edited)
        self.appearance.changing.connect(self._retire_body)
        self.appearance.changed.connect(self._build)
        self.teaching.course.changed.connect(self._enable_page_keys)
        state.document_changed.connect(self._show_title)
        state.opened.connect(self._opened)

    @property
    def header(self) -> Header:
        return self.body.header

    @property
    def pages(self) -> Pages:
        return self.body.workspace.pages

    @property
    def banner(self) -> Banner:
        return self.body.banner

    def show_tab(self, name: Tab) -> QWidget:
        self.state.scene.set(tab=name)
        return self.pages.open(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        combination = event.keyCombination()
        modifiers = combination.keyboardModifiers() & ~Qt.KeyboardModifier.KeypadModifier
        keys = QKeySequence(combination.key().value | modifiers.value).toString()
        if command := menus.run_keys(self.state.player).get(keys):
            command[1]()
        elif keys in ("PgUp", "PgDown", "P", "N"):
            self._click(forward=keys in ("PgDown", "N"))
        elif keys == "Esc" and self.state.scene.choices.fill and not self.appearance.style.slide:
            self.state.scene.set(fill=None)
        elif keys == "Esc" and self.appearance.presenting:
            self.appearance.toggle_presenting()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if name := panel_around(clicked := self.childAt(event.pos())):
            menu = panel_menu(self, self.state, name, clicked)
            if table := table_around(clicked):
                menu.addSeparator()
                add_table_actions(menu, self, self.state, table)
            menu.popup(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.opening.open(
            LoadRequest([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        waiting = self.state.worker.waiting
        event.setAccepted(not waiting and self.saving.may_close())
        if event.isAccepted():
            self.saving.recovery.close()
            self.state.close()

    def _build(self) -> None:
        self.body = Body(
            self.state, self.appearance.style, self.teaching, self.menus, self._texts_menu
        )
        self.setCentralWidget(self.body)
        self.body.show()
        self.body.setFocus()
        if self._waiting:
            self.banner.show_notice(self._waiting)
        self._enable_page_keys()

    def _retire_body(self) -> None:
        self._waiting = self.banner.waiting
        self.body.hide()
        self.header.menus.clear()
        # Qt would restyle every tab that is still there, for nothing.
        self.pages.delete_others()
        self.takeCentralWidget()
        self.body.deleteLater()

    def _enable_page_keys(self) -> None:
        for shortcut in self._clicker:
            shortcut.setEnabled(
                self.appearance.presenting or self.teaching.course.lesson is not None
            )

    def _click(self, forward: bool) -> None:
        """Turn a lesson's page; or else move a view in sight that has phases; or else step."""
        course, player = self.teaching.course, self.state.player
        views = self.body.findChildren(View)
        if course.lesson:
            course.forward() if forward else course.back()
            self.appearance.return_to_slide()
        elif not any(view.isVisible() and view.advance(forward) for view in views):
            player.step_forward() if forward else player.step_back()

    def _opened(self) -> None:
        corpus = self.state.corpus
        if (corpus.mostly_unlabelled or not len(corpus)) and not self.state.document.page:
            self.show_tab("texts")

    def _show_title(self) -> None:
        unsaved = " (unsaved)" if self.state.unsaved else ""
        name = self.state.path.name if self.state.path else self.state.document.project.corpus.name
        self.setWindowTitle(f"{name}{unsaved} – SGD Explorer")
