"""The loss functions, each with its formula, its gradient, and its code for an exported script.

`scores` (z) and `targets` (y) are both (texts, columns). A target is 1 for the text's correct class
and 0 for the others. In the formulas, t is the correct class and k the best-scoring wrong class.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.outputs import TIE, first_best, highest, sigmoid, softmax

_SIGNS = "signs = 2 * y - 1\n"
_RIVAL = """\
wrong = np.where(y == 1, -np.inf, z)
rival = np.eye(len(z))[np.argmax(wrong >= wrong.max() - TIE)]  # the first best wrong class
lead = z @ (y - rival)
"""


class Loss(ABC):
    """What a step needs to know of a loss."""

    by_column: bool
    """Whether a text's loss is a sum over the columns, each with a margin of its own."""

    @abstractmethod
    def value(self, scores: Floats, targets: Floats) -> Floats:
        """The loss L of each text, as (texts,)."""

    @abstractmethod
    def slope(self, scores: Floats, targets: Floats) -> Floats:
        """δ = ∂L/∂z, in the shape of `scores`. That may also be one text's row, or one score."""


class MarginLoss(Loss):
    """A function of the margin m. For a sigmoid m = yz, with y = ±1; for softmax, z[t] − z[k]."""

    name: ClassVar[str]
    formula: ClassVar[str]
    description: ClassVar[str] = ""
    """Its tooltip under More losses."""
    scripts: ClassVar[dict[str, tuple[str, str]]]
    """For each output that it suits: the loss in ASCII, and its slope's code for one z and y."""
    negligible_gradient: ClassVar = 0.05
    """A text whose |∂loss/∂z| is at most this has little or no effect on the weights."""
    has_margin: ClassVar = False
    """Whether it stops at m = 1, which the map then draws."""
    best_rival_alone: ClassVar = True
    """Whether, under softmax, the other wrong classes add nothing to it."""
    diverges_as: ClassVar = ""
    """The method's name in the message about divergence. Empty if the gradient is bounded."""

    def __init__(self, output: str) -> None:
        self.by_column = output == "sigmoid"

    @staticmethod
    @abstractmethod
    def curve(margins: Floats) -> Floats:
        """L(m)"""

    @abstractmethod
    def derivative(self, margins: Floats) -> Floats:
        """dL/dm"""

    def value(self, scores: Floats, targets: Floats) -> Floats:
        if self.by_column:
            return _sum_of_columns(self.curve(signs(targets) * scores))
        return self.curve(lead_over_rival(scores, targets)[0])

    def slope(self, scores: Floats, targets: Floats) -> Floats:
        """By the chain rule, the curve's derivative times ∂m/∂z."""
        if self.by_column:
            y = signs(targets)
            return self.derivative(y * scores) * y
        lead, rival = lead_over_rival(scores, targets)
        return -self.derivative(lead)[..., None] * (rival - targets)


class Hinge(MarginLoss):
    name, formula, has_margin = "hinge", "max(0, 1 − m)", True
    negligible_gradient = 0.0
    scripts: ClassVar = {
        "sigmoid": ("max(0, 1 - sign * z)", _SIGNS + "return -signs * (signs * z < 1 - TIE)"),
        "softmax": ("max(0, 1 - lead)", _RIVAL + "return (rival - y) * (lead < 1 - TIE)"),
    }

    @staticmethod
    def curve(margins: Floats) -> Floats:
        return np.where(margins < 1 - TIE, 1 - margins, 0.0)

    def derivative(self, margins: Floats) -> Floats:
        return -np.asarray(margins < 1 - TIE, float)


class Perceptron(MarginLoss):
    name, formula = "perceptron", "max(0, −m)"
    description = (
        "The perceptron learns from a text only when the prediction is wrong or the scores tie. "
        "The classic perceptron has no penalty."
    )
    negligible_gradient = 0.0
    scripts: ClassVar = {
        "sigmoid": ("max(0, -sign * z)", _SIGNS + "return -signs * (signs * z <= TIE)"),
        "softmax": ("max(0, -lead)", _RIVAL + "return (rival - y) * (lead <= TIE)"),
    }

    @staticmethod
    def curve(margins: Floats) -> Floats:
        return np.where(margins < -TIE, -margins, 0.0)

    def derivative(self, margins: Floats) -> Floats:
        """It is −1 at m = 0 too. Otherwise weights that start at zero would never move."""
        return -np.asarray(margins <= TIE, float)


class Squared(MarginLoss):
    """½(z − y)² for each column, whatever the output."""

    name, formula, diverges_as = "squared", "½(1 − m)²", "Least squares"
    description = (
        "Squared loss moves every score towards +1 or −1. "
        "Training diverges if the learning rate is too high."
    )
    negligible_gradient = 0.05
    scripts: ClassVar = dict.fromkeys(
        ("sigmoid", "softmax"), ("(z - y)^2 / 2, with y as -1 or +1", "return z - (2 * y - 1)")
    )

    def __init__(self, output: str) -> None:
        self.by_column = True

    @staticmethod
    def curve(margins: Floats) -> Floats:
        return 0.5 * np.square(1 - margins)

    def derivative(self, margins: Floats) -> Floats:
        return margins - 1


class Log(MarginLoss):
    name, formula = "log", "log(1 + exp(−m))"
    description = "Log loss is a smooth version of the multi-class hinge loss. It is never quite 0."
    scripts: ClassVar = {
        "softmax": (
            "log(1 + exp(-lead))",
            _RIVAL + "return (rival - y) * (0.5 - 0.5 * np.tanh(lead / 2))  # sigmoid(-lead)",
        )
    }

    @staticmethod
    def curve(margins: Floats) -> Floats:
        """In a form that cannot overflow."""
        return np.log1p(np.exp(-np.abs(margins))) + np.maximum(-margins, 0)

    def derivative(self, margins: Floats) -> Floats:
        return -sigmoid(-margins)


class CrossEntropy(Log):
    """−log p(label). For a sigmoid, that is the log loss of its margin."""

    name, description, best_rival_alone = "cross-entropy", "", False
    scripts: ClassVar = {
        "sigmoid": (
            "-[y log p + (1 - y) log(1 - p)], with p = sigmoid(z)",
            "p = 0.5 + 0.5 * np.tanh(z / 2)  # 1 / (1 + exp(-z)), but it cannot overflow\n"
            "return p - y",
        ),
        "softmax": (
            "-log softmax(z)[own class]",
            "powers = np.exp(z - z.max())\nreturn powers / powers.sum() - y",
        ),
    }

    def value(self, scores: Floats, targets: Floats) -> Floats:
        if self.by_column:
            return super().value(scores, targets)
        shifted = scores - highest(scores)[:, None]
        correct = correct_class_score(shifted, targets)
        return np.log(_sum_of_columns(np.exp(shifted, out=shifted))) - correct

    def slope(self, scores: Floats, targets: Floats) -> Floats:
        """p − y"""
        return (sigmoid(scores) if self.by_column else softmax(scores)) - targets


class RankingLoss(Hinge):
    name, best_rival_alone = "ranking", False
    description = (
        "Ranking loss adds up a hinge loss for every wrong class, "
        "not only for the wrong class with the highest score."
    )
    scripts: ClassVar = {
        "softmax": (
            "the sum over wrong classes j of max(0, 1 - (z[own class] - z[j]))",
            "inside = (y == 0) & (z @ y - z < 1 - TIE)\nreturn inside - y * inside.sum()",
        )
    }

    def value(self, scores: Floats, targets: Floats) -> Floats:
        return _sum_of_columns(self.curve(leads_over_each(scores, targets)))

    def slope(self, scores: Floats, targets: Floats) -> Floats:
        """+1 for each wrong class inside the margin. The correct class gets minus their count."""
        inside = leads_over_each(scores, targets) < 1 - TIE
        score_gradients: Floats = inside - targets * inside.sum(axis=-1, keepdims=True)
        return score_gradients


class ClassWeights(NamedTuple):
    """What each text's loss is multiplied by. With one column, each weight is a plain number."""

    with_label: Floats | float
    """(columns,): the weight of a text that has the column's class."""
    without_label: Floats | float | None = None
    """If each column is weighted by itself: the weight of a text that lacks its class."""

    def of(self, targets: Floats) -> Floats:
        """Weights that can multiply an array of the targets' shape."""
        if self.without_label is None:
            return np.asarray(targets @ np.asarray(self.with_label), float)[..., None]
        weights: Floats = targets * self.with_label + (1 - targets) * self.without_label
        return weights


class WeightedLoss(Loss):
    """c·L, where c is the weight of the text's class. Its slope is c times as steep."""

    def __init__(self, loss: MarginLoss, class_weights: ClassWeights) -> None:
        self.loss, self.class_weights, self.by_column = loss, class_weights, loss.by_column

    def value(self, scores: Floats, targets: Floats) -> Floats:
        weights = self.class_weights.of(targets)
        if self.by_column:
            return _sum_of_columns(weights * self.loss.curve(signs(targets) * scores))
        losses: Floats = weights[:, 0] * self.loss.value(scores, targets)
        return losses

    def slope(self, scores: Floats, targets: Floats) -> Floats:
        score_gradients: Floats = self.class_weights.of(targets) * self.loss.slope(scores, targets)
        return score_gradients


_ALL: list[type[MarginLoss]] = [CrossEntropy, Hinge, Perceptron, Squared, Log, RankingLoss]
LOSS_TYPES = {loss.name: loss for loss in _ALL}
LOSSES = {(output, loss.name): loss(output) for loss in _ALL for output in loss.scripts}
SOFTMAX_ONLY = tuple(name for name in LOSS_TYPES if ("sigmoid", name) not in LOSSES)


def calibrated(loss: str, classes: int) -> bool:
    """Whether the model learns probabilities. With two classes, log loss is cross-entropy."""
    return loss == "cross-entropy" or (loss == "log" and classes == 2)


def by_column(output: str, loss: str) -> bool:
    return LOSS_TYPES[loss](output).by_column


def signs(targets: Floats) -> Floats:
    """0 and 1 as −1 and +1."""
    return 2 * targets - 1


def correct_class_score(scores: Floats, targets: Floats) -> Floats:
    """z[t], the score of each text's correct class."""
    correct: Floats = np.vecdot(scores, targets)
    return correct


def lead_over_rival(scores: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The margin z[t] − z[k], as (texts,), and the best wrong class k, as one-hot rows."""
    wrong = np.where(targets, -np.inf, scores)
    rival = (np.arange(scores.shape[-1]) == first_best(wrong)[..., None]).astype(np.float64)
    return correct_class_score(scores, targets - rival), rival


def leads_over_each(scores: Floats, targets: Floats) -> Floats:
    """z[t] − z[j] for every wrong class j, as (texts, columns). It is infinite at j = t."""
    return np.where(targets, np.inf, correct_class_score(scores, targets)[..., None] - scores)


def _sum_of_columns(losses: Floats) -> Floats:
    total: Floats = np.einsum("ij->i", losses)
    return total
