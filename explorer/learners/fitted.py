"""What every learner returns: a line, z = xW + b, with the columns that SGD's would have."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Matrix


@dataclass(frozen=True, eq=False)
class Fitted:
    weights: Floats
    """(features, columns)"""
    bias: Floats
    remark: str = ""
    """What the user should know about how the search ended."""

    @property
    def finite(self) -> bool:
        """Whether there is a line to draw or to save."""
        return bool(np.isfinite(self.weights).all())

    def scores(self, matrix: Matrix) -> Floats:
        """(texts, features) → (texts, columns)"""
        scores: Floats = matrix @ self.weights + self.bias
        return scores
