"""The kind of question that a model answers: two classes, many classes, or several labels per text.

A task knows how scores become predictions, what the baseline predicts, and how to weight classes.
`truth` is (texts, classes) flags for the labels that the texts have. Predictions have that shape
too.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.engine.losses import ClassWeights
from explorer.engine.metrics import commonest, second_class_lead
from explorer.engine.outputs import TIE, first_best
from explorer.engine.settings import Output


@dataclass(frozen=True)
class Task(ABC):
    classes: tuple[str, ...]
    threshold: float = 0.5
    """The probability that a positive prediction must exceed."""

    multi_label: ClassVar = False
    has_threshold: ClassVar = True
    """Whether the task asks questions whose answer is yes or no."""

    @staticmethod
    def of(classes: tuple[str, ...], *, multi_label: bool, threshold: float = 0.5) -> "Task":
        if multi_label:
            return MultiLabel(classes, threshold)
        return TwoClasses(classes, threshold) if len(classes) == 2 else ManyClasses(classes)

    @property
    def cutoff(self) -> float:
        """The threshold as a score: ln(t / (1 − t)), which is 0 at t = 0.5."""
        if 0 < self.threshold < 1:
            return math.log(self.threshold / (1 - self.threshold))
        return math.inf if self.threshold else -math.inf

    @abstractmethod
    def output(self, chosen: Output | None) -> Output:
        """The output function to use, given the user's choice, if any."""

    def columns(self, output: Output) -> int:
        """How many columns of weights the model has."""
        return len(self.classes)

    @abstractmethod
    def predict(self, scores: Floats) -> Flags:
        """The labels that each text is given, from its (texts, columns) scores."""

    def baseline(self, truth: Flags) -> Flags:
        """(classes,): the commonest label of the training texts. A tie goes to the first."""
        return np.equal(np.arange(len(self.classes)), int(truth.sum(axis=0).argmax()))

    def balanced_weights(self, truth: Flags, output: Output) -> ClassWeights:
        """m / (K·mₖ) for class k, with m training texts, K classes and mₖ texts of that class."""
        sizes = truth.sum(axis=0)
        weights = len(truth) / (np.count_nonzero(sizes) * np.maximum(sizes, 1))
        if self.columns(output) == 1:
            return ClassWeights(float(weights[1]), float(weights[0]))
        return ClassWeights(weights)


class TwoClasses(Task):
    """The second class is the positive one."""

    def output(self, chosen: Output | None) -> Output:
        return chosen or "sigmoid"

    def columns(self, output: Output) -> int:
        """One sigmoid is enough to tell two classes apart."""
        return 1 if output == "sigmoid" else 2

    def predict(self, scores: Floats) -> Flags:
        positive = second_class_lead(scores) > self.cutoff + TIE
        return np.array([~positive, positive]).T


class ManyClasses(Task):
    """The class with the highest score wins."""

    has_threshold: ClassVar = False

    def output(self, chosen: Output | None) -> Output:
        return chosen or "softmax"

    def predict(self, scores: Floats) -> Flags:
        return np.equal(np.arange(len(self.classes))[:, None], first_best(scores)).T


class MultiLabel(Task):
    """Each label is a question of its own, with the answer yes or no."""

    multi_label: ClassVar = True

    def output(self, chosen: Output | None) -> Output:
        return "sigmoid"

    def predict(self, scores: Floats) -> Flags:
        return scores > self.cutoff + TIE

    def baseline(self, truth: Flags) -> Flags:
        """The commonest set of labels."""
        return commonest(truth)

    def balanced_weights(self, truth: Flags, output: Output) -> ClassWeights:
        """Each label is weighted as two classes: the texts that have it, and those that do not."""
        sizes = np.array([truth.sum(axis=0), (~truth).sum(axis=0)])
        with_label, without = len(truth) / (np.count_nonzero(sizes, axis=0) * np.maximum(sizes, 1))
        if len(self.classes) == 1:
            return ClassWeights(with_label.item(), without.item())
        return ClassWeights(with_label, without)
