"""The selected text, in full."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from explorer.corpus.corpus import Corpus
from explorer.gui.marks import Mark
from explorer.gui.state import State
from explorer.gui.texts.labelling import label_names
from explorer.gui.texts.table import TextsTable
from explorer.gui.theme import Size, theme
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.view import Card


def label_entries(corpus: Corpus, row: int) -> list[Entry]:
    labels = corpus.labels[row]
    entries = [Entry(Mark(corpus.class_named[name]), name) for name in labels or ()]
    return entries or [Entry(Mark(None), label_names(labels))]


class Page(QPlainTextEdit):
    """A text to read, which keeps its place until another is shown."""

    def __init__(self, size: Size) -> None:
        super().__init__(readOnly=True)
        self._shown = ""
        self.setAccessibleName("The selected text")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        pixels = theme().font(size).pixelSize()
        self.setStyleSheet(f"QPlainTextEdit {{ border: none; padding: 0; font-size: {pixels}px }}")
        self.document().setDocumentMargin(0)

    def show_text(self, text: str | None, otherwise: str) -> None:
        self.setPlaceholderText(otherwise if text is None else "")
        if (text or "") != self._shown:
            self._shown = text or ""
            self.setPlainText(self._shown)


class ReaderCard(Card):
    def __init__(self, state: State, table: TextsTable) -> None:
        changes = (state.corpus_changed, state.selection_changed, table.texts.modelReset)
        super().__init__(state, *changes, table.row_chosen)
        self._table = table
        self.labels = Legend()
        self.others = label(role="note")
        self.text = Page("large")
        self.fill("Selected text", [(self.labels, 1), self.others], (self.text, 1))

    def refresh(self) -> None:
        corpus, row = self.state.corpus, self.state.selected_row
        count = self._table.selected_count()
        self.title.setText("Selected text" if row is None else f"Text {row + 1:,}")
        self.others.setText(f"A label goes to all {count:,} selected texts" if count > 1 else "")
        self.labels.show_entries([] if row is None else label_entries(corpus, row))
        text = None if row is None else corpus.texts[row]
        self.text.show_text(text, "Select a text to read it in full.")
