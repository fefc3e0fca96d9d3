"""The weights, with their penalty kept lazily so that a step touches only its own words.

L2 multiplies every weight by the same decay, so the decays are gathered in one `scale`:

    w = scale · stored

L1 follows the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009). With u the penalty due
so far and q the sum of a weight's penalty moves, a positive weight becomes max(0, w − (u + q)) and
a negative one min(0, w + (u − q)). But w − q is the sum of the gradient moves alone. Store that,
and the rule says to move it towards zero by u, stopping at zero:

    w = stored − clip(stored, −u, u)
"""

from copy import copy
from typing import Self

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.settings import Penalty

_SMALLEST_SCALE = 1e-9


def l2_decay(rate: float, strength: float) -> float:
    decay = 1 - 2 * rate * strength
    return decay if decay > 0 else 0.0


def penalty_size(weights: Floats, penalty: Penalty) -> float:
    """R(W): Σ|W|, ΣW² or nothing."""
    if penalty == "none":
        return 0.0
    return float((np.abs(weights) if penalty == "l1" else np.square(weights)).sum())


def count_zeros(weights: Floats) -> int:
    return int(np.count_nonzero(weights == 0))


class Weights:
    """W and b. A single column is stored flat, and its bias as a plain number, for speed."""

    def __init__(self, features: int, columns: int) -> None:
        self.shape = (features, columns)
        self.stored: Floats = np.zeros(features if columns == 1 else self.shape)
        self.bias: Floats = np.zeros(self.stored.shape[1:]) + 0.0
        self.scale = 1.0
        self.due = 0.0

    def read(self, words: Indices) -> Floats:
        """The present weights of `words`. Reading changes nothing."""
        return self.unscaled(words) * self.scale

    def unscaled(self, words: Indices) -> Floats:
        """The weights of `words` over the scale, which is cheaper applied to a sum of them."""
        stored = self.stored.take(words, 0)
        return self._settled(stored) if self.due else stored

    def matrix(self) -> Floats:
        """A copy of W, as (features, columns)."""
        return self._settled(self.stored).reshape(self.shape)

    def biases(self) -> Floats:
        """A copy of b, as (columns,)."""
        return np.array(self.bias, ndmin=1)

    def charge(self, penalty: Penalty, rate: float, strength: float) -> None:
        """Apply one step's penalty to every weight."""
        if penalty == "l1":
            self.due += rate * strength
        elif penalty == "l2":
            self.scale *= l2_decay(rate, strength)
            if self.scale < _SMALLEST_SCALE:
                self.settle()

    def settle(self) -> None:
        """Write the present weights out in full, and start the penalty's account afresh."""
        self.stored = self._settled(self.stored)
        self.scale, self.due = 1.0, 0.0

    def assign(self, word: int | None, column: int, value: float) -> None:
        """Set one weight by hand or, with no word, a bias."""
        self.settle()
        if word is None:
            biases = self.biases()
            biases[column] = value
            self.bias = biases.reshape(self.stored.shape[1:]) + 0.0
        else:
            self.stored.reshape(self.shape)[word, column] = value

    def copy(self) -> Self:
        twin = copy(self)
        twin.stored = self.stored.copy()
        return twin

    def _settled(self, stored: Floats) -> Floats:
        if self.due:
            return stored - np.minimum(np.maximum(stored, -self.due), self.due)
        return stored * self.scale
