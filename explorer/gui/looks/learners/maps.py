"""The learners' maps: one each, or all their boundaries on the two axes that they share."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QFrame

from explorer.engine.model import LinearModel
from explorer.explain.comparison.learners import Result
from explorer.gui.looks.learners.details import TITLES
from explorer.gui.plots.map.centroids import centroid_pen, draw_centroids
from explorer.gui.plots.map.plot import MOST_RINGS, MapPlot
from explorer.gui.plots.map.regions import margin_pen
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import draw_rings, polygon
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.basics import button, column, holder, row
from explorer.gui.widgets.legend import Entry, Ring
from explorer.learners.settings import LearnerName
from explorer.maps.picture import Bounds

TILED = [name for name in TITLES if name not in ("sgd", "bernoulli-bayes")]
"""Bernoulli Bayes takes naive Bayes's tile while it is chosen."""
_SHORT_TITLES = {
    "centroid": "Centroid",
    "naive-bayes": "Bayes",
    "logistic": "Logistic",
    "max-margin": "Max. margin",
    "sgd": "SGD",
}


def _support_pen(count: int = 1) -> QPen:
    """Many rings are thin and faint, so that where they pile up their texts still show."""
    t = theme()
    return t.pen(translucent(t.ink, 0.8)) if count < 50 else QPen(translucent(t.ink, 0.35), 0.8)


def _other_line_pen() -> QPen:
    return QPen(translucent(theme().accent, 0.4), theme().scale)


def landmark_entries(results: Iterable[Result | str | None]) -> list[Entry]:
    """What the maps of these results show besides the texts."""
    found = [result for result in results if isinstance(result, Result)]
    entries = []
    if any(result.centroids is not None for result in found):
        entries.append(Entry(Ring(centroid_pen()), "centroid"))
    for result in found:
        if result.support is not None and len(result.support) <= MOST_RINGS:
            entries.append(Entry(Ring(_support_pen()), "support vector"))
        if result.other_lines is not None:
            entries.append(Entry(_other_line_pen(), "also separates"))
    if any(result.drawn.picture.margins for result in found if result.support is not None):
        entries.append(Entry(margin_pen(), "lead of 1"))
    return entries


class LearnerMap(MapPlot):
    """A map with a learner's landmarks: its centroids, or its support vectors and rival lines."""

    def __init__(self, name: str, *, rulers: bool) -> None:
        super().__init__(rulers=rulers)
        self.result: Result | None = None
        self.quiet = True
        self.setAccessibleName(name)
        self.overlays.append(self._draw_landmarks)

    def show_result(self, result: Result | None, message: str = "") -> None:
        self.show_message(message)
        if result is not self.result:
            self.result = result
            self.show_snapshot(result.drawn if result else None)
        if result and not message:
            message = f"{int(result.drawn.wrong.sum()):,} of the texts shown are on the wrong side."
        self.setAccessibleDescription(message)

    def select(self, row: int | None) -> None:
        if row != self._selected_row:
            self.show_selection(row, np.zeros(0, np.intp))

    def _draw_landmarks(self, painter: QPainter, coords: Coordinates) -> None:
        if (result := self.result) is None:
            return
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
        if result.centroids is not None:
            draw_centroids(
                painter, coords, result.drawn, result.centroids, named=self.ground.has_rulers
            )


class Tile(QFrame):
    """A learner's own map, under a button that shows its details."""

    def __init__(self, title: str, choose: Callable[[], object]) -> None:
        super().__init__()
        self.title = button(title, choose, "choice")
        # Rulers would leave so small a map no room.
        self.plot = LearnerMap(f"Map: {title}", rulers=False)
        self.title.setCheckable(True)
        title_bar = holder(row(self.title, margin=2), "choices")
        self.setLayout(column(title_bar, (self.plot, 1), spacing=3))

    def show_result(self, title: str, result: Result | str | None, chosen: bool) -> None:
        self.title.setText(title)
        self.title.setChecked(chosen)
        if isinstance(result, Result):
            self.plot.show_result(result, "" if result.fitted.finite else result.fitted.remark)
        else:
            self.plot.show_result(None, result or "Not fitted yet")


class Overlay(LearnerMap):
    """The chosen learner's map, with every learner's boundary in a colour of its own."""

    def __init__(self) -> None:
        super().__init__("Map of all the learners", rulers=True)
        self.boundaries: list[tuple[Result, QPen]] = []
        self._blank: tuple[object, Result] | None = None
        self.overlays.insert(0, self._draw_boundaries)

    def show_results(
        self, results: Mapping[LearnerName, Result | str], chosen: LearnerName
    ) -> list[Entry]:
        """Returns the key to the colours."""
        t, entries, self.boundaries = theme(), [], []
        names: tuple[LearnerName, ...] = ("sgd", *TILED)
        for name, colour in zip(names, (t.ink, *t.series), strict=True):
            if isinstance(result := results.get(name), Result) and result.drawn.picture.field:
                pen = t.pen(colour, 3.5 if name == chosen else 1.8)
                entries.append(Entry(pen, _SHORT_TITLES.get(name, TITLES[name])))
                self.boundaries.append((result, pen))
        self.boundaries.sort(key=lambda pair: pair[1].widthF())
        background = results.get(chosen)
        if not isinstance(background, Result):
            background = self._without_boundary(results)
        # With one scale for both axes, distances and right angles are true.
        self.one_scale = background is not None and background.centroids is not None
        self.show_result(background, "" if background else "Not fitted yet")
        self.redraw()
        return entries

    def _without_boundary(self, results: Mapping[LearnerName, Result | str]) -> Result | None:
        """Just the texts, for when the chosen learner has no line."""
        other = next((each for each in results.values() if isinstance(each, Result)), None)
        if other is None:
            return None
        drawn = other.drawn
        if self._blank is None or self._blank[0] is not drawn.map_layout:
            blank = drawn.redrawn(LinearModel(0 * drawn.weights, 0 * drawn.bias))
            result = Result(other.fitted, other.training, None, None, blank, ())
            self._blank = drawn.map_layout, result
        return self._blank[1]

    def _draw_boundaries(self, painter: QPainter, coords: Coordinates) -> None:
        # Outlines cut to a larger frame follow it only where they are clipped away.
        frame = Bounds.around(coords.bounds.corners().T)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for result, pen in self.boundaries:
            if field := result.drawn.picture.field:
                painter.setPen(pen)
                for region in range(len(field.classes) - 1):
                    painter.drawPolygon(polygon(coords.pixels(*field.outline(region, frame).T)))
