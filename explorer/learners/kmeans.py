"""Lloyd's k-means, a half round at a time: assign the texts, then move the centres.

Both halves lower the sum of squares, Σ‖x − its centre‖², or leave it as it is.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix, entries_of
from explorer.engine.outputs import first_best
from explorer.errors import Refusal
from explorer.work import Progress, Work

MOST_MOVES = 300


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
    close: Floats = 2 * np.asarray(vectors @ centres) - np.square(centres).sum(axis=0)
    return close


def means(matrix: Matrix, clusters: Indices, centres: Floats) -> Floats:
    """(features, clusters): each cluster's mean. One with no texts keeps its place in `centres`."""
    texts, count = len(clusters), centres.shape[1]
    members = csr_array((np.ones(texts), (clusters, np.arange(texts))), shape=(count, texts))
    sizes = np.bincount(clusters, minlength=count)
    return np.where(sizes, (members @ matrix).toarray().T / np.maximum(sizes, 1), centres)


def halves(matrix: Matrix, centres: Floats) -> Iterator[Half]:
    """Assign and move in turn, until no text changes cluster. A tie goes to the first centre."""
    squared_norms = float(np.square(matrix.data).sum())
    clusters: Indices = np.full(matrix.shape[0], -1)
    for moves in range(MOST_MOVES + 1):
        close = closeness(matrix, centres)
        before, clusters = clusters, first_best(close)
        changed = int(np.count_nonzero(clusters != before))
        sum_of_squares = squared_norms - float(
            np.take_along_axis(close, clusters[:, None], 1).sum()
        )
        yield Half("assign", centres, clusters, changed, max(0.0, sum_of_squares))
        if not changed or moves == MOST_MOVES:
            return
        centres = means(matrix, clusters, centres)
        # About its mean c, a cluster of n texts has the sum of squares Σ‖x‖² − n‖c‖².
        sum_of_squares = squared_norms - float(np.square(centres).sum(axis=0)[clusters].sum())
        yield Half("move", centres, clusters, 0, max(0.0, sum_of_squares))
