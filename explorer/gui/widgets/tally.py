"""A sum set out as a table: its terms scroll, and its heading and totals stay in sight."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import column, scrolling
from explorer.gui.widgets.painted import RIGHT, write
from explorer.gui.widgets.picking import Picking


class Line(NamedTuple):
    name: str
    cells: tuple[str, ...] = ()
    """Figures, of which the last is at the right edge."""
    bar: float = 0.0
    """The length of a bar behind the name, from 0 to 1."""
    colour: str = ""
    mark: Mark | None = None
    key: int | None = None
    """What a click on the line reports."""
    strong: bool = False


class Lines(Picking):
    def __init__(self, table: QWidget, *, heading: bool = False) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.pitch = theme().px(22)
        self._table, self._heading = table, heading

    def show_lines(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.setFixedHeight(len(lines) * self.pitch)
            self.take_keys(any(line.key is not None for line in lines))
            told = (", ".join((line.name, *line.cells)) for line in lines[:30])
            self.setAccessibleName("; ".join(told))
            self.update()

    def targets(self) -> list[tuple[QRectF, int]]:
        keyed = enumerate(line.key for line in self.lines)
        return [(self._box(index), key) for index, key in keyed if key is not None]

    def paint(self, painter: QPainter, area: QRect) -> None:
        first, last = area.top() // self.pitch, area.bottom() // self.pitch
        for index, line in enumerate(self.lines[first : last + 1], first):
            self._paint_line(painter, self._box(index), line)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            for line in self.lines[event.pos().y() // self.pitch :][:1]:
                QToolTip.showText(event.globalPos(), as_tooltip(line.name), self)
            return True
        return super().event(event)

    def _box(self, index: int) -> QRectF:
        # The table's width less a scroll bar, so that the columns of all its parts line up.
        return QRectF(0, index * self.pitch, self._table.width() - 12, self.pitch)

    def _paint_line(self, painter: QPainter, box: QRectF, line: Line) -> None:
        t = theme()
        font = t.font("small" if self._heading else "body", bold=line.strong)
        ink, cell = t.muted if self._heading else t.ink, t.px(94)
        name = box.adjusted(t.px(18) if line.mark else 0, 2, -cell * len(line.cells), -2)
        if line.strong and not line.colour:
            painter.fillRect(box, QColor(t.accent_wash))
        if line.bar:
            bar = QRectF(name.left(), name.top(), name.width() * line.bar, name.height())
            painter.fillRect(bar, blend(t.card, line.colour, 0.3))
        if line.mark:
            paint_mark(painter, QPointF(t.px(8), box.center().y()), t.px(4), line.mark)
        if self._heading:
            painter.fillRect(QRectF(0, box.bottom() - 1, box.width(), 1), QColor(t.line))
        write(painter, name.adjusted(4, 0, -4, 0), line.name, ink, font)
        for place, text in enumerate(line.cells):
            room = QRectF(name.right() + place * cell, box.top(), cell - 4, box.height())
            write(painter, room, text, ink, font, RIGHT)


class Tally(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.terms, self.totals = Lines(self, heading=True), Lines(self), Lines(self)
        self._area = scrolling(self.terms)
        self._area.setMinimumHeight(self.terms.pitch)
        self._rule = QWidget(autoFillBackground=True)
        self._rule.setPalette(QColor(theme().muted))
        self._rule.setFixedHeight(1)
        rule = column(self._rule)
        rule.setContentsMargins(0, 0, 12, 0)
        self.setLayout(column(self.heading, (self._area, 1), rule, self.totals, spacing=0))
        self.totals.setFixedHeight(0)

    def show_sum(self, heading: Line, terms: Sequence[Line], totals: Sequence[Line] = ()) -> None:
        self.heading.show_lines([heading])
        self.terms.show_lines(terms)
        self.totals.show_lines(totals)
        self._rule.setVisible(bool(totals))
