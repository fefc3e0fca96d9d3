"""Words' counts against their ranks, on logarithmic axes."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Floats
from explorer.gui.language.log_axes import show_log_bounds
from explorer.gui.phrasing import counted, one_line
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_callout, draw_line
from explorer.gui.theme import theme
from explorer.gui.widgets.painted import RIGHT, write
from explorer.language.grams import MARKS
from explorer.language.material import Material
from explorer.maps.picture import Bounds

_MOST_DOTS = 1500


class ZipfPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Count against rank")
        self.leave_headroom()
        self._material: Material | None = None
        self.points: Floats = np.zeros((2, 0))
        """The logarithms of the ranks and counts that are drawn."""
        self.name_axes("Rank of the word", "Count")
        self.plotItem.getAxis("left").setWidth(theme().px(70))

    def show_words(self, material: Material, points: Floats) -> None:
        self._material, self.points = material, points
        right, top = np.maximum(points.max(axis=1), 0.5)
        show_log_bounds(self, Bounds(-0.04 * right, right * 1.08, -0.06 * top, top * 1.1))

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if not (material := self._material):
            return
        t, (_, right, bottom, top), words = theme(), lens.bounds, material.ranked
        if (kept := len(material.vocabulary) - len(MARKS)) < len(words):
            zone = QRectF(lens.point(np.log10(kept + 0.5), top), lens.point(right, bottom))
            zone = zone.intersected(lens.box)
            painter.fillRect(zone, QColor(t.sunken))
            box = QRectF(zone.left(), zone.top(), zone.width() - t.px(6), t.px(26))
            write(painter, box, "<unk>", t.muted, t.font(), RIGHT)
        highest = self.points[1, 0]
        reach = np.array([0, min(highest, right)])
        draw_line(painter, lens.pixels(reach, highest - reach), t.pen(t.muted, 1.2, dashed=True))
        painter.setPen(t.pen(t.accent))
        painter.setBrush(QColor(t.accent))
        written = -np.inf
        for place, (x, y) in enumerate(lens.pixels(*self.points).T.tolist()):
            painter.drawEllipse(QPointF(x, y), t.px(2), t.px(2))
            if x > written + t.px(70) and x + t.px(90) < lens.box.right():
                word, written = words[round(10 ** self.points[0, place]) - 1], x
                write(painter, QRectF(x + 3, y - t.px(23), t.px(86), t.px(18)), word, t.ink)
                painter.setPen(t.pen(t.accent))
        if self.pointer:
            rank = min(max(1, round(10 ** lens.values(self.pointer)[0])), len(words))
            count = int(material.frequencies[rank - 1])
            point = lens.point(np.log10(rank), np.log10(count))
            painter.drawEllipse(point, t.px(5), t.px(5))
            figures = f"Rank {rank:,}, used {counted(count, 'time')}", t.muted
            draw_callout(
                painter, lens.box, point, [(one_line(words[rank - 1], 40), t.ink), figures]
            )


def points_of(material: Material) -> Floats:
    """Of words that would be drawn on top of each other, only some."""
    spread = np.geomspace(1, len(material.ranked), _MOST_DOTS)
    ranks = np.unique(spread.round().astype(np.intp))
    return np.asarray(np.log10([ranks, material.frequencies[ranks - 1]]))
