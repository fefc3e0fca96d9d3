"""From a gradient to new weights: the rule, its pseudocode, and its lines in an exported script."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.model import Gradient, TrainableModel
from explorer.engine.settings import Penalty

_UPDATES: dict[Penalty, str] = {
    "none": "W = W - rate * gradient",
    "l2": "W = max(0, 1 - 2 * rate * strength) * W - rate * gradient  # L2 is weight decay",
    "l1": """\
W = W - rate * gradient
# L1, as the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009)
due += rate * strength
shrunk = np.where(W > 0, np.maximum(0, W - (due + moved)), np.minimum(0, W + (due - moved)))
W, moved = shrunk, moved + (shrunk - W)""",
}
_L1_START = "due, moved = 0.0, np.zeros_like(W)  # L1's penalty so far, and its moves"


def penalty_size(weights: Floats, penalty: Penalty) -> float:
    """R(W): Σ|W|, ΣW² or nothing."""
    if penalty == "none":
        return 0.0
    return float((np.abs(weights) if penalty == "l1" else np.square(weights)).sum())


@dataclass(frozen=True, slots=True)
class SGD:
    penalty: Penalty
    strength: float = 0.0

    formula: ClassVar = "w ← w − ηg + r"
    bias_script: ClassVar = "b = b - rate * bias_gradient"

    def update(self, model: TrainableModel, gradient: Gradient, rate: float) -> None:
        if self.penalty == "l2":
            model.decay(self.decay(rate))
        model.add(gradient, -rate)
        if self.penalty == "l1":
            model.shrink(rate * self.strength)

    def decay(self, rate: float) -> float:
        """What L2 leaves of a weight."""
        decay = 1 - 2 * rate * self.strength
        return decay if decay > 0 else 0.0

    def penalty_moves(
        self, before: TrainableModel, after: TrainableModel, words: Indices, rate: float
    ) -> Floats:
        """(words, columns) of r, in the update from `before` to `after`."""
        if self.penalty == "l2":
            return (self.decay(rate) - 1) * before.rows(words)
        return after.shrinkage(words) - before.shrinkage(words)

    @property
    def penalty_formula(self) -> str:
        moves = {"none": "0, no penalty", "l1": "L1's pull to 0", "l2": "−2ηλ·w"}
        return f"r ← {moves[self.penalty]}"

    @property
    def script(self) -> str:
        return _UPDATES[self.penalty]

    @property
    def start_script(self) -> list[str]:
        """Sets up what `script` keeps from step to step."""
        return [_L1_START] if self.penalty == "l1" else []
