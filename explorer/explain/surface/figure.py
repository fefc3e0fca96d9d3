"""All that the picture of the loss surface holds: heights, SGD's path and the gradients."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.batches import order_of_epoch
from explorer.engine.optimisers import OPTIMISERS
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.replay import ReplayPlan, trainer_for
from explorer.engine.settings import OptimiserName
from explorer.errors import Refusal
from explorer.experiment.experiment import for_whole_run
from explorer.experiment.snapshot import Snapshot
from explorer.explain.surface.contours import Levels, lasso_levels, objective_levels
from explorer.explain.surface.slices import Slice, WholeSurface
from explorer.explain.weights.choosing import BIAS, OneWeight, informative_features
from explorer.work import Progress, Work

EVERY_STEP_UNTIL = 1000
_FURTHEST_AHEAD = 16
_CANDIDATES = 30


class AxisChoice(NamedTuple):
    """An axis as the user names it. What the model does not have gives way to a default."""

    feature: object = None
    column: object = None


@dataclass(frozen=True, eq=False)
class Figure:
    snapshot: Snapshot
    axes: tuple[OneWeight, OneWeight]
    lasso: bool
    """Whether the contours are of the loss alone, with the penalty drawn apart."""
    whole: bool
    """Whether the surface has the best bias at every point, and no weight is held."""
    levels: Levels
    path: Floats
    """(2, points), ending at the present weights."""
    gradient: Floats
    """(2,): the objective's, over all training texts."""
    batch_gradients: Floats
    """(2, batches): the same for each batch of this epoch whose loss pulls on either weight."""
    batches: int
    race: dict[OptimiserName, Floats]
    """In a race, each optimiser's path with the same start, η and batches."""


class Trail:
    """Two weights through a run, found by taking its steps again. It only ever grows."""

    def __init__(self, problem: Problem, plan: Plan, axes: tuple[OneWeight, OneWeight]) -> None:
        self.axes, self.trainer = axes, trainer_for(problem, plan)
        self._steps, self._points = [0], [self._read()]

    def before(self, step: int) -> Work[Floats]:
        """(2, points): every step at first, then ever fewer, so that the path stays short."""
        trainer = self.trainer
        while (goal := self._steps[-1] + max(1, 2 * self._steps[-1] // EVERY_STEP_UNTIL)) < step:
            if trainer.diverged:
                break
            trainer.advance(goal - trainer.step)
            if trainer.step == goal:
                self._steps.append(goal)
                self._points.append(self._read())
            yield Progress("Computing the path of the weights", trainer.step / step)
        return np.array(self._points)[np.array(self._steps) < step].T

    def _read(self) -> list[float]:
        return [self.trainer.model.layers[0].prediction_weight(*axis) for axis in self.axes]


class FigureCache:
    """Keeps the axes, trail and levels between frames. Only one thread at a time may use it."""

    def __init__(self) -> None:
        self._chosen: tuple[object, tuple[OneWeight, OneWeight]] | None = None
        self._trails: dict[OptimiserName | None, Trail] = {}
        self._levels: tuple[object, Levels] | None = None

    def figure(
        self,
        snapshot: Snapshot,
        choices: tuple[AxisChoice, AxisChoice],
        aspect: float,
        kind: str = "descent",
    ) -> Work[Figure]:
        """`aspect` is the picture's width over its height: both axes get the same scale."""
        problem, lasso = snapshot.problem, kind == "lasso"
        if kind == "race" and snapshot.experiment.replay:
            raise Refusal("Your own code made this run, so the app cannot try other optimisers.")
        if self._chosen is None or self._chosen[0] != (problem, choices):
            self._chosen = (problem, choices), choose_axes(problem, choices)
        axes = self._chosen[1]
        trail, settings = self._trail_of(snapshot, axes), snapshot.settings
        whole = WholeSurface.suits(problem, axes)
        surface = WholeSurface if whole else Slice
        cut = surface(problem, settings, snapshot.weights, snapshot.bias, axes)
        framed = path = np.column_stack([(yield from trail.before(snapshot.step)), cut.now])
        race, trails = {}, [trail]
        for name in OPTIMISERS if kind == "race" else ():
            trails.append(self._trail_of(snapshot, axes, name))
            race[name] = yield from trails[-1].before(snapshot.step + 1)
        # On a whole surface, room for the steps to come holds the picture still as the path grows.
        until = min(snapshot.plan.last_step, EVERY_STEP_UNTIL) if whole else snapshot.step
        for each in trails if whole else trails[1:]:
            ahead = yield from each.before(until + 1)
            framed = np.hstack([framed, ahead[:, np.abs(ahead).max(axis=0) < _FURTHEST_AHEAD]])
        corners = np.column_stack([framed.min(axis=1), framed.max(axis=1)])

        key = (problem, axes, settings, aspect, lasso, corners.tolist())
        if not whole or self._levels is None or self._levels[0] != key:
            # A bias has no penalty, and so no diamond or circle.
            shaped = settings.strength > 0 and all(axis.feature is not None for axis in axes)
            work = (
                lasso_levels(cut, corners, aspect, settings.penalty if shaped else "none")
                if lasso
                else objective_levels(cut, corners, aspect)
            )
            self._levels = key, (yield from work)

        by_text, penalty = cut.text_gradients(), cut.penalty_gradient()
        by_batch = _batch_means(snapshot, by_text)
        return Figure(
            snapshot,
            axes,
            lasso,
            whole,
            self._levels[1],
            path,
            by_text.mean(axis=1) + penalty,
            by_batch[:, by_batch.any(axis=0)] + penalty[:, None],
            by_batch.shape[1],
            race,
        )

    def _trail_of(
        self,
        snapshot: Snapshot,
        axes: tuple[OneWeight, OneWeight],
        name: OptimiserName | None = None,
    ) -> Trail:
        """The run's own or, if an optimiser is named, what the run would be with that one."""
        problem, plan, trail = snapshot.problem, snapshot.plan, self._trails.get(name)
        if name:
            plan = for_whole_run(snapshot.experiment, {"optimiser": name}).plan(problem)
        if (
            trail is None
            or (trail.axes, trail.trainer.problem) != (axes, problem)
            or not plan.same_steps(trail.trainer.plan)
        ):
            trail = self._trails[name] = Trail(problem, plan, axes)
        return trail


def choose_axes(
    problem: Problem, choices: tuple[AxisChoice, AxisChoice]
) -> tuple[OneWeight, OneWeight]:
    """Two different weights: those chosen, or else words that tell their classes."""
    names, classes = problem.features, problem.columns
    axes: list[OneWeight | None] = []
    columns = [
        classes.index(str(choice.column))
        if choice.column in classes
        else min(place, len(classes) - 1)
        for place, choice in enumerate(choices)
    ]
    for (name, _), column in zip(choices, columns, strict=True):
        known = name == BIAS or name in names
        axis = OneWeight(None if name == BIAS else names.index(name), column) if known else None
        axes.append(None if axis in axes else axis)
    for place, column in enumerate(columns):
        if axes[place] is None:
            few = len(names) <= 2
            features = range(len(names)) if few else _informative_words(problem, column)
            offers = (OneWeight(feature, column) for feature in (*features, None))
            axes[place] = next(axis for axis in offers if axis not in axes)
    across, up = filter(None, axes)
    return across, up


def _informative_words(problem: Problem, column: int) -> list[int]:
    """Informative words, with a pair that makes a good picture first.

    Only a word that also occurs on the other side has a loss with a bottom. And only if one pulls
    clearly less than the other does L1 hold it alone at 0 over a range of strengths.
    """
    words = informative_features(problem, column, _CANDIDATES)
    inputs, targets = (
        problem.training.matrix[:, words].toarray(),
        problem.training.targets[:, column],
    )
    leanings = (targets - targets.mean()) @ inputs
    strengths = np.abs(leanings)
    both_sides = inputs[targets > 0].any(axis=0) & inputs[targets == 0].any(axis=0)
    suitable = both_sides & (strengths > strengths.max() / 3)
    first = suitable.argmax()
    order = np.lexsort(
        [leanings * leanings[first] > 0, strengths > 2 / 3 * strengths[first], ~suitable]
    )
    return [int(words[place]) for place in (first, *order)]


def _batch_means(snapshot: Snapshot, by_text: Floats) -> Floats:
    """(2, texts) → (2, batches), for the epoch that the next step is in."""
    plan, settings = snapshot.plan, snapshot.settings
    if isinstance(plan, ReplayPlan):
        first = min(snapshot.step, plan.last_step - 1)
        batches = plan.run.batches[first : plan.step_at(plan.epochs_at(first) + 1)]
        return np.column_stack([by_text[:, batch].mean(axis=1) for batch in batches])
    number, done = divmod(plan.seen(snapshot.step), plan.texts)
    order = order_of_epoch(plan.texts, number, settings)
    size = plan.segment(snapshot.step).batch_size
    # The next batch comes first, and those that the epoch has had come last.
    starts = np.append(np.arange(done, plan.texts, size), plan.texts + np.arange(0, done, size))
    starts -= done
    sums = np.add.reduceat(by_text[:, np.roll(order, -done)], starts, axis=1)
    means: Floats = sums / np.diff(starts, append=plan.texts)
    return means
