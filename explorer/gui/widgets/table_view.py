"""What every table shares, whatever its model: its cells can be copied and exported."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Protocol, TypeAlias, runtime_checkable

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QEnterEvent,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QPushButton,
    QTableView,
    QWidget,
)

from explorer.errors import Refusal
from explorer.export.cells import Cell, Cells, value_of
from explorer.files import guard
from explorer.gui.theme.theme import theme

Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
MOST_CELLS = 200_000


def copy_cells(rows: Iterable[Iterable[Cell]]) -> None:
    """Put them on the clipboard for a spreadsheet, where no text may be a formula."""
    text = io.StringIO()
    values = (map(value_of, row) for row in rows)
    guarded = ([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in values)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(guarded)
    QApplication.clipboard().setText(text.getvalue().removesuffix("\n"))


def check_size(rows: int, columns: int, cure: str) -> None:
    if rows * columns > MOST_CELLS:
        raise Refusal(f"This table has more than {MOST_CELLS:,} cells. {cure}")


@runtime_checkable
class HasCells(Protocol):
    """The model of a `TableView` that does not make its own cells."""

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        """The headings, then `rows` or all."""


class MenuButton(QPushButton):
    """Opens a table's right-click menu. Its table shows it while the pointer is there."""

    def __init__(self, table: QWidget) -> None:
        super().__init__("…", table)
        self._table = table
        self.setAccessibleName("Copy or export this table")
        self.setToolTip(self.accessibleName())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("padding: 0; min-height: 0")
        self.setFixedSize(theme().px(20), theme().px(18))
        self.clicked.connect(self._open)
        self.hide()

    def appear(self) -> None:
        self.hide()
        self.move(self._free_place())
        self.show()
        self.raise_()

    def _free_place(self) -> QPoint:
        """The top corner, or else the widest gap between the headings, or else the bottom corner.

        Tables paint their headings in different ways, so the gaps are found in their pixels.
        """
        table, width = self._table, self.width()
        strip = table.grab(QRect(0, 0, table.width(), self.height())).toImage()
        scale, corner = strip.devicePixelRatio(), table.width() - width
        slices = [strip.copy(int(x * scale), 0, 1, strip.height()) for x in range(table.width())]
        edges = [x for x in range(1, len(slices)) if slices[x] != slices[x - 1]]
        if max(edges, default=0) <= corner:
            return QPoint(corner, 0)
        start, end = max(pairwise([0, *edges]), key=lambda gap: gap[1] - gap[0])
        if end - start >= width:
            return QPoint((start + end - width) // 2, 0)
        return QPoint(corner, table.height() - self.height())

    def _open(self) -> None:
        table, reason = self._table, QContextMenuEvent.Reason.Mouse
        surface = table.viewport() if isinstance(table, QTableView) else table
        place = self.mapToGlobal(self.rect().center())
        QApplication.sendEvent(
            surface, QContextMenuEvent(reason, surface.mapFromGlobal(place), place)
        )


class TableView(QTableView):
    """What tables of any model share: no grid, sizes set by hand, and Tab moves on."""

    def __init__(self, name: str, model: QAbstractItemModel) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.more = MenuButton(self)

    def as_cells(self) -> Cells:
        """The headings, then every row."""
        model = self.model()
        assert isinstance(model, HasCells)
        return model.as_cells()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt would copy one cell, cut short and unguarded."""
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
        elif isinstance(model := self.model(), HasCells):
            if rows := sorted({index.row() for index in self.selectedIndexes()}):
                copy_cells(model.as_cells(rows))
            elif model.rowCount() * self.horizontalHeader().count() <= MOST_CELLS:
                copy_cells(model.as_cells())

    def enterEvent(self, event: QEnterEvent) -> None:
        self.more.appear()

    def leaveEvent(self, event: QEvent) -> None:
        self.more.hide()

    def fit(self) -> None:
        """Share out the room among the columns."""

    def set_widths(self, widths: Iterable[float]) -> None:
        for place, width in enumerate(widths):
            self.setColumnWidth(place, int(width))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()
