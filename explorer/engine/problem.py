"""What a run learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats, Indices, Matrix
from explorer.engine.losses import LOSSES, ClassWeights, Loss, WeightedLoss
from explorer.engine.metrics import all_right, class_counts, macro_f1
from explorer.engine.settings import LossName, Metric, Output
from explorer.engine.task import Task

_UNBALANCED = 3
"""Data is unbalanced if the largest class is more than this many times the smallest."""


@dataclass(frozen=True, eq=False)
class Examples:
    """The labelled texts of one part."""

    rows: Indices
    """Their rows in the corpus."""
    matrix: Matrix
    """(texts, features)"""
    targets: Floats
    """(texts, columns) of 0 and 1"""
    truth: Flags
    """(texts, classes): the labels that each text has."""
    known: Flags
    """(texts,): False for a text that has a class which the model lacks."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def class_numbers(self) -> Indices:
        """(texts,): each text's class, where a text has just one; −1 if the model lacks it."""
        return np.where(self.known, self.truth.argmax(axis=1), -1)

    def right(self, predicted: Flags) -> Flags:
        """Whether each text is given exactly its labels. The mean of this is the accuracy."""
        return all_right(self.truth, predicted) & self.known

    def figures(self, predicted: Flags) -> dict[Metric, float]:
        f1 = macro_f1(*class_counts(self.truth, predicted))
        return {"accuracy": float(self.right(predicted).mean()), "macro-f1": float(f1)}


@dataclass(frozen=True, eq=False)
class Problem:
    task: Task
    features: Sequence[str]
    output: Output
    training: Examples
    validation: Examples
    test: Examples
    class_weights: ClassWeights | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.task.classes

    @property
    def multi_label(self) -> bool:
        return self.task.multi_label

    @property
    def columns(self) -> tuple[str, ...]:
        """The class that each column of the weights scores."""
        return self.classes[-self.training.targets.shape[1] :]

    @property
    def shares_a_column(self) -> bool:
        """Whether one column serves two classes, by scoring the second against the first."""
        return len(self.columns) < len(self.classes)

    @cached_property
    def class_sizes(self) -> Indices:
        """(classes,): how many training texts each has."""
        sizes: Indices = self.training.truth.sum(axis=0)
        return sizes

    @property
    def unbalanced(self) -> bool:
        return bool(self.class_sizes.max() > _UNBALANCED * self.class_sizes.min())

    @cached_property
    def baseline(self) -> Flags:
        """(classes,): what the baseline predicts for every text."""
        return self.task.baseline(self.training.truth)

    @cached_property
    def baseline_figures(self) -> dict[Metric, float]:
        """The baseline's scores on the validation texts or, with none, on the training texts."""
        examples = self.validation or self.training
        return examples.figures(np.broadcast_to(self.baseline, examples.truth.shape))

    def metric(self, chosen: Metric | None) -> Metric:
        """What models are ranked by. On unbalanced data, accuracy says too little."""
        return chosen or ("macro-f1" if self.unbalanced else "accuracy")

    def training_loss(self, name: LossName) -> Loss:
        """The loss that training lowers. Only the training texts' losses are ever weighted."""
        loss = LOSSES[self.output, name]
        return WeightedLoss(loss, self.class_weights) if self.class_weights else loss

    def loss_on(self, examples: Examples, name: LossName) -> Loss:
        return self.training_loss(name) if examples is self.training else LOSSES[self.output, name]

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        members: Flags,
        parts: Sequence[Indices],
        *,
        task: Task,
        features: Sequence[str],
        output: Output,
        unknown: Flags | None = None,
    ) -> "Problem":
        """`members` is (texts, classes); `parts` holds the training, validation and test rows.

        The `unknown` texts have a class that is not among the task's.
        """
        known = np.ones(len(members), bool) if unknown is None else ~unknown
        targets = members[:, -task.columns(output) :]

        def examples(rows: Indices) -> Examples:
            # Stored class by class, flags are many times as quick to count and to compare.
            truth = np.asfortranarray(members[rows])
            return Examples(rows, matrix[rows], targets[rows].astype(float), truth, known[rows])

        training, validation, test = map(examples, parts)
        return cls(task, features, output, training, validation, test)
