"""A linear model z = xW + b that a learner has solved for, and its margin."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.losses import correct_class_score, signs
from explorer.engine.model import LinearModel
from explorer.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Fitted(LinearModel):
    remark: str = ""
    """What the user should know about how the search ended."""


def margin(problem: Problem, fitted: LinearModel) -> float | None:
    """The least distance of a training text from a boundary, negative if it is on the wrong side.

    That is yz / ‖w‖ for a sigmoid, and (z[t] − z[k]) / ‖w[t] − w[k]‖ between classes t and k.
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
        leads = correct_class_score(scores, training.targets)[:, None] - scores
        lengths = np.sqrt(np.maximum(squares, 0))[training.class_numbers]
    distances = np.divide(leads, lengths, out=np.full_like(leads, np.inf), where=lengths > 1e-12)
    least = float(distances.min())
    return least if np.isfinite(least) else None
