"""Which weight a view follows, and the informative words that it opens on."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices, largest
from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot


def informative_features(problem: Problem, column: int, count: int) -> Indices:
    """By x·(y − ȳ) / ‖x‖, which no step changes: the most for the class, the most against, …"""
    matrix, targets = problem.training.matrix, problem.training.targets[:, column]
    lengths = np.sqrt(np.bincount(matrix.indices, np.square(matrix.data), matrix.shape[1]))
    leaning = (matrix.T @ (targets - targets.mean())) / np.maximum(lengths, 1e-12)
    by_turns = np.column_stack([largest(leaning, count), largest(-leaning, count)]).ravel()
    return np.array(list(dict.fromkeys(by_turns.tolist()))[:count], np.intp)


def strongest_word(snapshot: Snapshot) -> int:
    """While every weight is 0, it is the word that best tells the first class scored."""
    if snapshot.zeros < snapshot.weights.size:
        leaders = np.array(
            [snapshot.strongest(at, 1)[0] for at in range(len(snapshot.problem.classes))]
        )
        return int(leaders[np.abs(snapshot.weights[leaders]).max(axis=1).argmax()])
    return int(informative_features(snapshot.problem, 0, 1)[0])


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
