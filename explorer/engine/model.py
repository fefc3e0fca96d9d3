"""The linear model z = xW + b. `LinearModel` is read-only; SGD updates a `TrainableModel`."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.batches import Batch, OneColumn, OneText

_SMALLEST_SCALE = 1e-9


@dataclass(frozen=True, eq=False)
class LinearModel:
    weights: Floats
    """(features, columns)"""
    bias: Floats
    """(columns,)"""

    def __post_init__(self) -> None:
        self.weights.flags.writeable = self.bias.flags.writeable = False

    def scores(self, inputs: Matrix | Floats) -> Floats:
        """(texts, features) → (texts, columns)"""
        scores = np.asarray(inputs @ self.weights)
        scores += self.bias
        return scores

    @property
    def layers(self) -> tuple["LinearModel", ...]:
        return (self,)

    @property
    def size(self) -> int:
        return self.weights.size

    @property
    def finite(self) -> bool:
        """Naive Bayes can have weights of log 0, and then has no boundary to draw or to save."""
        return bool(np.isfinite(self.weights).all())

    @cached_property
    def untrained(self) -> bool:
        return not (self.bias.any() or self.weights.any())

    @cached_property
    def zeros(self) -> int:
        return int(np.count_nonzero(self.weights == 0))


@dataclass(slots=True)
class Gradient:
    """The gradient of the mean loss of B texts: g = Xᵀδ / B for W, and Σδ / B for b.

    Only the batch X and δ = ∂L/∂z are stored. g is computed when it is needed.
    """

    batch: Batch
    score_gradients: Floats

    def scaled(self, factor: float, divisor: float = 1.0) -> tuple[Floats, Floats]:
        """g · factor / divisor, as (words, columns) for W and (columns,) for b.

        If the batch lists a word twice, that word's gradient is the sum of its two rows.
        """
        batch = self.batch
        scaled = self.score_gradients * (factor / batch.size / divisor)
        bias = scaled if type(batch) is OneText else np.add.reduce(scaled)
        return batch.transposed_dot(scaled), bias

    def column(self, column: int, features: int) -> tuple[Floats, float]:
        """The gradient of one column's weights, as (features,), and of its bias."""
        rows, bias = self.scaled(1.0)
        sums = np.bincount(self.batch.words, rows if rows.ndim == 1 else rows[:, column], features)
        return np.asarray(sums, float), float(np.take(bias, column))


@dataclass(slots=True)
class OptimiserState:
    """What an optimiser remembers of one model: a few numbers for each weight and each bias."""

    weights: Floats
    """(moments, *the shape of the stored weights)"""
    bias: Floats
    """(moments, columns)"""
    steps: int = 0
    words: Indices | None = None
    """If only some words' moments are kept: those words, in rising order."""

    def of_words(self, words: Indices) -> Floats:
        """(moments, words, columns)"""
        places = words if self.words is None else self.words.searchsorted(words)
        return np.atleast_3d(self.weights[:, places])

    def copy(self, words: Indices | None = None) -> "OptimiserState":
        if words is None:
            return OptimiserState(self.weights.copy(), self.bias.copy(), self.steps, self.words)
        return OptimiserState(self.of_words(words), self.bias.copy(), self.steps, words)


class TrainableModel:
    """W and b, with the penalty applied lazily, so that a step touches only its batch's words.

    L2 multiplies every weight by the same decay, so the decays are gathered in one `scale`:

        w = scale · stored

    L1 is the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009). With u the penalty so
    far and q the sum of a weight's penalty moves, a positive weight becomes max(0, w − (u + q))
    and a negative one min(0, w + (u − q)). But w − q is the sum of the gradient moves alone. Store
    that, and the rule is a soft threshold at u:

        w = stored − clip(stored, −u, u)

    A single column may be stored `flat`, and its bias as a plain number, for speed.
    """

    def __init__(self, features: int, columns: int, *, flat: bool, has_bias: bool) -> None:
        self.shape, self._flat, self.has_bias = (features, columns), flat, has_bias
        self.stored: Floats = np.zeros(features if self._flat else self.shape)
        self.bias: Floats = np.zeros(self.stored.shape[1:]) + 0.0
        self._row = np.dtype((np.void, columns * self.stored.itemsize))
        self.scale = 1.0
        self.threshold = 0.0
        """u, the L1 penalty so far."""
        self.optimiser_state: OptimiserState | None = None

    @property
    def layers(self) -> tuple["TrainableModel", ...]:
        return (self,)

    @property
    def nbytes(self) -> int:
        state = self.optimiser_state
        return self.stored.nbytes + (state.weights.nbytes if state else 0)

    def scores(self, batch: Batch) -> Floats:
        """z = XW + b, as (texts, columns)"""
        stored = self.stored[batch.words] if self._flat else self.stored.take(batch.words, 0)
        if self.threshold:
            return batch.dot(self._penalised(stored)) + self.bias
        return batch.dot(stored) * self.scale + self.bias

    def gradient(self, batch: Batch, score_gradients: Floats) -> Gradient:
        return Gradient(batch, score_gradients)

    def add(self, gradient: Gradient, factor: float) -> None:
        """W ← W + factor·g, and the same for b"""
        # What is stored gets multiplied by the scale when it is read, so divide the move by it.
        (moves, bias_move), words = gradient.scaled(factor, self.scale), gradient.batch.words
        if type(gradient.batch) is OneColumn:
            np.add.at(self.stored, words, moves)
        elif self._flat:
            self.stored[words] += moves
        else:
            rows = self.stored.take(words, 0)
            rows += moves
            # This is stored[words] = rows. It is twice as fast with each row seen as one item.
            np.frombuffer(self.stored, self._row)[words] = np.frombuffer(rows, self._row)
        if self.has_bias:
            self.bias = self.bias + bias_move * self.scale

    def subtract(self, block: slice, moves: Floats) -> None:
        """Move every weight of a block of words. No lazy penalty may be pending."""
        weights = self.stored[block]
        weights -= moves

    def subtract_from_bias(self, move: Floats) -> None:
        if self.has_bias:
            self.bias = self.bias - move.reshape(self.stored.shape[1:])

    def count_step(self) -> None:
        """Called after each step. `AveragedModel` adds the weights to its sum here."""

    def decay(self, factor: float) -> None:
        """W ← factor·W"""
        self.scale *= factor
        if self.scale < _SMALLEST_SCALE:
            self.apply_penalty()

    def shrink(self, amount: float) -> None:
        """Move every weight towards 0, stopping there."""
        self.threshold += amount

    def apply_penalty(self) -> None:
        """Write the present weights out in full, and start the lazy penalty afresh."""
        self.stored = self._penalised(self.stored)
        self.scale, self.threshold = 1.0, 0.0

    def assign(self, word: int | None, column: int, value: float) -> None:
        """Set one weight by hand or, with no word, a bias. No lazy penalty may be pending."""
        if word is None:
            biases = np.array(self.bias, ndmin=1)
            biases[column] = value
            self.bias = biases.reshape(self.stored.shape[1:]) + 0.0
        else:
            self.stored.reshape(self.shape)[word, column] = value

    def weight(self, word: int | None, column: int) -> float:
        """One weight or, with no word, a bias."""
        if word is None:
            return self.bias.item(column)
        stored, u = self.stored.item(word * self.shape[1] + column), self.threshold
        return stored - min(max(stored, -u), u) if u else stored * self.scale

    def prediction_weight(self, word: int | None, column: int) -> float:
        return self.weight(word, column)

    def rows(self, words: Indices) -> Floats:
        """(words, columns) of W"""
        return self._penalised(self.stored.reshape(self.shape)[words])

    def shrinkage(self, words: Indices) -> Floats:
        """q, the total change that L1 has made to each weight, as (words, columns)."""
        return -self.stored.reshape(self.shape)[words].clip(-self.threshold, self.threshold)

    def frozen(self) -> LinearModel:
        needs_copy = self.stored.flags.writeable or self.threshold or self.scale != 1
        weights = self._penalised(self.stored) if needs_copy else self.stored
        return LinearModel(weights.reshape(self.shape), np.array(self.bias, ndmin=1))

    def prediction_model(self) -> LinearModel:
        """The model that is shown, measured and saved. `AveragedModel` gives its mean weights."""
        return self.frozen()

    def copy(self, words: Indices | None = None) -> Self:
        """An independent copy, with the optimiser's state, from which training can continue.

        With `words`, it has only those words' moments. It is then smaller, but cannot be trained.
        """
        duplicate = copy(self)
        duplicate.stored = self.stored.copy()
        duplicate.optimiser_state = self.optimiser_state and self.optimiser_state.copy(words)
        return duplicate

    def _penalised(self, stored: Floats) -> Floats:
        if self.threshold:
            return stored - np.minimum(np.maximum(stored, -self.threshold), self.threshold)
        return stored * self.scale
