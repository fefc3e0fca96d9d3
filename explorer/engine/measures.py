"""How well given weights do: losses, accuracies and the penalty."""

import math
from typing import NamedTuple

from explorer.arrays import Floats
from explorer.engine.losses import LOSSES
from explorer.engine.model import LinearModel
from explorer.engine.optimisers import penalty_size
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


def measure(problem: Problem, model: LinearModel, settings: StepSettings) -> Measures:
    def fit_of(examples: Examples) -> Fit:
        return fit(problem, examples, model.scores(examples.matrix), settings)

    return Measures(
        fit_of(problem.training),
        fit_of(problem.validation) if len(problem.validation) else None,
        settings.strength * penalty_size(model.weights, settings.penalty),
    )
