"""A mini-batch X, and the two products that a step needs: XW for the scores, Xᵀδ for the gradient.

A batch lists the `words` (features) that occur in it, and both products use only those:

    dot:             (words, columns) of W  →  (texts, columns) of XW, and may overwrite W
    transposed_dot:  (texts, columns) of δ  →  (words, columns) of Xᵀδ

There are three layouts, because building a SciPy matrix costs as much as ten steps on one text.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.problem import Examples
from explorer.engine.settings import TrainSettings


class OneText:
    """A batch of one text: the words that it has, and their values."""

    __slots__ = ("size", "targets", "values", "words")

    def __init__(self, words: Indices, values: Floats, targets: Floats) -> None:
        self.words, self.values, self.targets, self.size = words, values, targets, 1

    def dot(self, weights: Floats) -> Floats:
        scores: Floats = self.values.dot(weights)
        return scores

    def transposed_dot(self, score_gradients: Floats) -> Floats:
        if score_gradients.ndim:
            rows: Floats = self.values[:, None].dot(score_gradients[None])
            return rows
        return self.values * score_gradients


class OneColumn:
    """Several texts' entries end to end, for a model with one score. A word may come twice."""

    __slots__ = ("lengths", "size", "targets", "values", "words")

    def __init__(self, words: Indices, values: Floats, lengths: Indices, targets: Floats) -> None:
        """`lengths` says how many entries each text has."""
        self.words, self.values, self.lengths = words, values, lengths
        self.targets, self.size = targets, len(targets)

    def dot(self, weights: Floats) -> Floats:
        weights *= self.values
        texts = np.arange(self.size).repeat(self.lengths)
        return np.asarray(np.bincount(texts, weights, self.size), float)

    def transposed_dot(self, score_gradients: Floats) -> Floats:
        rows = score_gradients.repeat(self.lengths)
        rows *= self.values
        return rows


class ManyColumns:
    """Several texts as a (texts, words) matrix, which is dense if it is small."""

    def __init__(self, words: Indices, matrix: Matrix | Floats, targets: Floats) -> None:
        self.words, self.matrix, self.targets, self.size = words, matrix, targets, len(targets)

    @classmethod
    def of(cls, words: Indices, values: Floats, lengths: Indices, targets: Floats) -> "ManyColumns":
        words, places = _distinct(words)
        shape = (len(targets), len(words))
        if shape[0] * shape[1] >= 10_000:
            starts = np.append(0, lengths.cumsum())
            return cls(words, csr_array((values, places, starts), shape=shape), targets)
        matrix = np.zeros(shape)
        matrix[np.arange(len(targets)).repeat(lengths), places] = values
        return cls(words, matrix, targets)

    def dot(self, weights: Floats) -> Floats:
        return np.asarray(self.matrix @ weights)

    def transposed_dot(self, score_gradients: Floats) -> Floats:
        return np.asarray(self.matrix.T @ score_gradients)


def _distinct(words: Indices) -> tuple[Indices, Indices]:
    """As `np.unique` with the inverse, whose checks take longer than a small batch's sorting."""
    order, first = words.argsort(), np.ones(len(words), bool)
    in_order, places = words.take(order), np.empty(len(words), np.intp)
    np.not_equal(in_order[1:], in_order[:-1], out=first[1:])
    places[order] = first.cumsum() - 1
    return in_order[first], places


Batch: TypeAlias = OneText | OneColumn | ManyColumns


def dense_batch(inputs: Floats, targets: Floats) -> Batch:
    """A batch from (texts, inputs) or (inputs,) values. Every input counts as a word."""
    layout = OneText if inputs.ndim == 1 else ManyColumns
    return layout(np.arange(inputs.shape[-1]), inputs, targets)


def order_of_epoch(texts: int, number: int, settings: TrainSettings) -> Indices:
    """The order of the training texts. It depends only on the seed and the epoch's number."""
    if not settings.shuffle:
        return np.arange(texts)
    return np.random.default_rng([settings.seed, number]).permutation(texts)


class Epoch:
    """One pass over the training texts."""

    def __init__(self, training: Examples, number: int, settings: TrainSettings) -> None:
        self.number, self.order = number, order_of_epoch(len(training), number, settings)
        self._training = training
        flat = training.targets.shape[1] == 1 and not settings.hidden
        self._targets = training.targets[:, 0] if flat else training.targets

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
        """Each batch is gathered just before its step, so that it is still in the CPU's cache."""
        matrix, rows = self._training.matrix, self.order[start:stop]
        words, values, targets = matrix.indices, matrix.data, self._targets.take(rows, 0)
        layout = OneColumn if targets.ndim == 1 else ManyColumns.of
        ends = matrix.indptr[1:].take(rows)
        lengths = ends - matrix.indptr.take(rows)
        # With these texts laid end to end, entry i is the matrix's entry i + its text's shift.
        shifts = ends - lengths.cumsum()
        numbers, done = np.arange(ends[-1] - shifts[-1]), 0
        for first in range(0, len(rows), size):
            batch_lengths = lengths[first : first + size]
            entries = shifts[first : first + size].repeat(batch_lengths)
            end = done + len(entries)
            entries += numbers[done:end]
            done = end
            yield layout(
                words.take(entries),
                values.take(entries),
                batch_lengths,
                targets[first : first + size],
            )
