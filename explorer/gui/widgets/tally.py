"""A sum set out as a table: its terms scroll, and its heading and totals stay in sight."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.gui.marks import Mark, paint_mark
from explorer.gui.phrasing import as_tooltip, number
from explorer.gui.theme import blend, theme
from explorer.gui.widgets.basics import column, scrolling
from explorer.gui.widgets.painted import RIGHT, write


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


def term(amount: float) -> str:
    return number(amount, 4, signed=True)


def sign_colours(snapshot: Snapshot, scored: int) -> tuple[str, str]:
    """The colours of what lowers and of what raises the score of a column."""
    t, styles = theme(), snapshot.dataset.styles
    if snapshot.problem.shares_a_column:
        return t.class_colour(styles[0]), t.class_colour(styles[1])
    return t.class_colour(None), t.class_colour(styles[scored])


class Lines(QWidget):
    clicked = Signal(int)

    def __init__(self, table: QWidget, *, heading: bool = False) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.pitch = theme().px(22)
        self._table, self._heading = table, heading
        self.setMouseTracking(True)

    def show_lines(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.setFixedHeight(len(lines) * self.pitch)
            told = (", ".join((line.name, *line.cells)) for line in lines[:30])
            self.setAccessibleName("; ".join(told))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = event.rect().top() // self.pitch, event.rect().bottom() // self.pitch
        # The table's width less a scroll bar, so that the columns of all its parts line up.
        width = self._table.width() - 12
        with QPainter(self) as painter:
            for index, line in enumerate(self.lines[first : last + 1], first):
                self._paint_line(painter, QRectF(0, index * self.pitch, width, self.pitch), line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        idle = self._line_at(event.position().y()).key is None
        self.setCursor(Qt.CursorShape.ArrowCursor if idle else Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (key := self._line_at(event.position().y()).key) is not None:
            self.clicked.emit(key)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tip = as_tooltip(self._line_at(event.pos().y()).name)
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def _line_at(self, y: float) -> Line:
        index = int(y // self.pitch)
        return self.lines[index] if 0 <= index < len(self.lines) else Line("")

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
