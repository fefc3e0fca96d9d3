"""One recorded step with its texts, and how exactly its numbers can be known."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from explorer.arrays import Flags, Floats, Matrix
from explorer.tracing.formulas import Formula
from explorer.tracing.recording import RecordedStep, Recording, Weights

_MOST_COMBINATIONS = 200


class CheckedStep:
    def __init__(self, recording: Recording, step: RecordedStep) -> None:
        self.recording, self.number = recording, step.number
        self.before, self.after = (
            Weights(*(np.asarray(part, float) for part in weights))
            for weights in (step.before, step.after)
        )
        self.rows = recording.batches[step.number - 1]
        self.size, self.rate = len(self.rows), float(recording.rates[step.number - 1])
        self.matrix: Matrix = recording.matrix[self.rows]
        self._transposed = self.matrix.T
        labels = recording.labels[self.rows, None]
        classes = np.arange(recording.columns) if recording.columns > 1 else 1
        self.targets: Floats = (labels == classes).astype(float)
        """(texts, columns) of 0 and 1"""
        self._precision = 2e-7 if recording.single_precision else 1e-15

    @cached_property
    def in_batch(self) -> Flags:
        """(features, 1): whether a text of the batch has the feature."""
        flags = np.zeros((self.matrix.shape[1], 1), bool)
        flags[self.matrix.indices] = True
        return flags

    def scores(self, weights: Weights | None = None, *, with_bias: bool = True) -> Floats:
        weights = weights or self.before
        products = np.asarray(self.matrix @ weights.weights)
        return products + weights.bias if with_bias else products

    def gradient(self, score_gradients: Floats) -> Weights:
        """The batch's mean of δ·x, and of δ."""
        sums = np.asarray(self._transposed @ (score_gradients / self.size))
        return Weights(sums, score_gradients.sum(axis=0) / self.size)

    @cached_property
    def score_error(self) -> Floats:
        """(texts, 1): how far rounding may have moved a text's scores, in their loop or here."""
        sizes = np.asarray(abs(self.matrix) @ np.abs(self.before.weights)) + abs(self.before.bias)
        error: Floats = (1 + sizes.max(axis=1, keepdims=True)) * max(1e-8, 8 * self._precision)
        return error

    @cached_property
    def tolerance(self) -> Weights:
        """How far each new weight may be from ours, for a batch that is summed or averaged."""
        # The factor allows for a sigmoid that is clipped, or has a tiny number added to it.
        error = self.rate * np.maximum(self.score_error, 1e-7)
        from_scores = np.asarray(abs(self._transposed) @ error), error.sum()
        return Weights(
            *(
                extra + 8 * self._precision * (np.abs(before) + np.abs(after)) + 1e-30
                for extra, before, after in zip(from_scores, self.before, self.after, strict=True)
            )
        )

    def choices_at_ties(self, formula: Formula, scores: Floats) -> list[list[Floats]]:
        """For each text, every δ that the formula gives within rounding of its scores.

        At a margin of exactly 1, or where two classes tie, correct loops differ.
        """
        choices = [[row] for row in formula.score_gradients(scores, self.targets)]
        for column, sign in product(np.eye(scores.shape[1]), (1, -1)):
            nudged = scores + 2 * sign * self.score_error * column
            for known, row in zip(
                choices, formula.score_gradients(nudged, self.targets), strict=True
            ):
                if all(np.abs(row - other).max() > 0.3 for other in known):
                    known.append(row)
        return choices

    def has_tie(self, formula: Formula, scores: Floats) -> bool:
        """Whether δ jumps within rounding of these scores."""
        pattern = np.linspace(1, 3, scores.shape[1]) * self.score_error
        above, below = (
            formula.score_gradients(scores + way * pattern, self.targets) for way in (1, -1)
        )
        return bool((np.abs(above - below) > 0.3 + 0.01 * np.abs(above)).any())


def combinations(choices: list[list[Floats]]) -> Iterator[Floats] | None:
    """Every way to pick one δ for each text, or None if there are too many to try."""
    if prod(map(len, choices)) > _MOST_COMBINATIONS:
        return None
    return (np.array(rows) for rows in product(*choices))
