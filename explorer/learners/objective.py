"""The objective, mean loss + λ·ΣW² over all the training texts, and its minimisation."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Floats, Matrix
from explorer.engine.model import LinearModel
from explorer.errors import Refusal
from explorer.maps.planes import mean_text

TotalLoss: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""Takes (texts, columns) scores z. Returns the sum of the losses, and δ = ∂L/∂z."""

UNFINISHED = (
    "The solver stopped before it reached the minimum. A stronger penalty makes the minimum "
    "easier to find."
)
_MEMORY = 6


class Point(NamedTuple):
    parameters: Floats
    value: float
    gradient: Floats


class Objective:
    """Its parameters are (features + 1, columns): W, and a last row with the mean text's scores.

    This centres the features. No score changes, and the bias becomes independent of the weights.
    """

    def __init__(self, matrix: Matrix, strength: float) -> None:
        self.matrix, self.strength, self.mean = matrix, strength, mean_text(matrix)
        self._transposed = matrix.T
        self.variances = np.maximum(mean_text(matrix.power(2)) - self.mean**2, 0)

    def start(self, columns: int) -> Floats:
        return np.zeros((len(self.mean) + 1, columns))

    def weights_and_bias(self, parameters: Floats) -> tuple[Floats, Floats]:
        return parameters[:-1], parameters[-1] - self.mean @ parameters[:-1]

    def scores(self, parameters: Floats) -> Floats:
        return LinearModel(*self.weights_and_bias(parameters)).scores(self.matrix)

    def gradient(self, parameters: Floats, score_gradients: Floats) -> Floats:
        """(X − mean)ᵀδ / m + 2λW for m texts, and a last row with the mean of δ."""
        texts = len(score_gradients)
        bias_gradient = np.ones(texts) @ score_gradients / texts
        loss_gradient = np.asarray(self._transposed @ score_gradients) / texts - np.outer(
            self.mean, bias_gradient
        )
        return np.vstack([loss_gradient + 2 * self.strength * parameters[:-1], bias_gradient])

    def at(self, parameters: Floats, loss: TotalLoss) -> Point:
        total, score_gradients = loss(self.scores(parameters))
        penalty = self.strength * float(np.vdot(parameters[:-1], parameters[:-1]))
        return Point(
            parameters,
            total / len(score_gradients) + penalty,
            self.gradient(parameters, score_gradients),
        )

    def scales(self, curvature: float) -> Floats:
        """A preconditioner: 1 / the Hessian's diagonal, if ∂²L/∂z² were always `curvature`."""
        second: Floats = np.append(curvature * self.variances + 2 * self.strength, curvature)
        return 1 / second[:, None]

    def gap_bound(self, point: Point) -> float:
        """‖gradient‖² / 4λ, a bound on how far better weights can still lower the objective."""
        return float(np.vdot(point.gradient, point.gradient)) / (4 * self.strength)

    def descend(self, parameters: Floats, loss: TotalLoss, curvature: float) -> Iterator[Point]:
        """The iterates of L-BFGS with backtracking, until rounding error stops the progress."""
        current, scales = self.at(parameters, loss), self.scales(curvature)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
        while True:
            yield current
            direction = _search_direction(current.gradient, history, scales)
            expected_decrease = float(np.vdot(current.gradient, direction))
            for halvings in range(40):
                length = 0.5**halvings
                candidate = self.at(current.parameters - length * direction, loss)
                if candidate.value < current.value - 1e-4 * length * expected_decrease:
                    break
            else:
                return
            move, change = (
                candidate.parameters - current.parameters,
                candidate.gradient - current.gradient,
            )
            if (product := float(np.vdot(move, change))) > 0:
                history.append((move, change, product))
            current = candidate


def require_penalty(strength: float) -> None:
    if strength < 1e-12:
        raise Refusal(
            "This learner needs a penalty. Without one, classes that can be separated have no "
            "single best set of weights. Raise the penalty strength above 0."
        )


def _search_direction(
    gradient: Floats, history: deque[tuple[Floats, Floats, float]], scales: Floats
) -> Floats:
    """Estimate Hessian⁻¹·gradient from the last few moves, by L-BFGS's two-loop recursion."""
    direction, alphas = gradient.copy(), []
    for move, change, product in reversed(history):
        alphas.append(np.vdot(move, direction) / product)
        direction -= alphas[-1] * change
    direction *= scales
    if history:
        _, change, product = history[-1]
        direction *= product / np.vdot(change, change * scales)
    for (move, change, product), alpha in zip(history, reversed(alphas), strict=True):
        direction += (alpha - np.vdot(change, direction) / product) * move
    return direction
