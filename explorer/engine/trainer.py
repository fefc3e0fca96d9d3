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
"""A score this large means that the run has diverged. Its square does not yet overflow."""
_StepFunction: TypeAlias = Callable[..., tuple[Floats, Floats, Gradient | HiddenPass]]


class Step(NamedTuple):
    """The inputs and the results of one call of `sgd.step`."""

    number: int
    texts: Indices
    """The batch, as places among the training texts."""
    scores: Floats
    """(texts, columns), before the update"""
    score_gradients: Floats
    """(texts, columns) of δ = ∂L/∂z"""
    gradient: Gradient
    """The gradient of the first layer, whose inputs are the features."""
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
    """A step, with the model before it and after it."""

    step: Step
    before: Trainable
    """To save memory, it has the optimiser's moments only for the words of the batch."""
    after: Trainable


class Trace(NamedTuple):
    """Several steps in a row, with an entry for each text that they took."""

    steps: Indices
    texts: Indices
    scores: Floats
    score_gradients: Floats
    rates: Floats
    """η / B: under plain SGD, a text's step moves the weights by −rate · x · δ."""
    watched: list[float]
    """One weight after each step, before any change by hand."""


class Trainer:
    """Holds the model after `step` steps of the plan, and takes the next steps."""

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
        """The record and the trainer share the new model, until the trainer has to change it."""
        has_moments = self.model.layers[0].optimiser_state is not None
        before = self.model.copy(self._next_words() if has_moments else None)
        record = StepRecord(self._descend(1), before, self.model)
        for layer in self.model.layers:
            layer.stored.flags.writeable = False
        self._intervene()
        return record

    def trace(self, most: int, word: int | None = None, column: int = 0) -> Trace:
        """Like `advance`, but records every step, and the value of one weight after it.

        With no `word`, the value is that of the column's bias.
        """
        scores: list[Floats] = []
        score_gradients: list[Floats] = []
        rates: list[float] = []
        watched: list[float] = []
        layer, shape = self._writable_model().layers[0], (-1, len(self.problem.columns))

        def record(batch_scores: Floats, batch_gradients: Floats, rate: float) -> None:
            scores.append(np.reshape(batch_scores, shape))
            score_gradients.append(np.reshape(batch_gradients, shape))
            rates.append(rate)
            watched.append(layer.prediction_weight(word, column))

        first_step = self.step
        epoch, start = self._place_in_epoch()
        self._descend(most, record)
        self._intervene()
        sizes = np.array([len(batch) for batch in scores])
        return Trace(
            steps=np.arange(first_step + 1, self.step + 1).repeat(sizes),
            texts=epoch.order[start : start + sizes.sum()],
            scores=np.concatenate(scores),
            score_gradients=np.concatenate(score_gradients),
            rates=(np.array(rates) / sizes).repeat(sizes),
            watched=watched,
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

    def _writable_model(self) -> Trainable:
        if not self.model.layers[0].stored.flags.writeable:
            self.model = self.model.copy()
        return self.model

    def _place_in_epoch(self) -> tuple[Epoch, int]:
        """The epoch of the next step, and how many of its texts are done."""
        number, done = divmod(self.plan.seen(self.step), self.plan.texts)
        if self._epoch is None or self._epoch.number != number:
            self._epoch = Epoch(self.problem.training, number, self.plan.settings)
        return self._epoch, done

    def _next_words(self) -> Indices:
        """The words of the next step's batch, in rising order."""
        (epoch, start), size = self._place_in_epoch(), self.plan.segment(self.step).batch_size
        texts = self.problem.training.matrix[epoch.order[start : start + size]]
        return np.flatnonzero(np.bincount(texts.indices))

    def _descend(
        self,
        most: int,
        after_step: Callable[[Floats, Floats, float], None] | None = None,
        seconds: float = _SLICE_SECONDS,
    ) -> Step:
        """The training loop. It stops at the end of the epoch, or where the settings change."""
        plan, model = self.plan, self._writable_model()
        segment = plan.segment(self.step)
        settings, size = segment.settings, segment.batch_size
        epoch, start = self._place_in_epoch()

        first_step = self.step
        to_changes = [each.start - first_step for each in plan.segments if each.start > first_step]
        steps_in_time = int(1e6 * seconds / self._microseconds(segment)) + 1
        stop = min(start + min(most, steps_in_time, *to_changes) * size, plan.texts)

        loss = self.problem.training_loss(settings.loss)
        optimiser = optimiser_of(settings)
        take_step: _StepFunction = sgd.backpropagation_step if settings.hidden else sgd.step
        averaged_layers = model.layers if settings.average else ()
        may_diverge = bool(_diverges_as(settings))
        batches = epoch.batches(start, stop, size)
        rates = segment.rates(epoch.number, first_step + 1)
        for batch, rate in zip(batches, rates):  # noqa: B905 (the rates never end)
            scores, score_gradients, result = take_step(model, loss, optimiser, batch, rate)
            self.step += 1
            if averaged_layers:
                for layer in averaged_layers:
                    layer.count_step()
            if after_step:
                after_step(scores, score_gradients, rate)
            if may_diverge and self._runs_away(scores, settings, rate):
                self.diverged = True
                stop = min(stop, start + (self.step - first_step) * size)
                break

        if isinstance(result, Gradient):
            gradient, hidden = result, None
        else:
            gradient, hidden = result.hidden_layer_gradient, result.by_text()
        return Step(
            number=self.step,
            texts=epoch.order[stop - batch.size : stop],
            scores=scores.reshape(batch.size, -1),
            score_gradients=score_gradients.reshape(batch.size, -1),
            gradient=gradient,
            hidden=hidden,
            rate=rate,
            settings=settings,
            loss=loss,
            optimiser=optimiser,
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
        """Apply any change that the user made at this step."""
        settings = self.plan.settings
        # The plan has a segment for each intervention, after its first.
        for change, before in zip(self.plan.interventions, self.plan.segments, strict=False):
            if change.step != self.step:
                continue
            layers = self._writable_model().layers
            if change.restarts_penalty(self.problem, settings):
                for layer in layers:
                    layer.apply_penalty()
            if change.settings.get("optimiser") not in (None, before.settings.optimiser):
                for layer in layers:
                    layer.optimiser_state = None
            for place, weight in change.weights_in(self.problem, settings).items():
                layers[place.layer].assign(place.row, place.column, weight.value)


def _diverges_as(settings: TrainSettings) -> str:
    """The method's name in the message about divergence. Empty if it cannot diverge."""
    if settings.hidden:
        return "The network"
    if settings.optimiser == "momentum":
        return "Momentum"
    return LOSS_TYPES[settings.loss].diverges_as


def _penalty_overshoots(settings: TrainSettings, rate: float) -> bool:
    """With momentum β, the L2 penalty alone makes the weights diverge if ηλ > 1 + β."""
    too_large = rate * settings.strength > 1 + settings.momentum
    return too_large and settings.optimiser == "momentum" and settings.penalty == "l2"


class Stop(NamedTuple):
    step: int
    reason: str
    diverged: bool = False


class Diverged(Refusal):
    """The run diverged before its end. `trainer` is at the step where it stopped."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.stop = trainer, divergence(trainer)
        super().__init__(self.stop.reason)


def divergence(trainer: Trainer) -> Stop:
    settings, problem = trainer.plan.segment(trainer.step - 1).settings, trainer.problem
    loss = LOSSES[problem.output, settings.loss]
    advice, grown = "Lower the learning rate.", "score"
    if _penalty_overshoots(settings, settings.learning_rate):
        advice, grown = "Lower the learning rate or the penalty's strength.", "weight"
    elif settings.optimiser == "sgd" and not settings.hidden:
        safe = _safe_rate(problem, loss)
        advice = f"Lower the learning rate. At {safe:g}, no step overshoots on these texts."
    return Stop(
        trainer.step,
        (
            f"{_diverges_as(settings)} diverged at step {trainer.step:,}. The steps were too "
            f"large, so they overshot the minimum more and more, until a {grown} passed "
            f"{trainer.runaway_score:,.0f}. {advice}"
        ),
        diverged=True,
    )


def _safe_rate(problem: Problem, loss: MarginLoss) -> float:
    """A step changes a text's error by the factor 1 − ηc(‖x‖² + 1), where the 1 is for the bias.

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
    """Stops a run that diverges, and applies early stopping at the end of each new epoch."""

    def __init__(self) -> None:
        self.stop: Stop | None = None
        self._looked_at = 0
        self._best = math.inf
        self._epochs_since_best = 0

    def limit(self, goal: int) -> int:
        return min(goal, self.stop.step) if self.stop else goal

    def check(self, trainer: Trainer) -> None:
        plan, step = trainer.plan, trainer.step
        settings = plan.settings
        if trainer.diverged:
            self.stop = self.stop or divergence(trainer)
            return
        if not (settings.stop_loss or settings.patience) or step <= self._looked_at:
            return
        if plan.seen(step) % plan.texts:
            return
        self._looked_at = step
        now = trainer.measures()
        if now.validation:
            improved = now.validation.loss < self._best
            self._best = min(self._best, now.validation.loss)
            self._epochs_since_best = 0 if improved else self._epochs_since_best + 1
        if now.training.loss < settings.stop_loss:
            self.stop = Stop(step, f"The training loss fell below {settings.stop_loss:g}.")
        elif 0 < settings.patience <= self._epochs_since_best:
            epochs = "an epoch" if settings.patience == 1 else f"{settings.patience} epochs"
            self.stop = Stop(step, f"The validation loss has not improved for {epochs}.")
