"""Lines over λ on a logarithmic axis, with the λ in use marked."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Floats
from explorer.gui.phrasing import brief
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_callout, draw_line
from explorer.gui.theme import theme
from explorer.insight.sweep import LADDER
from explorer.maps.picture import Bounds

PLACES = np.log10(LADDER)


class LadderPlot(Plot):
    def __init__(self, name: str, write: Callable[[float], str]) -> None:
        super().__init__(name)
        self.lines: Sequence[tuple[str, str, Floats]] = ()
        """Each line's name and colour, and its values for the runs done so far."""
        self._write, self._in_use = write, 0.0
        self.plotItem.layout.setContentsMargins(0, theme().px(6), 0, 0)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        ticks = [(math.log10(strength), brief(strength)) for strength in LADDER[::2]]
        self.plotItem.getAxis("bottom").setTicks([ticks])

    def show_lines(
        self, lines: Sequence[tuple[str, str, Floats]], in_use: float, holding: Sequence[float] = ()
    ) -> None:
        """The upright axis covers the lines and the values in `holding`."""
        self.lines, self._in_use = lines, in_use
        values = np.concatenate([holding, *(values for _, _, values in lines)])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        room = 0.12 * (high - low) or 1.0
        self.show_bounds(Bounds(PLACES[0] - 0.4, PLACES[-1] + 0.3, low - room, high + room))
        self.setAccessibleDescription(
            "; ".join(
                f"{name} goes from {self._write(values[0])} to {self._write(values[-1])} as λ grows"
                for name, _, values in lines
                if len(values) and np.isfinite(values[[0, -1]]).all()
            )
        )
        self.redraw()

    def rung_at(self, pixel: QPointF) -> int:
        return int(np.abs(PLACES - self.lens.values(pixel)[0]).argmin())

    def _figure(self, value: float) -> str:
        return "diverged" if math.isnan(value) else self._write(value)

    def draw(self, painter: QPainter, lens: Lens) -> None:
        t, (left, right, bottom, top) = theme(), lens.bounds
        painter.setPen(t.pen(t.line))
        painter.drawLine(lens.point(left, 0), lens.point(right, 0))
        if self._in_use:
            painter.setPen(t.pen(t.ink, 1.2, dashed=True))
            place = math.log10(self._in_use)
            painter.drawLine(lens.point(place, bottom), lens.point(place, top))
        for _, colour, values in self.lines:
            pixels = lens.pixels(PLACES[: len(values)], values)
            draw_line(painter, pixels, t.pen(colour, 2))
            painter.setBrush(QColor(colour))
            for x, y in pixels.T[np.isfinite(values)].tolist():
                painter.drawEllipse(QPointF(x, y), t.px(2), t.px(2))
        if self.pointer:
            rung = self.rung_at(self.pointer)
            painter.setPen(t.pen(t.accent))
            painter.drawLine(lens.point(PLACES[rung], bottom), lens.point(PLACES[rung], top))
            figures = [
                (f"{name}: {self._figure(values[rung])}", colour)
                for name, colour, values in self.lines
                if rung < len(values)
            ]
            heading = f"Click to use λ = {brief(LADDER[rung])}", t.ink
            draw_callout(painter, lens.box, self.pointer, [heading, *figures])
