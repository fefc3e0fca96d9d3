"""A mini-batch X: the two products that a step needs, XW and Xᵀ·slopes.

Both cost in proportion to the batch's words. There are three layouts because making a SciPy matrix
takes ten times as long as a whole step on one text.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix, row_of_each_entry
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
        moves = (
            self.values * amounts if stored.ndim == 1 else self.values[:, None].dot(amounts[None])
        )
        stored[self.words] = stored.take(self.words, 0) + moves
        return amounts


class OneColumn:
    """Several texts' entries end to end, for a model with one score. A word may come twice."""

    def __init__(self, words: Indices, values: Floats, starts: Indices, targets: Floats) -> None:
        self.words, self.values, self.targets, self.size = words, values, targets, len(targets)
        self.starts, self.lengths = starts, starts[1:] - starts[:-1]

    def times(self, weights: Floats) -> Floats:
        products = self.values * weights
        if np.count_nonzero(self.lengths) == self.size:
            return np.add.reduceat(products, self.starts[:-1])
        # For a text with no words, reduceat would give the next text's first product.
        return np.add.reduceat(np.append(products, 0.0), self.starts[:-1]) * (self.lengths > 0)

    def push(self, stored: Floats, amounts: Floats) -> Floats:
        np.add.at(stored, self.words, self.values * amounts.repeat(self.lengths))
        total: Floats = np.add.reduce(amounts)
        return total


class ManyColumns:
    """Several texts as a matrix over just their own words, dense while that is small."""

    def __init__(self, words: Indices, values: Floats, starts: Indices, targets: Floats) -> None:
        self.targets, self.size = targets, len(targets)
        self.words, places = np.unique(words, return_inverse=True)
        shape = (self.size, len(self.words))
        self.matrix: Matrix | Floats
        if shape[0] * shape[1] < 10_000:
            self.matrix = np.zeros(shape)
            self.matrix[row_of_each_entry(starts), places] = values
        else:
            self.matrix = csr_array((values, places, starts), shape=shape)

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
        words, values, starts, targets = self._laid_out
        layout = OneColumn if targets.ndim == 1 else ManyColumns
        for first in range(start, stop, size):
            last = min(first + size, stop)
            own = starts[first : last + 1]
            entries = slice(own[0], own[-1])
            yield layout(words[entries], values[entries], own - own[0], targets[first:last])

    @cached_property
    def _laid_out(self) -> tuple[Indices, Floats, Indices, Floats]:
        """The texts copied into this epoch's order, so that a batch is a plain slice."""
        matrix, order = self._training.matrix, self.order
        firsts = matrix.indptr.take(order)
        lengths = matrix.indptr.take(order + 1) - firsts
        starts = np.concatenate([[0], lengths.cumsum()])
        entries = (firsts - starts[:-1]).repeat(lengths)
        entries += np.arange(len(entries))
        words = np.asarray(matrix.indices.take(entries), np.intp)
        return words, matrix.data.take(entries), starts, self._targets.take(order, 0)
