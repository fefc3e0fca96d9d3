"""The words with the largest weights for each class, as bars."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from explorer.experiment.snapshot import Snapshot
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.arrows import arrow_of, next_towards
from explorer.gui.widgets.basics import ENTER_KEYS, scroller_of
from explorer.gui.widgets.painted import CENTRE, RIGHT, Painted, draw_focus, width_of, write
from explorer.wording import figure, in_full, one_line


class Bar(NamedTuple):
    box: QRectF
    feature: str
    column: str
    weight: float


class WeightBars(Painted):
    """Tab gives it the keys. The arrows then move a frame from bar to bar, and Enter picks."""

    clicked = Signal(str, str)
    """A feature, and the class that its weight scores."""
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.bars: list[Bar] = []
        """As they were last painted."""
        self._cursor = QPointF()
        """A place, not a bar's number, since the bars change as the run plays."""
        self._selected: str | None = None
        self._full_bar = 1.0
        self.setAccessibleName("The words with the largest weights for each class")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)

    def show_snapshot(self, snapshot: Snapshot | None, selected: str | None = None) -> None:
        if not (snapshot and self.snapshot and snapshot.problem is self.snapshot.problem):
            self._full_bar = 1.0
        self.snapshot, self._selected = snapshot, selected
        if snapshot:
            # The scale holds still as long as it can, so that shrinking weights are seen to shrink.
            lowest = snapshot.weights.min() if len(snapshot.bias) == 1 else 0.0
            largest = float(max(snapshot.weights.max(), -lowest, 0.25))
            if not self._full_bar / 8 <= largest <= self._full_bar:
                self._full_bar = 1.25 ** math.ceil(math.log(largest, 1.25))
            lines = math.ceil(len(snapshot.problem.classes) / 2)
            # Four classes stay in sight with two words each. More scroll, and keep three.
            self.setMinimumHeight(theme().px(19) * {1: 0, 2: 2 * 3}.get(lines, lines * 4))
        self.update()

    def paint(self, painter: QPainter) -> None:
        self.bars = []
        in_sight = QRectF(self.visibleRegion().boundingRect().united(self.exposed))
        if self.snapshot is None or self.snapshot.zeros == self.snapshot.weights.size:
            text = "Every weight is 0." if self.snapshot else "There is no model yet."
            write(painter, in_sight, text, theme().muted, align=CENTRE)
            return
        count, gap = len(self.snapshot.problem.classes), theme().px(14)
        width, height = (self.width() - gap) / 2, self.height() / math.ceil(count / 2)
        for index in range(count):
            block = QRectF(index % 2 * (width + gap), index // 2 * height, width, height)
            if block.intersects(in_sight):
                self._paint_class(painter, self.snapshot, index, block)
        if self.hasFocus() and (bar := self._at_cursor()):
            draw_focus(painter, bar.box)

    def tip_at(self, place: QPointF) -> str:
        return f"{bar.feature}: {in_full(bar.weight)}" if (bar := self._bar_at(place)) else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        idle = self._bar_at(event.position()) is None
        self.setCursor(Qt.CursorShape.ArrowCursor if idle else Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (bar := self._bar_at(event.position())):
            self.cleared.emit()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(bar.feature, bar.column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar, way = self._at_cursor(), arrow_of(event)
        if bar and way:
            corners = np.array([[other.box.left(), other.box.top()] for other in self.bars]).T
            if (place := next_towards(corners, bar.box.topLeft(), way)) is not None:
                box = self.bars[place].box
                self._cursor = box.topLeft()
                if area := scroller_of(self):
                    area.ensureVisible(0, round(box.center().y()), 0, round(2.5 * box.height()))
                self.update()
        elif bar and event.key() in ENTER_KEYS:
            self.clicked.emit(bar.feature, bar.column)
        else:
            super().keyPressEvent(event)

    def _bar_at(self, place: QPointF) -> Bar | None:
        return next((bar for bar in self.bars if bar.box.contains(place)), None)

    def _at_cursor(self) -> Bar | None:
        def distance(bar: Bar) -> float:
            return (bar.box.topLeft() - self._cursor).manhattanLength()

        return min(self.bars, key=distance, default=None)

    def _paint_class(
        self, painter: QPainter, snapshot: Snapshot, index: int, block: QRectF
    ) -> None:
        t, style, problem = theme(), snapshot.dataset.styles[index], snapshot.problem
        pitch = t.px(19 if block.height() < t.px(260) else 23)
        line = QRectF(block.left(), block.top(), block.width(), pitch - 2)
        paint_mark(painter, QPointF(line.left() + t.px(6), line.center().y()), t.px(4), Mark(style))
        name = one_line(style.name, 60)
        write(painter, line.adjusted(t.px(16), 0, 0, 0), name, t.ink, t.font(bold=True))

        # With a single column, the first class's words are those with negative weights.
        shared = problem.shares_a_column
        column, sign = (0, 2 * index - 1) if shared else (index, 1)
        fill = blend(t.card, t.class_colour(style), 0.34)
        for feature in snapshot.strongest(
            index, max(1, int((block.height() + 1) // pitch) - 1)
        ).tolist():
            weight = float(snapshot.weights[feature, column])
            if weight * sign < 1e-14:
                break
            line = line.translated(0, pitch)
            bar = QRectF(line.topLeft(), line.size())
            bar.setWidth(max(1.0, (line.width() - t.px(52)) * abs(weight) / self._full_bar))
            painter.fillRect(bar, fill)
            word = problem.features[feature]
            if word == self._selected:
                painter.setPen(QColor(t.ink))
                painter.drawRect(line.adjusted(0, 0, -1, -1))
            written = figure(weight, signed=True)
            room = line.adjusted(3, 0, -width_of(written, t.font("small")) - 7, 0)
            write(painter, room, word, t.ink)
            write(painter, line.adjusted(0, 0, -3, 0), written, t.ink, t.font("small"), RIGHT)
            self.bars.append(Bar(line, word, problem.columns[column], weight))
