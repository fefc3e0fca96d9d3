"""A network's regions on a plane: measured on a grid, since their edges bend."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from explorer.arrays import Floats
from explorer.corpus.corpus import LabelClass
from explorer.gui.plots.map.regions import (
    band_colour,
    boundary_pen,
    draw_name,
    margin_pen,
    name_box,
)
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.points import covers
from explorer.gui.plots.strokes import polygon
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.painted import move_inside
from explorer.maps.picture import BentField, Picture, winners
from explorer.palette import BANDS, WASH

_SIDE = 96
_MOST_EDGED = 12


class BentRegions:
    def __init__(
        self, picture: Picture, field: BentField, classes: Sequence[LabelClass], coords: Coordinates
    ):
        self.picture, self.coords, self._field = picture, coords, field
        self._styles = [None if owner is None else classes[owner] for owner in field.classes]
        left, right, bottom, top = coords.bounds
        sides = np.linspace(left, right, _SIDE), np.linspace(top, bottom, _SIDE)
        self._grid = np.array(np.meshgrid(*sides))
        self._scores = field.scores_at(self._grid.reshape(2, -1))
        self._owners = winners(self._scores, field.cutoff)
        self._present = np.unique(self._owners).tolist()
        edged = self._present[:-1] if len(self._present) <= _MOST_EDGED else []
        self.edges = self._edges(edged, 0)
        """(2, ends) in pairs, in the map's values."""
        self._margins = self._edges(
            [region for region in picture.margins if region in self._present], 1
        )

    def draw_ground(self, painter: QPainter) -> None:
        t, box = theme(), self.coords.box
        if self.picture.shaded:
            # Between the grid's points the score is interpolated, so that the bands are not jagged.
            lead = np.diff(self._scores)[:, 0].reshape(_SIDE, _SIDE)
            for _ in range(4):
                finer = np.repeat(lead, 2, axis=0)[:-1]
                finer[1::2] = (lead[:-1] + lead[1:]) / 2
                lead = finer.T
            places = np.searchsorted(BANDS[1:], np.abs(lead)) + len(BANDS) * (lead > 0)
            tints = [
                band_colour(style, shade) for style in self._styles for shade in range(len(BANDS))
            ]
        else:
            places = self._owners.reshape(_SIDE, _SIDE)
            tints = [blend(t.card, t.class_colour(style), WASH) for style in self._styles]
        colours = np.ascontiguousarray(np.array([tint.rgb() for tint in tints], np.uint32)[places])
        side = len(colours)
        image = QImage(colours.data, side, side, QImage.Format.Format_RGB32)
        painter.drawImage(box, image, QRectF(0.5, 0.5, side - 1, side - 1))

    def draw_trail(self, painter: QPainter) -> None:
        """It has none."""

    def draw_lines(self, painter: QPainter) -> None:
        # Segments this short would each start a dash anew, so a dashed line leaves some out.
        for ends, pen in ((self.edges, boundary_pen(self.picture)), (self._margins, margin_pen())):
            pixels = self.coords.pixels(*ends)
            if pen.style() != Qt.PenStyle.SolidLine:
                middles = (pixels[:, ::2] + pixels[:, 1::2]) / 2
                pixels = pixels[:, ((middles // theme().px(9)).sum(axis=0) % 2 == 0).repeat(2)]
            painter.setPen(QPen(pen.color(), pen.widthF(), c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(polygon(pixels).toList())

    def draw_names(self, painter: QPainter, marks: Floats) -> list[QRectF]:
        """Each region's class, where it is surest and clear of the (2, marks) pixels."""
        within, taken = self.coords.box.adjusted(6, 6, -6, -6), list[QRectF]()
        places = self.coords.pixels(*self._grid.reshape(2, -1))
        leads = np.diff(np.sort(self._scores)[:, -2:])[:, 0]
        for region in self._present[:_MOST_EDGED]:
            cells, name = np.flatnonzero(self._owners == region), name_box(self._styles[region])
            for at in cells[np.argsort(-leads[cells])][:: len(cells) // 20 + 1].tolist():
                name.moveCenter(QPointF(*places[:, at]))
                move_inside(name, within)
                corners = np.array([*map(self.coords.values, (name.topLeft(), name.bottomRight()))])
                across, up = np.meshgrid(*corners.T)
                inside = self._field.region_at(np.array([across.ravel(), up.ravel()])) == region
                if (
                    inside.all()
                    and not any(map(name.intersects, taken))
                    and not covers(name, marks)
                ):
                    taken.append(name)
                    draw_name(painter, name, self._styles[region])
                    break
        return taken

    def _edges(self, regions: Sequence[int], lead: float) -> Floats:
        edges = (self._field.edge(region, self._grid, self._scores, lead) for region in regions)
        return np.hstack([np.zeros((2, 0)), *edges])
