"""The learners' maps: one each, or all their boundaries on the two axes that they share."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QFrame

from explorer.arrays import Floats
from explorer.experiment.snapshot import Snapshot
from explorer.gui.closer.learners_details import TITLES
from explorer.gui.marks import Mark, paint_mark
from explorer.gui.plots.plot import Lens
from explorer.gui.plots.regions import margin_pen
from explorer.gui.plots.strokes import draw_rings, polygon
from explorer.gui.theme import theme, translucent
from explorer.gui.train.map_plot import MOST_RINGS, MapPlot, without_label
from explorer.gui.widgets.basics import button, column, holder, row
from explorer.gui.widgets.legend import Entry, Ring
from explorer.insight.comparison import Result
from explorer.learners.settings import LearnerName
from explorer.maps.picture import Bounds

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


def _centroid_pen() -> QPen:
    return theme().pen(theme().ink, 2)


def _other_line_pen() -> QPen:
    return QPen(translucent(theme().accent, 0.4), theme().scale)


def landmark_entries(results: Iterable[Result | str | None]) -> list[Entry]:
    """What the maps of these results show besides the texts."""
    found = [result for result in results if isinstance(result, Result)]
    entries = []
    if any(result.centroids is not None for result in found):
        entries.append(Entry(Ring(_centroid_pen()), "centroid"))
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

    def __init__(self, name: str) -> None:
        super().__init__()
        self.result: Result | None = None
        self.quiet = True
        self._selected: int | None = None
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
        if row != self._selected:
            self._selected = row
            self.show_selection(row, np.zeros(0, np.intp))

    def _draw_landmarks(self, painter: QPainter, lens: Lens) -> None:
        if (result := self.result) is None:
            return
        painter.save()
        painter.setClipRect(lens.box)
        if result.other_lines is not None:
            painter.setPen(_other_line_pen())
            reach = 2 * float(np.abs(lens.bounds).max())
            for a, b, c in result.other_lines.tolist():
                ends = (lens.point(-a * c - b * far, -b * c + a * far) for far in (-reach, reach))
                painter.drawLine(QLineF(*ends))
        if result.support is not None and len(result.support) <= MOST_RINGS:
            pixels = lens.pixels(*result.drawn.picture.points[:, result.support])
            radius = self.points.radius + theme().px(2)
            draw_rings(painter, pixels, radius, _support_pen(len(result.support)))
        if result.centroids is not None:
            _draw_centroids(painter, lens, result.drawn, result.centroids)
        painter.restore()


def _draw_centroids(painter: QPainter, lens: Lens, drawn: Snapshot, centroids: Floats) -> None:
    t, styles = theme(), drawn.dataset.styles
    if drawn.problem.multi_label:
        styles = without_label(), styles[drawn.atlas.focus or 0]
    pixels, radius = lens.pixels(*centroids), t.px(9 if len(styles) <= 3 else 6)
    painter.setPen(t.pen(t.ink, 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if len(styles) <= 3:
        painter.drawPolygon(polygon(pixels))
    for style, (x, y) in zip(styles, pixels.T.tolist(), strict=True):
        painter.setPen(_centroid_pen())
        painter.setBrush(translucent(t.card, 1))
        painter.drawEllipse(QPointF(x, y), radius, radius)
        paint_mark(painter, QPointF(x, y), 0.55 * radius, Mark(style))


class Tile(QFrame):
    """A learner's own map, under a button that chooses the learner."""

    def __init__(self, title: str, choose: Callable[[], object]) -> None:
        super().__init__()
        self.title, self.plot = button(title, choose, "choice"), LearnerMap(f"Map: {title}")
        self.title.setCheckable(True)
        bed = holder(row(self.title, margin=2), "choices")
        self.setLayout(column(bed, (self.plot, 1), spacing=3))

    def show_result(self, result: Result | str | None, chosen: bool) -> None:
        self.title.setChecked(chosen)
        if isinstance(result, Result):
            self.plot.show_result(result, "" if result.fitted.finite else result.fitted.remark)
        else:
            self.plot.show_result(None, result or "Not fitted yet")
        # Titled axes would leave so small a map no room.
        self.plot.show_axes(False)


class Overlay(LearnerMap):
    """The chosen learner's map, with every learner's boundary in a colour of its own."""

    def __init__(self) -> None:
        super().__init__("Map of all the learners")
        self.boundaries: list[tuple[Result, QPen]] = []
        self._blank: tuple[object, Result] | None = None
        self.overlays.insert(0, self._draw_boundaries)
        self.view.sigResized.connect(self._resized)

    def show_results(
        self, results: Mapping[LearnerName, Result | str], chosen: LearnerName
    ) -> list[Entry]:
        """Returns the key to the colours."""
        t, entries, self.boundaries = theme(), [], []
        for (name, title), colour in zip(TITLES.items(), (t.ink, *t.series), strict=True):
            if isinstance(result := results.get(name), Result) and result.drawn.picture.field:
                pen = t.pen(colour, 3.5 if name == chosen else 1.8)
                entries.append(Entry(pen, _SHORT_TITLES.get(name, title)))
                self.boundaries.append((result, pen))
        self.boundaries.sort(key=lambda pair: pair[1].widthF())
        ground = results.get(chosen)
        if not isinstance(ground, Result):
            ground = self._without_boundary(results)
        self.show_result(ground, "" if ground else "Not fitted yet")
        self.redraw()
        return entries

    def _resized(self) -> None:
        if self.snapshot and not self.zoomed:
            self.show_bounds(self._bounds(self.snapshot))

    def _bounds(self, snapshot: Snapshot) -> Bounds:
        """With centroids, one scale for both axes, so that distances and right angles are true."""
        if self.result is None or self.result.centroids is None:
            return snapshot.picture.bounds
        box = self.lens.box
        return snapshot.picture.bounds.to_one_scale(box.width(), box.height())

    def _without_boundary(self, results: Mapping[LearnerName, Result | str]) -> Result | None:
        """Just the texts, for when the chosen learner has no line."""
        other = next((each for each in results.values() if isinstance(each, Result)), None)
        if other is None:
            return None
        drawn = other.drawn
        if self._blank is None or self._blank[0] is not drawn.atlas:
            blank = drawn.redrawn(0 * drawn.weights, 0 * drawn.bias)
            self._blank = drawn.atlas, Result(other.fitted, other.training, None, None, blank, ())
        return self._blank[1]

    def _draw_boundaries(self, painter: QPainter, lens: Lens) -> None:
        # Outlines cut to a larger frame follow it only where they are clipped away.
        frame = Bounds.around(lens.bounds.corners().T)
        painter.save()
        painter.setClipRect(lens.box)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for result, pen in self.boundaries:
            if field := result.drawn.picture.field:
                painter.setPen(pen)
                for region in range(len(field.classes) - 1):
                    painter.drawPolygon(polygon(lens.pixels(*field.outline(region, frame).T)))
        painter.restore()
