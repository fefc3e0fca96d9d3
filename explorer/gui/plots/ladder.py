"""The base of plots over a ladder of a setting's values, on a logarithmic axis."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_callout
from explorer.gui.theme.theme import theme
from explorer.wording import brief


class LadderPlot(Plot):
    """A dashed line marks the value in use. Pointing reads a value, and a click picks it."""

    value_clicked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.symbol, self.in_use = "", 0.0
        self.places: Floats = np.zeros(0)
        """The logarithms of the values."""
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._clicked)

    def show_ladder(self, symbol: str, values: Sequence[float], in_use: float) -> None:
        self.symbol, self.places, self.in_use = symbol, np.log10(values), in_use

    def draw_lines(self, painter: QPainter, coords: Coordinates) -> None:
        raise NotImplementedError

    def figures_at(self, place: int) -> list[tuple[str, str]]:
        """The lines of the call-out of one value, with their colours."""
        raise NotImplementedError

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if not len(self.places):
            return
        t = theme()
        if self.in_use:
            _draw_upright(painter, coords, math.log10(self.in_use), in_use_pen())
        self.draw_lines(painter, coords)
        if self.pointer:
            place = self._place_at(self.pointer)
            _draw_upright(painter, coords, self.places[place], t.pen(t.accent))
            heading = f"Click to use {self.symbol} = {brief(10 ** self.places[place])}", t.ink
            draw_callout(painter, coords.box, self.pointer, [heading, *self.figures_at(place)])

    def _place_at(self, pixel: QPointF) -> int:
        return int(np.abs(self.places - self.coords.values(pixel)[0]).argmin())

    def _clicked(self, pixel: QPointF) -> None:
        if len(self.places) and self.coords.box.contains(pixel):
            self.value_clicked.emit(self._place_at(pixel))


def in_use_pen() -> QPen:
    return theme().pen(theme().ink, 1.2, dashed=True)


def _draw_upright(painter: QPainter, coords: Coordinates, place: float, pen: QPen) -> None:
    left, right, bottom, top = coords.bounds
    if left < place < right:
        painter.setPen(pen)
        painter.drawLine(coords.point(place, bottom), coords.point(place, top))
