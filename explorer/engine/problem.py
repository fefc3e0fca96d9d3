"""What a run learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Indices, Matrix
from explorer.engine.outputs import TIE, predicted_class
from explorer.engine.settings import Output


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
    """(texts,): each text's class, where a text has just one."""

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

    def right(self, scores: Floats, examples: Examples) -> Flags:
        """Whether each text gets its class or, with several labels a text, all of its labels."""
        if self.multi_label:
            return np.asarray(np.equal(scores > TIE, examples.targets).all(axis=1))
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
    ) -> "Problem":
        """`members` is (texts, classes); `parts` holds the training, validation and test rows."""
        one_column = output == "sigmoid" and len(classes) == 2 and not multi_label
        targets = members[:, 1:] if one_column else members
        training, validation, test = (
            Examples(rows, matrix[rows], targets[rows].astype(float), members[rows].argmax(axis=1))
            for rows in parts
        )
        return cls(classes, features, output, multi_label, training, validation, test)
