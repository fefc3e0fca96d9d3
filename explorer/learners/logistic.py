"""Logistic regression: the lowest point of the cross-entropy objective that SGD only nears."""

from explorer.arrays import Floats
from explorer.engine.losses import LOSSES
from explorer.engine.problem import Problem
from explorer.learners.fitted import Fitted
from explorer.learners.objective import UNFINISHED, Objective, require_penalty
from explorer.work import Progress, Work

_MOST_MOVES = 1000
_TOLERANCE = 1e-7


def logistic_regression(problem: Problem, strength: float) -> Work[Fitted]:
    require_penalty(strength)
    targets, loss = problem.training.targets, LOSSES[problem.output, "cross-entropy"]
    objective = Objective(problem.training.matrix, strength)

    def total(scores: Floats) -> tuple[float, Floats]:
        return float(loss.value(scores, targets).sum()), loss.slope(scores, targets)

    for moves, point in enumerate(
        objective.descend(objective.start(targets.shape[1]), total, 0.01)
    ):
        if moves == _MOST_MOVES or objective.most_left(point) <= _TOLERANCE * point.value:
            break
        yield Progress("Fitting logistic regression", moves / (moves + 40))
    remark = UNFINISHED if moves == _MOST_MOVES else ""
    return Fitted(*objective.weights_and_bias(point.line), remark)
