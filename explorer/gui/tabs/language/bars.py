"""A table in which each row has two bars, one over the other, between its name and its figures."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy

from explorer.export.cells import Cells
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import width_of
from explorer.gui.widgets.table import LineTable, TableLine


class BarPair(NamedTuple):
    name: str
    lengths: tuple[float, float]
    """An infinite bar runs to the edge in the colour of danger."""
    colours: tuple[str, str]
    cells: tuple[str, ...]
    key: str | None = None
    """What a click on the row reports."""
    wash: str = ""


class PairedBars(LineTable):
    rows: Sequence[BarPair] = ()

    def __init__(self, name: str, tallest: int) -> None:
        super().__init__(name, scrolls=True)
        self._tallest, self._longest = theme().px(tallest), 1.0
        self._names = 0.0
        self._cells: list[float] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_rows(self, headings: Sequence[str], rows: Sequence[BarPair], reach: float = 0) -> None:
        """`headings` are of the names, of the bars, and then of each column of figures.

        The scale goes at least as far as `reach`.
        """
        t, self.rows = theme(), rows
        names = [width_of(row.name, t.font()) for row in rows]
        self._names = max([width_of(headings[0], t.font("small")), *names]) + t.px(24)
        columns = zip(*(row.cells for row in rows), strict=True)
        self._cells = [
            max(width_of(heading, t.font("small")), *(width_of(cell, t.font()) for cell in cells))
            + t.px(22)
            for heading, cells in zip(headings[2:], columns, strict=False)
        ]
        finite = [length for row in rows for length in row.lengths if length < float("inf")]
        room = 1 if len(finite) == 2 * len(rows) else 1.2
        self._longest = max(reach, room * max(finite, default=0)) or 1
        lines = [TableLine(row.name, ("", *row.cells), key=row.key, wash=row.wash) for row in rows]
        self.show_lines(TableLine(headings[0], (*headings[1:],)), lines)
        self.viewport().update()

    def as_cells(self, rows: Iterable[int] = ()) -> Cells:
        return [[name, *figures] for name, _, *figures in super().as_cells(rows)]

    def fit(self) -> None:
        if self.rows:
            room, figures = self.width(), self._cells
            names = min(self._names, 0.4 * room)
            self.set_widths([names, max(0, room - names - sum(figures)), *figures])
            pitch = min(self._tallest, (self.height() - self.pitch) // len(self.rows))
            self.verticalHeader().setDefaultSectionSize(max(1, pitch))

    def paint_cell(self, painter: QPainter, box: QRectF, row: int, place: int) -> None:
        if place != 1:
            super().paint_cell(painter, box, row, place)
            return
        t, pair = theme(), self.rows[row]
        thickness, span = min(t.px(9), box.height() * 0.3), box.width() - t.px(8)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for down, length, colour in zip(
            (-thickness - 0.5, 0.5), pair.lengths, pair.colours, strict=True
        ):
            if length > 0:
                share = length / self._longest
                bar = QRectF(box.left(), box.center().y() + down, span * min(1, share), thickness)
                painter.fillRect(bar, QColor(t.danger if share > 1 else colour))
