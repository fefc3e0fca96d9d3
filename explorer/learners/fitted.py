"""What every learner returns, a line z = xW + b with SGD's columns, and how well it does."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import own_score, signs
from explorer.engine.metrics import choose, report
from explorer.engine.model import LinearModel
from explorer.engine.problem import Examples, Problem


@dataclass(frozen=True, eq=False)
class Fitted(LinearModel):
    remark: str = ""
    """What the user should know about how the search ended."""

    @property
    def finite(self) -> bool:
        """Whether there is a line to draw or to save."""
        return bool(np.isfinite(self.weights).all())


class Quality(NamedTuple):
    accuracy: float
    f1: float
    """The macro average or, with several labels a text, the micro average."""


def quality(problem: Problem, examples: Examples, scores: Floats) -> Quality:
    chosen = choose(scores, problem.multi_label)
    if problem.multi_label:
        truth = examples.targets > 0
    else:
        truth = np.equal(examples.truth[:, None], np.arange(len(problem.classes)))
    rates = report(truth, chosen)
    f1 = float(np.nan_to_num((rates.micro if problem.multi_label else rates.macro).f1))
    return Quality(float(problem.right(scores, examples).mean()), f1)


def margin(problem: Problem, fitted: Fitted) -> float | None:
    """The least distance of a training text from a boundary, negative if it is on the wrong side.

    That is yz / ‖w‖ for a yes or no, and (z[t] − z[k]) / ‖w[t] − w[k]‖ between classes t and k.
    None if there is no boundary.
    """
    if not fitted.finite:
        return None
    training, weights = problem.training, fitted.weights
    scores = fitted.scores(training.matrix)
    if problem.multi_label or scores.shape[1] == 1:
        leads, lengths = signs(training.targets) * scores, np.linalg.norm(weights, axis=0)
    else:
        relative = weights - weights[:, :1]
        products = relative.T @ relative
        squares = np.diag(products)[:, None] + np.diag(products) - 2 * products
        leads = own_score(scores, training.targets)[:, None] - scores
        lengths = np.sqrt(np.maximum(squares, 0))[training.truth]
    distances = np.divide(leads, lengths, out=np.full_like(leads, np.inf), where=lengths > 1e-12)
    least = float(distances.min())
    return least if np.isfinite(least) else None
