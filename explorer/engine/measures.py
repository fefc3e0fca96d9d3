"""How well a model does: its losses, accuracies and penalty, at one step and over the run."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats
from explorer.engine.losses import LOSSES
from explorer.engine.network import Classifier
from explorer.engine.optimisers import penalty_size
from explorer.engine.plan import Plan
from explorer.engine.problem import Examples, Problem
from explorer.engine.settings import StepSettings


class Fit(NamedTuple):
    loss: float
    """The mean loss, without the penalty."""
    accuracy: float


class Measures(NamedTuple):
    training: Fit
    validation: Fit | None
    penalty: float
    """λ·R(W)"""

    @property
    def objective(self) -> float:
        return self.training.loss + self.penalty


def fit(problem: Problem, examples: Examples, scores: Floats, settings: StepSettings) -> Fit:
    losses = LOSSES[problem.output, settings.loss].value(scores, examples.targets)
    # A text of a class that the model lacks is a mistake, but has no loss.
    known = losses[examples.truth >= 0]
    loss = float(known.mean()) if len(known) else math.nan
    return Fit(loss, float(problem.right(scores, examples).mean()))


def measure(problem: Problem, model: Classifier, settings: StepSettings) -> Measures:
    def fit_of(examples: Examples) -> Fit:
        return fit(problem, examples, model.scores(examples.matrix), settings)

    return Measures(
        fit_of(problem.training),
        fit_of(problem.validation) if len(problem.validation) else None,
        settings.strength
        * sum(penalty_size(own.weights, settings.penalty) for own in model.layers),
    )


SAMPLE = np.dtype(
    [
        ("step", float),
        ("epochs", float),
        ("training_loss", float),
        ("validation_loss", float),
        ("batch_loss", float),
        ("penalty", float),
        ("training_accuracy", float),
        ("validation_accuracy", float),
    ]
)
"""One point of every curve. What does not exist, such as a batch at step 0, is NaN."""

Samples = NDArray[np.void]


def sample(plan: Plan, step: int, measures: Measures, batch_loss: float) -> Samples:
    validation = measures.validation or (np.nan, np.nan)
    losses = (measures.training.loss, validation[0], batch_loss, measures.penalty)
    accuracies = (measures.training.accuracy, validation[1])
    return np.array([(step, plan.seen(step) / plan.texts, *losses, *accuracies)], SAMPLE)


def next_sample(plan: Plan, step: int) -> int:
    """The step to measure after `step`. It depends on the run alone, never on how it is played.

    Measuring reads every text, so samples are dense only at first, where the curves are steep;
    then come eight an epoch, with each epoch's end; in a long run they thin out again.
    """
    steps_an_epoch = math.ceil(plan.texts / plan.segment(step).batch_size)
    gap = max(1, min(step // 2, math.ceil(steps_an_epoch / 8)), step // 200)
    if gap >= steps_an_epoch:
        return plan.epoch_end(step + gap - 1)
    return min(step + gap, plan.epoch_end(step))


class Curves:
    """Samples in step order. They are only ever added to, so a view of them never changes."""

    def __init__(self) -> None:
        self._room = np.empty(256, SAMPLE)
        self._count = 0

    @property
    def samples(self) -> Samples:
        return self._room[: self._count]

    def add(self, new: Samples) -> None:
        if self._count == len(self._room):
            self._room = np.concatenate([self._room, self._room])
        self._room[self._count] = new[0]
        self._count += 1
