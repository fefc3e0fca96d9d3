"""Drawing the map that the settings ask for, for any weights."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.losses import calibrated
from explorer.engine.outputs import predicted_with_lead
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName
from explorer.maps import exact
from explorer.maps.picture import Bounds, Field, Picture
from explorer.maps.planes import Plane


@dataclass(frozen=True, eq=False)
class Atlas:
    """The part of a map that stays the same through a run."""

    problem: Problem
    rows: Indices
    """The corpus rows that are shown: all but the sealed test texts."""
    inputs: Matrix
    """(texts shown, features), as the model sees them"""
    mean: Floats
    plane: Plane
    """A fixed map's plane, the one that a turning map faces, or the principal components."""
    fixed: bool
    focus: int | None
    """The class that is set against the rest."""

    def draw(
        self, weights: Floats, bias: Floats, loss: LossName
    ) -> tuple[Floats, Indices, Picture]:
        """The scores of the texts shown, each one's answer to the map's question, and the map."""
        scores = np.asarray(self.inputs @ weights)
        scores += bias
        answers, leads = predicted_with_lead(
            scores[:, [self.focus or 0]] if self.problem.multi_label else scores
        )
        return scores, answers, self._picture(weights, bias, scores, answers, leads, loss)

    def _picture(
        self,
        weights: Floats,
        bias: Floats,
        scores: Floats,
        answers: Indices,
        leads: Floats,
        loss: LossName,
    ) -> Picture:
        problem, untrained = self.problem, not (weights.any() or bias.any())
        if self.focus is not None and problem.multi_label:
            column = [self.focus]
            weights, bias = weights[:, column], bias[column]
        if self.fixed:
            picture = self._fixed(weights, bias, answers)
        elif self.focus is not None:
            picture = self._one_class(scores, self.focus)
        elif len(problem.classes) <= 3:
            picture = self._turning(weights, bias, scores - bias)
        elif untrained:
            # With no leads yet, the whole wheel would be one dot.
            picture = Picture(
                "turning", self._on_plane, Bounds.around(self._on_plane), None, self._locate
            )
        else:
            picture = self._wheel(answers, leads)

        if picture.field is None or untrained:
            return replace(picture, field=None)
        # Separate sigmoids fit a plane only in which of them wins.
        if picture.misplaced is not None or (problem.output == "sigmoid" and len(bias) > 1):
            return picture
        regions = len(picture.field.classes)
        against_best_other = picture.kind == "focus" and not problem.multi_label
        if loss in ("hinge", "ranking"):
            return replace(picture, margins=(1,) if against_best_other else (*range(regions),))
        shaded = calibrated(loss, len(problem.classes)) and regions == 2 and not against_best_other
        return replace(picture, shaded=shaded)

    @cached_property
    def _on_plane(self) -> Floats:
        return self.plane.project(self.inputs)

    def _locate(self, inputs: Matrix, _: Floats) -> Floats:
        return self.plane.project(inputs)

    def _field(self, slopes: Floats, offsets: Floats) -> Field:
        """A single score z stands for two regions, with the scores 0 and z."""
        if len(offsets) == 1 or len(offsets) < len(self.problem.classes):
            slopes, offsets = np.hstack([np.zeros((2, 1)), slopes]), np.append(0.0, offsets)
        against_rest = self.focus is not None
        return Field(
            slopes, offsets, (None, self.focus) if against_rest else (*range(len(offsets)),)
        )

    def _turning(self, weights: Floats, bias: Floats, sums: Floats) -> Picture:
        if len(bias) > 1:
            weights, bias = weights[:, 1:] - weights[:, :1], bias[1:] - bias[0]
            sums = sums[:, 1:] - sums[:, :1]
        spanning, middle = np.hstack([weights, self.plane.axes]), self.mean @ weights
        points, mix, slopes = exact.turning(
            spanning, np.vstack([(sums - middle).T, self._on_plane])
        )
        offsets = middle + bias

        def locate(inputs: Matrix, _: Floats) -> Floats:
            return np.transpose((inputs @ spanning - self.mean @ spanning) @ mix)

        return Picture(
            "turning", points, Bounds.around(points), self._field(slopes, offsets), locate
        )

    def _wheel(self, predicted: Indices, leads: Floats) -> Picture:
        count = len(self.problem.classes)
        points, field = exact.wheel(count, predicted, leads, self.rows)
        # The whole circle at a lead of 1 stays in view, and with it a part of every wedge.
        extremes = np.column_stack([points.min(axis=1), points.max(axis=1), [-1, -1], [1, 1]])

        def locate(_: Matrix, scores: Floats) -> Floats:
            rows = np.ones(len(scores), np.intp)
            return exact.wheel(count, *predicted_with_lead(scores), rows)[0]

        return Picture("wheel", points, Bounds.around(extremes), field, locate)

    def _one_class(self, scores: Floats, focus: int) -> Picture:
        name, several = self.problem.classes[focus], self.problem.multi_label
        title = f"Score of {name}" if several else f"Lead of {name} over its best rival"

        def across(scores: Floats) -> Floats:
            return scores[:, focus] if several else exact.lead_of_class(scores, focus)

        def locate(inputs: Matrix, scores: Floats) -> Floats:
            return np.array([across(scores), self.plane.project(inputs)[0]])

        points = np.array([across(scores), self._on_plane[0]])
        bounds = Bounds.around(points)
        bounds = bounds._replace(left=min(bounds.left, -1.2), right=max(bounds.right, 1.2))
        field = self._field(np.array([[1.0], [0.0]]), np.zeros(1))
        return Picture("focus", points, bounds, field, locate, (title, self.plane.names[0]))

    def _fixed(self, weights: Floats, bias: Floats, answers: Indices) -> Picture:
        """The model's scores where the plane, moved to pass through the mean text, cuts them."""
        axes, points = self.plane.axes, self._on_plane
        slopes = axes.T @ weights
        mean_place = self.mean @ axes - self.plane.origin
        field = self._field(slopes, self.mean @ weights + bias - mean_place @ slopes)
        misplaced = None
        if len(weights) > 2:
            misplaced = int(np.count_nonzero(field.region_at(points) != answers))
        return Picture(
            "fixed",
            points,
            Bounds.around(points),
            field,
            self._locate,
            self.plane.names,
            misplaced=misplaced,
        )
