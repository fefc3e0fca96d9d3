"""The selected text, in full."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from explorer.gui.marks import Mark
from explorer.gui.state import State
from explorer.gui.texts.model import label_names
from explorer.gui.texts.table import TextsTable
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.view import Card


class ReaderCard(Card):
    def __init__(self, state: State, table: TextsTable) -> None:
        changes = (state.corpus_changed, state.selection_changed, table.texts.modelReset)
        super().__init__(state, *changes, table.row_chosen)
        self._table, self._shown = table, ""
        self.labels = Legend()
        self.others = label(role="note")
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("The selected text")
        self.text.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        size = theme().font("large").pixelSize()
        self.text.setStyleSheet(
            f"QPlainTextEdit {{ border: none; padding: 0; font-size: {size}px }}"
        )
        self.text.document().setDocumentMargin(0)
        self.fill("Selected text", [(self.labels, 1), self.others], (self.text, 1))

    def refresh(self) -> None:
        corpus, row, count = (
            self.state.corpus,
            self.state.selected_row,
            self._table.selected_count(),
        )
        self.title.setText("Selected text" if row is None else f"Text {row + 1:,}")
        self.others.setText(f"A label goes to all {count:,} selected texts" if count > 1 else "")
        text, entries = "", []
        if row is not None:
            text, labels = corpus.texts[row], corpus.labels[row]
            entries = [Entry(Mark(corpus.class_named[name]), name) for name in labels or ()]
            entries = entries or [Entry(Mark(None), label_names(labels))]
        self.labels.show_entries(entries)
        self.text.setPlaceholderText("Select a text to read it in full." if row is None else "")
        if text != self._shown:
            self._shown = text
            self.text.setPlainText(text)
