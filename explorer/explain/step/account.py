"""Every number of one step, read from the engine's record of it, and how each is typeset.

Whatever the penalty, a weight's step is written as  w ← w − ηg + r,  where r is the penalty's move.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from explorer.arrays import Floats, Indices, Matrix, entries_of
from explorer.engine.losses import LOSSES
from explorer.engine.outputs import sigmoid, softmax
from explorer.engine.problem import Problem
from explorer.engine.trainer import Step, StepRecord
from explorer.experiment.dataset import Dataset
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.step_line import tinted_before
from explorer.experiment.tinting import Piece
from explorer.explain.notation import Notation, notation_of

Phase: TypeAlias = Literal[
    "pick", "vector", "scores", "squash", "loss", "gradient", "penalty", "update"
]
PHASES: tuple[Phase, ...] = get_args(Phase)
WORKED_OUT = PHASES[2:]
"""The phases with something to work out. Those before them give what it takes."""
MEAN = "mean"
"""In place of one text of the batch: all of them."""


class Moves(NamedTuple):
    """What the step did to one column's weights, largest gradient first. Each is (features,)."""

    features: Indices
    values: Floats
    """x in the chosen text or, for the whole batch, how many texts have the feature."""
    before: Floats
    gradient: Floats
    """The mean over the batch."""
    paid: Floats
    """q: the sum of L1's earlier moves."""
    owed: Floats
    """The furthest that L1 may move the weight towards 0."""
    penalty: Floats
    after: Floats


class BiasMove(NamedTuple):
    before: float
    gradient: float
    after: float


@dataclass(frozen=True, eq=False)
class Account:
    """A step, with one text of its batch (or all), one column and one word followed in detail."""

    dataset: Dataset
    problem: Problem
    step: Step
    rows: Indices
    """(texts,): the batch's rows in the corpus."""
    inputs: Matrix
    """(texts, features)"""
    targets: Floats
    """(texts, columns) of 0 and 1"""
    probabilities: Floats
    """(texts, columns)"""
    losses: Floats
    """(texts,)"""
    text: int | None
    """A place in the batch. None is the whole batch."""
    column: int
    word: int | None
    """A place in `moves`. None if there are no words."""
    moves: Moves
    bias: BiasMove
    threshold: float
    """u: L1's cumulative penalty, this step included."""
    pieces: list[Piece]
    decimals: int
    notation: Notation
    """How to write it. The numbers here are always those of the mean loss."""

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def word_name(self) -> str:
        return "" if self.word is None else self.problem.features[self.moves.features[self.word]]

    def column_losses(self, text: int) -> Floats:
        """(columns,): the binary losses that add up to a text's loss, if it is summed by column."""
        loss = LOSSES["sigmoid", self.step.settings.loss]
        return loss.value(self.step.scores[text, :, None], self.targets[text, :, None])

    @property
    def gradient_decimals(self) -> int:
        """The summed loss's gradient is m times as large, and so is the rounding in it."""
        return self.decimals - round(math.log10(self.notation.scale))

    def figure(self, value: float, decimals: int | None = None) -> str:
        """With enough decimals to work out the next weights. A whole number has none."""
        if abs(value) >= 1e7:
            return f"{value:.7e}".replace("e+0", "e").replace("e+", "e")
        if abs(value - round(value)) < 1e-14:
            return str(round(value))
        whole_digits = len(str(int(abs(value))))
        decimals = self.decimals if decimals is None else decimals
        return f"{value:.{min(decimals, 11 - whole_digits)}f}"


def account_of(
    snapshot: Snapshot,
    text: object = None,
    column: object = None,
    word: object = None,
    notation: object = None,
) -> Account:
    """The step that led to `snapshot`. A choice that does not apply gives way to a default.

    `text` is a place in the batch or MEAN; `column` names a class, and `word` a feature.
    """
    record, problem = snapshot.record, snapshot.problem
    assert record is not None
    step = record.step
    inputs, targets = problem.training.matrix[step.texts], problem.training.targets[step.texts]
    size = len(targets)
    place = text if type(text) is int and 0 <= text < size else 0
    chosen = None if text == MEAN and size > 1 else place
    own = int(targets[place].argmax())
    scored = problem.columns.index(column) if column in problem.columns else own
    moves = _moves(record, inputs, chosen, scored)
    rows = snapshot.batch_rows
    return Account(
        dataset=snapshot.dataset,
        problem=problem,
        step=step,
        rows=rows,
        inputs=inputs,
        targets=targets,
        probabilities=(softmax if problem.output == "softmax" else sigmoid)(step.scores),
        losses=step.losses(problem),
        text=chosen,
        column=scored,
        word=_followed(problem, moves, word),
        moves=moves,
        bias=BiasMove(
            record.before.weight(None, scored),
            step.gradient.column(scored, inputs.shape[1])[1],
            record.after.weight(None, scored),
        ),
        threshold=record.after.threshold,
        pieces=[]
        if chosen is None
        else tinted_before(snapshot.dataset, record, rows[chosen], scored),
        decimals=_decimals(step.rate, moves),
        notation=notation_of(notation, snapshot.plan.texts),
    )


def _moves(record: StepRecord, inputs: Matrix, text: int | None, column: int) -> Moves:
    step = record.step
    if text is None:
        counts = np.bincount(inputs.indices, minlength=inputs.shape[1])
        features = np.flatnonzero(counts)
        values = counts[features].astype(np.float64)
    else:
        entries = entries_of(inputs, text)
        features, values = inputs.indices[entries].astype(np.intp), inputs.data[entries]
    before, after = (own.rows(features)[:, column] for own in (record.before, record.after))
    gradient = step.gradient.column(column, inputs.shape[1])[0][features]
    penalty = step.optimiser.penalty_moves(record.before, record.after, features, step.rate)[
        :, column
    ]
    paid = record.before.shrinkage(features)[:, column]
    owed = record.after.threshold + np.where(before - step.rate * gradient < 0, -paid, paid)
    order = np.lexsort((-np.abs(before), -np.abs(gradient).round(12)))
    columns = (values, before, gradient, paid, owed, penalty, after)
    return Moves(features[order], *(own[order] for own in columns))


def _followed(problem: Problem, moves: Moves, word: object) -> int | None:
    """The word asked for, else the first."""
    if not len(moves.features):
        return None
    if isinstance(word, str) and word in problem.features:
        places = np.flatnonzero(moves.features == problem.features.index(word))
        if len(places):
            return int(places[0])
    return 0


def _decimals(rate: float, moves: Moves) -> int:
    """Six, or more where η magnifies the gradient's rounding or a move would round to nothing."""
    largest = (np.abs(move).max(initial=0) for move in (moves.penalty, rate * moves.gradient))
    needed = [math.ceil(-math.log10(move)) for move in largest if move > 1e-14]
    return min(8, max(6, 6 + math.ceil(math.log10(rate)), *needed))


def _typeset(figure: str) -> str:
    """As LaTeX. Only numbers and fixed text are ever typeset, never what a user wrote."""
    mantissa, _, exponent = figure.partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    if mantissa == "-0":
        return "0"
    # The braces make a minus the number's sign, with no space after it.
    mantissa = mantissa.replace("-", "{-}")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def number(account: Account, value: float) -> str:
    return _typeset(account.figure(value))


def term(account: Account, value: float) -> str:
    """For use after an operator: in brackets if it is negative."""
    return bracketed(number(account, value))


def gradient(account: Account, mean: float) -> str:
    """The gradient of the notation's loss, from that of the mean loss."""
    return _typeset(account.figure(mean * account.notation.scale, account.gradient_decimals))


def bracketed(written: str) -> str:
    return f"({written})" if written.startswith("{-}") else written


def setting(value: float) -> str:
    """η or λ, which may be far smaller than the step's decimals."""
    return _typeset(
        f"{value:.8f}" if value >= 1e-6 and value == round(value, 8) else f"{value:.8g}"
    )


def added(terms: Iterable[str], most: int) -> str:
    """A sum, cut short with dots after `most` terms."""
    first = list(islice(terms, most + 1))
    return " + ".join([*first[:most], r"\cdots"] if len(first) > most else first) or "0"
