"""The sigmoid curve, on which a score can be dragged."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from explorer.arrays import Floats, largest
from explorer.charts import round_top
from explorer.engine.outputs import sigmoid
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.points import nearest
from explorer.gui.plots.strokes import draw_callout, draw_dot, draw_line
from explorer.gui.theme.theme import theme
from explorer.maps.picture import Bounds
from explorer.wording import number, one_line

Named = Sequence[tuple[str, str]]
"""Each score's name and colour."""
_MOST_LISTED = 6


class SigmoidPlot(Plot):
    dragged = Signal(int, float)

    def __init__(self) -> None:
        super().__init__("The sigmoid curve")
        self.scores: Floats = np.zeros(1)
        self._named: Named = ()
        self._held: int | None = None
        self.name_axes("score z", "σ(z) = 1 / (1 + exp(−z))")

    def show_scores(self, scores: Floats, named: Named) -> None:
        self.scores, self._named = scores, named
        if self._held is None:
            reach = 1.05 * round_top(np.abs(scores), np.array([6.0]))
            self.show_bounds(Bounds(-reach, reach, -0.04, 1.04))
        self.setAccessibleDescription("; ".join(map(self._sum, largest(scores, 10).tolist())))
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if not self._named:
            return
        t, (left, right, bottom, _) = theme(), coords.bounds
        painter.setPen(t.pen(t.line))
        for level in (0, 0.5, 1):
            painter.drawLine(coords.point(left, level), coords.point(right, level))
        painter.drawLine(coords.point(0, 0), coords.point(0, 1))
        along = np.union1d(np.linspace(left, right, 200), np.linspace(-6, 6, 100))
        draw_line(painter, coords.pixels(along, sigmoid(along)), t.pen(t.accent, 3))
        pixels = coords.pixels(self.scores, sigmoid(self.scores))
        hovered = nearest(pixels, self.pointer) if self.pointer else None
        read = int(self.scores.argmax()) if hovered is None else hovered
        x, y = self.scores[read], sigmoid(self.scores)[read]
        guide = coords.pixels(np.array([x, x, left]), np.array([bottom, y, y]))
        draw_line(painter, guide, t.pen(t.muted, dashed=True))
        for pixel, (_, colour) in zip(pixels.T.tolist(), self._named, strict=True):
            draw_dot(painter, QPointF(*pixel), 8, colour)
        listed = range(len(self.scores)) if len(self.scores) <= _MOST_LISTED else [read]
        lines = [(self._sum(one), t.ink if one == read else t.muted) for one in listed]
        # The curve never reaches this corner.
        draw_callout(painter, coords.box, coords.point(left, 1), lines)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.message and event.button() == Qt.MouseButton.LeftButton:
            pixels = self.coords.pixels(self.scores, sigmoid(self.scores))
            self._held = nearest(pixels, event.position(), 20)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._held is not None:
            coords = self.coords
            score = np.clip(coords.values(event.position())[0], *coords.bounds[:2])
            self.dragged.emit(self._held, round(float(score), 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def _sum(self, index: int) -> str:
        name, chance = one_line(self._named[index][0], 30), sigmoid(self.scores)[index]
        return f"{name}: σ({number(self.scores[index])}) = {number(chance)}"
