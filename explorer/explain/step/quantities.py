"""The numbers of a step that a student can be asked for, each with its common slips."""

import math
from collections.abc import Iterator
from typing import Literal, TypeAlias

import numpy as np

from explorer.engine.outputs import sigmoid
from explorer.explain.answers import Expected, Slip
from explorer.explain.step.details import Phase, StepDetails

Quantity: TypeAlias = Literal["score", "probability", "loss", "gradient", "new_weight"]
TITLES: dict[Quantity, str] = {
    "score": "the score z",
    "probability": "the probability p",
    "loss": "the loss",
    "gradient": "the gradient of the chosen weight",
    "new_weight": "the new value of the chosen weight",
}
PHASE_OF: dict[Quantity, Phase] = {
    "score": "scores",
    "probability": "squash",
    "loss": "loss",
    "gradient": "gradient",
    "new_weight": "update",
}
TOLERANCE = 0.002
"""Enough for working with three decimal places."""


def expected_of(details: StepDetails, quantity: Quantity) -> Expected | None:
    """None if the step has no such number, as when its text has no words."""
    text, column, words = details.text or 0, details.column, details.words
    if quantity == "score":
        return Expected(float(details.top.sums[text]), TOLERANCE, [*_score_slips(details, text)])
    if quantity == "probability":
        value = float(details.probabilities[text, column])
        return Expected(value, TOLERANCE, [*_probability_slips(details, text)], is_percentage=True)
    if quantity == "loss":
        return Expected(float(details.losses[text]), TOLERANCE, [*_loss_slips(details, text)])
    if (at := words.followed) is None:
        return None
    if quantity == "gradient":
        return Expected(float(words.moves.gradient[at]), TOLERANCE, [*_gradient_slips(details, at)])
    before, after = float(words.moves.before[at]), float(words.moves.after[at])
    # Copying the old weight must not pass for a small step.
    tolerance = min(TOLERANCE, max(0.0005, abs(after - before) / 2))
    return Expected(after, tolerance, [*_weight_slips(details, at)])


def expected_in_line(details: StepDetails, phase: Phase, value: float) -> Expected:
    """For any worked line of a phase. If it is one of the quantities, it has their slips."""
    for quantity, its_phase in PHASE_OF.items():
        expected = expected_of(details, quantity) if its_phase == phase else None
        if expected and expected.value == value:
            return expected
    return Expected(value, max(min(TOLERANCE, 0.05 * abs(value)), 1e-4 * abs(value)))


def _score_slips(details: StepDetails, text: int) -> Iterator[Slip]:
    layer = details.top
    score, bias = float(layer.sums[text]), layer.bias.before if layer.bias else 0.0
    yield Slip(score - bias, "You left out the bias. The score is z = x·w + b.")
    yield Slip(score - 2 * bias, "Check the sign of the bias. The score is z = x·w + b.")
    if details.text is not None:
        yield Slip(
            float(layer.moves.before[layer.moves.values != 0].sum()) + bias,
            "You added up the weights. Multiply each one by its feature's value x first.",
        )
    yield Slip(
        float(details.probabilities[text, details.column]),
        "That is the probability. The score z is the number that goes into it.",
    )


def _probability_slips(details: StepDetails, text: int) -> Iterator[Slip]:
    score, bias = float(details.top.sums[text]), details.top.bias
    if details.problem.output == "softmax":
        yield Slip(_sigmoid(score), "That is the sigmoid. Softmax uses the scores of all classes.")
    else:
        yield Slip(_sigmoid(-score), "That is 1 − p. Check the minus sign in 1 / (1 + exp(−z)).")
        if bias:
            yield Slip(_sigmoid(score - bias.before), "You left out the bias from the score.")
    yield Slip(score, "That is the score z. Now turn it into a probability.")


def _loss_slips(details: StepDetails, text: int) -> Iterator[Slip]:
    loss = float(details.losses[text])
    if details.step.settings.loss != "cross-entropy":
        return
    yield Slip(-loss, "You left out the minus sign. A loss is never negative.")
    yield Slip(loss / math.log(10), "You used the logarithm to base 10. Use ln.")
    yield Slip(loss / math.log(2), "You used the logarithm to base 2. Use ln.")
    if loss > 0:
        yield Slip(
            -math.log(-math.expm1(-loss)),
            "You used the probability of the wrong class. The loss is −ln of the probability "
            "of the correct class.",
        )


def _gradient_slips(details: StepDetails, at: int) -> Iterator[Slip]:
    gradient = float(details.words.moves.gradient[at])
    yield Slip(-gradient, "Check the sign. The gradient points the way in which the loss grows.")
    if details.size > 1:
        yield Slip(gradient * details.size, "You added up the batch. Take its mean.")
    else:
        yield Slip(
            float(details.words.score_gradients[0]),
            "That is the gradient of the score. Multiply it by the feature's value x.",
        )


def _weight_slips(details: StepDetails, at: int) -> Iterator[Slip]:
    moves, rate = details.words.moves, details.step.rate
    before, after, gradient = (float(of[at]) for of in (moves.before, moves.after, moves.gradient))
    yield Slip(before, "That is the weight before the update.")
    if details.step.settings.optimiser != "sgd":
        return
    yield Slip(after + 2 * rate * gradient, "You added the gradient. SGD subtracts it.")
    yield Slip(after + (rate - 1) * gradient, "You left out the learning rate η.")
    yield Slip(before - rate * gradient, "You left out the penalty.")
    yield Slip(after - before, "That is the change. Add it to the old weight.")
    if details.size == 1:
        without_x = rate * (gradient - float(details.words.score_gradients[0]))
        yield Slip(after + without_x, "You left out the feature's value x from the gradient.")


def _sigmoid(score: float) -> float:
    return float(sigmoid(np.array([score]))[0])
