"""Each training text's margin, and the losses as curves over the margin."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.engine.losses import LOSS_TYPES, LOSSES, MarginLoss, lead_over_rival, signs
from explorer.engine.outputs import TIE, predicted_class
from explorer.engine.settings import LossName
from explorer.experiment.snapshot import Snapshot


def curves_beside(in_use: str) -> dict[str, type[MarginLoss]]:
    """The loss in use, and the two usual ones unless it has the same curve."""
    used = LOSS_TYPES[in_use]
    usual = {name: LOSS_TYPES[name] for name in ("cross-entropy", "hinge")}
    others = {n: loss for n, loss in usual.items() if n == in_use or loss.formula != used.formula}
    return others | {in_use: used}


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
    gradient_sizes: Floats
    """The largest |∂loss/∂z| over the text's scores."""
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
    training, loss = problem.training, LOSSES[problem.output, name]
    places = snapshot.map_layout.rows.searchsorted(training.rows)
    if loss.by_column:
        scores, targets = snapshot.scores[places, column, None], training.targets[:, [column]]
        margins = (signs(targets) * scores)[:, 0]
        wrong = (scores[:, 0] > TIE) != targets[:, 0]
    else:
        scores, targets = snapshot.scores[places], training.targets
        margins = lead_over_rival(scores, targets)[0]
        wrong = predicted_class(scores) != training.class_numbers
    gradient_sizes = np.abs(loss.slope(scores, targets)).max(axis=1)
    return Margins(
        snapshot,
        name,
        column if scores.shape[1] < len(problem.columns) else None,
        places,
        margins,
        loss.value(scores, targets),
        gradient_sizes,
        gradient_sizes <= loss.negligible_gradient,
        wrong,
        loss.best_rival_alone or scores.shape[1] <= 2,
    )
