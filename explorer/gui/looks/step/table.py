"""One of a step's tables. Only the rows in sight are written out, so any length is quick."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.arrays import Floats
from explorer.explain.step.account import PHASES, Phase
from explorer.explain.step.quiz import HIDDEN
from explorer.explain.step.tables import Table
from explorer.gui.phrasing import as_tooltip, in_full, number, one_line
from explorer.gui.theme.theme import Size, theme
from explorer.gui.widgets.models import ROOT, Index, Role
from explorer.gui.widgets.painted import LEFT, RIGHT, width_of


def _decimals(values: Floats) -> int:
    """As many as give a column's largest value four digits, so that its points line up."""
    largest = float(abs(values).max(initial=0))
    return min(6, max(0, 3 - math.floor(math.log10(largest)))) if largest else 0


class _Model(QAbstractTableModel):
    table: Table | None = None
    phase: Phase = PHASES[0]
    size: Size = "body"
    decimals: list[int]
    hides: Callable[[int, int], bool]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.table.rows if self.table else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + len(self.table.columns) if self.table else 0

    def cell(self, row: int, place: int) -> str:
        assert self.table is not None
        if place == 0:
            return one_line(self.table.name(row))
        if self.hides(row, place):
            return HIDDEN
        return self.written(float(self.table.columns[place - 1].values[row]), place)

    def written(self, value: float, place: int) -> str:
        """A whole number has no decimals."""
        whole = abs(value - round(value)) < 1e-14
        return number(value, 0 if whole else self.decimals[place - 1])

    def unrounded(self, row: int, place: int) -> str:
        assert self.table is not None
        if place == 0 or self.hides(row, place):
            return self.cell(row, place)
        return in_full(float(self.table.columns[place - 1].values[row]))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if self.table is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return self.table.columns[section - 1].heading if section else self.table.heading
        return (RIGHT if section else LEFT) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        t, table, row, place = theme(), self.table, index.row(), index.column()
        if table is None:
            return None
        if role == Role.DisplayRole:
            return self.cell(row, place)
        if role == Role.ToolTipRole:
            return as_tooltip(self.unrounded(row, place))
        if role == Role.TextAlignmentRole:
            return RIGHT if place else LEFT
        if role == Role.BackgroundRole:
            return QColor(t.accent_wash) if row == table.followed else None
        if role == Role.FontRole:
            return t.font(self.size, bold=place == 0 and row < table.special_rows)
        if role == Role.ForegroundRole and place:
            ahead = PHASES.index(table.columns[place - 1].phase) - PHASES.index(self.phase)
            return QColor(t.muted if ahead > 0 else t.ink if ahead else t.accent)
        return None


class StepTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = _Model(self)
        self.setModel(self.cells)
        self.setAccessibleName("This step's numbers")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
        self._followed: object = None

    def show_table(
        self,
        table: Table,
        phase: Phase,
        hides: Callable[[int, int], bool],
    ) -> None:
        """`hides` says by row and place whether a quiz is keeping a cell back."""
        current = self.currentIndex()
        cells, position = self.cells, self.verticalScrollBar().value()
        cells.beginResetModel()
        cells.table, cells.phase, cells.hides = table, phase, hides
        cells.decimals = [_decimals(column.values) for column in table.columns]
        cells.endResetModel()
        self.setCurrentIndex(cells.index(current.row(), current.column()))
        self._fit()
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)
        followed = (table.heading, table.name(table.followed or 0))
        if followed != self._followed:
            self._followed = followed
            self.scrollTo(cells.index(table.followed or 0, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Figures get the width that they need, in the largest type that leaves room for names."""
        t, cells, room = theme(), self.cells, self.viewport().width()
        if cells.table is None:
            return
        columns = cells.table.columns
        widest = [
            "−" + max((cells.written(value, place) for value in extremes), key=len)
            for place, own in enumerate(columns, 1)
            for extremes in [(abs(own.values).max(), (abs(own.values) % 1).max(), 1.1e-10)]
        ]
        sizes: tuple[Size, ...] = ("large", "body", "small")
        for size in sizes[self.width() < t.px(700) :]:
            widths = [
                max(width_of(figure, t.font(size)), width_of(own.heading, t.font("small")))
                + t.px(10)
                for figure, own in zip(widest, columns, strict=True)
            ]
            cells.size = size
            if sum(widths) + t.px(80) <= room:
                break
        names = max(t.px(56), (room - sum(widths)) * (1 if cells.table.heading == "text" else 0.65))
        spare = max(0.0, room - sum(widths) - names) / len(widths)
        for place, width in enumerate([names, *(width + spare for width in widths)]):
            self.setColumnWidth(place, int(width))
        self.verticalHeader().setDefaultSectionSize(t.font(cells.size).pixelSize() + t.px(8))
