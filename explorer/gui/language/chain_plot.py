"""A sentence's probability as it falls from word to word."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_line
from explorer.gui.theme import theme
from explorer.gui.widgets.painted import CENTRE, write
from explorer.insight.sentence_chain import Chain
from explorer.language.perplexity import surprise
from explorer.maps.picture import Bounds


class ChainPlot(Plot):
    """The probability so far. At a zero, the line drops out of the picture."""

    def __init__(self) -> None:
        super().__init__("The sentence's probability so far")
        self._words: list[str] = []
        self._heights = np.zeros((2, 1))
        self.name_axes("", "Probability so far")
        self.plotItem.getAxis("left").setWidth(theme().px(66))
        self.plotItem.hideAxis("bottom")

    def show_chain(self, found: Chain) -> None:
        bits = surprise(np.array([[1, *found.unsmoothed], [1, *found.smoothed]]))
        self._words, self._heights = found.typed, -bits.cumsum(axis=1) * math.log10(2)
        depth = max(1.0, -self._heights[np.isfinite(self._heights)].min()) * 1.15
        powers = range(0, math.ceil(depth), math.ceil(depth / 5))
        ticks = [(-power, f"1e−{power}" if power else "1") for power in powers]
        self.plotItem.getAxis("left").setTicks([ticks])
        self.show_bounds(Bounds(-0.1, len(found.typed) + 0.5, -depth * 1.2, depth * 0.07))
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        t, floor = theme(), lens.bounds.bottom
        step = lens.point(1, 0).x() - lens.point(0, 0).x()
        for place, word in enumerate(self._words if step > t.px(24) else (), 1):
            foot = lens.point(place, floor) - QPointF(0, t.px(20))
            painter.setPen(t.pen(t.sunken))
            painter.drawLine(foot, lens.point(place, lens.bounds.top))
            box = QRectF(foot.x() - step / 2 + 2, foot.y() + 2, step - 4, t.px(18))
            write(painter, box, word, t.ink, t.font(), CENTRE)
        for heights, colour in zip(self._heights, (t.muted, t.accent), strict=True):
            alive = int(np.isfinite(heights).sum())
            pixels = lens.pixels(np.arange(alive), heights[:alive])
            draw_line(painter, pixels, t.pen(colour, 2))
            painter.setBrush(QColor(colour))
            for x, y in pixels.T.tolist() if step > t.px(10) else ():
                painter.drawEllipse(QPointF(x, y), t.px(2.5), t.px(2.5))
            if alive < len(heights):
                end = lens.point(alive, floor) - QPointF(0, t.px(30))
                painter.setPen(t.pen(t.danger, 2, dashed=True))
                painter.drawLine(QPointF(*pixels[:, -1].tolist()), end)
                painter.setPen(t.pen(t.danger))
                painter.setBrush(QColor(t.danger))
                painter.drawEllipse(end, t.px(9), t.px(9))
                box = QRectF(end.x() - 20, end.y() - 20, 40, 40)
                write(painter, box, "0", t.on_accent, t.font(bold=True), CENTRE)
