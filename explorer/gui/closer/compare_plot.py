"""One measure of several runs, on the same axes."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.gui.plots.plot import Lens, Plot, round_top
from explorer.gui.plots.strokes import draw_line, thinned
from explorer.maps.picture import Bounds


class OverlaidCurves(Plot):
    def __init__(self) -> None:
        super().__init__("Compared runs")
        self._curves: Sequence[tuple[Floats, QPen]] = ()

    def show_curves(
        self, curves: Sequence[tuple[Floats, QPen]], name: str, epochs: int, *, shares: bool
    ) -> None:
        """Each curve is (2, samples). `shares` says that the measure runs from 0 to 1."""
        self._curves = curves
        self.name_axes("epoch", name)
        if curves:
            top = 1.0 if shares else round_top(*(curve[1] for curve, _ in curves))
            self.show_bounds(Bounds(-0.02 * epochs, 1.02 * epochs, -0.04 * top, 1.06 * top))
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        for curve, pen in self._curves:
            draw_line(painter, thinned(lens.pixels(*curve)), pen)
