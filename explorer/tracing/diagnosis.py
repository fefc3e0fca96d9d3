"""Which mistakes explain a wrong run. The moves are fitted by least squares:

    Δw ≈ −η·(a·g + c·w for the batch's words + c′·w for the other words)
    Δb ≈ −η·(e·mean(δ) + f·b)

For an L1 penalty, sign(w) and sign(b) take the place of w and b. The formula for δ that leaves
no residual is the student's, and the coefficients say the rest.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.arrays import Flags, Floats, largest
from explorer.tracing.formulas import Formula, candidate_formulas
from explorer.tracing.recording import Recording, TracePenalty
from explorer.tracing.reference import columns_of_ones, penalty_shares
from explorer.tracing.steps import CheckedStep

_WEIGHTS_PER_STEP = 120
_STEPS_OF_A_SCHEDULE = 8


class Estimate(NamedTuple):
    value: float
    error: float
    """Infinite if the recorded steps say nothing about it."""

    def could_be(self, *values: float) -> bool:
        return any(abs(self.value - one) <= 4 * self.error + 1e-4 * abs(one) for one in values)

    @property
    def is_negative(self) -> bool:
        return self.value < -4 * self.error

    @property
    def size(self) -> "Estimate":
        return Estimate(abs(self.value), self.error)


class MoveFit(NamedTuple):
    """The coefficients a, c, c′, e and f."""

    gradient: Estimate
    batch_penalty: Estimate
    other_penalty: Estimate
    bias_gradient: Estimate
    bias_penalty: Estimate


class Finding(NamedTuple):
    name: str
    case: str = ""
    """Which of the name's sentences applies, if it has several."""
    factor: float = 0.0
    """How many times too large the student's number is."""


class Diagnosis(NamedTuple):
    mistakes: list[Finding]
    conventions: list[str]


def diagnose(recording: Recording, steps: Sequence[CheckedStep]) -> Diagnosis | None:
    """None if no known mistakes explain the steps, or if different ones explain them equally.

    The first of `steps` is the first wrong one. All have batches of the same size.
    """
    spared = columns_of_ones(recording)
    formulas = candidate_formulas(recording.loss, recording.columns, recording.has_bias)
    kinds: tuple[TracePenalty, ...] = ("l1", "l2") if recording.penalty == "l1" else ("l2", "l1")
    samples = [_telling_weights(step) & ~spared for step in steps]
    found: list[Diagnosis] = []
    for formula in sorted(formulas, key=lambda formula: len(formula.mistakes)):
        if found and len(formula.mistakes) > min(len(one.mistakes) for one in found):
            break
        clear = [
            (step, sample)
            for step, sample in zip(steps, samples, strict=True)
            if not step.has_tie(formula, step.scores(with_bias=formula.uses_bias))
        ]
        for kind in kinds if clear else ():
            # A sample of the weights rules most formulas out quickly.
            if _fit(clear, formula, kind) is None:
                continue
            if fit := _fit([(step, ~spared) for step, _ in clear], formula, kind):
                found.append(_interpret(recording, steps[0], formula, kind, fit))
                break
    if not found:
        return _changing_rate(steps, formulas[0], kinds[0], ~spared)
    fewest = min(len(one.mistakes) for one in found)
    simplest = [one for one in found if len(one.mistakes) == fewest]
    names = {tuple(finding.name for finding in one.mistakes) for one in simplest}
    return simplest[0] if fewest and len(names) == 1 else None


def _telling_weights(step: CheckedStep) -> Flags:
    """(features, 1): some of the batch's words, and the other words with the largest weights."""
    chosen = np.zeros_like(step.in_batch)
    sizes = np.abs(step.before.weights).max(axis=1) + np.abs(step.after.weights).max(axis=1)
    count = max(4, _WEIGHTS_PER_STEP // step.targets.shape[1]) // 2
    for group in (step.in_batch[:, 0], ~step.in_batch[:, 0]):
        chosen[largest(np.where(group, sizes, -1.0), count)] = True
    return chosen


def _equations(step: CheckedStep, features: Flags, formula: Formula, kind: TracePenalty) -> Floats:
    """One row for each weight: five terms and its move, all divided by its tolerance."""
    scores = step.scores(with_bias=formula.uses_bias)
    gradient = step.gradient(formula.score_gradients(scores, step.targets))
    chosen = np.flatnonzero(features)
    in_batch = np.broadcast_to(step.in_batch[chosen], (len(chosen), scores.shape[1])).ravel()
    blocks = []
    for part, rows in ((0, chosen), (1, slice(None)))[: 2 if step.recording.has_bias else 1]:
        before, after, slope, tolerance = (
            arrays[part][rows].ravel()
            for arrays in (step.before, step.after, gradient, step.tolerance)
        )
        pull = np.sign(before) if kind == "l1" else before
        block = np.zeros((len(before), 6))
        if part == 0:
            block[:, :3] = np.transpose([slope, pull * in_batch, pull * ~in_batch])
        else:
            block[:, 3:5] = np.transpose([slope, pull])
        block[:, 5] = (before - after) / step.rate
        # The three L1 rules agree only about weights that keep their sign.
        keeps_sign = (before * after > 0) | ((part == 1) & (before == after))
        usable = keeps_sign if kind == "l1" else (before != 0) | (after != 0) | (slope != 0)
        blocks.append((block * (step.rate / tolerance)[:, None])[usable])
    return np.vstack(blocks)


def _fit(
    steps: Sequence[tuple[CheckedStep, Flags]], formula: Formula, kind: TracePenalty
) -> MoveFit | None:
    """None if some move is left unexplained."""
    equations = np.vstack([_equations(step, features, formula, kind) for step, features in steps])
    terms, moves = equations[:, :5], equations[:, 5]
    lengths = np.linalg.norm(terms, axis=0)
    if not (np.isfinite(lengths).all() and np.isfinite(moves).all() and len(moves)):
        return None
    scales = np.where(lengths > 0, lengths, 1.0)
    terms = terms / scales
    values = np.linalg.lstsq(terms, moves, rcond=1e-12)[0]
    if np.abs(terms @ values - moves).max() > 3:
        return None
    variances = np.diag(np.linalg.inv(terms.T @ terms + 1e-15 * np.eye(5)))
    errors = np.where((variances > 0) & (variances < 1e13), np.sqrt(np.abs(variances)), np.inf)
    return MoveFit(*map(Estimate, (values / scales).tolist(), (errors / scales).tolist()))


def _interpret(
    recording: Recording, step: CheckedStep, formula: Formula, kind: TracePenalty, fit: MoveFit
) -> Diagnosis:
    penalty = min(
        fit.batch_penalty, fit.other_penalty, key=lambda one: (one.could_be(0), one.error)
    )
    # A penalty that is applied after the gradient shrinks the gradient's move too.
    shrinks = (1.0, 1 - step.rate * penalty.value) if kind == "l2" else (1.0,)
    rate = fit.gradient.size
    summed = step.size > 1 and rate.could_be(*(step.size * shrink for shrink in shrinks))
    is_mean = rate.could_be(*shrinks)
    mistakes = [*map(Finding, formula.mistakes)]
    conventions = [formula.convention] if formula.convention else []
    if fit.gradient.is_negative:
        mistakes.append(Finding("gradient-sign"))
    if summed and not is_mean:
        conventions.append("summed-batch")
    elif not is_mean:
        mistakes.append(Finding("wrong-rate", "zero" if rate.could_be(0) else "", rate.value))
    if recording.has_bias:
        mistakes += _bias_mistakes(fit, shrinks)
    if not penalty.could_be(0) and penalty is fit.batch_penalty and fit.other_penalty.could_be(0):
        conventions += ["penalty-on-batch-words"] if np.isfinite(fit.other_penalty.error) else []
    elif not (
        fit.other_penalty.could_be(penalty.value) or penalty.could_be(fit.other_penalty.value)
    ):
        mistakes.append(Finding("wrong-penalty", "uneven"))
    # A loop with the wrong learning rate may use that rate for its penalty too.
    rates = [1.0]
    if not (summed or is_mean):
        rates += [
            rate.value / size / shrink for size in (1, step.size) for shrink in shrinks if shrink
        ]
    penalty_mistakes, penalty_conventions = _judge_penalty(recording, step, kind, penalty, rates)
    by_name = {finding.name: finding for finding in reversed(mistakes + penalty_mistakes)}
    return Diagnosis([*reversed(by_name.values())], conventions + penalty_conventions)


def _bias_mistakes(fit: MoveFit, shrinks: Sequence[float]) -> Iterator[Finding]:
    rate, bias = fit.gradient, fit.bias_gradient
    alike = Estimate(bias.value, bias.error + rate.error)
    if not alike.could_be(*(rate.value / shrink for shrink in shrinks if shrink)):
        if bias.could_be(0):
            yield Finding("bias-not-updated")
        elif bias.is_negative and not rate.is_negative:
            yield Finding("gradient-sign", "bias")
        elif not bias.could_be(1):
            yield Finding("wrong-rate", "bias", bias.value)
    if not fit.bias_penalty.could_be(0):
        yield Finding("bias-penalised")


def _judge_penalty(
    recording: Recording, step: CheckedStep, kind: TracePenalty, found: Estimate, rates: list[float]
) -> tuple[list[Finding], list[str]]:
    mistakes = [Finding("penalty-sign")] if found.is_negative else []
    expected = recording.strength * (2 if recording.penalty == "l2" else 1)
    if found.could_be(expected):
        return [], []
    if not found.could_be(0) and (not expected or kind != recording.penalty):
        return [Finding("wrong-penalty", "kind" if expected else "unstated")], []
    shares = penalty_shares(len(recording.labels), step.size)
    halves = {"": 1.0, "half-penalty": 0.5} if kind == "l2" else {"": 1.0}
    for share in shares if not found.could_be(0) else ():
        for half in halves:
            value = expected * shares[share] * halves[half]
            if found.size.could_be(*(value * rate for rate in rates)):
                return mistakes, [name for name in (half, share) if name]
    if found.could_be(0):
        is_missing = not found.could_be(*(expected * rate for rate in rates))
        return ([Finding("wrong-penalty", "missing")] if is_missing else []), []
    return [*mistakes, Finding("wrong-penalty", "", abs(found.value) / expected)], []


def _changing_rate(
    steps: Sequence[CheckedStep], formula: Formula, kind: TracePenalty, features: Flags
) -> Diagnosis | None:
    """A schedule that the trace was not told of: each step is right, but for a falling rate."""
    rates = []
    for step in sorted(steps, key=lambda step: step.number):
        if not step.has_tie(formula, step.scores()):
            if (fit := _fit([(step, features)], formula, kind)) is None:
                return None
            if fit.gradient.error < 1e-3:
                rates.append(fit.gradient.value)
    falls = all(0 < later <= earlier * (1 + 1e-3) for earlier, later in pairwise(rates))
    if len(rates) >= _STEPS_OF_A_SCHEDULE and falls and rates[-1] < 0.99 * rates[0]:
        return Diagnosis([Finding("wrong-rate", "falling")], [])
    return None
