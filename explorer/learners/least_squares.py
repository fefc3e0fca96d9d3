"""Least squares: the scores nearest to y = ±1, from the normal equations."""

import numpy as np

from explorer.engine.losses import signs
from explorer.engine.problem import Problem
from explorer.learners.fitted import Fitted
from explorer.learners.objective import UNFINISHED, Objective
from explorer.work import Progress, Work

_MOST_MOVES = 2000
_TOLERANCE = 1e-10


def least_squares(problem: Problem, strength: float) -> Work[Fitted]:
    """Solves (XᵀX/m + 2λ)·W = Xᵀy/m, with X centred, for the least mean ½(z − y)² + λ·ΣW².

    Conjugate gradients never form XᵀX, which would not fit in memory. Of the many solutions that
    there may be at λ = 0, they find the shortest, provided that the features are not rescaled.
    """
    objective = Objective(problem.training.matrix, strength)
    line = objective.start(len(problem.columns))
    scales = objective.scales(1.0) if strength > 1e-12 else 1.0
    residual = objective.gradient(line, signs(problem.training.targets))
    direction = scales * residual
    size = float(np.vdot(residual, direction))
    for moves in range(_MOST_MOVES):
        if size <= _TOLERANCE**2:
            return Fitted(*objective.weights_and_bias(line))
        yield Progress("Fitting least squares", moves / (moves + 60))
        change = objective.gradient(direction, objective.scores(direction))
        length = size / float(np.vdot(direction, change))
        line += length * direction
        residual -= length * change
        scaled = scales * residual
        size, before = float(np.vdot(residual, scaled)), size
        direction = scaled + size / before * direction
    return Fitted(*objective.weights_and_bias(line), UNFINISHED)
