"""The linear SVM: minimising mean hinge loss + λ·ΣW² by the method of multipliers.

The hinge has a corner, where gradient methods stall. But max(0, u) is the maximum of αu over a dual
variable α from 0 to 1. Subtracting (α − α₀)²/2ρ, where α₀ is the previous α, makes that smooth.
Each round minimises the smooth objective and then updates α₀, so the error of smoothing shrinks to
zero. The texts that end with α > 0 are the support vectors.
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

_MOST_ITERATIONS = 4000
_ITERATIONS_PER_ROUND = 200
_MOST_STALLS = 5
"""A round stalls if rounding error stops its progress. More rounds would add no precision."""
_SHARPEST = 1e6
_TOLERANCES = ((100, 1e-12), (20_000, 1e-6), (np.inf, 3e-3))
"""Pairs of a number of scores and the relative duality gap allowed up to that size. Students check
small problems by hand, so there every digit shown must be right."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MaxMargin(Fitted):
    support: Flags
    """(training texts, columns): whether a text is a support vector of the column."""


class _SmoothedHinge:
    """Under softmax a text's dual variables sum to 1, and its correct class takes the remainder."""

    def __init__(self, problem: Problem) -> None:
        self.targets, self.softmax = problem.training.targets, problem.output == "softmax"
        self.dual_variables = self.targets.copy() if self.softmax else np.zeros_like(self.targets)
        class_weights = problem.class_weights
        self.text_weights = class_weights.of(self.targets) if class_weights else 1.0
        self.sharpness = 1.0
        """ρ"""

    def __call__(self, scores: Floats) -> tuple[float, Floats]:
        violations, dual_variables = self.maximise(scores)
        moved = dual_variables - self.dual_variables
        proximal_term = np.vdot(self.text_weights * moved, moved) / (2 * self.sharpness)
        total = np.vdot(self.text_weights * dual_variables, violations) - proximal_term
        return float(total), self.score_gradients(dual_variables)

    def maximise(self, scores: Floats) -> tuple[Floats, Floats]:
        """The violations u = 1 − margin, and the best α for them. Both are (texts, columns)."""
        targets = self.targets
        if not self.softmax:
            violations = 1 - signs(targets) * scores
            return violations, (self.dual_variables + self.sharpness * violations).clip(0, 1)
        violations = scores - targets + (1 - correct_class_score(scores, targets))[:, None]
        unconstrained, dual_variables = (
            self.dual_variables + self.sharpness * violations,
            targets.copy(),
        )
        # Most texts are well beyond the margin, so their α is known without sorting.
        active = np.flatnonzero(
            highest(unconstrained - targets)
            > correct_class_score(unconstrained, targets) - 1 + 1e-12
        )
        dual_variables[active] = _project_to_simplex(unconstrained[active])
        return violations, dual_variables

    def score_gradients(self, dual_variables: Floats) -> Floats:
        score_gradients = (
            dual_variables - self.targets if self.softmax else -signs(self.targets) * dual_variables
        )
        return self.text_weights * score_gradients


def maximum_margin(problem: Problem, strength: float) -> Work[MaxMargin]:
    require_penalty(strength)
    targets, loss = problem.training.targets, problem.training_loss("hinge")
    objective, smoothed = Objective(problem.training.matrix, strength), _SmoothedHinge(problem)
    tolerance = next(share for most, share in _TOLERANCES if targets.size <= most)
    parameters, iterations, gap = objective.start(targets.shape[1]), 0, 1.0
    stalls = 0
    while gap > tolerance and iterations < _MOST_ITERATIONS and stalls < _MOST_STALLS:
        for taken, point in enumerate(
            objective.descend(parameters, smoothed, 0.01 * smoothed.sharpness)
        ):
            iterations += 1
            yield Progress("Fitting the maximum margin", iterations / (iterations + 150))
            weight_gap = objective.gap_bound(point)
            if taken == _ITERATIONS_PER_ROUND or weight_gap <= 0.1 * gap * point.value:
                break
        else:
            stalls += 1
        parameters, scores = point.parameters, objective.scores(point.parameters)
        violations, smoothed.dual_variables = smoothed.maximise(scores)
        # The duality gap: the loss minus Σαu, plus what better weights could still gain.
        true_loss = float(loss.value(scores, targets).mean())
        dual_loss = float(
            np.vdot(smoothed.text_weights * smoothed.dual_variables, violations)
        ) / len(scores)
        loss_gap = max(0.0, true_loss - dual_loss)
        value = true_loss + strength * float(np.square(parameters[:-1]).sum())
        gap = min(1.0, (loss_gap + weight_gap) / max(value, 1e-12))
        if loss_gap > 3 * weight_gap:
            smoothed.sharpness = min(1.5 * smoothed.sharpness, _SHARPEST)
    return MaxMargin(
        *objective.weights_and_bias(parameters),
        UNFINISHED if gap > 0.01 else "",
        support=np.abs(smoothed.score_gradients(smoothed.dual_variables)) > 1e-9,
    )


def _project_to_simplex(rows: Floats) -> Floats:
    """For each row, the nearest vector that has no negative entry and sums to 1."""
    descending = -np.sort(-rows, axis=1)
    levels = (descending.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return np.maximum(rows - highest(levels)[:, None], 0)


MAXIMUM_MARGIN = Solver(
    name="max-margin",
    title="Linear SVM, solved exactly",
    idea=(
        "It finds the decision boundary with the maximum margin, by minimising the mean hinge "
        "loss + λ·ΣW². Only the support vectors affect the boundary. They are the training "
        "texts with a margin of 1 or less."
    ),
    solve=maximum_margin,
    settings=("strength",),
    loss="hinge",
)
