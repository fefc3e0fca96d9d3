"""How each loss and its gradient are written: the rule, and the rule with one text's numbers."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import lead_over_rival, leads_over_each, signs
from explorer.engine.outputs import TIE
from explorer.engine.settings import LossName, Output
from explorer.explain.notation import Notation
from explorer.explain.step.details import StepDetails
from explorer.explain.step.latex import added, number, term

_SMALLEST_FOR_LOG = 0.01
"""A smaller probability has too few figures left on screen to take its logarithm."""


class LossWorking(NamedTuple):
    code: str
    """Its line of the pseudocode."""
    rule: str
    worked: Callable[[StepDetails, int], str]
    """The rule in LaTeX with one text's numbers, after "L =" and before the result."""
    slope_rule: str
    slope_worked: Callable[[StepDetails, int], str]
    """The same for the gradient, from "δ =" on."""
    symbols: str
    """Sentences that define the symbols of both rules, other than L and δ."""
    remark: str
    signed: bool = False
    """Whether y is ±1, not 0 or 1."""
    slope_symbols: str = ""
    """What replaces `symbols` beside `slope_rule`, if that rule has other symbols."""


def softmax_parts(details: StepDetails, text: int) -> tuple[float, float]:
    """What is taken off every score to keep its power within reach, and the powers' sum."""
    scores = details.step.scores[text]
    shift = 0.0 if -2 < scores.max() < 10 else float(scores.max())
    return shift, float(np.exp(scores - shift).sum())


def _sigmoid_entropy(details: StepDetails, text: int) -> str:
    at = text, details.column
    y, p, z = details.targets[at], details.probabilities[at], details.step.scores[at]
    if (p if y else 1 - p) < _SMALLEST_FOR_LOG:
        return rf"\ln(1 + e^{{{number(details, abs(z))}}})"
    return rf"{{-}}\ln({'' if y else '1 - '}{number(details, p)})"


def _softmax_entropy(details: StepDetails, text: int) -> str:
    at = text, int(details.targets[text].argmax())
    if details.probabilities[at] >= _SMALLEST_FOR_LOG:
        return rf"{{-}}\ln({number(details, details.probabilities[at])})"
    shift, total = softmax_parts(details, text)
    return rf"\ln({number(details, total)}) - {term(details, details.step.scores[at] - shift)}"


def _entropy_slope(details: StepDetails, text: int) -> str:
    at = text, details.column
    p, y = details.probabilities[at], details.targets[at]
    return rf"\delta = {number(details, p)} - {number(details, y)}"


def _margin(details: StepDetails, text: int) -> str:
    at = text, details.column
    y, z = 2 * details.targets[at] - 1, details.step.scores[at]
    return rf"{term(details, y)} \times {term(details, z)}"


def _lead(details: StepDetails, text: int) -> str:
    scores, targets = details.step.scores[text], details.targets[text]
    rival = lead_over_rival(scores, targets)[1].argmax()
    return f"{number(details, scores[targets.argmax()])} - {term(details, scores[rival])}"


def _hinge_slope(
    margin: Callable[[StepDetails, int], str], if_inside: str = "< 1", if_not: str = r"\geq 1"
) -> Callable[[StepDetails, int], str]:
    def worked(details: StepDetails, text: int) -> str:
        deltas = details.step.score_gradients[text]
        inside = deltas.any() if details.problem.output == "softmax" else deltas[details.column]
        return rf"{margin(details, text)} {if_inside if inside else if_not}, \text{{ so }} \delta"

    return worked


def _error(details: StepDetails, text: int) -> str:
    at = text, details.column
    y, z = 2 * details.targets[at] - 1, details.step.scores[at]
    return f"{number(details, z)} - {term(details, y)}"


def _log_slope(details: StepDetails, text: int) -> str:
    targets = details.targets[text]
    rival = lead_over_rival(details.step.scores[text], targets)[1]
    if not (targets[details.column] or rival[details.column]):
        return r"\text{neither } t \text{ nor } k, \text{ so } \delta"
    sign = "{-}" if targets[details.column] else ""
    return rf"\delta = {sign}1 \,/\, (1 + e^{{{_lead(details, text)}}})"


def _ranking(details: StepDetails, text: int) -> str:
    """The classes inside the margin, nearest first. The others add 0."""
    leads = np.sort(leads_over_each(details.step.scores[text], details.targets[text]))
    terms = [f"(1 - {term(details, lead)})" for lead in leads[leads < 1 - TIE]]
    return added(terms, 2) if terms else rf"\max(0,\, 1 - {term(details, leads[0])})"


def _ranking_slope(details: StepDetails, text: int) -> str:
    scores, targets, column = details.step.scores[text], details.targets[text], details.column
    slope = details.step.score_gradients[text, column] / details.class_weight(text)
    if targets[column]:
        return rf"\text{{margins under 1: }} {number(details, abs(slope))}, \text{{ so }} \delta"
    lead = f"{number(details, scores[targets.argmax()])} - {term(details, scores[column])}"
    sign = "<" if slope else r"\geq"
    return rf"{lead} {sign} 1, \text{{ so }} \delta"


def _signed_entropy_slope(details: StepDetails, text: int) -> str:
    y = term(details, 2 * details.targets[text, details.column] - 1)
    return rf"\delta = {{-}}{y} \,/\, (1 + e^{{{_margin(details, text)}}})"


def _signed_softmax_slope(details: StepDetails, text: int) -> str:
    at = text, details.column
    p, y = details.probabilities[at], 2 * details.targets[at] - 1
    return rf"\delta = {number(details, p)} - (1 + {term(details, y)}) \,/\, 2"


_SIGNED = "z is the score, and the label y is +1 or −1."
_RIVALS = "z is a score, t is the correct class, and k is the wrong class with the highest score."
_ENTROPY_REMARK = "The loss is larger when the model gives the correct label a lower probability."

_SQUARED = LossWorking(
    "L ← ½(z − y)²",
    r"L = \frac{1}{2} (z - y)^2",
    lambda details, text: rf"0.5 \times ({_error(details, text)})^2",
    r"\delta = \partial L / \partial z = z - y",
    lambda details, text: rf"\delta = {_error(details, text)}",
    _SIGNED,
    "The loss is 0 only when z = y, so even a correct prediction can have a loss.",
    signed=True,
)

_WORKINGS: dict[tuple[Output, LossName], LossWorking] = {
    ("sigmoid", "cross-entropy"): LossWorking(
        "L ← −ln p(label)",
        r"L = {-}[y \ln\, p + (1 - y) \ln(1 - p)]",
        _sigmoid_entropy,
        r"\delta = \partial L / \partial z = p - y",
        _entropy_slope,
        "p is the probability computed from the score z, and the label y is 1 or 0.",
        _ENTROPY_REMARK,
    ),
    ("softmax", "cross-entropy"): LossWorking(
        "L ← −ln p(label)",
        r"L = {-}\ln\, p_t",
        _softmax_entropy,
        r"\delta = \partial L / \partial z = p - y",
        _entropy_slope,
        "p is a class's probability, and t is the correct class.",
        _ENTROPY_REMARK,
        slope_symbols="p is a class's probability and z is its score. The label y is 1 only for "
        "the correct class.",
    ),
    ("sigmoid", "hinge"): LossWorking(
        "L ← max(0, 1 − yz)",
        r"L = \max(0,\, 1 - y z)",
        lambda details, text: rf"\max(0,\, 1 - {_margin(details, text)})",
        r"\delta = {-}y \text{ if } y z < 1, \text{ else } 0",
        _hinge_slope(_margin),
        _SIGNED,
        "The product yz is the margin. The loss is 0 when the margin is 1 or more.",
        signed=True,
    ),
    ("softmax", "hinge"): LossWorking(
        "L ← max(0, 1 − margin)",
        r"L = \max(0,\, 1 - (z_t - z_k))",
        lambda details, text: rf"\max(0,\, 1 - ({_lead(details, text)}))",
        r"\delta_t = {-}1,\; \delta_k = 1 \text{ if } z_t - z_k < 1, \text{ else } 0",
        _hinge_slope(_lead),
        _RIVALS,
        "The margin is the score of t minus the score of k. The loss is 0 when it is 1 or more.",
    ),
    ("sigmoid", "perceptron"): LossWorking(
        "L ← max(0, −yz)",
        r"L = \max(0,\, {-}y z)",
        lambda details, text: rf"\max(0,\, {{-}}({_margin(details, text)}))",
        r"\delta = {-}y \text{ if } y z \leq 0, \text{ else } 0",
        _hinge_slope(_margin, r"\leq 0", "> 0"),
        _SIGNED,
        "The product yz is the margin. Only a negative margin has a loss, but a margin of "
        "exactly 0 also causes an update.",
        signed=True,
    ),
    ("softmax", "perceptron"): LossWorking(
        "L ← max(0, −margin)",
        r"L = \max(0,\, {-}(z_t - z_k))",
        lambda details, text: rf"\max(0,\, {{-}}({_lead(details, text)}))",
        r"\delta_t = {-}1,\; \delta_k = 1 \text{ if } z_t - z_k \leq 0, \text{ else } 0",
        _hinge_slope(_lead, r"\leq 0", "> 0"),
        _RIVALS,
        "The margin is the score of t minus the score of k. Only a negative margin has a loss, "
        "but a margin of exactly 0 also causes an update.",
    ),
    ("sigmoid", "squared"): _SQUARED,
    ("softmax", "squared"): _SQUARED,
    ("softmax", "log"): LossWorking(
        "L ← ln(1 + exp(−margin))",
        r"L = \ln(1 + e^{-(z_t - z_k)})",
        lambda details, text: rf"\ln(1 + e^{{-({_lead(details, text)})}})",
        r"\delta_k = {-}\delta_t = 1 \,/\, (1 + e^{z_t - z_k})",
        _log_slope,
        _RIVALS,
        "The margin is the score of t minus the score of k. This loss is a smooth version of the "
        "hinge loss.",
    ),
    ("softmax", "ranking"): LossWorking(
        "L ← Σ max(0, 1 − margin)",
        r"L = \Sigma_{j \neq t} \max(0,\, 1 - (z_t - z_j))",
        _ranking,
        r"\delta_j = 1 \text{ if } z_t - z_j < 1, \quad \delta_t = {-}\Sigma_j \delta_j",
        _ranking_slope,
        "z is a score, t is the correct class, and j is any wrong class.",
        "The margin over j is the score of t minus the score of j. Every margin below 1 adds to "
        "the loss.",
    ),
}

_SIGNED_ENTROPY: dict[Output, LossWorking] = {
    "sigmoid": LossWorking(
        "L ← ln(1 + exp(−yz))",
        r"L = \ln(1 + e^{-y z})",
        lambda details, text: rf"\ln(1 + e^{{-({_margin(details, text)})}})",
        r"\delta = \partial L / \partial z = {-}y \,/\, (1 + e^{y z})",
        _signed_entropy_slope,
        _SIGNED,
        _ENTROPY_REMARK,
        signed=True,
    ),
    "softmax": _WORKINGS["softmax", "cross-entropy"]._replace(
        slope_rule=r"\delta = \partial L / \partial z = p - (1 + y) \,/\, 2",
        slope_worked=_signed_softmax_slope,
        signed=True,
    ),
}


def loss_working(output: Output, loss: LossName, notation: Notation) -> LossWorking:
    usual = _WORKINGS[output, loss]
    if notation.theta and loss == "cross-entropy":
        return _SIGNED_ENTROPY[output]
    if notation.summed and usual.signed:
        # A margin needs a sign, so a label of 0 or 1 is first turned into one.
        code, rule, slope_rule = (
            re.sub(r"\by", "s", written) for written in (usual.code, usual.rule, usual.slope_rule)
        )
        return usual._replace(
            code=code,
            rule=rf"s = 2y - 1, \quad {rule}",
            slope_rule=slope_rule,
            symbols="z is the score. The label y is 1 or 0, so its sign s is +1 or −1.",
            remark=re.sub(r"\by(?=z?\b)", "s", usual.remark),
            signed=False,
        )
    return usual._replace(signed=notation.signed(usual.signed))


def loss_of(details: StepDetails) -> LossWorking:
    return loss_working(details.problem.output, details.step.settings.loss, details.notation)


def labels_of(details: StepDetails, targets: Floats) -> Floats:
    """Targets of 0 and 1 as the y that the formulas use."""
    return signs(targets) if loss_of(details).signed else targets
