"""The corpus as a table. A cell is looked up only when it is painted."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from explorer.corpus import annotations
from explorer.corpus.corpus import Corpus, Part
from explorer.experiment.dataset import Dataset
from explorer.explain.guesses import Guesses
from explorer.export.cells import Cells
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.labelling import label_names
from explorer.gui.state.sealed_texts import SealedTexts
from explorer.gui.widgets.table_view import ROOT, Index, Role
from explorer.wording import one_line, percent

NUMBER, TEXT, LABEL, PART = range(4)
HEADINGS = ("No.", "Text", "Label", "Part")
GUESS = PART + 1
"""The column of the model's guesses, while they are shown."""
BY_THE_MODEL = " (by the model)"
_SHOWN_ELSEWHERE = (annotations.BY_MODEL, *annotations.OF_A_MERGE)


class TextsModel(QAbstractTableModel):
    """A *row* is a text's place in the corpus, and a *line* is its place in the table."""

    def __init__(self) -> None:
        super().__init__()
        self.corpus = Corpus()
        self.dataset: Dataset | None = None
        self.sealed = SealedTexts()
        self.rows: Sequence[int] = ()
        """The row of each line, in rising order."""
        self.guesses: Guesses | None = None
        self.has_guesses = False
        self._headings: tuple[str, ...] = HEADINGS

    def show_rows(self, corpus: Corpus, rows: Sequence[int]) -> None:
        self.beginResetModel()
        self.corpus, self.rows = corpus, rows
        self.endResetModel()

    def show_columns(self, with_guesses: bool) -> bool:
        """Returns whether the columns have changed."""
        others = (name for name in self.corpus.columns if name not in _SHOWN_ELSEWHERE)
        headings = (*HEADINGS, *["Model's guess"] * with_guesses, *others)
        if headings == self._headings:
            return False
        self.beginResetModel()
        self._headings, self.has_guesses = headings, with_guesses
        self.endResetModel()
        return True

    def cell(self, row: int, column: int) -> str:
        if column == NUMBER:
            return f"{row + 1:,}"
        if row in self.sealed.rows and column != PART:
            return {TEXT: self.sealed.hint, LABEL: "sealed"}.get(column, "")
        if column == TEXT:
            return self.corpus.texts[row]
        if column == LABEL:
            names = label_names(self.corpus.labels[row])
            return f"{names}{BY_THE_MODEL}" if annotations.is_by_model(self.corpus, row) else names
        if column == GUESS and self.has_guesses:
            return self._guess(row)
        if column == PART:
            return self._part(row)
        cells = self.corpus.columns.get(self._headings[column])
        return cells[row] if cells else ""

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        places = range(TEXT, len(self._headings))
        chosen = [self.rows[line] for line in rows] or self.rows
        lines: Cells = [[row + 1, *(self.cell(row, at) for at in places)] for row in chosen]
        return [self._headings, *lines]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return one_line(self.cell(self.rows[index.row()], index.column()), 400)
        if role == Role.ToolTipRole and index.column() not in (NUMBER, TEXT, PART):
            return as_tooltip(one_line(self.cell(self.rows[index.row()], index.column()), 1500))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return one_line(self._headings[section], 60)
        return None

    def _guess(self, row: int) -> str:
        guesses = self.guesses
        if guesses is None or (place := guesses.place_of(row)) is None:
            return ""
        return f"{label_names(guesses.labels_at(place))} ({percent(guesses.confidence[place])})"

    def _part(self, row: int) -> str:
        # The dataset follows an edit a moment later, so its rows may be those of other texts.
        if self.dataset is None or self.dataset.source.texts is not self.corpus.texts:
            return ""
        part = Part(self.dataset.parts[row])
        return "" if part == Part.UNUSED else part.name.lower()
