"""Each training text's margin, and the losses as curves over the margin."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.engine.losses import (
    LOSSES,
    by_column,
    half_square,
    hinge,
    lead_over_rival,
    logistic,
    perceptron,
    signs,
)
from explorer.engine.outputs import TIE, predicted_class
from explorer.engine.settings import LossName
from explorer.experiment.snapshot import Snapshot


class MarginLoss(NamedTuple):
    curve: Callable[[Floats], Floats]
    formula: str
    idle_slope: float
    """A text whose slopes are all this small has stopped mattering."""
    idle_means: str
    best_rival_alone: bool
    """Whether, under softmax, the other wrong classes add nothing to the loss."""


MARGIN_LOSSES = {
    "cross-entropy": MarginLoss(
        logistic, "log(1 + exp(−m))", 0.05, "barely matter (slope under 0.05)", False
    ),
    "hinge": MarginLoss(hinge, "max(0, 1 − m)", 0.0, "have stopped mattering (slope 0)", True),
    "perceptron": MarginLoss(perceptron, "max(0, −m)", 0.0, "cause no step (slope 0)", True),
    "squared": MarginLoss(half_square, "½(1 − m)²", 0.05, "are on target (slope under 0.05)", True),
    "log": MarginLoss(logistic, "log(1 + exp(−m))", 0.05, "barely matter (slope under 0.05)", True),
    "ranking": MarginLoss(hinge, "max(0, 1 − m)", 0.0, "have stopped mattering (slope 0)", False),
}


def curves_beside(in_use: str) -> dict[str, MarginLoss]:
    """The loss in use, and the two usual ones unless it has the same curve."""
    own = MARGIN_LOSSES[in_use]
    usual = {name: MARGIN_LOSSES[name] for name in ("cross-entropy", "hinge")}
    others = {n: loss for n, loss in usual.items() if n == in_use or loss.curve is not own.curve}
    return others | {in_use: own}


class Margins(NamedTuple):
    """Every array has one entry for each training text."""

    snapshot: Snapshot
    loss: LossName
    column: int | None
    """With a loss for each of several columns, the one that all of this is about."""
    places: Indices
    """Where the texts are among those that the snapshot shows."""
    margins: Floats
    losses: Floats
    slopes: Floats
    """The size of the loss's steepest slope over the scores."""
    idle: Flags
    wrong: Flags
    on_curve: bool

    @property
    def probabilities(self) -> Floats:
        """Under cross-entropy, what the model gives to each text's true label."""
        return np.exp(-self.losses)

    @property
    def log_likelihood(self) -> float:
        """The log of their product, which is itself soon too small for a float."""
        return -float(self.losses.sum())


def margins_of(snapshot: Snapshot, column: int, name: LossName | None = None) -> Margins:
    """m = yz with y = ±1 for one column, or else m = z[t] − z[k], k the best wrong class.

    The loss is the one in use, unless another is named.
    """
    problem, name = snapshot.problem, name or snapshot.settings.loss
    training, loss, shape = problem.training, LOSSES[problem.output, name], MARGIN_LOSSES[name]
    places = snapshot.map_layout.rows.searchsorted(training.rows)
    if by_column(problem.output, name):
        scores, targets = snapshot.scores[places, column, None], training.targets[:, [column]]
        margins = (signs(targets) * scores)[:, 0]
        wrong = (scores[:, 0] > TIE) != targets[:, 0]
    else:
        scores, targets = snapshot.scores[places], training.targets
        margins = lead_over_rival(scores, targets)[0]
        wrong = predicted_class(scores) != training.truth
    slopes = np.abs(loss.slope(scores, targets)).max(axis=1)
    return Margins(
        snapshot,
        name,
        column if scores.shape[1] < len(problem.columns) else None,
        places,
        margins,
        loss.value(scores, targets),
        slopes,
        slopes <= shape.idle_slope,
        wrong,
        shape.best_rival_alone or scores.shape[1] <= 2,
    )
