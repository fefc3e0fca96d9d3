"""The mean of the weights after steps 1 to t, kept without visiting every weight at every step."""

from typing import Self

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.model import Gradient, LinearModel, TrainableModel

_MOST_PENDING = 1000
"""To limit rounding error, the sum is written out after this many steps or this much decay."""


class AveragedModel(TrainableModel):
    """Trains as its base class does, and adds up the weights that each step leaves.

    While a stored value s does not change, its weights over the pending steps add up to a known
    F(s): s·Σ scale under L2, and Σ (s − clip(s, −u, u)) under L1. So the sum of a weight is

        total + F(stored)

    and a step that moves s to s′ only has to add F(s) − F(s′) to that word's total.
    """

    def __init__(self, features: int, columns: int, *, flat: bool, has_bias: bool) -> None:
        super().__init__(features, columns, flat=flat, has_bias=has_bias)
        self.steps = 0
        self._total, self._bias_total = np.zeros_like(self.stored), self.bias
        self._pending, self._scales, self._first_scale = 0, 0.0, 1.0
        self._thresholds = np.zeros((2, _MOST_PENDING + 1))
        """Each pending step's u, and their running sum."""

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._total.nbytes + self._thresholds.nbytes

    def count_step(self) -> None:
        self.steps += 1
        self._pending += 1
        self._bias_total = self._bias_total + self.bias
        self._scales += self.scale
        if u := self.threshold:
            self._thresholds[:, self._pending] = u, self._thresholds[1, self._pending - 1] + u
        if self._pending == _MOST_PENDING:
            self._write_out()

    def add(self, gradient: Gradient, factor: float) -> None:
        words = gradient.batch.words
        before = self._pending_sum(self.stored[words])
        super().add(gradient, factor)
        self._total[words] += before - self._pending_sum(self.stored[words])

    def subtract(self, block: slice, moves: Floats) -> None:
        self._write_out()
        super().subtract(block, moves)

    def decay(self, factor: float) -> None:
        if self.scale * factor * _MOST_PENDING < self._first_scale:
            self._write_out()
        super().decay(factor)

    def apply_penalty(self) -> None:
        self._write_out()
        super().apply_penalty()
        self._first_scale = 1.0

    def prediction_model(self) -> LinearModel:
        if not self.steps:
            return self.frozen()
        weights = (self._total + self._pending_sum(self.stored)).reshape(self.shape)
        return LinearModel(weights / self.steps, np.array(self._bias_total / self.steps, ndmin=1))

    def prediction_weight(self, word: int | None, column: int) -> float:
        if not self.steps:
            return self.weight(word, column)
        if word is None:
            return self._bias_total.item(column) / self.steps
        place = word * self.shape[1] + column
        pending = self._pending_sum(self.stored.ravel()[place : place + 1])
        return (self._total.item(place) + pending.item()) / self.steps

    def copy(self, words: Indices | None = None) -> Self:
        duplicate = super().copy(words)
        duplicate._total, duplicate._thresholds = self._total.copy(), self._thresholds.copy()
        return duplicate

    def _pending_sum(self, stored: Floats) -> Floats:
        """F(stored)"""
        if not self.threshold:
            return stored * self._scales
        each, running = self._thresholds[:, : self._pending + 1]
        # u only grows, so a weight is above 0 for the first so many steps.
        steps = each[1:].searchsorted(np.abs(stored))
        sums: Floats = steps * stored - np.sign(stored) * running[steps]
        return sums

    def _write_out(self) -> None:
        if self._pending:
            self._total += self._pending_sum(self.stored)
        self._pending, self._scales, self._first_scale = 0, 0.0, self.scale
        self._thresholds[:] = 0
