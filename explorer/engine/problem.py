"""What a run learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Indices, Matrix
from explorer.engine.metrics import all_right, choose
from explorer.engine.outputs import predicted_class
from explorer.engine.settings import Output


def column_count(output: Output, classes: int, multi_label: bool) -> int:
    """A column of weights for each class, except that one sigmoid tells two classes apart."""
    return 1 if output == "sigmoid" and classes == 2 and not multi_label else classes


@dataclass(frozen=True, eq=False)
class Examples:
    """The labelled texts of one part."""

    rows: Indices
    """Their rows in the corpus."""
    matrix: Matrix
    """(texts, features)"""
    targets: Floats
    """(texts, columns) of 0 and 1"""
    truth: Indices
    """(texts,): each text's class, where a text has just one; −1 if the model lacks one."""

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Problem:
    classes: tuple[str, ...]
    features: Sequence[str]
    output: Output
    multi_label: bool
    training: Examples
    validation: Examples
    test: Examples

    @property
    def columns(self) -> tuple[str, ...]:
        """The class that each column of the weights scores."""
        return self.classes[-self.training.targets.shape[1] :]

    @property
    def shares_a_column(self) -> bool:
        """Whether one column serves two classes, by scoring the second against the first."""
        return len(self.columns) < len(self.classes)

    def right(self, scores: Floats, examples: Examples) -> Flags:
        """Whether each text gets its class or, with several labels a text, all of its labels."""
        if self.multi_label:
            chosen = choose(scores, multi_label=True)
            return all_right(examples.targets > 0, chosen) & (examples.truth >= 0)
        return np.equal(predicted_class(scores), examples.truth)

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        members: Flags,
        parts: Sequence[Indices],
        *,
        classes: tuple[str, ...],
        features: Sequence[str],
        output: Output,
        multi_label: bool = False,
        unknown: Flags | bool = False,
    ) -> "Problem":
        """`members` is (texts, classes); `parts` holds the training, validation and test rows.

        The `unknown` texts have a class that is not among `classes`.
        """
        truth = np.where(unknown, -1, members.argmax(axis=1))
        targets = members[:, -column_count(output, len(classes), multi_label) :]
        training, validation, test = (
            Examples(rows, matrix[rows], targets[rows].astype(float), truth[rows]) for rows in parts
        )
        return cls(classes, features, output, multi_label, training, validation, test)
