"""A map's regions, boundary and margins."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from explorer.arrays import Floats
from explorer.corpus.corpus import LabelClass
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.points import covers
from explorer.gui.plots.strokes import polygon
from explorer.gui.theme.theme import blend, theme, translucent
from explorer.gui.widgets.painted import CENTRE, draw_box, move_inside, width_of, write
from explorer.maps.picture import Field, Picture, cut
from explorer.palette import BANDS, WASH, band_share
from explorer.wording import one_line

_MOST_NAMES = 12
_FILL = Qt.FillRule.OddEvenFill


def boundary_pen(picture: Picture) -> QPen:
    """It is dashed unless every text lies on the side that the model gives it."""
    return theme().pen(theme().ink, 2, dashed=picture.misplaced is not None)


def trail_pen(share: float = 1.0) -> QPen:
    t = theme()
    return t.pen(translucent(t.ink, 0.36 * share), 1 / t.scale / t.weight)


def margin_pen() -> QPen:
    return theme().pen(theme().ink, 1.2, dashed=True)


def band_colour(style: LabelClass | None, shade: int) -> QColor:
    return blend(theme().card, theme().class_colour(style), band_share(shade))


def _name_of(style: LabelClass | None) -> str:
    return one_line(style.name, 24) if style else "others"


def name_box(style: LabelClass | None) -> QRectF:
    t = theme()
    return QRectF(0, 0, width_of(_name_of(style), t.font(bold=True)) + t.px(14), t.px(22))


def draw_name(painter: QPainter, box: QRectF, style: LabelClass | None) -> None:
    t, colour = theme(), theme().class_colour(style)
    draw_box(painter, box, box.height() / 2, blend(t.card, colour, 0.04), t.pen(colour))
    write(painter, box, _name_of(style), t.ink, t.font(bold=True), CENTRE)


class Regions:
    """The regions of one picture as they fall within one view."""

    def __init__(
        self, picture: Picture, field: Field, classes: Sequence[LabelClass], coords: Coordinates
    ):
        self._picture, self._field, self._coords = picture, field, coords
        self._names: list[tuple[QRectF, LabelClass | None]] | None = None
        self._styles = [None if owner is None else classes[owner] for owner in field.classes]
        if picture.shape == "wheel":
            self._outlines = list(self._wedges())
        else:
            self._outlines = [self._outline(region) for region in range(len(field.classes))]

    def draw_ground(self, painter: QPainter) -> None:
        t = theme()
        painter.setPen(Qt.PenStyle.NoPen)
        # The boundary covers the jagged edges, and smoothing so large a shape is slow.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self._picture.shaded:
            self._draw_bands(painter)
        else:
            for style, outline in zip(self._styles, self._outlines, strict=True):
                painter.setBrush(blend(t.card, t.class_colour(style), WASH))
                painter.drawPolygon(polygon(outline))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_trail(self, painter: QPainter) -> None:
        """Where the boundary has been, the fainter the longer ago."""
        trail = self._picture.trail
        for age, field in enumerate(reversed(trail)):
            painter.setPen(trail_pen(1 - age / len(trail)))
            regions = range(len(field.classes) - 1)
            self._draw_edges(painter, [self._outline(region, field=field) for region in regions])

    def draw_lines(self, painter: QPainter) -> None:
        t, picture = theme(), self._picture
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(boundary_pen(picture) if len(self._outlines) <= 4 else t.pen(t.faint))
        if picture.shape == "wheel":
            painter.drawLines(
                [QLineF(*wedge[:, :2].T.ravel().tolist()) for wedge in self._outlines]
            )
        else:
            # Every edge of the last region is also an edge of another.
            self._draw_edges(painter, self._outlines[:-1])
        painter.setPen(margin_pen())
        if picture.margins and picture.shape == "wheel":
            centre, corner = self._coords.point(0, 0), self._coords.point(1, 1)
            painter.drawEllipse(centre, corner.x() - centre.x(), centre.y() - corner.y())
        else:
            self._draw_edges(painter, [self._outline(region, 1) for region in picture.margins])

    def draw_names(self, painter: QPainter, marks: Floats) -> list[QRectF]:
        """Each region's class, far from the other regions and clear of the (2, marks) pixels."""
        if marks.size or self._names is None:
            self._names = self._place_names(marks)
        for box, style in self._names:
            draw_name(painter, box, style)
        return [box for box, _ in self._names]

    def _place_names(self, marks: Floats) -> list[tuple[QRectF, LabelClass | None]]:
        if len(self._outlines) > _MOST_NAMES:
            return []
        box, taken = (
            self._coords.box.adjusted(6, 6, -6, -6),
            list[tuple[QRectF, LabelClass | None]](),
        )
        for region, (style, outline) in enumerate(zip(self._styles, self._outlines, strict=True)):
            name, shape = name_box(style), polygon(outline)
            for place in self._far_points(region, outline) if outline.shape[1] > 2 else ():
                name.moveCenter(place)
                move_inside(name, box)
                # A wedge may be narrower than its name, but no name hides another map's boundary.
                held = (
                    QRectF(name.center(), name.center()) if self._picture.shape == "wheel" else name
                )
                inside = all(shape.containsPoint(at, _FILL) for at in QPolygonF(held).toList())
                if (
                    inside
                    and not any(name.intersects(other) for other, _ in taken)
                    and not covers(name, marks)
                ):
                    taken.append((name, style))
                    break
        return taken

    def _outline(self, region: int, lead: float = 0.0, field: Field | None = None) -> Floats:
        corners = (field or self._field).outline(region, self._coords.bounds, lead)
        return self._coords.pixels(corners[:, 0], corners[:, 1])

    def _wedges(self) -> Floats:
        """(regions, 2, 3): triangles that reach past the view. Cutting each to size is slow."""
        centres = self._field.slopes
        spokes = centres + np.roll(centres, 1, axis=1)
        spokes *= 2.1 * np.abs(self._coords.bounds).max() / np.hypot(*spokes)
        corners = np.stack([0 * spokes, spokes, np.roll(spokes, -1, axis=1)], axis=-1)
        return self._coords.pixels(*corners).transpose(1, 0, 2)

    def _far_points(self, region: int, outline: Floats) -> list[QPointF]:
        field, coords = self._field, self._coords
        if self._picture.shape == "wheel":
            # Where the middle of the wedge meets the edge of the map.
            _, right, _, top = self._picture.bounds.to_one_scale(
                coords.box.width(), coords.box.height()
            )
            x, y = field.slopes[:, region].tolist()
            share = max(abs(x) / right, abs(y) / top)
            return [coords.point(x / share, y / share)]
        if self._picture.shape == "axis":
            box = coords.box
            if region == 0:
                return [box.topLeft(), box.bottomLeft()]
            return [box.topRight(), box.bottomRight()]
        corners = np.array([coords.values(QPointF(*corner)) for corner in outline.T.tolist()])
        scores = field.scores_at(corners.T)
        leads = scores[:, region] - np.delete(scores, region, axis=1).max(axis=1)
        order = np.lexsort((outline[1], -leads.round(9)))
        places = [QPointF(x, y) for x, y in outline[:, order[leads[order] > 1e-6]].T.tolist()]
        inward = 0.6 * outline + 0.4 * outline.mean(axis=1, keepdims=True)
        between = [(one + other) / 2 for one, other in pairwise(places)]
        return [*places, *between, *(QPointF(x, y) for x, y in inward.T.tolist())]

    def _draw_edges(self, painter: QPainter, outlines: Sequence[Floats]) -> None:
        """The sides of the outlines, except where they only follow the frame."""
        inner, edges = self._coords.box.adjusted(0.01, 0.01, -0.01, -0.01), {}
        for outline in outlines:
            corners = [QPointF(x, y) for x, y in outline.T.tolist()]
            for index, corner in enumerate(corners):
                edge = QLineF(corners[index - 1], corner)
                if inner.contains(middle := edge.center()):
                    edges[round(middle.x(), 1), round(middle.y(), 1)] = edge
        for edge in edges.values():
            painter.drawLine(edge)

    def _draw_bands(self, painter: QPainter) -> None:
        """Palest at the boundary, and a shade deeper with each tenth of probability."""
        field, coords = self._field, self._coords
        corners = coords.bounds.corners()
        scores = corners @ (field.slopes @ [-1, 1]) + field.offsets @ [-1, 1]
        # Each corner carries its score along, since a cut keeps any linear function right.
        frame = np.column_stack([*coords.pixels(*corners.T), scores])
        for side, style in zip((-1, 1), self._styles, strict=True):
            for shade, (low, high) in enumerate(pairwise([*BANDS, math.inf])):
                band = cut(frame, side * scores - low)
                band = cut(band, high - side * band[:, 2])
                painter.setBrush(band_colour(style, shade))
                painter.drawPolygon(polygon(band.T[:2]))
