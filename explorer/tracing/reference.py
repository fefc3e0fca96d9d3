"""The correct step, in each of the ways that courses define it."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.tracing.formulas import Formula, correct_formulas
from explorer.tracing.recording import RecordedStep, Recording, Weights
from explorer.tracing.steps import CheckedStep, combinations

_Batch = Literal["", "summed-batch", "full-size-divisor"]
_Share = Literal["", "penalty-over-texts", "penalty-over-batch", "penalty-for-each-text"]
_Timing = Literal["", "penalty-after-gradient", "penalty-before-gradient"]
_L1Rule = Literal["cumulative", "threshold", "subgradient"]


class Rule(NamedTuple):
    """One correct way to take a step. An empty string is the app's own way."""

    formula: Formula
    batch: _Batch = ""
    half: Literal["", "half-penalty"] = ""
    scope: Literal["", "penalty-on-batch-words"] = ""
    share: _Share = ""
    timing: _Timing = ""
    l1: _L1Rule = "threshold"
    spares_ones: bool = False
    """Whether a column of ones in X is the bias, and so has no penalty."""

    @property
    def conventions(self) -> list[str]:
        names = self.formula.convention, self.batch, self.half, self.scope, self.share, self.timing
        return [name for name in names if name]


def correct_rules(recording: Recording) -> list[Rule]:
    """The nearer a rule is to the app's own, the earlier it comes."""
    sizes = {len(batch) for batch in recording.batches}
    batches: list[_Batch] = ["", "summed-batch", "full-size-divisor"]
    batches = batches[: 1 if sizes == {1} else 2 if len(sizes) == 1 else 3]
    formulas = correct_formulas(recording.loss, recording.columns)
    rules = [Rule(formula, batch) for formula in formulas for batch in batches]
    if not recording.strength:
        return rules
    shares: list[_Share] = ["", "penalty-over-texts", "penalty-over-batch", "penalty-for-each-text"]
    penalties: list[dict[str, object]]
    if recording.penalty == "l2":
        timings = "", "penalty-after-gradient", "penalty-before-gradient"
        penalties = [{"half": h, "timing": t} for h in ("", "half-penalty") for t in timings]
    else:
        penalties = [{"l1": name} for name in ("threshold", "cumulative", "subgradient")]
        penalties.append({"l1": "subgradient", "timing": "penalty-after-gradient"})
    ways = product(
        rules,
        penalties,
        ("", "penalty-on-batch-words"),
        shares[: 2 if sizes == {1} else 4],
        (False, True) if columns_of_ones(recording).any() else (False,),
    )
    rules = [
        rule._replace(scope=scope, share=share, spares_ones=ones, **penalty)  # type: ignore[arg-type]
        for rule, penalty, scope, share, ones in ways
    ]
    return sorted(rules, key=lambda rule: len(rule.conventions))


def penalty_shares(texts: int, batch_size: int) -> dict[str, float]:
    """What λ is multiplied by under each convention."""
    return {
        "": 1.0,
        "penalty-over-texts": 1 / texts,
        "penalty-over-batch": 1 / batch_size,
        "penalty-for-each-text": batch_size,
    }


def columns_of_ones(recording: Recording) -> Flags:
    """(features, 1): the features that stand in for the bias, in a model that has no b."""
    matrix = recording.matrix
    ones = np.bincount(matrix.indices[matrix.data == 1], minlength=matrix.shape[1])
    return np.asarray((ones[:, None] == matrix.shape[0]) & (not recording.has_bias))


class Reference:
    """Takes correct steps by one rule. L1's cumulative rule needs them in order."""

    def __init__(self, recording: Recording, rule: Rule) -> None:
        self._recording, self.rule = recording, rule
        self._largest_batch = max(map(len, recording.batches))
        self._penalised = ~columns_of_ones(recording) if rule.spares_ones else np.True_
        self._due: float = 0.0
        """u, the L1 penalty that each weight could have received so far."""
        self._received: Floats | float = 0.0
        """q, the sum of each weight's L1 moves so far."""
        self._last_step = 0

    def scores(self, step: CheckedStep) -> Floats:
        if self.rule.timing == "penalty-before-gradient":
            shrunk = step.before.weights * (1 - 2 * self._amount(step))
            return step.scores(Weights(shrunk, step.before.bias))
        return step.scores()

    def score_gradients(self, step: CheckedStep) -> Floats:
        return self.rule.formula.score_gradients(self.scores(step), step.targets)

    def batch_factor(self, size: int) -> float:
        """What the mean gradient of a batch of this size is multiplied by."""
        divisors = {"": size, "summed-batch": 1, "full-size-divisor": self._largest_batch}
        return size / divisors[self.rule.batch]

    def strength(self, size: int) -> float:
        """λ as the app would write it, for a batch of this size."""
        share = penalty_shares(len(self._recording.labels), size)[self.rule.share]
        return self._recording.strength * share * (0.5 if self.rule.half else 1)

    def gradient(self, step: CheckedStep, score_gradients: Floats) -> Weights:
        return step.gradient(score_gradients * self.batch_factor(step.size))

    def nearest_correct(self, step: CheckedStep) -> Weights:
        """As `after`, for a step out of order. What the cumulative rule owes is then unknown."""
        ours = self.after(step)
        if self.rule.l1 != "cumulative":
            return ours
        ends = np.minimum(ours.weights, 0), np.maximum(ours.weights, 0)
        return Weights(step.after.weights.clip(*ends), ours.bias)

    def after(self, step: CheckedStep, score_gradients: Floats | None = None) -> Weights:
        """The correct weights after the step, from the weights before it."""
        moved = self._moved(step, score_gradients)
        if not self._recording.strength:
            return moved
        before, amount = step.before.weights, self._amount(step)
        penalised = moved.weights if self.rule.timing == "penalty-after-gradient" else before
        if self._recording.penalty == "l2":
            return Weights(moved.weights - 2 * amount * penalised, moved.bias)
        if self.rule.l1 == "subgradient":
            return Weights(moved.weights - amount * np.sign(penalised), moved.bias)
        if self.rule.l1 == "cumulative":
            amount = self._owed(step, moved.weights)
        shrunk = np.sign(moved.weights) * np.maximum(0, np.abs(moved.weights) - amount)
        return Weights(shrunk, moved.bias)

    def accepts(self, step: CheckedStep) -> bool:
        """Whether the recorded weights are correct, allowing for rounding and for ties."""
        if self._matches(step, self.score_gradients(step)):
            return True
        scores, formula = self.scores(step), self.rule.formula
        if self._recording.loss == "cross-entropy":
            return False
        choices = step.choices_at_ties(formula, scores)
        ways = combinations(choices)
        # Where each class's tie is decided separately, not every way is among the choices.
        if ways is None or (formula.convention and max(map(len, choices)) > 3):
            self._last_step = -1
            return True
        return any(self._matches(step, way) for way in ways)

    def follow(self, step: CheckedStep, after: Floats, score_gradients: Floats | None) -> None:
        """Note what the penalty did in a step, for the cumulative rule."""
        if self.rule.l1 == "cumulative":
            self._due += self._amount_for_all(step)
            self._received = self._received + after - self._moved(step, score_gradients).weights
            self._last_step = step.number if self._last_step == step.number - 1 else -1

    def _matches(self, step: CheckedStep, score_gradients: Floats) -> bool:
        ours, theirs, tolerance = self.after(step, score_gradients), step.after, step.tolerance
        slack = tolerance.weights
        if self._recording.penalty == "l1":
            slack = slack + self._l1_slack(step, score_gradients)
        if (np.abs(ours.weights - theirs.weights) > slack).any():
            return False
        if (np.abs(ours.bias - theirs.bias) > tolerance.bias).any():
            return False
        self.follow(step, theirs.weights, score_gradients)
        return True

    def _l1_slack(self, step: CheckedStep, score_gradients: Floats) -> Floats | float:
        moved, tolerance = self._moved(step, score_gradients).weights, step.tolerance.weights
        if self.rule.l1 == "cumulative":
            if self._last_step != step.number - 1:
                return np.abs(moved)  # What is owed is unknown after a gap in the recording.
            return step.number * float(tolerance.max()) * self._recording.single_precision + 1e-12
        if self.rule.l1 == "subgradient":
            # At 0, any slope from −1 to 1 is a subgradient of |w|.
            at = moved if self.rule.timing else step.before.weights
            return np.where(np.abs(at) <= tolerance, 2 * self._amount(step), 0.0)
        return 0.0

    def _moved(self, step: CheckedStep, score_gradients: Floats | None) -> Weights:
        """w − ηg, before any penalty."""
        if score_gradients is None:
            score_gradients = self.score_gradients(step)
        gradient, (weights, bias) = self.gradient(step, score_gradients), step.before
        if self._recording.has_bias:
            bias = bias - step.rate * gradient.bias
        return Weights(weights - step.rate * gradient.weights, bias)

    def _amount_for_all(self, step: CheckedStep) -> float:
        return step.rate * self.strength(step.size)

    def _amount(self, step: CheckedStep) -> Floats:
        return np.asarray(self._amount_for_all(step) * self._applies(step))

    def _applies(self, step: CheckedStep) -> Flags:
        return np.asarray(self._penalised & step.in_batch if self.rule.scope else self._penalised)

    def _owed(self, step: CheckedStep, moved: Floats) -> Floats:
        if self._last_step != step.number - 1:
            return self._amount(step)
        owed = self._due + self._amount_for_all(step) + np.sign(moved) * self._received
        return np.asarray(owed * self._applies(step))


def run_from_start(recording: Recording, rule: Rule) -> Iterator[Weights]:
    """The weights after each step of a correct run, with the same start and the same batches."""
    reference, weights = Reference(recording, rule), recording.steps[0].before
    for number in range(1, len(recording.batches) + 1):
        step = CheckedStep(recording, RecordedStep(number, weights, weights))
        weights = reference.after(step)
        reference.follow(step, weights.weights, None)
        yield weights
