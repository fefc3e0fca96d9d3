"""The strongest words of each class, as bars."""

import math

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import as_tooltip, figure, in_full, one_line
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.painted import CENTRE, RIGHT, width_of, write
from explorer.gui.widgets.picking import Picking


class WeightBars(Picking):
    """A click reports a feature, and the class that its weight scores."""

    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.bars: list[tuple[QRectF, str, str]] = []
        """Where each feature was last painted, and for which column."""
        self._weights: list[float] = []
        self._selected: str | None = None
        self._full_bar = 1.0
        self.setAccessibleName("The strongest words of each class")
        self.take_keys(True)

    def show_weights(self, snapshot: Snapshot | None, selected: str | None) -> None:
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

    def targets(self) -> list[tuple[QRectF, tuple[str, str]]]:
        return [(box, (feature, column)) for box, feature, column in self.bars]

    def paint(self, painter: QPainter, area: QRect) -> None:
        self.bars, self._weights = [], []
        in_sight = QRectF(self.visibleRegion().boundingRect().united(area))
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

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            for (box, word, _), weight in zip(self.bars, self._weights, strict=True):
                if box.contains(event.pos()):
                    tip = as_tooltip(f"{word}: {in_full(weight)}")
                    QToolTip.showText(event.globalPos(), tip, self, box.toRect())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if not any(box.contains(event.position()) for box, _, _ in self.bars):
            self.cleared.emit()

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
            write(
                painter,
                line.adjusted(3, 0, -width_of(written, t.font("small")) - 7, 0),
                word,
                t.ink,
            )
            write(painter, line.adjusted(0, 0, -3, 0), written, t.ink, t.font("small"), RIGHT)
            self.bars.append((line, word, problem.columns[column]))
            self._weights.append(weight)
