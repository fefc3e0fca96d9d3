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
    return np.log(_sum_of_columns(np.exp(shifted))) - own_score(shifted, targets)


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


LOSSES: dict[tuple[Output, LossName], Loss] = {
    ("sigmoid", "cross-entropy"): Loss(sigmoid_cross_entropy, sigmoid_cross_entropy_slope),
    ("sigmoid", "hinge"): Loss(sigmoid_hinge, sigmoid_hinge_slope),
    ("softmax", "cross-entropy"): Loss(softmax_cross_entropy, softmax_cross_entropy_slope),
    ("softmax", "hinge"): Loss(softmax_hinge, softmax_hinge_slope),
}
