"""Names for the kinds of array that the layers hand each other."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

if TYPE_CHECKING:
    Matrix: TypeAlias = csr_array[np.float64, tuple[int, int]]
else:
    Matrix = csr_array


def row_of_each_entry(starts: NDArray[np.integer]) -> Indices:
    """For rows laid end to end, beginning at `starts`, the row that each entry is in."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def largest(values: Floats, count: int) -> Indices:
    """Where the `count` largest values are, largest first."""
    chosen = np.arange(len(values))
    if count < len(values):
        chosen = np.sort(np.argpartition(values, -count)[-count:])
    return chosen[np.argsort(-values[chosen], kind="stable")]


def entries_of(matrix: Matrix, row: int) -> slice:
    """Where a row's entries are in `matrix.indices` and `matrix.data`."""
    return slice(matrix.indptr[row], matrix.indptr[row + 1])


def evenly_spread(numbers: Indices) -> Floats:
    """A place in [0, 1) for each. Multiples of the golden ratio keep any set of them well apart."""
    return np.asarray(numbers * ((5**0.5 - 1) / 2) % 1, float)


def presence(values: Matrix | Floats) -> Matrix | Floats:
    """1 where a value is above 0."""
    return (values > 0).astype(np.float64)


def compact(matrix: Matrix) -> Matrix:
    """With 32-bit indices, whose products read less memory."""
    if matrix.nnz >= 2**31:
        return matrix
    indices, starts = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return csr_array((matrix.data, indices, starts), shape=matrix.shape)
