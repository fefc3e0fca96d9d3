"""The map of k-means, with its centres."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.corpus.corpus import LabelClass
from explorer.explain.clustering import Clustering, ClusteringStep
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.points import MarkPainter, mark_codes, nearest
from explorer.gui.plots.strokes import draw_callout, draw_line, polygon
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.painted import CENTRE, write
from explorer.maps.picture import Bounds, Field
from explorer.wording import one_line

_FIRST_SLOT, _SLOTS = 8, 90


def cluster_style(number: int) -> LabelClass:
    """Clusters take the marks in reverse order, so that they do not look like the first classes."""
    return LabelClass(f"Cluster {number + 1}", (_FIRST_SLOT - number) % _SLOTS)


class ClusterMap(Plot):
    def __init__(self) -> None:
        super().__init__("Map of the clusters")
        self.found: Clustering | None = None
        self.step = 0
        self._points = MarkPainter(())
        self.hide_axes()

    def show_step(self, found: Clustering, step: int) -> None:
        if found is not self.found:
            self._points = MarkPainter([*map(cluster_style, range(len(found.steps[0].words)))])
        self.found, self.step = found, step
        self.redraw()

    @property
    def coords(self) -> Coordinates:
        """Both axes have the same scale, since k-means is about distances."""
        box = QRectF(self.viewport().rect())
        if self.found is None:
            return Coordinates(Bounds(0, 1, 0, 1), box)
        return Coordinates(
            Bounds.around(self.found.points).to_one_scale(box.width(), box.height()), box
        )

    def row_at(self, pixel: QPointF) -> int | None:
        text = self._text_at(pixel)
        return None if self.found is None or text is None else int(self.found.rows[text])

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if (found := self.found) is None:
            return
        step = found.steps[self.step]
        painter.fillRect(coords.box, blend(theme().card, theme().sunken, 0.5))
        if not step.misplaced:
            _draw_regions(painter, coords, step)
        codes = mark_codes(step.clusters.astype(np.intp))
        self._points.draw(painter, coords.box, coords.pixels(*found.points), codes)
        self._draw_centres(painter, coords, found.steps[: self.step + 1])
        if self.pointer and (text := self._text_at(self.pointer)) is not None:
            t, cluster = theme(), int(step.clusters[text])
            lines = [
                (one_line(found.dataset.corpus.texts[found.rows[text]], 240), t.ink),
                (
                    cluster_style(cluster).name if cluster >= 0 else "It is not in a cluster yet.",
                    t.muted,
                ),
            ]
            draw_callout(painter, coords.box, coords.point(*found.points[:, text]), lines)

    def _text_at(self, pixel: QPointF) -> int | None:
        return nearest(self.coords.pixels(*self.found.points), pixel) if self.found else None

    def _draw_centres(
        self, painter: QPainter, coords: Coordinates, so_far: list[ClusteringStep]
    ) -> None:
        t, radius = theme(), theme().px(11)
        trails = np.array([step.places for step in so_far[::2]]).T
        for trail in trails:
            draw_line(painter, coords.pixels(*trail), t.pen(t.ink, 1.2, dashed=True))
        for number, trail in enumerate(trails):
            centre = coords.point(*trail[:, -1])
            painter.setPen(t.pen(t.class_colour(cluster_style(number)), 3))
            painter.setBrush(QColor(t.card))
            painter.drawEllipse(centre, radius, radius)
            box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
            write(painter, box, str(number + 1), t.ink, t.font(bold=True), CENTRE)


def _draw_regions(painter: QPainter, coords: Coordinates, step: ClusteringStep) -> None:
    """The nearest centre c is the one with the highest 2x·c − ‖c‖², which is linear in x."""
    t, numbers = theme(), tuple(range(len(step.words)))
    field = Field(2 * step.places, -np.square(step.places).sum(axis=0), numbers)
    painter.setPen(Qt.PenStyle.NoPen)
    for number in numbers:
        painter.setBrush(blend(t.card, t.class_colour(cluster_style(number)), 0.1))
        painter.drawPolygon(polygon(coords.pixels(*field.outline(number, coords.bounds).T)))
