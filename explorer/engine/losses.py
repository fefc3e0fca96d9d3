"""Each loss beside its slope: its derivative with respect to the scores.

`scores` and `targets` have the same shape, (texts, columns), and a target is 1 for a text's own
class and 0 otherwise. A loss gives one number a text. A slope has the shape of the scores, and also
takes one text's row, or its one score, alone.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.outputs import TIE, first_best, highest, sigmoid, softmax
from explorer.engine.settings import LossName, Output


class Loss(NamedTuple):
    value: Callable[[Floats, Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]


def signs(targets: Floats) -> Floats:
    """0 and 1 as −1 and +1."""
    return 2 * targets - 1


def logistic(margins: Floats) -> Floats:
    """log(1 + e⁻ᵐ), in a form that cannot overflow."""
    return np.log1p(np.exp(-np.abs(margins))) + np.maximum(-margins, 0)


def hinge(margins: Floats) -> Floats:
    """max(0, 1 − m)"""
    return np.where(margins < 1 - TIE, 1 - margins, 0.0)


def perceptron(margins: Floats) -> Floats:
    """max(0, −m)"""
    return np.where(margins < -TIE, -margins, 0.0)


def half_square(margins: Floats) -> Floats:
    """½(1 − m)², which is ½(z − y)² where m = yz and y = ±1"""
    return 0.5 * np.square(1 - margins)


def own_score(scores: Floats, targets: Floats) -> Floats:
    """z[t], the score of each text's own class."""
    own: Floats = np.vecdot(scores, targets)
    return own


def lead_over_rival(scores: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """z[t] − z[k], with k the best wrong class; and k, as a row of zeros with a one."""
    wrong = np.where(targets, -np.inf, scores)
    rival = (np.arange(scores.shape[-1]) == first_best(wrong)[..., None]).astype(np.float64)
    return own_score(scores, targets - rival), rival


def _sum_of_columns(losses: Floats) -> Floats:
    total: Floats = np.einsum("ij->i", losses)
    return total


def sigmoid_cross_entropy(scores: Floats, targets: Floats) -> Floats:
    """−[y log σ(z) + (1 − y) log(1 − σ(z))]"""
    return _sum_of_columns(logistic(signs(targets) * scores))


def sigmoid_cross_entropy_slope(scores: Floats, targets: Floats) -> Floats:
    """σ(z) − y"""
    return sigmoid(scores) - targets


def sigmoid_hinge(scores: Floats, targets: Floats) -> Floats:
    """max(0, 1 − yz), with y = ±1"""
    return _sum_of_columns(hinge(signs(targets) * scores))


def sigmoid_hinge_slope(scores: Floats, targets: Floats) -> Floats:
    """−y inside the margin, else 0"""
    y = signs(targets)
    return (y * scores < 1 - TIE) * -y


def softmax_cross_entropy(scores: Floats, targets: Floats) -> Floats:
    """−log softmax(z)[t]"""
    shifted = scores - highest(scores)[:, None]
    own = own_score(shifted, targets)
    return np.log(_sum_of_columns(np.exp(shifted, out=shifted))) - own


def softmax_cross_entropy_slope(scores: Floats, targets: Floats) -> Floats:
    """softmax(z) − y"""
    return softmax(scores) - targets


def softmax_hinge(scores: Floats, targets: Floats) -> Floats:
    """max(0, 1 − (z[t] − z[k]))"""
    return hinge(lead_over_rival(scores, targets)[0])


def softmax_hinge_slope(scores: Floats, targets: Floats) -> Floats:
    """Inside the margin, −1 for the text's own class and +1 for the best wrong one"""
    lead, rival = lead_over_rival(scores, targets)
    return (lead < 1 - TIE)[..., None] * (rival - targets)


def sigmoid_perceptron(scores: Floats, targets: Floats) -> Floats:
    """max(0, −yz), with y = ±1"""
    return _sum_of_columns(perceptron(signs(targets) * scores))


def sigmoid_perceptron_slope(scores: Floats, targets: Floats) -> Floats:
    """−y if yz ≤ 0, else 0. Without the step at exactly 0, zero weights would never move."""
    y = signs(targets)
    return (y * scores <= TIE) * -y


def softmax_perceptron(scores: Floats, targets: Floats) -> Floats:
    """max(0, −(z[t] − z[k]))"""
    return perceptron(lead_over_rival(scores, targets)[0])


def softmax_perceptron_slope(scores: Floats, targets: Floats) -> Floats:
    """With no lead, −1 for the text's own class and +1 for the best wrong one"""
    lead, rival = lead_over_rival(scores, targets)
    return (lead <= TIE)[..., None] * (rival - targets)


def squared(scores: Floats, targets: Floats) -> Floats:
    """Σ ½(z − y)² over the columns, with y = ±1"""
    return _sum_of_columns(half_square(signs(targets) * scores))


def squared_slope(scores: Floats, targets: Floats) -> Floats:
    """z − y"""
    return scores - signs(targets)


def softmax_log(scores: Floats, targets: Floats) -> Floats:
    """log(1 + exp(−(z[t] − z[k])))"""
    return logistic(lead_over_rival(scores, targets)[0])


def softmax_log_slope(scores: Floats, targets: Floats) -> Floats:
    """σ(z[k] − z[t]) for the best wrong class, and minus that for the text's own"""
    lead, rival = lead_over_rival(scores, targets)
    return sigmoid(-lead)[..., None] * (rival - targets)


def leads_over_each(scores: Floats, targets: Floats) -> Floats:
    """z[t] − z[j] for every wrong class j, and infinity in the text's own place."""
    return np.where(targets, np.inf, own_score(scores, targets)[..., None] - scores)


def softmax_ranking(scores: Floats, targets: Floats) -> Floats:
    """Σ max(0, 1 − (z[t] − z[j])) over the wrong classes j"""
    return _sum_of_columns(hinge(leads_over_each(scores, targets)))


def softmax_ranking_slope(scores: Floats, targets: Floats) -> Floats:
    """+1 for each wrong class inside the margin, and minus their number for the text's own"""
    inside = leads_over_each(scores, targets) < 1 - TIE
    slopes: Floats = inside - targets * inside.sum(axis=-1, keepdims=True)
    return slopes


LOSSES: dict[tuple[Output, LossName], Loss] = {
    ("sigmoid", "cross-entropy"): Loss(sigmoid_cross_entropy, sigmoid_cross_entropy_slope),
    ("sigmoid", "hinge"): Loss(sigmoid_hinge, sigmoid_hinge_slope),
    ("softmax", "cross-entropy"): Loss(softmax_cross_entropy, softmax_cross_entropy_slope),
    ("softmax", "hinge"): Loss(softmax_hinge, softmax_hinge_slope),
    ("sigmoid", "perceptron"): Loss(sigmoid_perceptron, sigmoid_perceptron_slope),
    ("softmax", "perceptron"): Loss(softmax_perceptron, softmax_perceptron_slope),
    ("sigmoid", "squared"): Loss(squared, squared_slope),
    ("softmax", "squared"): Loss(squared, squared_slope),
    ("softmax", "log"): Loss(softmax_log, softmax_log_slope),
    ("softmax", "ranking"): Loss(softmax_ranking, softmax_ranking_slope),
}

MAY_DIVERGE: tuple[LossName, ...] = ("squared",)
"""The losses whose slope has no bound, so that each overshoot can cause a larger one."""


def calibrated(loss: LossName, classes: int) -> bool:
    """Whether the loss fits probabilities. With two classes, the log loss is the cross-entropy."""
    return loss == "cross-entropy" or (loss == "log" and classes == 2)


def by_column(output: Output, loss: LossName) -> bool:
    """Whether a text's loss is a sum over the columns, each with a margin of its own."""
    return output == "sigmoid" or loss == "squared"
