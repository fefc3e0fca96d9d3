"""mean loss + λ·ΣW² over all the training texts at once, and the search for its lowest point."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Floats, Matrix
from explorer.engine.model import LinearModel
from explorer.errors import Refusal
from explorer.maps.planes import mean_text

TotalLoss: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""From (texts, columns) scores to the sum of their losses, and its slopes."""

UNFINISHED = "The search was cut off short of the lowest point. A stronger penalty makes it easier."
_MEMORY = 6


class Point(NamedTuple):
    line: Floats
    value: float
    gradient: Floats


class Objective:
    """A line is (features + 1, columns): W, and below it the scores of the mean text.

    Measuring from the mean text changes no score, and makes the bias independent of the weights.
    """

    def __init__(self, matrix: Matrix, strength: float) -> None:
        self.matrix, self.strength, self.mean = matrix, strength, mean_text(matrix)
        self._transposed = matrix.T
        self.variances = np.maximum(mean_text(matrix.power(2)) - self.mean**2, 0)

    def start(self, columns: int) -> Floats:
        return np.zeros((len(self.mean) + 1, columns))

    def weights_and_bias(self, line: Floats) -> tuple[Floats, Floats]:
        return line[:-1], line[-1] - self.mean @ line[:-1]

    def scores(self, line: Floats) -> Floats:
        return LinearModel(*self.weights_and_bias(line)).scores(self.matrix)

    def gradient(self, line: Floats, score_gradients: Floats) -> Floats:
        """(X − mean)ᵀ·slopes / m + 2λW, and below it the mean slope."""
        texts = len(score_gradients)
        mean_slope = np.ones(texts) @ score_gradients / texts
        pull = np.asarray(self._transposed @ score_gradients) / texts - np.outer(
            self.mean, mean_slope
        )
        return np.vstack([pull + 2 * self.strength * line[:-1], mean_slope])

    def at(self, line: Floats, loss: TotalLoss) -> Point:
        total, score_gradients = loss(self.scores(line))
        penalty = self.strength * float(np.vdot(line[:-1], line[:-1]))
        return Point(
            line, total / len(score_gradients) + penalty, self.gradient(line, score_gradients)
        )

    def scales(self, curvature: float) -> Floats:
        """One over the objective's second derivatives, were the loss's always `curvature`."""
        second: Floats = np.append(curvature * self.variances + 2 * self.strength, curvature)
        return 1 / second[:, None]

    def most_left(self, point: Point) -> float:
        """‖gradient‖² / 4λ: the penalty's curvature lets the weights gain no more than this."""
        return float(np.vdot(point.gradient, point.gradient)) / (4 * self.strength)

    def descend(self, line: Floats, loss: TotalLoss, curvature: float) -> Iterator[Point]:
        """Ever lower points by L-BFGS, until rounding hides any further gain."""
        here, scales = self.at(line, loss), self.scales(curvature)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
        while True:
            yield here
            direction = _newton_guess(here.gradient, history, scales)
            promised = float(np.vdot(here.gradient, direction))
            for halvings in range(40):
                length = 0.5**halvings
                there = self.at(here.line - length * direction, loss)
                if there.value < here.value - 1e-4 * length * promised:
                    break
            else:
                return
            move, change = there.line - here.line, there.gradient - here.gradient
            if (product := float(np.vdot(move, change))) > 0:
                history.append((move, change, product))
            here = there


def require_penalty(strength: float) -> None:
    if strength < 1e-12:
        raise Refusal("With no penalty, separable texts have no one best line. Raise the strength.")


def _newton_guess(
    gradient: Floats, history: deque[tuple[Floats, Floats, float]], scales: Floats
) -> Floats:
    """Hessian⁻¹·gradient, as far as the last few moves and their changes of gradient tell."""
    direction, shares = gradient.copy(), []
    for move, change, product in reversed(history):
        shares.append(np.vdot(move, direction) / product)
        direction -= shares[-1] * change
    direction *= scales
    if history:
        _, change, product = history[-1]
        direction *= product / np.vdot(change, change * scales)
    for (move, change, product), share in zip(history, reversed(shares), strict=True):
        direction += (share - np.vdot(change, direction) / product) * move
    return direction
