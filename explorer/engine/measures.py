"""How well a model does: its losses, accuracies and penalty, at one step and over the run."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats
from explorer.engine.network import Classifier
from explorer.engine.optimisers import penalty_size
from explorer.engine.plan import Plan
from explorer.engine.problem import Examples, Problem
from explorer.engine.settings import LossName, Metric, StepSettings


class PartScores(NamedTuple):
    """How a model does on the texts of one part."""

    loss: float
    """The mean loss, without the penalty."""
    accuracy: float
    macro_f1: float

    def by(self, metric: Metric) -> float:
        return self.accuracy if metric == "accuracy" else self.macro_f1


class Measures(NamedTuple):
    training: PartScores
    validation: PartScores | None
    penalty: float
    """λ·R(W)"""

    @property
    def objective(self) -> float:
        return self.training.loss + self.penalty


def mean_loss(problem: Problem, examples: Examples, scores: Floats, loss: LossName | None) -> float:
    """The mean loss, or NaN if there is none. Texts of a class the model lacks are left out."""
    if not (loss and examples.known.any()):
        return math.nan
    losses = problem.loss_on(examples, loss).value(scores, examples.targets)
    return float(losses[examples.known].mean())


def measure(problem: Problem, model: Classifier, settings: StepSettings) -> Measures:
    """What the curves show at one step."""

    def figures_on(examples: Examples) -> PartScores:
        scores = model.scores(examples.matrix)
        found = examples.figures(problem.task.predict(scores))
        loss = mean_loss(problem, examples, scores, settings.loss)
        return PartScores(loss, found["accuracy"], found["macro-f1"])

    return Measures(
        figures_on(problem.training),
        figures_on(problem.validation) if len(problem.validation) else None,
        penalty_of(model, settings),
    )


def penalty_of(model: Classifier, settings: StepSettings) -> float:
    """λ·R(W), over all the layers."""
    sizes = (penalty_size(layer.weights, settings.penalty) for layer in model.layers)
    return settings.strength * sum(sizes)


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
        ("training_macro_f1", float),
        ("validation_macro_f1", float),
    ]
)
"""One point of every curve. What does not exist, such as a batch at step 0, is NaN."""

Samples = NDArray[np.void]


def sample(plan: Plan, step: int, measures: Measures, batch_loss: float) -> Samples:
    training, validation = measures.training, measures.validation or PartScores(*[np.nan] * 3)
    losses = training.loss, validation.loss, batch_loss, measures.penalty
    rates = training.accuracy, validation.accuracy, training.macro_f1, validation.macro_f1
    return np.array([(step, plan.seen(step) / plan.texts, *losses, *rates)], SAMPLE)


def next_sample(plan: Plan, step: int) -> int:
    """The step to measure after `step`. It depends on the run alone, never on how it is played.

    Measuring reads every text, so it is frequent only at the start, where the curves are steep.
    After that there are eight samples per epoch, one of them at its end. A long run has fewer.
    """
    steps_per_epoch = math.ceil(plan.texts / plan.segment(step).batch_size)
    gap = max(1, min(step // 2, math.ceil(steps_per_epoch / 8)), step // 200)
    if gap >= steps_per_epoch:
        return plan.epoch_end(step + gap - 1)
    return min(step + gap, plan.epoch_end(step))


class Curves:
    """Samples in step order. They are only ever added to, so a view of them never changes."""

    def __init__(self) -> None:
        self._buffer = np.empty(256, SAMPLE)
        self._count = 0

    @property
    def samples(self) -> Samples:
        return self._buffer[: self._count]

    def add(self, new: Samples) -> None:
        if self._count == len(self._buffer):
            self._buffer = np.concatenate([self._buffer, self._buffer])
        self._buffer[self._count] = new[0]
        self._count += 1
