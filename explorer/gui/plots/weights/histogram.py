"""How the weights are spread, under the shape of the penalty's prior."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot
from explorer.explain.notation import Notation
from explorer.explain.weights.prior import BINS, Histogram, Prior, histogram_of, prior_of
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_callout, draw_dot, draw_line
from explorer.gui.theme.marks import sign_colours
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import column
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import LEFT, RIGHT, move_inside, width_of, write
from explorer.maps.picture import Bounds
from explorer.wording import brief, counted, figure, in_full, one_line

_USUAL_REACH, _PRIOR_PEAK = 2.0, 0.86


class HistogramPlot(Plot):
    """Height is the root of a count's share of all the weights.

    So the axis holds any count without changing, and a few large weights show beside many small.
    """

    def __init__(self) -> None:
        super().__init__("Histogram of the weights")
        self.histogram: Histogram | None = None
        self.prior: Prior | None = None
        self.colours = ("", "")
        """Of the negative weights, and of the positive."""
        self.word: tuple[str, float] | None = None
        self.name_axes("weight", "count (√ scale)")

    def show_histogram(self, histogram: Histogram) -> None:
        total, reach = histogram.total, float(histogram.edges[-1])
        if self.histogram is None or self.histogram.total != total:
            powers = [10**power for power in range(9) if total / 40 < 10**power < total * 0.7]
            ticks = [(math.sqrt(count / total), _short(count)) for count in (0, *powers, total)]
            self.set_ticks("left", ticks)
        self.histogram = histogram
        self.show_bounds(Bounds(-1.08 * reach, 1.08 * reach, 0, 1.1))
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if (histogram := self.histogram) is None:
            return
        t, edges, floor = theme(), histogram.edges, coords.box.bottom()
        lefts = coords.pixels(edges, 0 * edges)[0].tolist()
        for at, count in enumerate(histogram.counts.tolist()):
            if count:
                top = min(coords.point(0, math.sqrt(count / histogram.total)).y(), floor - 2)
                bar = QRectF(lefts[at] + 0.5, top, lefts[at + 1] - lefts[at] - 1, floor - top)
                painter.fillRect(bar, blend(t.card, self.colours[at >= BINS // 2], 0.55))
        if self.prior:
            # The peak gets points of its own, however narrow it is.
            near = self.prior.width * np.linspace(-5, 5, 61)
            across = np.union1d(np.linspace(edges[0], edges[-1], 81), near[abs(near) < edges[-1]])
            heights = _PRIOR_PEAK * self.prior.shape(across)
            draw_line(painter, coords.pixels(across, heights), t.pen(t.accent, 2))
        self._draw_outsiders(painter, coords, histogram)
        if self.word and abs(self.word[1]) <= edges[-1]:
            # Its label keeps below that of a tall pin of zeros.
            place = coords.point(
                self.word[1], 0.5 if histogram.zeros > histogram.total / 2 else 0.95
            )
            painter.setPen(t.pen(t.ink, dashed=True))
            painter.drawLine(QLineF(place, QPointF(place.x(), floor)))
            text = f"{one_line(self.word[0], 16)} {figure(self.word[1], signed=True)}"
            _label(painter, coords, place, text, leftwards=self.word[1] < 0)
        if self.pointer:
            self._draw_count(painter, coords, histogram, self.pointer)

    def _draw_outsiders(self, painter: QPainter, coords: Coordinates, histogram: Histogram) -> None:
        """The weights that are in no bin: exact zeros, and those beyond the ends."""
        t, reach = theme(), float(histogram.edges[-1])
        if histogram.zeros:
            top = coords.point(0, math.sqrt(histogram.zeros / histogram.total))
            painter.setPen(t.pen(t.ink, 2))
            painter.drawLine(QLineF(coords.point(0, 0), top))
            draw_dot(painter, top, 4.5, t.ink)
            # On the other side from a marked word's label.
            leftwards = self.word is not None and self.word[1] >= 0
            _label(painter, coords, top, f"{histogram.zeros:,} at exactly 0", leftwards=leftwards)
        line = QRectF(
            coords.box.left() + 4, coords.box.center().y(), coords.box.width() - 8, t.px(14)
        )
        for count, text, side in (
            (histogram.below, f"← {histogram.below:,} below {brief(-reach)}", LEFT),
            (histogram.above, f"{histogram.above:,} above {brief(reach)} →", RIGHT),
        ):
            if count:
                write(painter, line, text, t.ink, t.font("small"), side)

    def _draw_count(
        self, painter: QPainter, coords: Coordinates, histogram: Histogram, near: QPointF
    ) -> None:
        t, at = theme(), int(histogram.edges.searchsorted(coords.values(near)[0])) - 1
        if 0 <= at < BINS:
            low, high = histogram.edges[at : at + 2].tolist()
            span = f"from {brief(low)} to {brief(high)}{'' if low * high else ', not counting 0'}"
            lines = [(counted(int(histogram.counts[at]), "weight"), t.ink), (span, t.muted)]
            draw_callout(painter, coords.box, near, lines)


class WeightHistogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = HistogramPlot(), Legend()
        self._problem: Problem | None = None
        self._reach = _USUAL_REACH
        self.setLayout(column((self.plot, 1), self.legend, spacing=0))

    def show_weights(
        self,
        snapshot: Snapshot | None,
        word: int | None,
        notation: Notation,
        *,
        playing: bool,
        with_prior: bool,
    ) -> None:
        """The weight of `word` is marked, if it has only one."""
        t, plot = theme(), self.plot
        plot.show_message("" if snapshot else "There is no model yet.")
        if snapshot is None:
            self.legend.show_entries([])
            return
        problem, settings, layers = snapshot.problem, snapshot.settings, snapshot.model.layers
        weights, by_class = layers[0].weights, problem.shares_a_column and len(layers) == 1
        if len(layers) > 1:
            weights = np.concatenate([layer.weights.ravel() for layer in layers])
        prior = prior_of(settings.penalty, settings.strength, len(problem.training))
        plot.prior = prior if with_prior else None
        new, self._problem = problem is not self._problem, problem
        if new or not playing:
            least = min(_USUAL_REACH, 3 * prior.width) if prior else _USUAL_REACH
            needed = float(max(weights.max(), -weights.min(), least))
            # It holds as long as it can, so that a stronger penalty is seen to squeeze.
            if new or not self._reach / 8 < needed <= self._reach:
                self._reach = 2.0 ** math.ceil(math.log2(needed))
        plot.colours = sign_colours(snapshot, 0) if by_class else (t.muted, t.muted)
        plot.word = None
        if word is not None and by_class:
            plot.word = problem.features[word], float(weights[word, 0])
        plot.show_histogram(histogram_of(weights, self._reach))
        if with_prior:
            self.legend.show_entries([_entry(prior, len(problem.training), notation)])
        self.legend.setVisible(with_prior)
        plot.setAccessibleDescription(f"{snapshot.zeros:,} of {weights.size:,} weights are 0.")


def _entry(prior: Prior | None, texts: int, notation: Notation) -> Entry:
    t = theme()
    if prior is None:
        return Entry(t.pen(t.card), "There is no penalty, so no curve is drawn.")
    strength = "α" if notation.summed else "mλ"
    name, width, formula = "Gaussian", "standard deviation", f"1/√(2{strength})"
    if prior.penalty == "l1":
        name, width, formula = "Laplace", "scale", f"1/({strength})"
    tip = (
        f"The penalty is the same as a {name} prior on the weights, with {width} {formula} = "
        f"{in_full(prior.width)}, for m = {texts:,} training texts. The width of the curve is "
        "drawn to scale, but its height is not a count. Training looks for the most probable "
        "weights. They are not samples from the prior, so the histogram need not match the curve."
    )
    return Entry(t.pen(t.accent, 2), f"{name} prior, {width} {brief(prior.width, 3)}", tip)


def _short(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count / 1e3:.3g}k" if count < 999_500 else f"{count / 1e6:.3g}M"


def _label(
    painter: QPainter, coords: Coordinates, beside: QPointF, text: str, *, leftwards: bool
) -> None:
    t = theme()
    box = QRectF(0, 0, width_of(text, t.font("small")) + 4, t.px(15))
    left = beside.x() + (-t.px(7) - box.width() if leftwards else t.px(7))
    box.moveTopLeft(QPointF(left, beside.y() - t.px(15)))
    move_inside(box, coords.box)
    painter.fillRect(box, QColor(t.card))
    write(painter, box.adjusted(2, 0, 0, 0), text, t.ink, t.font("small"))
