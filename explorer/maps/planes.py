"""Planes through the space of vectors that do not depend on the weights."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Matrix
from explorer.work import Progress, Work

ALONG_THE_CENTROIDS = "Along the centroids"
"""This axis runs from the first class to the second."""
_NEGLIGIBLE = 1e-10
_SEARCH_DIRECTIONS = 40
_MANY_ENTRIES = 2_000_000
"""With more, the search is slow enough to be worth ending early."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A text x lies at x·axes − origin."""

    names: tuple[str, str]
    axes: Floats
    """(features, 2). An axis is zero if the vectors have too few dimensions."""
    origin: Floats
    """(2,)"""
    features: tuple[tuple[str, ...], ...] = ()
    """For each axis, the features that it adds up, if it is such a sum."""

    def project(self, matrix: Matrix) -> Floats:
        """(texts, features) → (2, texts)"""
        return np.array([matrix @ self.axes[:, axis] - self.origin[axis] for axis in (0, 1)])


def mean_text(matrix: Matrix) -> Floats:
    return np.asarray(matrix.sum(axis=0) / matrix.shape[0])


def class_centroids(matrix: Matrix, members: Floats) -> Floats:
    """(features, classes), given (texts, classes) of 0 and 1."""
    centroids: Floats = (matrix.T @ members) / np.maximum(members.sum(axis=0), 1)
    return centroids


def orthonormal(directions: Floats) -> Floats:
    """Gram–Schmidt on the columns, leaving out any that adds no new direction."""
    basis = np.zeros((len(directions), 0))
    for direction in directions.T:
        if (size := np.abs(direction).max()) > 0:
            rest = _outside(basis, direction / size)
            if (length := np.linalg.norm(rest)) > _NEGLIGIBLE:
                basis = np.column_stack([basis, rest / length])
    return basis


def principal_components(matrix: Matrix, mean: Floats) -> Work[Floats]:
    """(features, 2): the directions in which the texts vary most, by the Lanczos method.

    Multiplying by the covariance again and again finds a few directions that hold the leading ones;
    the small problem within those is solved exactly. The matrix is never centred or made dense.
    """
    count = min(_SEARCH_DIRECTIONS, len(mean))
    random = np.random.default_rng(0)
    basis, within = np.zeros((count, len(mean))), np.zeros((count, count))
    transposed, direction = matrix.T, np.zeros(len(mean))
    for found in range(count):
        yield Progress("Laying out the map", found / count)
        rest = _outside(basis[:found].T, direction)
        if np.linalg.norm(rest) <= _NEGLIGIBLE * np.linalg.norm(direction):
            rest = _outside(basis[:found].T, random.standard_normal(len(mean)))
        basis[found] = rest / np.linalg.norm(rest)
        direction = transposed @ (matrix @ basis[found] - mean @ basis[found])
        within[found, : found + 1] = basis[: found + 1] @ direction
        if matrix.nnz > _MANY_ENTRIES and _settled(within[: found + 1, : found + 1]):
            break
    components = basis.T @ np.linalg.eigh(within).eigenvectors[:, :-3:-1]
    return _two_axes(_with_fixed_signs(components))


def _settled(within: Floats) -> bool:
    """Whether the newest direction adds nothing to the two leading ones."""
    return len(within) > 4 and abs(np.linalg.eigh(within).eigenvectors[-1, -2:]).max() < _NEGLIGIBLE


def principal_plane(components: Floats, mean: Floats) -> Plane:
    names = ("First principal component", "Second principal component")
    return Plane(names, components, mean @ components)


def centroid_plane(centroids: Floats, components: Floats, mean: Floats) -> Plane:
    """Through the centroids of three classes, or two and the first principal component.

    With more classes, it is the plane in which their centroids differ most.
    """
    if centroids.shape[1] <= 3:
        directions = centroids[:, 1:] - centroids[:, :1]
    else:
        centred = centroids - centroids.mean(axis=1, keepdims=True)
        leading = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
        directions = _with_fixed_signs(centred @ leading)
    axes = _two_axes(orthonormal(np.hstack([directions, components])))
    names = (ALONG_THE_CENTROIDS, "Across the centroids")
    return Plane(names, axes, mean @ axes)


def _outside(basis: Floats, direction: Floats) -> Floats:
    """The part of `direction` at right angles to the basis. The second pass removes rounding."""
    for _ in range(2):
        direction = direction - basis @ (direction @ basis)
    return direction


def _with_fixed_signs(directions: Floats) -> Floats:
    """An eigenvector's sign is arbitrary: make its largest entry positive, as scikit-learn does."""
    peaks = np.take_along_axis(directions, np.abs(directions).argmax(axis=0)[None], axis=0)
    signed: Floats = directions * np.sign(peaks)
    return signed


def _two_axes(basis: Floats) -> Floats:
    return np.hstack([basis, np.zeros((len(basis), 2))])[:, :2]
