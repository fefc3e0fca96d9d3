"""The ROC curve, or the precision-recall curve."""

import math

import numpy as np
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.gui.phrasing import number
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_dot, draw_line, thinned
from explorer.gui.theme import theme
from explorer.gui.widgets.painted import Readout
from explorer.maps.picture import Bounds


class RatePlot(Plot):
    """A curve in the unit square, the dashed line of guessing, and a dot at the threshold."""

    def __init__(self, name: str, across: str, up: str) -> None:
        super().__init__(name)
        self.caption = Readout(size="small")
        self.curve: Floats = np.zeros((2, 0))
        self.dot = (math.nan, math.nan)
        self._guessing = (0.0, 1.0)
        self.name_axes(across, up)
        self.show_bounds(Bounds(-0.04, 1.04, -0.06, 1.08))
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setTicks([[(at, f"{at:g}") for at in (0, 0.5, 1)]])

    def show_curve(
        self, curve: Floats, guessing: tuple[float, float], dot: Floats, area: float, name: str
    ) -> None:
        self.curve, self._guessing, self.dot = curve, guessing, (dot[0], dot[1])
        caption = f"{self.accessibleName()}: {name} {number(area)}"
        self.caption.show_text(caption)
        self.setAccessibleDescription(f"{caption}. Now at {number(dot[0])}, {number(dot[1])}.")
        lacking = "This curve needs texts both in and out of the class. Hold out more texts."
        self.show_message(lacking if math.isnan(area) else "")
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        t = theme()
        guessing = lens.pixels(np.array([0, 1]), np.array(self._guessing))
        draw_line(painter, guessing, t.pen(t.faint, dashed=True))
        if self.curve.size and not self.message:
            draw_line(painter, thinned(lens.pixels(*self.curve), 0.5), t.pen(t.accent, 2))
        if not any(map(math.isnan, self.dot)):
            draw_dot(painter, lens.point(*self.dot), 5, t.ink)
