"""The loss and the objective as functions of two weights."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.model import LinearModel
from explorer.engine.optimisers import penalty_size
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.explain.weights.choosing import OneWeight
from explorer.work import Progress, Work

_SCORES_AT_ONCE = 100_000
_TRIALS = np.linspace(-1, 1, 9)
_MOST_DISTINCT = 500
_HALVINGS = 26


class Slice:
    """With all the other weights held where they are.

    Only texts with either word change their loss, so the others are summed once.
    """

    def __init__(
        self,
        problem: Problem,
        settings: TrainSettings,
        weights: Floats,
        bias: Floats,
        axes: tuple[OneWeight, OneWeight],
    ) -> None:
        self.axes, self._settings = axes, settings
        self.now = np.array([axis.read(weights, bias) for axis in axes])
        self._loss, self._targets = problem.training_loss(settings.loss), problem.training.targets
        self._scores = LinearModel(weights, bias).scores(problem.training.matrix)
        self._inputs = np.array([axis.inputs(problem) for axis in axes])
        self._penalised = np.array([axis.feature is not None for axis in axes])
        first, second = self._inputs != 0
        self._only = np.flatnonzero(first & ~second), np.flatnonzero(second & ~first)
        self._both, self._either = np.flatnonzero(first & second), np.flatnonzero(first | second)
        neither = ~(first | second)
        self._other_losses = self._loss.value(self._scores[neither], self._targets[neither]).sum()
        others = weights.copy()
        for feature, column in axes:
            if feature is not None:
                others[feature, column] = 0
        self._other_penalty = penalty_size(others, settings.penalty)

    @property
    def cost(self) -> int:
        """How many scores each new point takes."""
        return len(self._both) * int(self._scores.shape[1])

    def objective(self, points: Floats) -> Work[Floats]:
        """Mean loss + λ·R(W) at (2, ...) values of the two weights."""
        penalty = self._other_penalty + self._sizes(points[self._penalised]).sum(axis=0)
        heights: Floats = (yield from self.loss(points)) + self._settings.strength * penalty
        return heights

    def loss(self, points: Floats) -> Work[Floats]:
        """The mean loss alone."""
        flat = points.reshape(2, -1)
        total = self._other_losses + (yield from self._summed(self._both, flat))
        for along, texts in zip(flat, self._only, strict=True):
            # These texts feel one weight alone, and a grid has few different values of it.
            _, firsts, places = np.unique(along, return_index=True, return_inverse=True)
            total += (yield from self._summed(texts, flat[:, firsts]))[places]
        heights: Floats = total / len(self._scores)
        return heights.reshape(points.shape[1:])

    def text_gradients(self) -> Floats:
        """(2, training texts): each text's loss gradient, x·slope, at the present weights."""
        texts, gradients = self._either, np.zeros(self._inputs.shape)
        slopes = self._loss.slope(self._scores[texts], self._targets[texts])
        gradients[:, texts] = self._inputs[:, texts] * slopes.T[[a.column for a in self.axes]]
        return gradients

    def penalty_gradient(self) -> Floats:
        """2λw or λ·sign(w), and 0 for a bias."""
        slopes = {"none": np.zeros(2), "l1": np.sign(self.now), "l2": 2 * self.now}
        gradient: Floats = slopes[self._settings.penalty] * self._penalised
        return self._settings.strength * gradient

    def _sizes(self, weights: Floats) -> Floats:
        penalty = self._settings.penalty
        return np.square(weights) if penalty == "l2" else np.abs(weights) * (penalty == "l1")

    def _summed(self, texts: Indices, points: Floats) -> Work[Floats]:
        """The sum of these texts' losses at each of (2, points)."""
        sums, columns = np.zeros(points.shape[1]), self._scores.shape[1]
        moves = points - self.now[:, None]
        count = max(1, _SCORES_AT_ONCE // (columns * len(sums)))
        for start in range(0, len(texts), count):
            some = texts[start : start + count]
            scores = np.tile(self._scores[some], (len(sums), 1, 1))
            for axis, move, inputs in zip(self.axes, moves, self._inputs[:, some], strict=True):
                scores[:, :, axis.column] += np.outer(move, inputs)
            targets = np.tile(self._targets[some], (len(sums), 1))
            losses = self._loss.value(scores.reshape(-1, columns), targets)
            sums += losses.reshape(len(sums), -1).sum(axis=1)
            yield Progress("Computing the loss surface", start / len(texts))
        return sums


class WholeSurface(Slice):
    """For a model of two weights and a bias. Each point has the bias that is best there.

    So nothing depends on where the run is, and the lowest point is the model's true optimum.
    """

    @cached_property
    def _distinct(self) -> tuple[Floats, Floats]:
        """The different rows of (input across, input up, target), and each one's share of texts."""
        texts = np.column_stack([*self._inputs, self._targets])
        rows, counts = np.unique(texts, axis=0, return_counts=True)
        return rows, counts / counts.sum()

    @staticmethod
    def suits(problem: Problem, axes: tuple[OneWeight, OneWeight]) -> bool:
        """Whether the axes are all the model's weights, and its texts few enough to be quick."""
        texts = problem.training
        return (
            (len(problem.features), len(problem.columns)) == (2, 1)
            and all(axis.feature is not None for axis in axes)
            and len(np.unique(np.hstack([texts.matrix.toarray(), texts.targets]), axis=0))
            <= _MOST_DISTINCT
        )

    @property
    def cost(self) -> int:
        return len(self._distinct[0]) * _HALVINGS

    def loss(self, points: Floats) -> Work[Floats]:
        flat, parts = points.reshape(2, -1).T, []
        count = max(1, _SCORES_AT_ONCE // self.cost)
        for start in range(0, len(flat), count):
            parts.append(
                self._at_best_bias(flat[start : start + count] @ self._distinct[0][:, :2].T)
            )
            yield Progress("Computing the loss surface", start / len(flat))
        return np.concatenate(parts).reshape(points.shape[1:])

    def _at_best_bias(self, scores: Floats) -> Floats:
        """The least mean loss of each row of (points, texts) scores, by bisecting its slope."""
        targets = np.tile(self._distinct[0][:, 2], len(scores))[:, None]

        def mean(of: Callable[[Floats, Floats], Floats], bias: Floats) -> Floats:
            each = of((scores + bias[:, None]).reshape(-1, 1), targets)
            means: Floats = each.reshape(scores.shape) @ self._distinct[1]
            return means

        if not self._settings.bias:
            return mean(self._loss.value, np.zeros(len(scores)))
        # Once every score is this far to one side, even one text of the other class pulls back.
        beyond = 1 + math.log(len(self._scores))
        low, high = -scores.max(axis=1) - beyond, -scores.min(axis=1) + beyond
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            falling = mean(self._loss.slope, middle) < 0
            low, high = np.where(falling, middle, low), np.where(falling, high, middle)
        return mean(self._loss.value, high)


def minimum_of(
    height_at: Callable[[Floats], Work[Floats]], reach: float, rounds: int
) -> Work[Floats | None]:
    """The lowest point with both weights within ±reach, or None if that is on the edge.

    The surface is convex, and so is its lowest value along each upright line. So a bracket can be
    narrowed on each axis, one inside the other, and hinge's creases cannot trap it.
    """
    across, width, lines = 0.0, reach, np.arange(len(_TRIALS))
    for _ in range(rounds):
        acrosses = (across + width * _TRIALS).clip(-reach, reach)
        ups, height = np.zeros(len(_TRIALS)), reach
        for _ in range(rounds + 2):
            trials = (ups[:, None] + height * _TRIALS).clip(-reach, reach)
            heights = yield from height_at(np.array(np.broadcast_arrays(acrosses[:, None], trials)))
            best = _lowest(heights, trials)
            ups, height = trials[lines, best], height / 4
        line = _lowest(heights[lines, best], acrosses)
        across, width = float(acrosses[line]), width / 4
    point = np.array([across, ups[line]])
    return point if np.abs(point).max() < 0.999 * reach else None


def _lowest(heights: Floats, places: Floats) -> Indices:
    """Where the last axis is lowest. On a flat floor, as hinge has, the place nearest to zero."""
    floor = heights <= heights.min(axis=-1, keepdims=True) * (1 + 1e-14)
    best: Indices = np.where(floor, np.abs(places), np.inf).argmin(axis=-1)
    return best
