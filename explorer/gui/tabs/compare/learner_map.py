"""A model's map with its learner's landmarks, and other models' boundaries on the same axes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.explain.comparison.landmarks import ModelMap
from explorer.gui.plots.map.centroids import centroid_pen, draw_centroids
from explorer.gui.plots.map.plot import MOST_RINGS, MapPlot
from explorer.gui.plots.map.regions import margin_pen
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import draw_rings, polygon
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.legend import Entry, Ring
from explorer.maps.picture import Bounds


def _support_pen(count: int = 1) -> QPen:
    """Many rings are thin and faint, so that where they pile up their texts still show."""
    t = theme()
    return t.pen(translucent(t.ink, 0.8)) if count < 50 else QPen(translucent(t.ink, 0.35), 0.8)


def _other_line_pen() -> QPen:
    return QPen(translucent(theme().accent, 0.4), theme().scale)


def landmark_entries(drawn: ModelMap | None) -> list[Entry]:
    """What the map shows besides the texts."""
    entries: list[Entry] = []
    if drawn is None:
        return entries
    if drawn.centroids is not None:
        entries.append(Entry(Ring(centroid_pen()), "centroid"))
    if drawn.support is not None and len(drawn.support) <= MOST_RINGS:
        entries.append(Entry(Ring(_support_pen()), "support vector"))
    if drawn.other_lines is not None:
        entries.append(Entry(_other_line_pen(), "other separating line"))
    if drawn.drawn.picture.margins:
        entries.append(Entry(margin_pen(), "margin m = 1"))
    picture = drawn.drawn.picture
    if picture.texts_move and np.abs(picture.points[0]).max() > picture.bounds.right:
        entries.append(Entry(QPen(Qt.PenStyle.NoPen), "‹ › text that is off the map"))
    return entries


class LearnerMap(MapPlot):
    def __init__(self) -> None:
        super().__init__()
        self.model_map: ModelMap | None = None
        self.boundaries: list[tuple[ModelMap, QPen]] = []
        self.quiet = True
        self.setAccessibleName("Map of the chosen row")
        self.overlays.insert(0, self._draw_boundaries)
        self.overlays.append(self._draw_landmarks)

    def show_model(
        self, drawn: ModelMap | None, others: Sequence[tuple[str, str, ModelMap]], refusal: str
    ) -> list[Entry]:
        """`others` has other models' names, colours and maps. Returns the key to the colours.

        `refusal` says why there is no model to draw, if it could not be trained.
        """
        self.boundaries = [(other, theme().pen(colour, 1.8)) for _, colour, other in others]
        message = "" if drawn else refusal or "This model is not trained yet."
        if drawn and not drawn.trained.finite:
            message = drawn.trained.solution.remark
        self.show_message(message)
        if drawn is not self.model_map:
            self.model_map = drawn
            # With one scale for both axes, distances and right angles are true.
            on_axes = drawn and drawn.trained.dataset.input_plane
            self.one_scale = bool(drawn and on_axes and drawn.centroids is not None)
            self.show_map(drawn.drawn if drawn else None)
        if drawn and not message:
            message = f"{int(drawn.drawn.wrong.sum()):,} of the texts shown are on the wrong side."
        self.setAccessibleDescription(message)
        self.redraw()
        return [Entry(theme().pen(colour, 1.8), name) for name, colour, _ in others]

    def select(self, row: int | None) -> None:
        if row != self._selected_row:
            self.show_selection(row, np.zeros(0, np.intp))

    def _draw_landmarks(self, painter: QPainter, coords: Coordinates) -> list[QRectF]:
        if (result := self.model_map) is None:
            return []
        if result.other_lines is not None:
            painter.setPen(_other_line_pen())
            reach = 2 * float(np.abs(coords.bounds).max())
            for a, b, c in result.other_lines.tolist():
                ends = (coords.point(-a * c - b * far, -b * c + a * far) for far in (-reach, reach))
                painter.drawLine(QLineF(*ends))
        if result.support is not None and len(result.support) <= MOST_RINGS:
            pixels = self.pixels_of(result.drawn.picture.points[:, result.support], coords)
            radius = self.points.radius + theme().px(2)
            draw_rings(painter, pixels, radius, _support_pen(len(result.support)))
        if result.centroids is None:
            return []
        return draw_centroids(
            painter, coords, result.drawn, result.centroids, named=self.ground.has_rulers
        )

    def _draw_boundaries(self, painter: QPainter, coords: Coordinates) -> None:
        # Outlines cut to a larger frame follow it only where they are clipped away.
        frame = Bounds.around(coords.bounds.corners().T)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for result, pen in self.boundaries:
            if field := result.drawn.picture.field:
                painter.setPen(pen)
                for region in range(len(field.classes) - 1):
                    painter.drawPolygon(polygon(coords.pixels(*field.outline(region, frame).T)))
