"""Every number of one step, read from the engine's record of it.

Under plain SGD a weight's step is written as  w ← w − ηg + r,  where r is the change that the
penalty makes. With no penalty there is no r.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix, entries_of
from explorer.engine.losses import LOSSES
from explorer.engine.model import Gradient, TrainableModel
from explorer.engine.network import unit_name
from explorer.engine.optimisers import SGD, Update
from explorer.engine.outputs import sigmoid, softmax
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import Step
from explorer.experiment.dataset import Dataset
from explorer.experiment.replay import StepComparison, TraceReplay
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.step_line import tinted_before
from explorer.experiment.tinting import Piece
from explorer.explain.notation import Notation, notation_of

Phase: TypeAlias = Literal[
    "pick", "vector", "hidden", "scores", "squash", "loss",
    "gradient", "backward", "penalty", "moments", "update",
]  # fmt: skip
PHASES: tuple[Phase, ...] = get_args(Phase)
WORKED_OUT = PHASES[2:]
"""The phases with something to work out. The first two only supply the inputs."""
MEAN = "mean"
"""In place of one text of the batch: all of them."""


def phases_of(settings: TrainSettings) -> tuple[Phase, ...]:
    """A step has no phase for a hidden layer, a penalty or moments that its run does not use."""
    lacking = []
    if not settings.hidden:
        lacking += ["hidden", "backward"]
    if settings.penalty == "none":
        lacking.append("penalty")
    if settings.optimiser == "sgd":
        lacking.append("moments")
    return tuple(phase for phase in PHASES if phase not in lacking)


def phase_near(phase: Phase, settings: TrainSettings) -> Phase:
    """That phase or, if the step lacks it, the next."""
    return next(later for later in PHASES[PHASES.index(phase) :] if later in phases_of(settings))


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
class Layer:
    """The weights that feed one score, or one hidden unit, and what the step did to them."""

    names: Sequence[str]
    """Of all its inputs: the features, or the units."""
    inputs: Matrix
    """(texts, inputs)"""
    sums: Floats
    """(texts,): z, or the unit's a."""
    score_gradients: Floats
    """(texts,): the gradient of the loss with respect to that sum."""
    moves: Moves
    followed: int | None
    """A place in `moves`. None if there is nothing in it."""
    bias: BiasMove | None
    threshold: float
    """u: L1's cumulative penalty, this step included."""
    update: Update | None
    """A stateful optimiser's numbers, as (moments, weights) or (weights,): the bias's, then those
    of `moves`."""

    @property
    def name(self) -> str:
        return "" if self.followed is None else self.names[self.moves.features[self.followed]]


@dataclass(frozen=True, eq=False)
class StepDetails:
    """A step, with one text of its batch (or all), one column and one word followed in detail."""

    dataset: Dataset
    problem: Problem
    step: Step
    rows: Indices
    """(texts,): the batch's rows in the corpus."""
    targets: Floats
    """(texts, columns) of 0 and 1"""
    probabilities: Floats
    """(texts, columns)"""
    losses: Floats
    """(texts,), with any class weights in them."""
    class_weights: Floats | None
    """(texts, columns): c, if the classes are weighted."""
    text: int | None
    """A place in the batch. None is the whole batch."""
    column: int
    words: Layer
    """From the features to the column or, in a network, to the unit that is followed."""
    units: Layer | None
    """From a network's units, in their order, to the column."""
    onward: Floats
    """(columns,): the weights from the unit that is followed."""
    pieces: list[Piece]
    decimals: int
    notation: Notation
    """How to write it. The numbers here are always those of the mean loss."""
    replay: TraceReplay | None
    """In a student's run, the step is the correct one, from their weights before it."""
    comparison: StepComparison | None
    """Their own step, if the trace kept it."""

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def top(self) -> Layer:
        """The layer that gives the score."""
        return self.units or self.words

    @property
    def unit(self) -> int:
        return (self.units and self.units.followed) or 0

    def column_losses(self, text: int) -> Floats:
        """(columns,): the binary losses that add up to a text's loss, if it is summed by column."""
        loss = LOSSES["sigmoid", self.step.settings.loss]
        losses = loss.value(self.step.scores[text, :, None], self.targets[text, :, None])
        return losses if self.class_weights is None else losses * self.class_weights[text]

    def class_weight(self, text: int) -> float:
        return 1.0 if self.class_weights is None else float(self.class_weights[text, self.column])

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


def step_details(
    snapshot: Snapshot,
    text: object = None,
    column: object = None,
    word: object = None,
    notation: object = None,
    unit: object = None,
) -> StepDetails:
    """The step that led to `snapshot`. A choice that does not apply gives way to a default.

    `text` is a place in the batch or MEAN; `column` names a class, and `word` a feature; `unit`
    counts from 0.
    """
    record, problem = snapshot.record, snapshot.problem
    assert record is not None
    step = record.step
    inputs, targets = problem.training.matrix[step.texts], problem.training.targets[step.texts]
    size = len(targets)
    place = text if type(text) is int and 0 <= text < size else 0
    chosen = None if text == MEAN and size > 1 else place
    true_column = int(targets[place].argmax())
    scored = problem.columns.index(column) if column in problem.columns else true_column
    before, after = record.before.layers, record.after.layers

    if hidden := step.hidden:
        if not (type(unit) is int and 0 <= unit < hidden.units.shape[1]):
            unit = int(np.abs(hidden.score_gradients[place]).argmax())
        top = _Recorded(step, before[1], after[1], hidden.output_layer_gradient, scored)
        units = _units_layer(top, hidden.units, chosen, unit)
        onward = before[1].rows(np.array([unit]))[0]
        first, sums = _Recorded(step, before[0], after[0], step.gradient, unit), hidden.sums
    else:
        units, onward = None, np.zeros(0)
        first, sums = _Recorded(step, before[0], after[0], step.gradient, scored), step.scores
    words = _layer(first, problem.features, inputs, sums, _in_order(first, inputs, chosen), word)

    if replay := snapshot.experiment.replay:
        # The penalty's rule is the student's, so its change is what the gradient does not explain.
        moves = words.moves
        penalty = moves.after - (moves.before - step.rate * moves.gradient)
        words = replace(words, moves=moves._replace(penalty=penalty.round(14)))

    rows, pieces = snapshot.batch_rows, []
    if chosen is not None:
        pieces = tinted_before(snapshot.dataset, record, rows[chosen], scored)
    return StepDetails(
        dataset=snapshot.dataset,
        problem=problem,
        step=step,
        rows=rows,
        targets=targets,
        probabilities=(softmax if problem.output == "softmax" else sigmoid)(step.scores),
        losses=step.losses(problem),
        class_weights=step.class_weights(problem),
        text=chosen,
        column=scored,
        words=words,
        units=units,
        onward=onward,
        pieces=pieces,
        decimals=_decimals(step.rate, words.moves),
        notation=notation_of(notation, snapshot.plan.texts, plain=snapshot.experiment.plain),
        replay=replay,
        comparison=snapshot.comparison,
    )


class _Recorded(NamedTuple):
    """One column of one layer, as the engine recorded it."""

    step: Step
    before: TrainableModel
    after: TrainableModel
    gradient: Gradient
    column: int

    @property
    def gradients(self) -> tuple[Floats, float]:
        """Every weight's, and the bias's."""
        return self.gradient.column(self.column, self.before.shape[0])


def _in_order(recorded: _Recorded, inputs: Matrix, text: int | None) -> tuple[Indices, Floats]:
    """The features of a text, or of the whole batch, with their values: largest gradient first."""
    if text is None:
        counts = np.bincount(inputs.indices, minlength=inputs.shape[1])
        features = np.flatnonzero(counts)
        values = counts[features].astype(np.float64)
    else:
        entries = entries_of(inputs, text)
        features, values = inputs.indices[entries].astype(np.intp), inputs.data[entries]
    before, gradient = (
        recorded.before.rows(features)[:, recorded.column],
        recorded.gradients[0][features],
    )
    order = np.lexsort((-np.abs(before), -np.abs(gradient).round(12)))
    return features[order], values[order]


def _units_layer(recorded: _Recorded, units: Floats, text: int | None, followed: int) -> Layer:
    """`units` is h, as (texts, units)."""
    texts, count = units.shape
    names = [unit_name(unit) for unit in range(count)]
    values = np.full(count, float(texts)) if text is None else units[text]
    listed = np.arange(count), values
    return _layer(recorded, names, csr_array(units), recorded.step.scores, listed, names[followed])


def _layer(
    recorded: _Recorded,
    names: Sequence[str],
    inputs: Matrix,
    sums: Floats,
    listed: tuple[Indices, Floats],
    wanted: object,
) -> Layer:
    """It follows the input that is `wanted`, or else the first of those `listed`."""
    step, old, new, layer_gradient, column = recorded
    features, values = listed
    gradients, bias_gradient = recorded.gradients
    before, after = old.rows(features)[:, column], new.rows(features)[:, column]
    gradient, paid = gradients[features], old.shrinkage(features)[:, column]
    if isinstance(step.optimiser, SGD):
        update = None
        penalty = step.optimiser.penalty_moves(old, new, features, step.rate)[:, column]
        owed = new.threshold + np.where(before - step.rate * gradient < 0, -paid, paid)
    else:
        of_bias = step.optimiser.recorded(old, new, layer_gradient, None, step.rate)
        of_weights = step.optimiser.recorded(old, new, layer_gradient, features, step.rate)
        update = _joined(of_bias, of_weights, column)
        penalty = after - (before - update.move[1:])
        owed = update.reach[1:] * step.settings.strength
    places = [at for at, feature in enumerate(features.tolist()) if names[feature] == wanted]
    bias = BiasMove(old.weight(None, column), bias_gradient, new.weight(None, column))
    return Layer(
        names=names,
        inputs=inputs,
        sums=sums[:, column],
        score_gradients=np.reshape(layer_gradient.score_gradients, sums.shape)[:, column],
        moves=Moves(features, values, before, gradient, paid, owed, penalty, after),
        followed=next(iter(places), 0 if len(features) else None),
        bias=bias if step.settings.bias else None,
        threshold=new.threshold,
        update=update,
    )


def _joined(bias: Update, weights: Update, column: int) -> Update:
    """One column's numbers, with the bias's first."""

    def join(first: Floats, rest: Floats) -> Floats:
        return np.concatenate([first[..., column], rest[..., column]], axis=-1)

    return Update(
        join(bias.gradient, weights.gradient),
        join(bias.before, weights.before),
        join(bias.after, weights.after),
        join(bias.reach, weights.reach),
        join(bias.move, weights.move),
        bias.steps,
    )


def _decimals(rate: float, moves: Moves) -> int:
    """Six, or more where η magnifies the gradient's rounding or a move would round to nothing."""
    largest = (np.abs(move).max(initial=0) for move in (moves.penalty, rate * moves.gradient))
    needed = [math.ceil(-math.log10(move)) for move in largest if move > 1e-14]
    return min(8, max(6, 6 + math.ceil(math.log10(rate)), *needed))
