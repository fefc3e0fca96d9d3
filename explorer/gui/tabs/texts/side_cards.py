"""The small cards beside the table: where the texts come from, new texts, and the selected one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from explorer.explain.hints import hint
from explorer.gui.phrasing import key_name
from explorer.gui.state.labelling import label_names
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.tabs.texts.table_source import TableSource
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import Size, theme
from explorer.gui.widgets.basics import ENTER_KEYS, button, label
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card


class AboutCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.corpus_changed)
        self.description = label(role="note", wrap=True)
        self.fill("about", "About these texts", [None], self.description)

    def refresh(self) -> None:
        self.description.setText(self.state.corpus.description)


class _NewTextsBox(QPlainTextEdit):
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

    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.document_changed)
        self.box = _NewTextsBox(
            placeholderText="Type or paste texts, one per line.", tabChangesFocus=True
        )
        self.box.setAccessibleName("New texts, one per line")
        self.add = button(
            "Add", self._add, "primary", tip=f"Add these texts ({key_name('Ctrl+Return')})"
        )
        self.add.setEnabled(False)
        self.box.entered.connect(self.add.click)
        self.box.textChanged.connect(self._typed)
        self.fill("new_texts", "New texts", [None, self.add], (self.box, 1))

    def refresh(self) -> None:
        if self.box.toPlainText() != self.state.document.shown.new_texts:
            self.box.setPlainText(self.state.document.shown.new_texts)

    def _typed(self) -> None:
        typed = self.box.toPlainText()
        self.state.do("the new texts", lambda d: d.with_shown(new_texts=typed), self.box)
        self.add.setEnabled(bool(self.state.document.shown.new_texts.strip()))

    def _add(self) -> None:
        first = len(self.state.corpus)
        if self.state.add_new_texts():
            self.state.select_row(first)
            self.added.emit()


def label_entries(state: State) -> list[Entry]:
    """The labels of the selected text, unless it is sealed."""
    corpus, row = state.corpus, state.selected_row
    if row is None or row in sealed_texts(state).rows:
        return []
    labels = corpus.labels[row]
    entries = [Entry(Mark(corpus.class_named[name]), name) for name in labels or ()]
    return entries or [Entry(Mark(None), label_names(labels))]


class TextPane(QPlainTextEdit):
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


def show_selected_text(page: TextPane, state: State, otherwise: str) -> None:
    row, sealed = state.selected_row, sealed_texts(state)
    if row in sealed.rows:
        page.show_text(None, sealed.hint)
    else:
        page.show_text(None if row is None else state.corpus.texts[row], otherwise)


class ReaderCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        table = TableSource.of(state)
        changes = state.corpus_changed, state.selection_changed, table.changed
        super().__init__(state, style, *changes, state.seal_changed, state.player.dataset_changed)
        self._table = table
        self.labels = Legend()
        self.others = label(role="note")
        self.text = TextPane("large")
        self.fill("selected_text", "Selected text", [(self.labels, 1), self.others], (self.text, 1))

    def refresh(self) -> None:
        row = self.state.selected_row
        count = sum(map(len, self._table.selected_spans()))
        self.title.setText("Selected text" if row is None else f"Text {row + 1:,}")
        self.others.setText(
            f"A label is given to all {count:,} selected texts." if count > 1 else ""
        )
        self.labels.show_entries(label_entries(self.state))
        show_selected_text(self.text, self.state, hint("Select a text to read it in full."))
