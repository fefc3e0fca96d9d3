"""A box to type or paste new texts."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from explorer.gui.state import State
from explorer.gui.widgets.basics import ENTER_KEYS, button
from explorer.gui.widgets.view import Card


class _Box(QPlainTextEdit):
    entered = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.entered.emit()
        else:
            self.insertPlainText("\n")
            self.ensureCursorVisible()


class AddCard(Card):
    added = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state, state.corpus_changed)
        self.box = _Box(placeholderText="Type or paste texts, one a line.", tabChangesFocus=True)
        self.box.setAccessibleName("New texts, one a line")
        self.add = button("Add", self._add, "primary", tip="Add these texts (Ctrl+Enter)")
        self.add.setEnabled(False)
        self.box.entered.connect(self.add.click)
        self.box.textChanged.connect(self._typed)
        self.fill("New texts", [None, self.add], (self.box, 1))

    def refresh(self) -> None:
        if self.box.toPlainText() != self.state.new_texts:
            self.box.setPlainText(self.state.new_texts)

    def _typed(self) -> None:
        self.state.set_new_texts(self.box.toPlainText())
        self.add.setEnabled(bool(self.state.new_texts.strip()))

    def _add(self) -> None:
        first = len(self.state.corpus)
        if self.state.add_new_texts():
            self.state.select_row(first)
            self.added.emit()
