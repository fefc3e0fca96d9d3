"""Lloyd's k-means, a half round at a time: assign the texts, then move the centres.

Both halves lower the sum of squares, Σ‖x − its centre‖², or leave it as it is.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices, Matrix, entries_of, row_of_each_entry
from explorer.engine.outputs import predicted_with_lead
from explorer.errors import Refusal
from explorer.work import Progress, Work

MOST_MOVES = 300
_CLEAR_LEAD = 1e-3
"""A lead in distance that is too large to be a tie or a rounding error."""


class Half(NamedTuple):
    """The state after one half of a round."""

    kind: Literal["assign", "move"]
    centres: Floats
    """(features, clusters)"""
    clusters: Indices
    """(texts,): each text's cluster."""
    changed: int
    """How many texts this half put in another cluster, or in their first."""
    sum_of_squares: float


def starting_texts(matrix: Matrix, count: int, seed: int) -> Work[Indices]:
    """The first `count` texts with different vectors, in an order drawn from the seed."""
    chosen: dict[frozenset[tuple[int, float]], int] = {}
    for row in np.random.default_rng(seed).permutation(matrix.shape[0]).tolist():
        yield Progress("Choosing the first centres", len(chosen) / count)
        entries = entries_of(matrix, row)
        pairs = zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True)
        chosen.setdefault(frozenset(pair for pair in pairs if pair[1]), row)
        if len(chosen) == count:
            return np.array(list(chosen.values()))
    cure = "Ask for fewer clusters, or add texts." if len(chosen) > 1 else "Add some texts."
    raise Refusal(
        f"{count} clusters need {count} texts with different vectors, but there are "
        f"only {len(chosen)}. {cure}"
    )


def closeness(vectors: Matrix | Floats, centres: Floats) -> Floats:
    """(texts, clusters): 2x·c − ‖c‖², which is ‖x‖² − ‖x − c‖². The nearest c has the highest."""
    close = np.asarray(vectors @ centres)
    close *= 2
    close -= _squared_lengths(centres)
    return close


def _squared_lengths(centres: Floats) -> Floats:
    return np.asarray(np.einsum("fc,fc->c", centres, centres))


class NearestCentres:
    """Finds each text's nearest centre, again and again as the centres move.

    A text's lead is how much nearer it is to its own centre than to any other. The lead shrinks
    by no more than the centres move, so most texts need not be measured again (Hamerly, 2010).
    """

    def __init__(self, vectors: Matrix | Floats, centres: Floats) -> None:
        self._vectors, self._centres = vectors, centres
        self._squared_norms = np.asarray(vectors**2 @ np.ones(len(centres)))
        self._nearest = np.zeros(vectors.shape[0], np.intp)
        self._leads = np.zeros(vectors.shape[0])

    def among(self, centres: Floats) -> Indices:
        """(texts,). A tie goes to the first centre."""
        shifts = np.sqrt(_squared_lengths(centres - self._centres))
        self._leads -= (shifts + shifts.max())[self._nearest]
        self._centres, self._nearest = centres, self._nearest.copy()
        rows = np.flatnonzero(self._leads < _CLEAR_LEAD)
        close = closeness(self._vectors[rows], centres)
        nearest, squared_leads = predicted_with_lead(close)
        squared = np.maximum(self._squared_norms[rows] - close[np.arange(len(rows)), nearest], 0)
        self._nearest[rows] = nearest
        self._leads[rows] = np.sqrt(squared + squared_leads) - np.sqrt(squared)
        return self._nearest


def means(sums: Floats, sizes: Indices, centres: Floats) -> Floats:
    """(features, clusters): each cluster's mean. One with no texts keeps its place in `centres`."""
    moved: Floats = sums / np.maximum(sizes, 1)
    moved[:, sizes == 0] = centres[:, sizes == 0]
    return moved


def halves(matrix: Matrix, centres: Floats) -> Iterator[Half]:
    """Assign and move in turn, until no text changes cluster."""
    squared_norms, centres = float(np.square(matrix.data).sum()), np.ascontiguousarray(centres)
    nearest, sums = NearestCentres(matrix, centres), np.zeros(centres.shape)
    clusters: Indices = np.full(matrix.shape[0], -1)

    def sum_of_squares() -> float:
        """About a point c, n texts have the sum of squares Σ‖x‖² − 2c·Σx + n‖c‖²."""
        rest = sizes @ _squared_lengths(centres) - 2 * np.vdot(centres, sums)
        return max(0.0, squared_norms + float(rest))

    for moves in range(MOST_MOVES + 1):
        before, clusters = clusters, nearest.among(centres)
        changed = np.flatnonzero(clusters != before)
        # Only the texts that changed cluster change the sums of the clusters' vectors.
        vectors = matrix[changed]
        rows = changed[row_of_each_entry(vectors.indptr)]
        np.add.at(sums, (vectors.indices, clusters[rows]), vectors.data)
        if moves:
            np.subtract.at(sums, (vectors.indices, before[rows]), vectors.data)
        sizes = np.bincount(clusters, minlength=centres.shape[1])
        yield Half("assign", centres, clusters, len(changed), sum_of_squares())
        if not len(changed) or moves == MOST_MOVES:
            return
        centres = means(sums, sizes, centres)
        yield Half("move", centres, clusters, 0, sum_of_squares())
