"""The table of marks. It shows the columns that have something in them, and exports them all."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.export.cells import Cells
from explorer.formatted import Formatted
from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import LEFT, RIGHT, width_of
from explorer.gui.widgets.table_view import ROOT, Index, Role, TableView
from explorer.wording import one_line, percent, proportion

if TYPE_CHECKING:
    from explorer.marking.marks import Marks, Submission, Value

_FIRST = ("file", "author", "score", "out_of", "validation_accuracy", "test_accuracy", "problem")


def _cell(name: str, value: "Value") -> str:
    if isinstance(value, str):
        return value
    if name.endswith("accuracy"):
        return percent(value)
    return proportion(value) if name.endswith("f1") else Formatted(f"{value:,}", value)


class _MarksModel(QAbstractTableModel):
    every_column: Sequence[str] = ()
    columns: Sequence[str] = ()
    rows: Sequence[tuple["Submission", dict[str, str]]] = ()
    folder = Path()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        name = self.columns[section]
        if role == Role.TextAlignmentRole:
            return RIGHT if any(isinstance(row[name], Formatted) for _, row in self.rows) else LEFT
        return name if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        (submission, cells), name = self.rows[index.row()], self.columns[index.column()]
        cell = str(submission.path.relative_to(self.folder)) if name == "file" else cells[name]
        if role == Role.TextAlignmentRole:
            return RIGHT if isinstance(cell, Formatted) else LEFT
        if role == Role.ToolTipRole:
            return as_tooltip(one_line(cell, 600))
        return one_line(cell) if role == Role.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self.columns):
            return
        down = order == Qt.SortOrder.DescendingOrder

        def key(row: tuple["Submission", dict[str, str]]) -> tuple[bool, float, str]:
            """Empty cells come last, either way."""
            cell = row[1][self.columns[column]]
            number = cell.value if isinstance(cell, Formatted) else 0
            return bool(cell) == down, number, cell.casefold()

        self.beginResetModel()
        self.rows = sorted(self.rows, key=key, reverse=down)
        self.endResetModel()

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        chosen = [self.rows[at] for at in rows] or self.rows
        return [self.every_column, *([*cells.values()] for _, cells in chosen)]


class MarksTable(TableView):
    marks: "Marks | None" = None

    def __init__(self) -> None:
        self._model = _MarksModel()
        super().__init__("Marks", self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QTableView::item, QHeaderView::section { padding: 0 6px; }")
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(theme().px(26))
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    def enterEvent(self, event: object) -> None:
        """The dialog has a button for exporting, so the table offers no menu of its own."""

    @property
    def chosen(self) -> "Submission | None":
        rows = self.selectionModel().selectedRows()
        return self._model.rows[rows[0].row()][0] if rows else None

    def chosen_in_full(self) -> list[str]:
        """A line for each of the selected row's cells, with its problems first."""
        cells = next((cells for one, cells in self._model.rows if one is self.chosen), {})
        names = sorted(cells, key=lambda name: (name != "problem", not name.endswith("_answer")))
        return [f"{name}: {cells[name]}" for name in names if cells[name]]

    def show_marks(self, marks: "Marks | None", folder: Path) -> None:
        model, self.marks = self._model, marks
        model.beginResetModel()
        model.folder, model.rows, model.every_column = folder, (), ()
        if marks:
            model.every_column = marks.columns
            model.rows = [
                (one, {name: _cell(name, value) for name, value in marks.cells_of(one).items()})
                for one in marks.submissions
            ]
        names = dict.fromkeys([*_FIRST, *model.every_column])
        model.columns = [name for name in names if any(cells[name] for _, cells in model.rows)]
        model.endResetModel()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.set_widths(map(self._width, range(len(model.columns))))

    def _width(self, place: int) -> float:
        t, model, name = theme(), self._model, self._model.columns[place]
        cells = (model.index(row, place).data() for row in range(len(model.rows)))
        needed = max(width_of(text, t.font()) for text in (name, max(cells, key=len))) + t.px(26)
        return min(needed, t.px(480 if name == "problem" else 200))
