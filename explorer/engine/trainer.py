"""Taking a plan's steps in order, recording them, and stopping early."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine import sgd
from explorer.engine.batches import Epoch
from explorer.engine.losses import LOSS_TYPES, LOSSES, Loss, MarginLoss
from explorer.engine.measures import Measures, measure
from explorer.engine.model import Gradient
from explorer.engine.network import HiddenPass, Trainable, starting_model
from explorer.engine.optimisers import Optimiser, optimiser_of
from explorer.engine.plan import Plan, Segment
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.errors import Refusal

_SLICE_SECONDS = 0.002
_RUNAWAY_SCORE = 1e6
"""Far beyond any score that aims at ±1, and far short of one whose square overflows."""
_StepFunction: TypeAlias = Callable[..., tuple[Floats, Floats, Gradient | HiddenPass]]


class Step(NamedTuple):
    """What `sgd.step` was given and what it found."""

    number: int
    texts: Indices
    """The batch, as places among the training texts."""
    scores: Floats
    """(texts, columns), before the update"""
    score_gradients: Floats
    """(texts, columns)"""
    gradient: Gradient
    """That of the layer which reads the words."""
    hidden: HiddenPass | None
    rate: float
    settings: TrainSettings
    loss: Loss
    optimiser: Optimiser

    def losses(self, problem: Problem) -> Floats:
        return self.loss.value(self.scores, problem.training.targets[self.texts])

    def class_weights(self, problem: Problem) -> Floats | None:
        """(texts, columns): what the losses and slopes are multiplied by, if anything."""
        if problem.class_weights is None:
            return None
        targets = problem.training.targets[self.texts]
        return np.broadcast_to(problem.class_weights.of(targets), targets.shape)


@dataclass(frozen=True, eq=False)
class StepRecord:
    """A step with the model on either side of it."""

    step: Step
    before: Trainable
    after: Trainable


class Trace(NamedTuple):
    """Several steps in a row, with an entry for each text that they took."""

    steps: Indices
    texts: Indices
    scores: Floats
    score_gradients: Floats
    rates: Floats
    """η / n: under plain SGD, a text's step moves the weights by −rate · x · slopes."""
    watched: list[float]
    """One weight after each step, before any change by hand."""


class Trainer:
    """The model once `step` steps are done, and the means to go on from there."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        if trouble := plan.trouble(problem):
            raise Refusal(trouble)
        self.problem = problem
        self.plan = plan
        self.step = 0
        self.model = starting_model(len(problem.features), len(problem.columns), plan.settings)
        self.diverged = False
        """Whether the latest step met a runaway score. The run must then go no further."""
        by_hand = [abs(weight.value) for change in plan.interventions for weight in change.weights]
        self.runaway_score = _RUNAWAY_SCORE * max([1.0, *by_hand])
        self._epoch: Epoch | None = None
        self._intervene()

    def advance(self, most: int, seconds: float = _SLICE_SECONDS) -> Step:
        """Take from one to `most` steps, in about `seconds` or less. Returns the last."""
        step = self._descend(most, seconds=min(seconds, _SLICE_SECONDS))
        self._intervene()
        return step

    def record_step(self) -> StepRecord:
        before = self.model.copy()
        record = StepRecord(self._descend(1), before, self.model.copy())
        self._intervene()
        return record

    def trace(self, most: int, word: int | None = None, column: int = 0) -> Trace:
        """As `advance`, keeping what every step found, and watching one weight or a bias."""
        found: list[tuple[Floats, Floats, float, float]] = []
        first, start = self.step, self.plan.seen(self.step) % self.plan.texts
        weight = self.model.layers[0].prediction_weight
        self._descend(most, lambda z, d, rate: found.append((z, d, rate, weight(word, column))))
        self._intervene()
        shape = (-1, len(self.problem.columns))
        scores, score_gradients = (
            [np.reshape(entry[at], shape) for entry in found] for at in (0, 1)
        )
        sizes = np.array([len(batch) for batch in scores])
        assert self._epoch is not None
        return Trace(
            np.arange(first + 1, self.step + 1).repeat(sizes),
            self._epoch.order[start : start + sizes.sum()],
            np.concatenate(scores),
            np.concatenate(score_gradients),
            (np.array([entry[2] for entry in found]) / sizes).repeat(sizes),
            [entry[3] for entry in found],
        )

    def measures(self) -> Measures:
        return measure(
            self.problem, self.model.prediction_model(), self.plan.segment(self.step).settings
        )

    def resume(self, record: StepRecord) -> None:
        """Go on from the end of a recorded step."""
        self.restore(record.step.number, record.after)
        self._intervene()

    def restore(self, step: int, model: Trainable) -> None:
        self.step, self.model, self.diverged = step, model.copy(), False

    def _descend(
        self,
        most: int,
        note: Callable[[Floats, Floats, float], None] | None = None,
        seconds: float = _SLICE_SECONDS,
    ) -> Step:
        """Steps that share an epoch and a segment, and so their settings and an order."""
        plan, training, model = self.plan, self.problem.training, self.model
        segment = plan.segment(self.step)
        settings, size = segment.settings, segment.batch_size
        number, start = divmod(plan.seen(self.step), plan.texts)
        if self._epoch is None or self._epoch.number != number:
            self._epoch = Epoch(training, number, settings)

        ahead = [later.start - self.step for later in plan.segments if later.start > self.step]
        count = min(most, int(1e6 * seconds / self._microseconds(segment)) + 1, *ahead)
        stop = min(start + count * size, plan.texts)

        loss, optimiser = self.problem.training_loss(settings.loss), optimiser_of(settings)
        take: _StepFunction = sgd.backpropagation_step if settings.hidden else sgd.step
        averaged = model.layers if settings.average else ()
        first, may_diverge = self.step, bool(_diverges_as(settings))
        batches, rates = self._epoch.batches(start, stop, size), segment.rates(number, first + 1)
        for batch, rate in zip(batches, rates):  # noqa: B905 (the rates never end)
            scores, score_gradients, found = take(model, loss, optimiser, batch, rate)
            self.step += 1
            if averaged:
                for layer in averaged:
                    layer.count_step()
            if note:
                note(scores, score_gradients, rate)
            if may_diverge and self._runs_away(scores, settings, rate):
                self.diverged, stop = True, min(stop, start + (self.step - first) * size)
                break

        texts, shape = self._epoch.order[stop - batch.size : stop], (batch.size, -1)
        scores, score_gradients = scores.reshape(shape), score_gradients.reshape(shape)
        g, hidden = (
            (found, None) if isinstance(found, Gradient) else (found.hidden_layer_gradient, found)
        )
        hidden = hidden and hidden.by_text()
        return Step(
            self.step, texts, scores, score_gradients, g, hidden, rate, settings, loss, optimiser
        )

    def _microseconds(self, segment: Segment) -> float:
        """A rough cost of one step."""
        (features, width), settings = self.model.layers[0].shape, segment.settings
        entries: float = segment.batch_size * self.problem.training.matrix.nnz / self.plan.texts
        each_layer = 10 if settings.optimiser == "sgd" and not settings.average else 30
        every_weight = 0 if settings.optimiser == "sgd" else features * width / 200
        return each_layer * (4 if settings.hidden else 1) + entries * width / 100 + every_weight

    def _runs_away(self, scores: Floats, settings: TrainSettings, rate: float) -> bool:
        if _penalty_overshoots(settings, rate):
            # Weights then blow up by themselves, even where no batch's scores would show it.
            scores = np.concatenate([layer.stored.ravel() for layer in self.model.layers])
        return bool(np.abs(scores).max() > self.runaway_score)

    def _intervene(self) -> None:
        layers, settings = self.model.layers, self.plan.settings
        # The plan has a segment for each intervention, after its first.
        for change, before in zip(self.plan.interventions, self.plan.segments, strict=False):
            if change.step != self.step:
                continue
            if change.restarts_penalty(self.problem, settings):
                for layer in layers:
                    layer.apply_penalty()
            if change.settings.get("optimiser") not in (None, before.settings.optimiser):
                for layer in layers:
                    layer.optimiser_state = None
            for place, weight in change.weights_in(self.problem, settings).items():
                layers[place.layer].assign(place.row, place.column, weight.value)


def _diverges_as(settings: TrainSettings) -> str:
    """If nothing bounds a step's length: what the message calls the method."""
    if settings.hidden:
        return "The network"
    if settings.optimiser == "momentum":
        return "Momentum"
    return LOSS_TYPES[settings.loss].diverges_as


def _penalty_overshoots(settings: TrainSettings, rate: float) -> bool:
    """Momentum swings ever wider on λw² once ηλ passes 1 + β."""
    swings = rate * settings.strength > 1 + settings.momentum
    return swings and settings.optimiser == "momentum" and settings.penalty == "l2"


class Stop(NamedTuple):
    step: int
    reason: str
    diverged: bool = False


class Diverged(Refusal):
    """A run that was to go to its end blew up. `trainer` is at the step where it stopped."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.stop = trainer, divergence(trainer)
        super().__init__(self.stop.reason)


def divergence(trainer: Trainer) -> Stop:
    settings, problem = trainer.plan.segment(trainer.step - 1).settings, trainer.problem
    loss, cure, grown = LOSSES[problem.output, settings.loss], "Lower the learning rate", "score"
    if _penalty_overshoots(settings, settings.learning_rate):
        cure, grown = f"{cure} or the penalty's strength", "weight"
    elif settings.optimiser == "sgd" and not settings.hidden:
        cure += f": at {_safe_rate(problem, loss):g}, no step overshoots on these texts"
    return Stop(
        trainer.step,
        f"{_diverges_as(settings)} diverged at step {trainer.step:,}: the steps overshot "
        f"more and more, until a {grown} passed {trainer.runaway_score:,.0f}. {cure}.",
        diverged=True,
    )


def _safe_rate(problem: Problem, loss: MarginLoss) -> float:
    """A step changes a text's error by the factor 1 − ηc(‖x‖² + 1), the 1 being the bias's.

    c is the loss's curvature. No batch overshoots while that is at least 0 for the longest x.
    """
    matrix = problem.training.matrix
    curvature = np.ptp(loss.derivative(np.array([-2.0, -1.0]))) * (1 if loss.by_column else 2)
    sizes: Floats = np.asarray(matrix.multiply(matrix).sum(axis=1)) + 1
    if problem.class_weights:
        sizes = sizes * problem.class_weights.of(problem.training.targets).max(axis=1)
    safe = 1 / float(curvature * sizes.max())
    unit = 10.0 ** math.floor(math.log10(safe))
    return math.floor(safe / unit) * unit


class Stopper:
    """Stops a run that diverges, and applies the stopping rules as each epoch first ends."""

    def __init__(self) -> None:
        self.stop: Stop | None = None
        self._looked_at = 0
        self._best = math.inf
        self._epochs_since_best = 0

    def limit(self, goal: int) -> int:
        return min(goal, self.stop.step) if self.stop else goal

    def look(self, trainer: Trainer) -> None:
        plan, step = trainer.plan, trainer.step
        settings = plan.settings
        if trainer.diverged:
            self.stop = self.stop or divergence(trainer)
            return
        if not (settings.stop_loss or settings.patience) or step <= self._looked_at:
            return
        if plan.seen(step) % plan.texts:
            return
        self._looked_at, now = step, trainer.measures()
        if now.validation:
            improved = now.validation.loss < self._best
            self._best = min(self._best, now.validation.loss)
            self._epochs_since_best = 0 if improved else self._epochs_since_best + 1
        if now.training.loss < settings.stop_loss:
            self.stop = Stop(step, f"The training loss fell below {settings.stop_loss:g}.")
        elif 0 < settings.patience <= self._epochs_since_best:
            epochs = "an epoch" if settings.patience == 1 else f"{settings.patience} epochs"
            self.stop = Stop(step, f"The validation loss has not improved for {epochs}.")
