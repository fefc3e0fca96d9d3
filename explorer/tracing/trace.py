"""`explorer.Trace`: the student's own loop calls it after each update."""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from explorer.arrays import Indices
from explorer.errors import Refusal
from explorer.tracing import given, storage
from explorer.tracing.checking import check
from explorer.tracing.recording import Recording, TraceLoss, TracePenalty, Weights, steps_between
from explorer.tracing.result import CheckResult

MOST_BYTES = 100_000_000
"""For the kept weights. Half is for the first steps, and half for a sample of the later ones."""
_FEWEST_KEPT = 4
_WHOLE_NUMBER = (int, np.integer)


class Trace:
    """Records a training loop, so that every step can be checked and watched.

    X is a dense or sparse array with one row per text. y holds 0 and 1, -1 and +1, or class
    numbers. `features` names the columns of X, and `texts` gives the text of each row.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        learning_rate: float,
        loss: TraceLoss = "cross-entropy",
        penalty: TracePenalty | None = "none",
        strength: float = 0.0,
        features: Iterable[object] | None = None,
        texts: Iterable[object] | None = None,
    ) -> None:
        self._matrix, self._single_precision = given.matrix(X)
        self._rows, columns = self._matrix.shape
        self._y = given.label_values(y, self._rows)
        self._rate = given.positive_number(learning_rate, "learning_rate")
        self._loss = given.choice(loss, "loss", get_args(TraceLoss))
        self._penalty = given.choice(penalty or "none", "penalty", get_args(TracePenalty))
        self._strength = given.strength(strength, self._penalty)
        self._features = given.names(features, columns, "features", "column")
        self._texts = given.names(texts, self._rows, "texts", "row")
        self._kept: dict[int, Weights] = {}
        self._batches: list[int | Indices] = []
        self._other_rates: dict[int, float] = {}
        self._has_bias = self._overflowed = False
        self._room = 0
        """How many sets of weights fit in half of the memory."""
        self._first_weights = np.empty(0)
        """One block for the first steps. Filling it is ten times as quick as many small copies."""
        self._stride = 1
        """After the first steps, only one step in this many is kept."""

    def record(
        self, w: Any, b: Any = None, batch: Any = None, *, learning_rate: float | None = None
    ) -> None:
        """Call this once with the starting weights, and then after each update with its `batch`.

        `batch` is the row number of X that the update used, or a list of them. If the learning
        rate changes during the run, give each step's own.
        """
        if not self._kept:
            self._start(w, b, batch)
            return
        if self._overflowed:
            return
        is_a_row = isinstance(batch, _WHOLE_NUMBER) and 0 <= batch < self._rows
        rows = batch if is_a_row else given.rows(batch, self._rows, len(self._batches) + 1)
        step = len(self._batches) + 1
        if learning_rate is not None:
            self._other_rates[step] = given.positive_number(learning_rate, "learning_rate")
        # To check a step, the weights before it must be kept too.
        if step < self._room or step % self._stride < 2:
            self._keep(step, w, b)
        if not self._overflowed:
            self._batches.append(rows)

    def check(self) -> CheckResult:
        """Whether every step is right and, if not, where and why. Print the result."""
        result = check(self.recording())
        if not self._overflowed:
            return result
        note = (
            f"At step {len(self._batches) + 1:,}, your weights became infinite or NaN, so the "
            "recording stopped there."
        )
        return replace(result, paragraphs=[*result.paragraphs, note])

    def save(self, path: str | Path) -> None:
        """Write a .sgdtrace file, which the window can open and play."""
        storage.save(self.recording(), Path(path))

    def __repr__(self) -> str:
        return f"<Trace of {len(self._batches):,} steps. Call check() to check them.>"

    def recording(self) -> Recording:
        if not self._batches:
            raise Refusal(
                "No update has been recorded yet. Call trace.record(w, b) before your loop, and "
                "trace.record(w, b, batch=rows) after each update."
            )
        recording = self._recording(self._kept)
        if recording.columns == self._matrix.shape[1] > 1 and not check(recording).correct:
            # With as many classes as features, the shape does not say which way round w is.
            turned = {n: Weights(weights.T, bias) for n, (weights, bias) in self._kept.items()}
            other = self._recording(turned)
            if check(other).mistakes != ["unexplained"]:
                return other
        return recording

    def _recording(self, kept: dict[int, Weights]) -> Recording:
        labels, classes = given.classes(self._y, kept[0].weights.shape[1])
        rates = np.full(len(self._batches), self._rate)
        for step, rate in self._other_rates.items():
            rates[step - 1 : step] = rate
        return Recording(
            matrix=self._matrix,
            labels=labels,
            classes=classes,
            features=self._features,
            texts=self._texts,
            loss=self._loss,
            penalty=self._penalty,
            strength=self._strength,
            has_bias=self._has_bias,
            single_precision=self._single_precision,
            batches=[np.array(rows, np.intp, ndmin=1) for rows in self._batches],
            rates=rates,
            steps=steps_between(kept),
        )

    def _start(self, w: Any, b: Any, batch: Any) -> None:
        if batch is not None:
            raise Refusal(
                "The starting weights have not been recorded. Call trace.record(w, b), with no "
                "batch, once before your loop."
            )
        start = given.weights(w, b, self._matrix.shape[1])
        if not _is_finite(start):
            raise Refusal("The starting weights contain NaN or infinity. Start from zeros.")
        given.classes(self._y, start.weights.shape[1])
        self._kept[0], self._has_bias = Weights(start.weights.copy(), start.bias), b is not None
        self._room = max(_FEWEST_KEPT, MOST_BYTES // 2 // (start.weights.nbytes + 400))
        self._first_weights = np.empty((self._room, *start.weights.shape), start.weights.dtype)

    def _keep(self, step: int, w: Any, b: Any) -> None:
        weights = given.weights(w, b, self._matrix.shape[1])
        if weights.weights.shape != self._kept[0].weights.shape:
            raise Refusal(
                f"At step {step:,}, w has the shape {np.shape(w)}, which is not the shape of the "
                "starting weights. Check that your gradient has the same shape as w."
            )
        if (b is not None) != self._has_bias:
            raise Refusal(
                f"At step {step:,}, b is given differently from the start. Pass b in every call "
                "of record, or, if your model has no bias, pass None in every call."
            )
        if not _is_finite(weights):
            self._stop_at_overflow(step)
            return
        self._single_precision |= weights.weights.dtype != np.float64
        if step < self._room and weights.weights.dtype == self._first_weights.dtype:
            copy = self._first_weights[step]
            copy[...] = weights.weights
        else:
            copy = weights.weights.copy()
        self._kept[step] = Weights(copy, weights.bias)
        if len(self._kept) > 2 * self._room:
            self._stride = max(4, 2 * self._stride)
            self._kept = {
                number: kept
                for number, kept in self._kept.items()
                if number < self._room or number % self._stride < 2
            }

    def _stop_at_overflow(self, step: int) -> None:
        """An earlier mistake may be the cause. Then the loop goes on, and `check` names it."""
        if self._batches and not check(self.recording()).correct:
            self._overflowed = True
            return
        raise Refusal(
            f"After step {step:,}, the weights contain NaN or infinity. No earlier step is wrong. "
            "Look for exp of a large number, log(0) or a division by 0 in this step, or lower the "
            "learning rate."
        )


def _is_finite(weights: Weights) -> bool:
    flat = weights.weights.ravel("K")
    # One dot product is the quickest test. It can overflow by itself, so a failure is confirmed.
    if math.isfinite(float(np.vdot(flat, flat)) + sum(weights.bias.tolist())):
        return True
    return bool(np.isfinite(flat).all() and np.isfinite(weights.bias).all())
