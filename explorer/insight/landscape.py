"""All that the picture of the loss surface holds: heights, SGD's path and the gradients."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.batches import order_of_epoch
from explorer.engine.problem import Problem
from explorer.engine.trainer import Trainer
from explorer.experiment.snapshot import Snapshot
from explorer.insight.contours import contour
from explorer.insight.one_weight import BIAS, OneWeight
from explorer.insight.slices import Slice
from explorer.insight.telling import telling_features
from explorer.maps.picture import Bounds
from explorer.work import Progress, Work

EVERY_STEP_UNTIL = 1000
_CONTOURS = 12


class Wish(NamedTuple):
    """An axis as the user names it. What the model does not have gives way to a default."""

    feature: object = None
    column: object = None


@dataclass(frozen=True, eq=False)
class Landscape:
    snapshot: Snapshot
    axes: tuple[OneWeight, OneWeight]
    bounds: Bounds
    heights: Floats
    """(up, across): the objective on an even grid from corner to corner of the bounds."""
    contours: Floats
    """(2, ends): pairs of points."""
    path: Floats
    """(2, points), ending at the present weights."""
    minimum: Floats | None
    lowest: float
    outline: Floats | None
    """(2, points) with the same penalty as the minimum or, without one, the present weights."""
    gradient: Floats
    """(2,): the objective's, over all training texts."""
    batch_gradients: Floats
    """(2, batches): the same for each batch of this epoch whose loss pulls on either weight."""
    batches: int


class Trail:
    """Two weights through a run, found by taking its steps again. It only ever grows."""

    def __init__(self, snapshot: Snapshot, axes: tuple[OneWeight, OneWeight]) -> None:
        self.axes, self.trainer = axes, Trainer(snapshot.problem, snapshot.plan)
        self._steps, self._points = [0], [self._read()]

    def before(self, step: int) -> Work[Floats]:
        """(2, points): every step at first, then ever fewer, so that the path stays short."""
        trainer = self.trainer
        while (goal := self._steps[-1] + max(1, 2 * self._steps[-1] // EVERY_STEP_UNTIL)) < step:
            trainer.advance(goal - trainer.step)
            if trainer.step == goal:
                self._steps.append(goal)
                self._points.append(self._read())
            yield Progress("Retracing the path", trainer.step / step)
        return np.array(self._points)[np.array(self._steps) < step].T

    def _read(self) -> list[float]:
        weights = self.trainer.weights
        rows = (
            weights.biases() if feature is None else weights.read(np.array([feature])).ravel()
            for feature, _ in self.axes
        )
        return [float(row[axis.column]) for row, axis in zip(rows, self.axes, strict=True)]


class Surveyor:
    """Keeps the axes and the trail between frames. Only one thread at a time may use it."""

    def __init__(self) -> None:
        self._chosen: tuple[object, tuple[OneWeight, OneWeight]] | None = None
        self._trail: Trail | None = None

    def survey(
        self, snapshot: Snapshot, wishes: tuple[Wish, Wish], aspect: float
    ) -> Work[Landscape]:
        """`aspect` is the picture's width over its height: both axes get the same scale."""
        problem = snapshot.problem
        if self._chosen is None or self._chosen[0] != (problem, wishes):
            self._chosen = (problem, wishes), choose_axes(problem, wishes)
        axes = self._chosen[1]
        earlier = yield from self._trail_of(snapshot, axes).before(snapshot.step)
        cut = Slice(problem, snapshot.settings, snapshot.weights, snapshot.bias, axes)
        path = np.column_stack([earlier, cut.now])
        heavy = cut.cost > 5000
        reach = 2.0 ** math.ceil(math.log2(max(16, 4 * np.abs(path).max())))
        minimum = yield from cut.minimum(reach, 6 if heavy else 8)
        lowest = math.nan if minimum is None else float((yield from cut.objective(minimum)))

        landmarks = [path, np.zeros(2)] if minimum is None else [path, np.zeros(2), minimum]
        outline = _outline(snapshot, axes, cut.now if minimum is None else minimum)
        if outline is not None:
            landmarks.append(outline)
        bounds, side = _frame(np.column_stack(landmarks), aspect), 31 if heavy else 65
        grid = np.array(np.meshgrid(np.linspace(*bounds[:2], side), np.linspace(*bounds[2:], side)))
        heights = yield from cut.objective(grid)
        # Heights that rise as squares give a round bowl evenly spaced rings.
        levels = heights.min() + np.ptp(heights) * np.linspace(0, 1, _CONTOURS + 2)[1:-1] ** 2
        contours = np.hstack([contour(grid, heights, level) for level in levels])

        by_text, penalty = cut.text_gradients(), cut.penalty_gradient()
        by_batch = _batch_means(snapshot, by_text)
        return Landscape(
            snapshot,
            axes,
            bounds,
            heights,
            contours,
            path,
            minimum,
            lowest,
            outline,
            by_text.mean(axis=1) + penalty,
            by_batch[:, by_batch.any(axis=0)] + penalty[:, None],
            by_batch.shape[1],
        )

    def _trail_of(self, snapshot: Snapshot, axes: tuple[OneWeight, OneWeight]) -> Trail:
        trail = self._trail
        if (
            trail is None
            or (trail.axes, trail.trainer.problem) != (axes, snapshot.problem)
            or not snapshot.plan.same_steps(trail.trainer.plan)
        ):
            trail = self._trail = Trail(snapshot, axes)
        return trail


def choose_axes(problem: Problem, wishes: tuple[Wish, Wish]) -> tuple[OneWeight, OneWeight]:
    """Two different weights: those wished for, or else words that tell their classes."""
    names, classes = problem.features, problem.columns
    axes: list[OneWeight | None] = []
    columns = [
        classes.index(str(wish.column)) if wish.column in classes else min(place, len(classes) - 1)
        for place, wish in enumerate(wishes)
    ]
    for (name, _), column in zip(wishes, columns, strict=True):
        known = name == BIAS or name in names
        axis = OneWeight(None if name == BIAS else names.index(name), column) if known else None
        axes.append(None if axis in axes else axis)
    for place, column in enumerate(columns):
        if axes[place] is None:
            few = len(names) <= 2
            features = range(len(names)) if few else telling_features(problem, column, 2).tolist()
            offers = (OneWeight(feature, column) for feature in (*features, None))
            axes[place] = next(axis for axis in offers if axis not in axes)
    across, up = filter(None, axes)
    return across, up


def _outline(
    snapshot: Snapshot, axes: tuple[OneWeight, OneWeight], through: Floats
) -> Floats | None:
    """The L1 diamond or the L2 circle. A bias has no penalty, and so no such shape."""
    penalty = snapshot.settings.penalty
    if penalty == "none" or any(axis.feature is None for axis in axes):
        return None
    norm, corners = (1, 4) if penalty == "l1" else (2, 120)
    angles = np.linspace(0, 2 * math.pi, corners + 1)
    outline: Floats = np.linalg.norm(through, norm) * np.array([np.cos(angles), np.sin(angles)])
    return outline


def _batch_means(snapshot: Snapshot, by_text: Floats) -> Floats:
    """(2, texts) → (2, batches), for the epoch that the next step is in."""
    plan, settings = snapshot.plan, snapshot.settings
    number, done = divmod(plan.seen(snapshot.step), plan.texts)
    order = order_of_epoch(plan.texts, number, settings)
    size = plan.stage(snapshot.step).batch_size
    # The next batch comes first, and those that the epoch has had come last.
    starts = np.append(np.arange(done, plan.texts, size), plan.texts + np.arange(0, done, size))
    starts -= done
    sums = np.add.reduceat(by_text[:, np.roll(order, -done)], starts, axis=1)
    means: Floats = sums / np.diff(starts, append=plan.texts)
    return means


def _frame(points: Floats, aspect: float) -> Bounds:
    """Around (2, points), in round steps so that it seldom moves."""
    low, high = points.min(axis=1), points.max(axis=1)
    needed = max(1.0, 1.2 * (high - low)[0] / aspect, 1.2 * (high - low)[1])
    height = 2.0 ** (math.ceil(4 * math.log2(needed)) / 4)
    pitch = min(1.0, aspect) * height / 8
    across, up = (np.round((low + high) / 2 / pitch) * pitch).tolist()
    half = height / 2
    return Bounds(across - aspect * half, across + aspect * half, up - half, up + half)
