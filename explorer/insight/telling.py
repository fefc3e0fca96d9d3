"""The words that tell a class from the rest, judged on the texts so that no step changes them."""

import numpy as np

from explorer.arrays import Indices, largest
from explorer.engine.problem import Problem


def telling_features(problem: Problem, column: int, count: int) -> Indices:
    """By x·(y − ȳ) / ‖x‖: the most for the class, the most against, the second most for, …"""
    matrix, targets = problem.training.matrix, problem.training.targets[:, column]
    lengths = np.sqrt(np.bincount(matrix.indices, np.square(matrix.data), matrix.shape[1]))
    leaning = (matrix.T @ (targets - targets.mean())) / np.maximum(lengths, 1e-12)
    by_turns = np.column_stack([largest(leaning, count), largest(-leaning, count)]).ravel()
    return np.array(list(dict.fromkeys(by_turns.tolist()))[:count], np.intp)
