"""The words that a view opens on: those that tell a class from the rest."""

import numpy as np

from explorer.arrays import Indices, largest
from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot


def telling_features(problem: Problem, column: int, count: int) -> Indices:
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
    return int(telling_features(snapshot.problem, 0, 1)[0])
