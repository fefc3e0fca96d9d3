"""The classes' centroids on a map, and the line halfway between two."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.arrays import Floats
from explorer.experiment.map_data import MapData
from explorer.explain.class_styles import rival_styles
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import draw_tag, polygon
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.wording import brief, one_line


def centroid_pen() -> QPen:
    return theme().pen(theme().ink, 2)


def halfway_pen() -> QPen:
    return theme().pen(theme().series[1], 2, dashed=True)


def training_centroids(data: MapData) -> Floats:
    """(2, classes): the mean place of each class's training texts."""
    places = data.map_layout.rows.searchsorted(data.problem.training.rows)
    truth, count = data.dataset.truth_on_map[places], len(rival_styles(data))
    sums = [np.bincount(truth, axis[places], count) for axis in data.picture.points]
    sizes = np.bincount(truth, minlength=count)
    return np.array(sums) / np.where(sizes, sizes, np.nan)


def draw_centroids(
    painter: QPainter, coords: Coordinates, data: MapData, centroids: Floats, *, named: bool
) -> list[QRectF]:
    """Returns where their marks and names are."""
    t, styles = theme(), rival_styles(data)
    known = np.isfinite(centroids[0])
    pixels, radius = coords.pixels(*centroids), t.px(11 if named and len(styles) <= 3 else 7)
    painter.setPen(t.pen(t.ink, 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if len(styles) <= 3:
        painter.drawPolygon(polygon(pixels[:, known]))
    highest = int(np.nanargmin(pixels[1]))
    covered = []
    for index in np.flatnonzero(known).tolist():
        centre, (x, y) = QPointF(*pixels[:, index].tolist()), centroids[:, index].round(9).tolist()
        painter.setPen(centroid_pen())
        painter.setBrush(QColor(t.card))
        painter.drawEllipse(centre, radius, radius)
        paint_mark(painter, centre, 0.55 * radius, Mark(styles[index]))
        covered.append(QRectF(centre, centre).adjusted(-radius, -radius, radius, radius))
        if named and len(styles) <= 3:
            name = f"{one_line(styles[index].name, 20)} centroid ({brief(x, 3)}, {brief(y, 3)})"
            shift = -radius if index == highest else radius + t.px(26)
            covered.append(draw_tag(painter, coords.box, centre + QPointF(0, shift), name, t.ink))
    return covered


def draw_halfway(painter: QPainter, coords: Coordinates, centroids: Floats) -> None:
    """The places that are equally far from two centroids."""
    if centroids.shape[1] == 2 and (gap := np.hypot(*np.diff(centroids)[:, 0])) > 0:
        middle, (x, y) = centroids.mean(axis=1), np.diff(centroids)[:, 0] / gap
        along = np.array([-y, x]) * 2 * (np.abs(coords.bounds).max() + np.abs(middle).max())
        painter.setPen(halfway_pen())
        painter.drawLine(QLineF(coords.point(*(middle - along)), coords.point(*(middle + along))))
