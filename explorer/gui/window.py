"""The main window, which only assembles."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QMainWindow, QWidget

from explorer.gui import menus
from explorer.gui.header import Header
from explorer.gui.notices import Banner
from explorer.gui.opening import Opening, Request
from explorer.gui.saving import Saving
from explorer.gui.state import State
from explorer.gui.widgets.basics import column, holder
from explorer.gui.widgets.view import Pages, made_from

# A tab's code is loaded when the tab is first shown, to keep the launch short.
TABS = {
    "Texts": "explorer.gui.texts.tab.TextsTab",
    "Vectors": "explorer.gui.vectors.tab.VectorsTab",
    "Train": "explorer.gui.train.tab.TrainTab",
    "Evaluate": "explorer.gui.evaluate.tab.EvaluateTab",
    "Language model": "explorer.gui.language.tab.LanguageTab",
}


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = state = State(self)
        self.saving = Saving(self, state)
        self.opening = opening = Opening(self, state, self.saving)
        texts = menus.texts_menu(self, opening)
        bar = [
            menus.FileMenu(self, opening, self.saving, texts),
            menus.EditMenu(self, state, opening),
            menus.run_menu(self, state.player),
            menus.view_menu(self, state, TABS),
        ]
        self.header = Header(state, bar, texts, TABS)
        self.pages = Pages({name: partial(made_from, home, state) for name, home in TABS.items()})
        self.body = body = holder(column(self.header, (self.pages, 1), spacing=0))
        # A click on anything that takes no keys brings them back to the tab.
        body.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(body)
        self.banner = Banner(self.pages, state)
        self.setAcceptDrops(True)
        self.header.tabs.currentChanged.connect(self._tab_chosen)
        state.saved_changed.connect(self._show_title)
        state.opened.connect(self._opened)
        state.scene.changed.connect(self._follow_scene)
        self._follow_scene()

    def show_tab(self, name: str) -> QWidget:
        self.state.scene.set("tab", name)
        return self.pages.open(self.pages.name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        combination = event.keyCombination()
        modifiers = combination.keyboardModifiers() & ~Qt.KeyboardModifier.KeypadModifier
        keys = QKeySequence(combination.key().value | modifiers.value).toString()
        if command := menus.run_keys(self.state.player).get(keys):
            command[1]()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.banner.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.opening.open(Request([Path(url.toLocalFile()) for url in urls if url.isLocalFile()]))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.saving.may_discard())
        if event.isAccepted():
            self.saving.recovery.forget()
            self.state.close()

    def _follow_scene(self) -> None:
        name = self.state.scene.get("tab")
        name = name if name in TABS else "Train"
        if name != self.pages.name:
            tab = self.pages.open(name)
            self.header.tabs.setCurrentIndex(list(TABS).index(name))
            self.body.setFocusProxy(tab)
            tab.setFocus()

    def _tab_chosen(self, index: int) -> None:
        self.show_tab(list(TABS)[index])

    def _opened(self) -> None:
        corpus = self.state.corpus
        if 2 * corpus.labelled_count < len(corpus) or not len(corpus):
            self.show_tab("Texts")

    def _show_title(self) -> None:
        unsaved = " (unsaved)" if self.state.unsaved else ""
        name = self.state.path.name if self.state.path else self.state.corpus.name
        self.setWindowTitle(f"{name}{unsaved} – SGD Explorer")
