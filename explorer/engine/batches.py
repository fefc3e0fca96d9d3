"""A mini-batch X: the two products that a step needs, XW and Xᵀ·slopes.

Both cost in proportion to the batch's words. There are three layouts because making a SciPy matrix
takes ten times as long as a whole step on one text.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.problem import Examples


class Batch(Protocol):
    words: Indices
    targets: Floats
    size: int

    def times(self, weights: Floats) -> Floats:
        """XW, given the weights of `words`."""

    def push(self, stored: Floats, amounts: Floats) -> Floats:
        """Add Xᵀ·amounts to the rows of `stored`, and return the amounts' sum over the texts."""


class OneText:
    __slots__ = ("size", "targets", "values", "words")

    def __init__(self, words: Indices, values: Floats, targets: Floats) -> None:
        self.words, self.values, self.targets, self.size = words, values, targets, 1

    def times(self, weights: Floats) -> Floats:
        scores: Floats = self.values.dot(weights)
        return scores

    def push(self, stored: Floats, amounts: Floats) -> Floats:
        values = self.values if stored.ndim == 1 else self.values[:, None]
        stored[self.words] = stored.take(self.words, 0) + values * amounts
        return amounts


class OneColumn:
    """Several texts' entries end to end, for a model with one score. A word may come twice."""

    def __init__(self, words: Indices, values: Floats, lengths: Indices, targets: Floats) -> None:
        self.words, self.values, self.targets, self.size = words, values, targets, len(targets)
        self.owners = np.arange(self.size).repeat(lengths)

    def times(self, weights: Floats) -> Floats:
        scores = np.bincount(self.owners, self.values * weights, self.size)
        return scores.astype(np.float64, copy=False)

    def push(self, stored: Floats, amounts: Floats) -> Floats:
        np.add.at(stored, self.words, self.values * amounts.take(self.owners))
        total: Floats = np.add.reduce(amounts)
        return total


class ManyColumns:
    """Several texts as a matrix over just their own words, dense while that is small."""

    def __init__(self, words: Indices, values: Floats, lengths: Indices, targets: Floats) -> None:
        self.targets, self.size = targets, len(targets)
        self.words, places = np.unique(words, return_inverse=True)
        shape = (self.size, len(self.words))
        self.matrix: Matrix | Floats
        if shape[0] * shape[1] < 10_000:
            self.matrix = np.zeros(shape)
            self.matrix[np.arange(self.size).repeat(lengths), places] = values
        else:
            self.matrix = csr_array((values, places, np.append(0, lengths.cumsum())), shape=shape)

    def times(self, weights: Floats) -> Floats:
        return np.asarray(self.matrix @ weights)

    def push(self, stored: Floats, amounts: Floats) -> Floats:
        stored[self.words] += np.asarray(self.matrix.T @ amounts)
        total: Floats = np.add.reduce(amounts)
        return total


class Epoch:
    """One pass over the training texts, in an order that depends on the seed and its number."""

    def __init__(self, training: Examples, number: int, seed: int | None) -> None:
        self.number = number
        self._training = training
        self._targets = (
            training.targets[:, 0] if training.targets.shape[1] == 1 else training.targets
        )
        self.order: Indices = (
            np.arange(len(training))
            if seed is None
            else np.random.default_rng([seed, number]).permutation(len(training))
        )

    def batches(self, start: int, stop: int, size: int) -> Iterator[Batch]:
        """The texts from place `start` up to `stop` of the order, `size` at a time."""
        return self._single(start, stop) if size == 1 else self._several(start, stop, size)

    def _single(self, start: int, stop: int) -> Iterator[Batch]:
        rows = self.order[start:stop]
        matrix = self._training.matrix
        words: Indices = matrix.indices  # type: ignore[assignment]
        values = matrix.data
        firsts, ends = matrix.indptr[rows].tolist(), matrix.indptr[rows + 1].tolist()
        targets = self._targets[rows]
        for first, end, target in zip(
            firsts, ends, targets.tolist() if targets.ndim == 1 else targets, strict=True
        ):
            yield OneText(words[first:end], values[first:end], target)

    def _several(self, start: int, stop: int, size: int) -> Iterator[Batch]:
        words, values, starts, lengths, targets = self._laid_out
        layout = OneColumn if targets.ndim == 1 else ManyColumns
        for first in range(start, stop, size):
            last = min(first + size, stop)
            entries = slice(starts[first], starts[last])
            yield layout(words[entries], values[entries], lengths[first:last], targets[first:last])

    @cached_property
    def _laid_out(self) -> tuple[Indices, Floats, Indices, Indices, Floats]:
        """The texts copied into this epoch's order, so that a batch is a plain slice."""
        matrix = self._training.matrix[self.order]
        starts = np.asarray(matrix.indptr, np.intp)
        words = np.asarray(matrix.indices, np.intp)
        return words, matrix.data, starts, np.diff(starts), self._targets[self.order]
