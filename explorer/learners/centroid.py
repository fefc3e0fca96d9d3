"""Nearest centroid: a text goes to the class whose mean text is closest."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.engine.problem import Problem
from explorer.learners.fitted import Fitted
from explorer.learners.groups import as_columns, group_members
from explorer.learners.learner import Solver, by_counting
from explorer.maps.planes import class_centroids


@dataclass(frozen=True, eq=False, kw_only=True)
class Centroids(Fitted):
    centroids: Floats
    """(features, groups)"""


def nearest_centroid(problem: Problem) -> Centroids:
    """‖x − μ‖² = ‖x‖² − 2(x·μ − ‖μ‖²/2), so the nearest μ has the highest z = x·μ − ‖μ‖²/2.

    With one column for two classes, w = μ₂ − μ₁ and b = (‖μ₁‖² − ‖μ₂‖²)/2.
    """
    centroids = class_centroids(problem.training.matrix, group_members(problem))
    bias = -np.square(centroids).sum(axis=0) / 2
    columns = len(problem.columns)
    return Centroids(as_columns(centroids, columns), as_columns(bias, columns), centroids=centroids)


NEAREST_CENTROID = Solver(
    name="centroid",
    title="Nearest centroid",
    idea=(
        "The centroid μ of a class is the mean of its training vectors. Each text gets the "
        "class of the nearest centroid, so the decision boundary lies halfway between the "
        "centroids.\nFor two classes, w = μ₂ − μ₁ and b = (‖μ₁‖² − ‖μ₂‖²)/2."
    ),
    solve=by_counting(nearest_centroid),
)
