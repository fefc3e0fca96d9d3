"""Drawing the map that the settings ask for, for any weights."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Indices, Matrix, evenly_spread
from explorer.engine.losses import LOSS_TYPES, calibrated
from explorer.engine.model import LinearModel
from explorer.engine.network import Classifier, Network, unit_name
from explorer.engine.outputs import TIE, predicted_with_lead
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName
from explorer.maps.moving import ScoreAxes
from explorer.maps.picture import BentField, Bounds, Field, Picture, Piles, winners
from explorer.maps.planes import Plane
from explorer.maps.still import StillLayout, lay_out_still
from explorer.work import Work

_MOST_STUDIED = 5000
"""Of more texts, an even sample decides the view, and which way is up when the line moves."""
_MOST_PLAYED, _SAMPLED = 200_000, 50_000
_FEW = 100
_ROOM = 1.07
"""Past the limit of the view there is room for the texts that wait at its edge."""


@dataclass(frozen=True, eq=False)
class MapLayout:
    """The part of a map that stays the same through a run."""

    problem: Problem
    rows: Indices
    """The corpus rows that are shown: all but the sealed test texts."""
    inputs: Matrix
    """(texts shown, features), as the model sees them"""
    mean: Floats
    component: Floats
    """(features,): the first principal component."""
    plane: Plane | None
    """The axes of the Two features map, if that is the map."""
    focus: int | None
    """The class that is set against the rest."""
    still: StillLayout | None = None
    of_units: bool = False
    """Whether a network of two units has them as its axes."""
    whole: "MapLayout | None" = None
    """The layout of which this one is a sample."""

    @cached_property
    def axes(self) -> ScoreAxes:
        return ScoreAxes(self.problem, self.focus)

    @cached_property
    def sample(self) -> "MapLayout | None":
        """A fixed share of too many moving texts. No pattern in their order can bias it."""
        if len(self.rows) <= _MOST_PLAYED or self.plane or self.still:
            return None
        chosen = evenly_spread(np.arange(len(self.rows))).argpartition(_SAMPLED)[:_SAMPLED]
        chosen.sort()
        return replace(self, rows=self.rows[chosen], inputs=self.inputs[chosen], whole=self)

    @cached_property
    def places(self) -> Indices | slice:
        """Where its texts are among all that the map shows."""
        return self.whole.rows.searchsorted(self.rows) if self.whole else slice(None)

    def standing_still(self, plan: Plan) -> Work["MapLayout"]:
        """The Line moves map of the run that `plan` describes."""
        work = lay_out_still(self.axes, self.inputs, self._studied, self.component, plan)
        return replace(self, still=(yield from work))

    def limit(self, model: Classifier) -> float:
        """How far the view of moving texts must reach under these weights."""
        return self.axes.limit(model.scores(self._studied))

    def places_at(self, shown: Indices, scores: Floats) -> Floats:
        """(2, texts): where some of the texts shown lie with these scores, when the texts move."""
        return self.axes.places(scores, self._heights[shown], self.rows[shown])

    def draw(
        self, model: Classifier, loss: LossName, step: int, limit: float | None
    ) -> tuple[Floats, Indices, Picture]:
        """The scores of the texts shown, each one's answer to the map's question, and the map.

        Moving texts are seen as far as `limit` or, with none, as far as they go.
        """
        scores = model.scores(self.inputs)
        answers, leads = predicted_with_lead(
            scores[:, [self.focus or 0]] if self.problem.multi_label else scores
        )
        if self.axes.cutoff:
            answers = winners(self.axes.region_scores(scores), self.axes.cutoff)
        untrained = model.untrained
        if self.plane:
            picture = self._on_plane(self.plane, model, answers)
        elif isinstance(model, Network) and self.shows_units(model):
            picture = self._on_units(model)
        elif self.still:
            picture = self._standing_still(self.still, scores, step)
        else:
            picture = self._moving(scores, answers, leads, limit)
            if len(self.rows) <= _FEW or (untrained and picture.shape != "axis"):
                picture = replace(picture, piles=Piles.among(picture.points))
        if untrained and not picture.texts_move:
            return scores, answers, replace(picture, field=None, misplaced=None)
        return scores, answers, self._with_true_marks(picture, loss)

    def shows_units(self, model: Classifier) -> bool:
        return self.of_units and isinstance(model, Network) and len(model.hidden.bias) == 2

    def _with_true_marks(self, picture: Picture, loss: LossName) -> Picture:
        """Margins and probability shading, where they are true."""
        problem, exact = self.problem, picture.misplaced is None
        one_score = problem.multi_label or len(problem.classes) == 2
        # Separate sigmoids fit a plane only in which of them wins.
        if (problem.output == "sigmoid" and not one_score) or not (exact or self.still):
            return picture
        if LOSS_TYPES[loss].has_margin and exact:
            against_best_other = self.focus is not None and not one_score
            regions = (1,) if against_best_other else (*range(len(self.axes.regions)),)
            return replace(picture, margins=regions)
        return replace(picture, shaded=one_score and calibrated(loss, len(problem.classes)))

    @cached_property
    def _studied(self) -> Matrix:
        return self.inputs[:: -(-len(self.rows) // _MOST_STUDIED)]

    @cached_property
    def _heights(self) -> Floats:
        return self._height_of(self.inputs)

    def _height_of(self, inputs: Matrix) -> Floats:
        return np.asarray(inputs @ self.component - self.mean @ self.component)

    @cached_property
    def _height_range(self) -> tuple[float, float]:
        """A few very long texts must not flatten all the others."""
        if self.whole:
            return self.whole._height_range
        heights = self._heights if self.still is None else self.still.fit.points[1]
        extremes = np.quantile(heights, [0.002, 0.998], method="nearest")
        # A moving line starts above or below all the texts, and needs room to be seen there.
        margin = 0.08 if self.still is None else 0.25
        return Bounds.around(np.array([extremes, extremes]), margin)[2:]

    def _view(self, limit: float) -> Bounds:
        edge = _ROOM * limit
        up = self._height_range if self.axes.shape == "axis" else (-edge, edge)
        return Bounds(-edge, edge, *up)

    def _moving(
        self, scores: Floats, answers: Indices, leads: Floats, limit: float | None
    ) -> Picture:
        axes = self.axes
        if axes.shape == "wheel":
            points = axes.on_wheel(answers, leads, self.rows)
        else:
            points = axes.places(scores, self._heights, self.rows)

        def locate(inputs: Matrix, scores: Floats) -> Floats:
            return axes.places(scores, self._height_of(inputs), np.ones(len(scores), np.intp))

        limit = limit or float(np.quantile(axes.distances(scores), 0.99)) or 1.0
        names = None
        if axes.shape == "axis":
            names = (axes.score_name, "similar texts are at similar heights")
        return Picture(axes.shape, points, self._view(limit), axes.field, locate, names, True)

    def _standing_still(self, still: StillLayout, scores: Floats, step: int) -> Picture:
        axes, points = self.axes, still.fit.points
        true = axes.region_scores(scores)
        field = still.fit.field(true)
        fitted = field.scores_at(points)
        errors = np.abs(np.diff(fitted - true)).max()
        misplaced = None
        if errors > TIE * max(1.0, np.abs(true).max()):
            misplaced = int(
                np.count_nonzero(winners(fitted, axes.cutoff) != winners(true, axes.cutoff))
            )
        names = None
        if axes.shape == "axis":
            names = (
                f"{axes.score_name} at the end of the run",
                "the height only spreads the texts out",
            )
        return Picture(
            axes.shape,
            points,
            self._view(still.limit),
            field,
            lambda inputs, _: still.axes.places(inputs),
            names,
            misplaced=misplaced,
            trail=still.trail(step),
            piles=Piles.among(points) if len(self.rows) <= _FEW else None,
        )

    @cached_property
    def _projected(self) -> tuple[Floats, Bounds, Piles | None]:
        assert self.plane is not None
        points = self.plane.project(self.inputs)
        return points, Bounds.around(points, 0.1), Piles.among(points)

    def _on_plane(self, plane: Plane, model: Classifier, answers: Indices) -> Picture:
        """The model's scores where the plane, moved to pass through the mean text, cuts them."""
        axes, (points, bounds, piles), first = plane.axes, self._projected, model.layers[0]
        slopes = np.linalg.pinv(axes.T @ axes) @ (axes.T @ first.weights)
        offsets = first.scores(self.mean) - (self.mean @ axes - plane.origin) @ slopes
        cut, field, bent = LinearModel(slopes, offsets), None, None
        regions: Field | BentField
        if isinstance(model, Network):
            network = Network(cut, model.activation, self._in_focus(model.output))
            regions = bent = BentField(network, self.axes.regions, self.axes.cutoff)
        else:
            regions = field = self._field_of(cut)
        misplaced = None
        if len(first.weights) > 2:
            misplaced = int(np.count_nonzero(regions.region_at(points) != answers))
        return Picture(
            "plane",
            points,
            bounds,
            field,
            lambda inputs, _: plane.project(inputs),
            plane.names,
            misplaced=misplaced,
            piles=piles,
            bent=bent,
        )

    def _on_units(self, network: Network) -> Picture:
        """The output layer is a line among the units' values, so the map is exact."""
        points, low, high = network.units(self.inputs).T.copy(), -1.2, 1.2
        if network.activation.name == "relu":
            reach = 2.0 ** math.ceil(math.log2(max(2.0, float(np.quantile(points, 0.99)))))
            low, high = -0.1 * reach, 1.1 * reach
        across, up = (f"{unit_name(unit)}, h = {network.activation.formulas[0]}" for unit in (0, 1))
        return Picture(
            "plane",
            points,
            Bounds(low, high, low, high),
            self._field_of(network.output),
            lambda inputs, _: network.units(inputs).T,
            (across, up),
        )

    def _in_focus(self, layer: LinearModel) -> LinearModel:
        if not self.problem.multi_label:
            return layer
        return LinearModel(layer.weights[:, [self.focus or 0]], layer.bias[[self.focus or 0]])

    def _field_of(self, layer: LinearModel) -> Field:
        """Of a layer whose inputs are the map's two axes."""
        layer = self._in_focus(layer)
        slopes, offsets = layer.weights, layer.bias
        if len(offsets) == 1:
            slopes, offsets = np.hstack([np.zeros((2, 1)), slopes]), np.append(0.0, offsets)
        return Field(slopes, offsets, self.axes.regions, self.axes.cutoff)
