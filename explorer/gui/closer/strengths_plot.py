"""Lines over the penalty's strength."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Floats
from explorer.gui.phrasing import brief
from explorer.gui.plots.ladder import LadderPlot
from explorer.gui.plots.plot import Lens
from explorer.gui.plots.strokes import draw_line
from explorer.gui.theme import theme
from explorer.maps.picture import Bounds


class StrengthsPlot(LadderPlot):
    def __init__(self, name: str, write: Callable[[float], str]) -> None:
        super().__init__(name)
        self.lines: Sequence[tuple[str, str, Floats]] = ()
        """Each line's name and colour, and its values for the runs done so far."""
        self._write = write
        self.leave_headroom()

    def show_lines(
        self, lines: Sequence[tuple[str, str, Floats]], holding: Sequence[float] = ()
    ) -> None:
        """The upright axis covers the lines and the values in `holding`."""
        self.lines = lines
        values = np.concatenate([holding, *(values for _, _, values in lines)])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        left, right = self.places[0] - 0.4, self.places[-1] + 0.3
        room = 0.12 * (high - low) or 1.0
        self.show_bounds(Bounds(left, right, low - room, high + room))
        powers = range(math.ceil(left), math.ceil(right))
        self.plotItem.getAxis("bottom").setTicks([[(at, brief(10.0**at)) for at in powers]])
        ends = (
            f"{name} goes from {self._write(own[0])} to {self._write(own[-1])}"
            for name, _, own in lines
            if len(own) and np.isfinite(own[[0, -1]]).all()
        )
        self.setAccessibleDescription(f"As {self.symbol} grows, {'; '.join(ends)}")
        self.redraw()

    def draw_lines(self, painter: QPainter, lens: Lens) -> None:
        t = theme()
        painter.setPen(t.pen(t.line))
        painter.drawLine(lens.point(lens.bounds.left, 0), lens.point(lens.bounds.right, 0))
        for _, colour, values in self.lines:
            pixels = lens.pixels(self.places[: len(values)], values)
            draw_line(painter, pixels, t.pen(colour, 2))
            painter.setBrush(QColor(colour))
            for x, y in pixels.T[np.isfinite(values)].tolist():
                painter.drawEllipse(QPointF(x, y), t.px(2), t.px(2))

    def figures_at(self, rung: int) -> list[tuple[str, str]]:
        return [
            (f"{name}: {'diverged' if math.isnan(own[rung]) else self._write(own[rung])}", colour)
            for name, colour, own in self.lines
            if rung < len(own)
        ]
