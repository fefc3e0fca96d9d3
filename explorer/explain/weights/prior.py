"""The penalty as a belief about each weight, and the weights counted beside it.

With m training texts, m·(mean loss + λR) = −ln likelihood + mλR. So the lowest objective is the
most probable model under the prior  p(w) ∝ exp(−mλR(w)).
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.settings import Penalty

BINS = 40
"""An even number, so that no bin holds weights of both signs."""


class Prior(NamedTuple):
    penalty: Penalty
    width: float
    """The Gaussian's standard deviation 1/√(2mλ) under L2, or Laplace's scale 1/(mλ) under L1."""

    def shape(self, weights: Floats) -> Floats:
        """The density as a share of its peak."""
        away = np.abs(weights) / self.width
        return np.exp(-away if self.penalty == "l1" else -(away.clip(max=40) ** 2) / 2)


def prior_of(penalty: Penalty, strength: float, texts: int) -> Prior | None:
    """None where no weight is held likelier than another."""
    if penalty == "none" or strength == 0:
        return None
    summed = texts * strength
    return Prior(penalty, 1 / summed if penalty == "l1" else 1 / math.sqrt(2 * summed))


class Histogram(NamedTuple):
    """Each weight is counted once: as a zero, in a bin, or beyond one end."""

    edges: Floats
    counts: Indices
    zeros: int
    below: int
    above: int

    @property
    def total(self) -> int:
        return int(self.counts.sum()) + self.zeros + self.below + self.above


def histogram_of(weights: Floats, reach: float) -> Histogram:
    """From −`reach` to `reach`. A weight on an edge goes to the bin that is nearer to 0."""
    others, half = weights[weights != 0], BINS // 2
    # Early weights are round numbers, and rounding must not decide their bins.
    away = np.ceil(np.abs(others) * (half / reach) - 1e-9).clip(1, half + 1).astype(np.intp)
    counts = np.bincount(np.where(others > 0, half + away, half + 1 - away), minlength=BINS + 2)
    edges = np.arange(-half, half + 1) * reach / half
    return Histogram(
        edges, counts[1:-1], weights.size - others.size, int(counts[0]), int(counts[-1])
    )
