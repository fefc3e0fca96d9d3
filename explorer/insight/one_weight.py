"""One weight of a model, which a view follows."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.problem import Problem

BIAS = "(bias)"
"""The bias's name among the features. No token looks like this."""


class OneWeight(NamedTuple):
    feature: int | None
    """Its row of W. None is the bias."""
    column: int

    def read(self, weights: Floats, bias: Floats) -> float:
        return float((bias if self.feature is None else weights[self.feature])[self.column])

    def inputs(self, problem: Problem) -> Floats:
        """(training texts,): what it is multiplied by."""
        if self.feature is None:
            return np.ones(len(problem.training))
        return problem.training.matrix[:, [self.feature]].toarray()[:, 0]

    def names(self, problem: Problem) -> tuple[str | None, str]:
        """Its feature, and the class that it scores."""
        feature = None if self.feature is None else problem.features[self.feature]
        return feature, problem.columns[self.column]
