"""The falling sum of squares of k-means."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_dot, draw_line
from explorer.gui.theme import blend, theme
from explorer.insight.clustering import Clustering
from explorer.maps.picture import Bounds


class SquaresPlot(Plot):
    """The curve as far as this step, and faintly beyond it."""

    def __init__(self) -> None:
        super().__init__("Sum of squares")
        self.sums, self.step = np.zeros(0), 0
        self.name_axes("step", "")
        self.leave_headroom()
        self.plotItem.getAxis("left").setWidth(theme().px(56))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_step(self, found: Clustering, step: int) -> None:
        self.sums, self.step = np.array([own.sum_of_squares for own in found.steps]), step
        first, last, count = self.sums[1], self.sums[-1], len(self.sums)
        # The first move dwarfs the later ones, so once it is past, it runs off the top.
        top = self.sums[2] if step > 2 and self.sums[2] - last > 1e-6 else first
        room = 0.12 * (top - last) if top - last > 1e-6 else 1.0
        self.show_bounds(Bounds(0, 1.03 * count - 1, last - room, top + room))
        ticks = [(at, str(at)) for at in range(0, count, 1 + count // 9)]
        self.plotItem.getAxis("bottom").setTicks([ticks])
        self.setAccessibleDescription(
            f"The sum of squares falls from {first:,.2f} to {last:,.2f} in {count - 1} steps."
        )
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        t, pixels = theme(), lens.pixels(np.arange(len(self.sums)), self.sums)
        draw_line(painter, pixels, t.pen(blend(t.card, t.ink, 0.18), 2))
        draw_line(painter, pixels[:, : self.step + 1], t.pen(t.accent, 2))
        if self.step:
            draw_dot(painter, QPointF(*pixels[:, self.step].tolist()), 5, t.accent)
