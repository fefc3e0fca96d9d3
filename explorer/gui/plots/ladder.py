"""The base of plots over a ladder of a setting's values, on a logarithmic axis."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.gui.phrasing import brief
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_callout
from explorer.gui.theme import theme


class LadderPlot(Plot):
    """A dashed line marks the value in use. Pointing reads a rung, and a click picks it."""

    rung_clicked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.symbol, self.in_use = "", 0.0
        self.places: Floats = np.zeros(0)
        """The logarithms of the rungs' values."""
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._clicked)

    def show_ladder(self, symbol: str, values: Sequence[float], in_use: float) -> None:
        self.symbol, self.places, self.in_use = symbol, np.log10(values), in_use

    def draw_lines(self, painter: QPainter, lens: Lens) -> None:
        raise NotImplementedError

    def figures_at(self, rung: int) -> list[tuple[str, str]]:
        """The lines of a rung's call-out, with their colours."""
        raise NotImplementedError

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if not len(self.places):
            return
        t = theme()
        if self.in_use:
            _draw_upright(painter, lens, math.log10(self.in_use), in_use_pen())
        self.draw_lines(painter, lens)
        if self.pointer:
            rung = self._rung_at(self.pointer)
            _draw_upright(painter, lens, self.places[rung], t.pen(t.accent))
            heading = f"Click to use {self.symbol} = {brief(10 ** self.places[rung])}", t.ink
            draw_callout(painter, lens.box, self.pointer, [heading, *self.figures_at(rung)])

    def _rung_at(self, pixel: QPointF) -> int:
        return int(np.abs(self.places - self.lens.values(pixel)[0]).argmin())

    def _clicked(self, pixel: QPointF) -> None:
        if len(self.places) and self.lens.box.contains(pixel):
            self.rung_clicked.emit(self._rung_at(pixel))


def in_use_pen() -> QPen:
    return theme().pen(theme().ink, 1.2, dashed=True)


def _draw_upright(painter: QPainter, lens: Lens, place: float, pen: QPen) -> None:
    left, right, bottom, top = lens.bounds
    if left < place < right:
        painter.setPen(pen)
        painter.drawLine(lens.point(place, bottom), lens.point(place, top))
