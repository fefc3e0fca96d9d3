"""The baseline: it ignores the text, and always gives the training texts' commonest label."""

import numpy as np

from explorer.engine.problem import Problem
from explorer.learners.fitted import Fitted
from explorer.learners.learner import Solver, by_counting

_CERTAIN = 40.0
"""A score whose sigmoid rounds to 1, so that no threshold between 0 and 1 changes the answer."""


def commonest_label(problem: Problem) -> Fitted:
    bias = np.where(problem.baseline, _CERTAIN, -_CERTAIN)[-len(problem.columns) :]
    return Fitted(np.zeros((len(problem.features), len(bias))), bias)


BASELINE = Solver(
    name="baseline",
    title="Always the most frequent label",
    idea="It ignores the words. A model that cannot beat it has learned nothing useful.",
    solve=by_counting(commonest_label),
)
