"""Least squares, whose scores are nearest to y = ±1, and logistic regression."""

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import signs
from explorer.engine.problem import Problem
from explorer.learners.fitted import Fitted
from explorer.learners.learner import Solver
from explorer.learners.objective import UNFINISHED, Objective, require_penalty
from explorer.work import Progress, Work

_MOST_CG_ITERATIONS = 2000
_TOLERANCE = 1e-10


def least_squares(problem: Problem, strength: float) -> Work[Fitted]:
    """Solves (XᵀX/m + 2λ)·W = Xᵀy/m, with X centred, for the least mean ½(z − y)² + λ·ΣW².

    Conjugate gradients never form XᵀX, which would not fit in memory. Of the many solutions that
    there may be at λ = 0, they find the shortest, provided that the features are not rescaled.
    """
    objective = Objective(problem.training.matrix, strength)
    parameters = objective.start(len(problem.columns))
    scales = objective.scales(1.0) if strength > 1e-12 else 1.0
    targets = problem.training.targets
    text_weights = problem.class_weights.of(targets) if problem.class_weights else 1.0
    residual = objective.gradient(parameters, text_weights * signs(targets))
    direction = scales * residual
    size = float(np.vdot(residual, direction))
    for iteration in range(_MOST_CG_ITERATIONS):
        if size <= _TOLERANCE**2:
            return Fitted(*objective.weights_and_bias(parameters))
        yield Progress("Fitting least squares", iteration / (iteration + 60))
        change = objective.gradient(direction, text_weights * objective.scores(direction))
        length = size / float(np.vdot(direction, change))
        parameters += length * direction
        residual -= length * change
        scaled = scales * residual
        size, before = float(np.vdot(residual, scaled)), size
        direction = scaled + size / before * direction
    return Fitted(*objective.weights_and_bias(parameters), UNFINISHED)


_MOST_LBFGS_ITERATIONS = 1000
_RELATIVE_GAP = 1e-7


def logistic_regression(problem: Problem, strength: float) -> Work[Fitted]:
    """Minimise mean cross-entropy + λ·ΣW² with L-BFGS. SGD only comes near this minimum."""
    require_penalty(strength)
    targets, loss = problem.training.targets, problem.training_loss("cross-entropy")
    objective = Objective(problem.training.matrix, strength)

    def total(scores: Floats) -> tuple[float, Floats]:
        return float(loss.value(scores, targets).sum()), loss.slope(scores, targets)

    start = objective.start(targets.shape[1])
    for iteration, point in enumerate(objective.descend(start, total, 0.01)):
        if (
            iteration == _MOST_LBFGS_ITERATIONS
            or objective.gap_bound(point) <= _RELATIVE_GAP * point.value
        ):
            break
        yield Progress("Fitting logistic regression", iteration / (iteration + 40))
    remark = UNFINISHED if iteration == _MOST_LBFGS_ITERATIONS else ""
    return Fitted(*objective.weights_and_bias(point.parameters), remark)


LEAST_SQUARES = Solver(
    name="least-squares",
    title="Least squares, solved exactly",
    idea=(
        "It finds the weights whose scores z are closest to the targets y = ±1, by minimising "
        "the mean ½(z − y)² + λ·ΣW². So even a correctly classified text has a large loss if "
        "its score is far beyond its target."
    ),
    solve=least_squares,
    settings=("strength",),
    loss="squared",
)
LOGISTIC_REGRESSION = Solver(
    name="logistic",
    title="Logistic regression, solved exactly",
    idea=(
        "It finds the exact minimum of the mean cross-entropy + λ·ΣW², which SGD only "
        "approaches. It models P(c | d) directly, and every training text affects the decision "
        "boundary."
    ),
    solve=logistic_regression,
    settings=("strength",),
    loss="cross-entropy",
)
