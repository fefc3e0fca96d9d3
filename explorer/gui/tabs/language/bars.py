"""A table in which each row has two bars, one over the other, between its name and its figures."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import RIGHT, width_of, write
from explorer.gui.widgets.picking import Picking


class Row(NamedTuple):
    name: str
    lengths: tuple[float, float]
    """An infinite bar runs to the edge in the colour of danger."""
    colours: tuple[str, str]
    cells: tuple[str, ...]
    key: str | None = None
    """What a click on the row reports."""
    wash: str = ""


class PairedBars(Picking):
    def __init__(self, tallest: int) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        """Of the names, of the bars, and then of each column of figures."""
        self.rows: Sequence[Row] = ()
        self._tallest = theme().px(tallest)
        self._top = theme().px(22)
        self.take_keys(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    @property
    def pitch(self) -> float:
        return max(1, min(self._tallest, (self.height() - self._top) / max(1, len(self.rows))))

    def show_rows(self, headings: Sequence[str], rows: Sequence[Row]) -> None:
        self.headings, self.rows = headings, rows
        self.setAccessibleDescription("; ".join(", ".join((r.name, *r.cells)) for r in rows))
        self.update()

    def row_box(self, index: int) -> QRectF:
        return QRectF(0, self._top + index * self.pitch, self.width(), self.pitch)

    def targets(self) -> list[tuple[QRectF, str]]:
        return [(self.row_box(at), row.key) for at, row in enumerate(self.rows) if row.key]

    def paint(self, painter: QPainter, area: QRect) -> None:
        if not self.rows:
            return
        t, pad = theme(), theme().px(8)
        small, rows = t.font("small"), self.rows
        names = min(max(width_of(row.name, t.font()) for row in rows) + 3 * pad, self.width() / 3)
        cell = max(t.px(86), *(width_of(title, small) + 2 * pad for title in self.headings[2:]))
        figures = self.width() - pad - cell * len(self.headings[2:])
        span = max(0, figures - names - pad)
        finite = [own for row in rows for own in row.lengths if own < float("inf")]
        longest = (max(finite, default=0) or 1) * (1 if len(finite) == 2 * len(rows) else 1.2)
        thickness = min(t.px(9), self.pitch * 0.3)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)

        def write_row(box: QRectF, name: str, cells: Sequence[str], heading: bool) -> None:
            ink, font = (t.muted, small) if heading else (t.ink, t.font())
            write(painter, QRectF(pad, box.top(), names - 2 * pad, box.height()), name, ink, font)
            for place, text in enumerate(cells):
                room = QRectF(figures + place * cell, box.top(), cell, box.height())
                write(painter, room, text, t.danger if text == "∞" else ink, font, RIGHT)

        write_row(QRectF(0, 0, 0, self._top), self.headings[0], self.headings[2:], True)
        write(painter, QRectF(names, 0, span, self._top), self.headings[1], t.muted, small)
        painter.fillRect(QRectF(0, self._top - 1, self.width(), 1), QColor(t.line))
        for index, row in enumerate(rows):
            box = self.row_box(index)
            if row.wash:
                painter.fillRect(box.toRect(), QColor(row.wash))
            for place, (length, colour) in enumerate(zip(row.lengths, row.colours, strict=True)):
                if length > 0:
                    top = box.center().y() + (0.5 if place else -thickness - 0.5)
                    bar = QRectF(names, top, span * min(1, length / longest), thickness)
                    painter.fillRect(bar, QColor(t.danger if length > longest else colour))
            write_row(box, row.name, row.cells, False)
