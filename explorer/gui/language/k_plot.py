"""Add-k's perplexity as a curve over k."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.gui.language.log_axes import show_log_bounds
from explorer.gui.language.wording import perplexity_text
from explorer.gui.plots.ladder import LadderPlot
from explorer.gui.plots.plot import Lens
from explorer.gui.plots.strokes import draw_line, draw_rings
from explorer.gui.theme import theme
from explorer.gui.widgets.painted import CENTRE, write
from explorer.insight.smoothings import K_LADDER
from explorer.maps.picture import Bounds

PARTS = ("Training", "Validation")


def part_colours() -> tuple[str, str]:
    return theme().ink, theme().accent


class KPlot(LadderPlot):
    def __init__(self) -> None:
        super().__init__("Add-k's perplexity over k")
        self.curve: Floats = np.full((2, len(K_LADDER)), np.nan)
        self.name_axes("k", "Perplexity")
        self.leave_headroom()
        self.plotItem.getAxis("left").setWidth(theme().px(70))

    @property
    def best(self) -> int | None:
        return None if np.isnan(self.curve[1]).any() else int(self.curve[1].argmin())

    def show_curve(self, curve: Floats, k: float) -> None:
        self.curve = curve
        self.show_ladder("k", K_LADDER, k)
        low, high = np.log10([np.nanmin(curve), np.nanmax(curve)])
        room, (left, right) = max(0.15, 0.12 * (high - low)), self.places[[0, -1]]
        show_log_bounds(self, Bounds(left - 0.3, right + 0.2, low - room, high + room))

    def draw_lines(self, painter: QPainter, lens: Lens) -> None:
        t = theme()
        for values, colour in zip(self.curve, part_colours(), strict=True):
            draw_line(painter, lens.pixels(self.places, np.log10(values)), t.pen(colour, 2))
        if (best := self.best) is not None:
            x, y = pixel = lens.pixels(self.places[best], math.log10(self.curve[1, best]))
            draw_rings(painter, pixel, t.px(5), t.pen(part_colours()[1], 2))
            box = QRectF(x - t.px(40), y - t.px(28), t.px(80), t.px(20))
            write(painter, box, perplexity_text(self.curve[1, best]), t.ink, t.font(), CENTRE)

    def figures_at(self, rung: int) -> list[tuple[str, str]]:
        figures = zip(PARTS, self.curve[:, rung], part_colours(), strict=True)
        return [(f"{name}: {perplexity_text(value)}", colour) for name, value, colour in figures]
