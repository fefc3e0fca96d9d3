"""The maximum-margin line: the lowest point of mean hinge loss + λ·ΣW².

The hinge has a corner, at which gradient methods stall. But max(0, u) is the largest a·u for a pull
a from 0 to 1. Charging (a − a₀)²/2σ for moving the pull from its last value a₀ rounds the corner
off. Each round minimises that smooth objective and then keeps the new pulls, which removes the
rounding's error: the method of multipliers. The texts that end with a pull are the support vectors.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.engine.losses import correct_class_score, signs
from explorer.engine.outputs import highest
from explorer.engine.problem import Problem
from explorer.learners.fitted import Fitted
from explorer.learners.learner import Solver
from explorer.learners.objective import UNFINISHED, Objective, require_penalty
from explorer.work import Progress, Work

_MOST_MOVES = 4000
_MOVES_A_ROUND = 200
_MOST_STALLS = 5
"""Rounds that end because rounding hides any gain. More of them would find no more figures."""
_SHARPEST = 1e6
_TOLERANCES = ((100, 1e-12), (20_000, 1e-6), (np.inf, 3e-3))
"""With up to so many scores, the share of the objective that may be left. Tiny ones are checked by
hand, so every figure shown must be right."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MaxMargin(Fitted):
    support: Flags
    """(training texts, columns): whether a text pulls on a column's weights."""


class _RoundedHinge:
    """Under softmax a text's pulls are shares of 1, and its own class has those not in use."""

    def __init__(self, problem: Problem) -> None:
        self.targets, self.softmax = problem.training.targets, problem.output == "softmax"
        self.dual_variables = self.targets.copy() if self.softmax else np.zeros_like(self.targets)
        class_weights = problem.class_weights
        self.text_weights = class_weights.of(self.targets) if class_weights else 1.0
        self.sharpness = 1.0
        """σ"""

    def __call__(self, scores: Floats) -> tuple[float, Floats]:
        shortfalls, dual_variables = self.respond(scores)
        moved = dual_variables - self.dual_variables
        charge = np.vdot(self.text_weights * moved, moved) / (2 * self.sharpness)
        total = np.vdot(self.text_weights * dual_variables, shortfalls) - charge
        return float(total), self.score_gradients(dual_variables)

    def respond(self, scores: Floats) -> tuple[Floats, Floats]:
        """How far each margin falls short of 1, and the pulls that answer it."""
        targets = self.targets
        if not self.softmax:
            shortfalls = 1 - signs(targets) * scores
            return shortfalls, (self.dual_variables + self.sharpness * shortfalls).clip(0, 1)
        shortfalls = scores - targets + (1 - correct_class_score(scores, targets))[:, None]
        wanted, dual_variables = self.dual_variables + self.sharpness * shortfalls, targets.copy()
        # Most texts are well beyond the margin, and need no sorting to find that they do not pull.
        pulling = np.flatnonzero(
            highest(wanted - targets) > correct_class_score(wanted, targets) - 1 + 1e-12
        )
        dual_variables[pulling] = _nearest_shares(wanted[pulling])
        return shortfalls, dual_variables

    def score_gradients(self, dual_variables: Floats) -> Floats:
        score_gradients = (
            dual_variables - self.targets if self.softmax else -signs(self.targets) * dual_variables
        )
        return self.text_weights * score_gradients


def maximum_margin(problem: Problem, strength: float) -> Work[MaxMargin]:
    require_penalty(strength)
    targets, loss = problem.training.targets, problem.training_loss("hinge")
    objective, rounded = Objective(problem.training.matrix, strength), _RoundedHinge(problem)
    tolerance = next(share for most, share in _TOLERANCES if targets.size <= most)
    line, moves, gap = objective.start(targets.shape[1]), 0, 1.0
    stalls = 0
    while gap > tolerance and moves < _MOST_MOVES and stalls < _MOST_STALLS:
        for taken, point in enumerate(objective.descend(line, rounded, 0.01 * rounded.sharpness)):
            moves += 1
            yield Progress("Fitting the maximum margin", moves / (moves + 150))
            left = objective.most_left(point)
            if taken == _MOVES_A_ROUND or left <= 0.1 * gap * point.value:
                break
        else:
            stalls += 1
        line, scores = point.line, objective.scores(point.line)
        shortfalls, rounded.dual_variables = rounded.respond(scores)
        # The duality gap: what the pulls leave of the true loss, and what the weights could gain.
        true_loss = float(loss.value(scores, targets).mean())
        explained = float(np.vdot(rounded.text_weights * rounded.dual_variables, shortfalls)) / len(
            scores
        )
        unexplained = max(0.0, true_loss - explained)
        value = true_loss + strength * float(np.square(line[:-1]).sum())
        gap = min(1.0, (unexplained + left) / max(value, 1e-12))
        if unexplained > 3 * left:
            rounded.sharpness = min(1.5 * rounded.sharpness, _SHARPEST)
    return MaxMargin(
        *objective.weights_and_bias(line),
        UNFINISHED if gap > 0.01 else "",
        support=np.abs(rounded.score_gradients(rounded.dual_variables)) > 1e-9,
    )


def _nearest_shares(rows: Floats) -> Floats:
    """For each row, the nearest that is nowhere negative and sums to 1."""
    falling = -np.sort(-rows, axis=1)
    levels = (falling.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return np.maximum(rows - highest(levels)[:, None], 0)


MAXIMUM_MARGIN = Solver(
    name="max-margin",
    title="Linear SVM, solved exactly",
    idea="It finds the boundary with the maximum margin: the lowest mean hinge loss + λ·ΣW². Only "
    "the support vectors, whose margin is 1 or less, affect it.",
    solve=maximum_margin,
    settings=("strength",),
    loss="hinge",
)
