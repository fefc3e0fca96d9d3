"""How well given weights do: losses, accuracies and the penalty."""

import math
from typing import NamedTuple

from explorer.arrays import Floats
from explorer.engine.losses import LOSSES
from explorer.engine.problem import Examples, Problem
from explorer.engine.settings import StepSettings
from explorer.engine.weights import penalty_size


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


def measure(problem: Problem, weights: Floats, bias: Floats, settings: StepSettings) -> Measures:
    def fit_of(examples: Examples) -> Fit:
        scores = examples.matrix @ weights
        scores += bias
        return fit(problem, examples, scores, settings)

    return Measures(
        fit_of(problem.training),
        fit_of(problem.validation) if len(problem.validation) else None,
        settings.strength * penalty_size(weights, settings.penalty),
    )
