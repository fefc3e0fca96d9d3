"""Making or editing a lesson: capture a state of the app, and add words to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent
from PySide6.QtWidgets import (
    QInputDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from explorer.gui.lessons import editing
from explorer.gui.lessons.ask_dialog import KINDS, AskDialog, kind_of
from explorer.gui.lessons.preview import SlidePreview
from explorer.gui.lessons.teaching import Teaching
from explorer.gui.phrasing import as_caption, caption_of
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import (
    DELETE_KEYS,
    add_action,
    button,
    column,
    fill_room,
    holder,
    label,
    row,
    scrolling,
)
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.dialogs import ask_which
from explorer.gui.widgets.panels import visible_panels, visible_targets
from explorer.gui.widgets.view import View
from explorer.lessons.draft import Draft
from explorer.pictures import picture_from
from explorer.wording import one_line

_WORDS = {
    "note": "Markdown, with formulas such as $w \\cdot x$. Put $$…$$ on its own line.",
    "question": "What do you ask the students?",
    "answer": "This is shown after Reveal is pressed.",
}


class PageList(QListWidget):
    def __init__(self, delete: Callable[[], None]) -> None:
        super().__init__()
        self._delete = delete
        self.setAccessibleName("Pages")
        self.setFixedHeight(theme().px(88))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            f"QListWidget {{ border: 1px solid {theme().line}; border-radius: 6px; }}"
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._delete() if event.key() in DELETE_KEYS else super().keyPressEvent(event)


class LessonEditor(View):
    def __init__(self, state: State, teaching: Teaching) -> None:
        super().__init__(state, state.document_changed)
        self.name, self.heading = QLineEdit(), QLineEdit(placeholderText="The page's title")
        self.name.setAccessibleName("The lesson's title")
        self.name.textEdited.connect(self._set_title)
        self.heading.setAccessibleName("The page's title")
        self.heading.textEdited.connect(lambda title: self._revise(self.heading, title=title))
        self.list = PageList(self._remove)
        # Not `currentRowChanged`: a list makes its first row current whenever it gains the focus.
        self.list.itemSelectionChanged.connect(self._select)
        self.list.itemActivated.connect(self._select)
        self.tools = {
            name: button("", act, "quiet", tip=tip, icon=name)
            for name, tip, act in (
                ("up", "Move the page up", partial(self._move, -1)),
                ("down", "Move the page down", partial(self._move, 1)),
                ("copy", "Duplicate the page", self._duplicate),
                ("bin", "Delete the page", self._remove),
                ("undo", "Undo", state.undo),
                ("redo", "Redo", state.redo),
            )
        }
        self.words = {}
        for field, hint in _WORDS.items():
            box = self.words[field] = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
            box.setAccessibleName(field.title())
            fill_room(box)
            box.setMinimumHeight(theme().px(46))
            box.textChanged.connect(partial(self._write, field))
        self.moments, self.pointing, self.hiding, self.slide = (QMenu(self) for _ in range(4))
        menus = (
            ("Point at", self.pointing, "Draw a ring around a panel or a control."),
            ("Hide", self.hiding, "Choose the controls that this page hides."),
            (
                "Slide",
                self.slide,
                "Choose the slide's panels, add a picture, or let the note appear line by line.",
            ),
        )
        self.reveal = button(
            "",
            partial(editing.capture_moment, state, revealed=True),
            tip="First set the app up to show the answer. Then click here to store it.",
        )
        self.trouble = label("", "warning", wrap=True)
        self.preview: SlidePreview | None = None
        self.asks = button("", self._edit_ask, tip="Choose how students answer, and give the key.")
        self._page = holder(
            column(
                self.heading,
                *(
                    (column(label(box.accessibleName(), "note"), (box, 1), spacing=1), share)
                    for box, share in zip(self.words.values(), (3, 1, 1), strict=True)
                ),
                self.trouble,
                self.asks,
                row((self.reveal, 1), self._menu_button("Set-up", self.moments), spacing=4),
                row(*(self._menu_button(*each) for each in menus), spacing=4),
                spacing=5,
            )
        )
        tools = [*self.tools.values()]
        self._hint = label("", "note", wrap=True)
        body = column(
            self.name,
            self.list,
            row(*tools[:4], None, *tools[4:], spacing=0),
            self._hint,
            row(
                (
                    button(
                        "Capture a new page",
                        self._capture,
                        "primary",
                        tip="Add a page that shows the app as it is now.",
                    ),
                    1,
                ),
                button(
                    "Text page",
                    self._add_text_page,
                    tip="Add a page with no panel: only words, formulas and a picture.",
                ),
                spacing=4,
            ),
            (self._page, 100),
            None,
            spacing=5,
        )
        self.more = QMenu(self)
        add_action(self.more, "Save as…", partial(teaching.saving.save_draft, elsewhere=True))
        add_handout_actions(self.more, teaching)
        finishing = row(
            button("Try it", teaching.try_draft),
            button("Save", teaching.saving.save_draft),
            self._menu_button("Export", self.more),
            spacing=4,
        )
        self.setLayout(column((scrolling(holder(body)), 1), finishing))

    @property
    def _draft(self) -> Draft:
        return self.state.document.draft

    @property
    def number(self) -> int | None:
        return editing.selected_page(self.state)

    def refresh(self) -> None:
        draft, number, history = self._draft, self.number, self.state.history
        pages = draft.pages
        if self.name.text().strip() != draft.title:
            self.name.setText(draft.title)
        with QSignalBlocker(self.list):
            while self.list.count() > len(pages):
                self.list.takeItem(0)
            self.list.addItems([""] * (len(pages) - self.list.count()))
            for at, page in enumerate(pages):
                title = one_line(page.title or page.question or "Untitled", 60)
                self.list.item(at).setText(f"{at + 1}. {title}")
            if not editing.is_busy(self.state):
                self.list.setCurrentRow(-1 if number is None else number)
        chosen = number is not None
        moves = bool(number), number is not None and number + 1 < len(pages)
        usable = (*moves, chosen, chosen, history.can_undo, history.can_redo)
        for tool, enabled in zip(self.tools.values(), usable, strict=True):
            tool.setEnabled(enabled)
        self._page.setVisible(chosen)
        self._hint.setText(self._advice())
        if self.preview is None:
            self.preview = SlidePreview(self, self.state)
            self.preview.soon.timeout.connect(self._show_trouble)
        self.preview.soon.start()
        if number is not None:
            page = pages[number]
            if self.heading.text() != page.title:
                self.heading.setText(page.title)
            for field, box in self.words.items():
                if box.toPlainText() != getattr(page, field):
                    with QSignalBlocker(box):
                        box.setPlainText(getattr(page, field))
            self.asks.setText(
                f"{KINDS[kind_of(page.ask)]}…" if page.ask else "Let students answer…"
            )
            self.reveal.setText("Replace the reveal" if page.reveal else "Capture the reveal")

    def hideEvent(self, event: QHideEvent) -> None:
        self._stale = True
        if self.preview:
            self.preview.hide()

    def _show_trouble(self) -> None:
        self.trouble.setText(self.preview.trouble if self.preview else "")
        self.trouble.setVisible(bool(self.trouble.text()))

    def _add_text_page(self) -> None:
        editing.add_text_page(self.state)
        self.heading.setFocus()

    def _choose_picture(self) -> None:
        for path in ask_which(self.window(), "Choose a picture")[:1]:
            with self.state.complaining():
                picture = picture_from(path)
                question = "Describe the picture for students who cannot see it:"
                description = QInputDialog.getText(self.window(), "The picture", question)[0]
                self._revise(picture=picture, picture_description=description)
                self.heading.setFocus()  # Which brings the preview up.

    def _advice(self) -> str:
        if opened := self.state.document.page:
            part = "reveal" if opened.revealed else "set-up"
            return f"The app shows the {part} of page {opened.number + 1}."
        if self._draft.pages:
            return "Click a page to see it, or set the app up for a new page."
        return "Set the app up for the first page, then capture it."

    def _menu_button(self, title: str, menu: QMenu, tip: str = "") -> QPushButton:
        made = button(title, role="menu", tip=tip)
        made.setStyleSheet(f"padding-left: {theme().px(7)}px; padding-right: {theme().px(20)}px")
        made.setMenu(menu)
        menu.aboutToShow.connect(self._fill_menus)
        return made

    def _set_title(self, title: str) -> None:
        editing.edit(self.state, partial(replace, title=title.strip()), self.name)

    def _write(self, field: str) -> None:
        self._revise(self.words[field], **{field: self.words[field].toPlainText()})

    def _revise(self, typed_in: QWidget | None = None, **changes: object) -> None:
        if (number := self.number) is not None:
            editing.edit(self.state, lambda draft: draft.revised(number, **changes), typed_in)

    def _edit_ask(self) -> None:
        if (number := editing.wait_for_page(self.state)) is not None:
            dialog = AskDialog(self.window(), self._draft.pages[number].ask)
            if dialog.exec():
                self._revise(ask=dialog.ask)
            dialog.deleteLater()

    def _select(self) -> None:
        if (number := self.list.currentRow()) >= 0:
            editing.select_page(self.state, number)

    def _capture(self) -> None:
        editing.capture_page(self.state)
        self.heading.setFocus()

    def _move(self, way: int) -> None:
        editing.move_page(self.state, way)
        self.list.setFocus()

    def _duplicate(self) -> None:
        editing.duplicate_page(self.state)
        self.list.setFocus()

    def _remove(self) -> None:
        editing.remove_page(self.state)
        self.list.setFocus()

    def _fill_menus(self) -> None:
        if (number := self.number) is None:
            return
        state, page, targets = self.state, self._draft.pages[number], visible_targets(self.window())
        show = partial(editing.select_page, state, number)
        controls = [name for name, widget in targets.items() if isinstance(widget, Control)]
        for menu in (self.moments, self.pointing, self.hiding, self.slide):
            menu.clear()
        add_action(self.moments, "Show the set-up", show)
        if page.reveal:
            add_action(self.moments, "Show the reveal", partial(show, revealed=True))
        capture = partial(editing.capture_moment, state, revealed=False)
        add_action(self.moments, "Replace the set-up with the app as it is", capture)
        for name, target in targets.items():
            pointed = "" if name == page.point_at else name
            title = name if name in controls else target.accessibleName()
            _offer(self.pointing, title, not pointed, partial(self._revise, point_at=pointed))
        for name in dict.fromkeys(["controls", *controls, *page.hide]):
            hide = partial(self._revise, hide=tuple(sorted({*page.hide} ^ {name})))
            _offer(self.hiding, name, name in page.hide, hide)
        for title, field in (
            ("Show no panel", "words_alone"),
            ("Show the note one paragraph at a time", "line_by_line"),
        ):
            is_on = getattr(page, field)
            action = add_action(
                self.slide, title, partial(self._revise, None, **{field: not is_on})
            )
            action.setCheckable(True)
            action.setChecked(is_on)
        add_action(self.slide, "Choose a picture…", self._choose_picture)
        if page.picture:
            add_action(
                self.slide,
                "Remove the picture",
                partial(self._revise, picture="", picture_description=""),
            )
        self.slide.addSeparator()
        slide = page.setup.scene.slide
        titles = {
            name: widget.accessibleName() for name, widget in visible_panels(self.window()).items()
        }
        for panel in dict.fromkeys([*titles, *slide]):
            panels = [other for other in slide if other != panel] + [panel] * (panel not in slide)
            change = partial(Draft.with_slide, number=number, panels=tuple(panels[-2:]))
            choose = partial(editing.edit, state, change)
            _offer(self.slide, titles.get(panel, panel), panel in slide, choose)


def add_handout_actions(menu: QMenu, teaching: Teaching) -> list[QAction]:
    titles = {False: "The lesson as a &handout…", True: "The handout with its a&nswers…"}
    handouts = [
        add_action(menu, title, partial(teaching.export_handout, answers=answers))
        for answers, title in titles.items()
    ]
    others: dict[str, Callable[[], object]] = {
        "The lesson as an &assignment for students…": teaching.export_assignment,
        "The lesson as a web page for p&ractice…": partial(
            teaching.export_web_page, for_marks=False
        ),
        "The assignment as a web pag&e…": partial(teaching.export_web_page, for_marks=True),
    }
    return [*handouts, *(add_action(menu, title, act) for title, act in others.items())]


def _offer(menu: QMenu, name: str, ticked: bool, act: Callable[[], object]) -> None:
    action = add_action(menu, as_caption(caption_of(name)), act)
    action.setCheckable(True)
    action.setChecked(ticked)
