"""A network: each unit with the words that excite it most, and links as thick as their weights."""

from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPen

from explorer.arrays import largest
from explorer.engine.network import Network, unit_name
from explorer.experiment.snapshot import Snapshot
from explorer.gui.theme.marks import Mark, paint_mark, sign_colours
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.painted import CENTRE, RIGHT, Painted, width_of, write
from explorer.wording import figure, in_full, one_line

_MOST_WORDS, _MOST_CLASSES = 6, 8


class NetworkPart(NamedTuple):
    box: QRectF
    tip: str
    word: str | None = None


class NetworkDiagram(Painted):
    """Of more units or classes than fit, it shows those with the largest weights between them."""

    clicked = Signal(object)
    """A feature, or None."""

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.parts: list[NetworkPart] = []
        """As they were last painted."""
        self._selected: str | None = None
        self._thickest = 1.0
        self.setAccessibleName("The hidden units, with their words")

    def show_snapshot(self, snapshot: Snapshot | None, selected: str | None = None) -> None:
        self.snapshot, self._selected = snapshot, selected
        self.update()

    def tip_at(self, place: QPointF) -> str:
        return next((part.tip for part in self.parts if part.box.contains(place)), "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = (part.word for part in self.parts if part.box.contains(event.position()))
        self.clicked.emit(next(under, None))

    def paint(self, painter: QPainter) -> None:
        self.parts = []
        if (snapshot := self.snapshot) is None or (network := snapshot.network) is None:
            return
        t, sizes = theme(), np.abs(network.output.weights)
        line = t.font("small").pixelSize() + t.px(2)
        room = QRectF(self.rect()).adjusted(0, line + t.px(2), 0, 0)
        fitting = max(1, int(room.height() / t.px(24)))
        units = np.sort(largest(sizes.max(axis=1), fitting)).tolist()
        columns = np.sort(largest(sizes.max(axis=0), min(fitting, _MOST_CLASSES))).tolist()
        # The scale holds until a weight outgrows it, so that links are seen to thicken.
        self._thickest = max(3.0, float(sizes.max()), float(network.hidden.weights.max()))
        names = [one_line(snapshot.problem.columns[column], 14) for column in columns]
        right = room.right() - max(width_of(name, t.font(bold=True)) for name in names) - t.px(18)
        left = min(0.33 * room.width(), t.px(190))
        single, height = len(columns) == 1, room.height() / len(units)
        middle = (left + right - t.px(50) * single) / 2
        nodes = [QPointF(middle, room.top() + (at + 0.5) * height) for at in range(len(units))]
        gap = room.height() / len(columns)
        ends = [QPointF(right, room.top() + (at + 0.5) * gap) for at in range(len(columns))]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._write_headings(painter, network, QRectF(0, 0, left, line), middle, len(units))
        for (unit, node), (column, end) in product(
            zip(units, nodes, strict=True), zip(columns, ends, strict=True)
        ):
            weight = float(network.output.weights[unit, column])
            colour = sign_colours(snapshot, column)[weight > 0]
            # A single column's weights are written between the units and their links.
            self._link(painter, node + QPointF(t.px(56) * single, 0), end, weight, colour)
        words = min(_MOST_WORDS, max(1, int((height - t.px(1)) / line)))
        for unit, node in zip(units, nodes, strict=True):
            first = QRectF(0, node.y() - words * line / 2, left, line)
            self._paint_words(painter, snapshot, unit, node, first, words)
            self._paint_unit(painter, snapshot, unit, node, columns)
        for column, end, name in zip(columns, ends, names, strict=True):
            style = snapshot.dataset.styles[column + snapshot.problem.shares_a_column]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(t.card))
            painter.drawEllipse(end, t.px(10), t.px(10))
            paint_mark(painter, end, t.px(7), Mark(style))
            box = QRectF(end.x() + t.px(14), end.y() - line / 2, room.right() - end.x(), line)
            write(painter, box, name, t.ink, t.font(bold=True))

    def _write_headings(
        self, painter: QPainter, network: Network, box: QRectF, middle: float, shown: int
    ) -> None:
        t, units = theme(), len(network.hidden.bias)
        write(painter, box, "top words", t.muted, t.font("small"), RIGHT)
        heading = (
            f"top {shown} of {units} units" if shown < units else f"{network.activation.name} units"
        )
        room = QRectF(middle - t.px(24), 0, self.width() - middle + t.px(24), box.height())
        write(painter, room, heading, t.muted, t.font("small"))
        write(painter, room, "score", t.muted, t.font("small"), RIGHT)

    def _paint_words(
        self,
        painter: QPainter,
        snapshot: Snapshot,
        unit: int,
        node: QPointF,
        box: QRectF,
        count: int,
    ) -> None:
        t, weights = theme(), snapshot.model.layers[0].weights[:, unit]
        for feature in largest(weights, count).tolist():
            if (weight := float(weights[feature])) <= 0:
                break
            word, written = snapshot.problem.features[feature], figure(weight, signed=True)
            chosen, start = word == self._selected, QPointF(box.right() + t.px(4), box.center().y())
            self._link(painter, start, node, weight, t.accent if chosen else t.muted)
            write(painter, box, written, t.muted, t.font("small"), RIGHT)
            room = box.adjusted(0, 0, -width_of(written, t.font("small")) - t.px(6), 0)
            colour = t.accent if chosen else t.ink
            write(painter, room, word, colour, t.font("small", bold=True), RIGHT)
            self.parts.append(
                NetworkPart(
                    box,
                    f"The weight from “{word}” to {unit_name(unit)} is {in_full(weight)}.",
                    word,
                )
            )
            box = box.translated(0, box.height())

    def _paint_unit(
        self, painter: QPainter, snapshot: Snapshot, unit: int, node: QPointF, columns: list[int]
    ) -> None:
        t, (hidden, output), radius = theme(), snapshot.model.layers, theme().px(11)
        box = QRectF(node - QPointF(radius, radius), node + QPointF(radius, radius))
        painter.setPen(t.pen(t.ink, 1.2))
        painter.setBrush(QColor(t.card))
        painter.drawEllipse(box)
        write(painter, box, str(unit + 1), t.ink, t.font("small", bold=True), CENTRE)
        tip = [f"The bias of {unit_name(unit)} is {in_full(float(hidden.bias[unit]))}."]
        for column in columns:
            weight = float(output.weights[unit, column])
            tip.append(f"Its weight for “{snapshot.problem.columns[column]}” is {in_full(weight)}.")
        if len(columns) == 1:
            room = QRectF(box.right() + t.px(2), box.top(), t.px(46), box.height())
            write(painter, room, figure(weight, signed=True), t.ink, t.font("small"))
        self.parts.append(NetworkPart(box, "\n".join(tip)))

    def _link(
        self, painter: QPainter, start: QPointF, end: QPointF, weight: float, colour: str
    ) -> None:
        path, half = QPainterPath(start), (start.x() + end.x()) / 2
        path.cubicTo(QPointF(half, start.y()), QPointF(half, end.y()), end)
        width = theme().px(8) * abs(weight) / self._thickest
        if width:
            painter.strokePath(
                path, QPen(translucent(colour, 0.6), width, c=Qt.PenCapStyle.FlatCap)
            )
