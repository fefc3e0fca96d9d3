"""Taking a plan's steps in order, recording them, and stopping early."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine import sgd
from explorer.engine.batches import Epoch
from explorer.engine.losses import LOSSES, Loss
from explorer.engine.measures import Measures, measure
from explorer.engine.model import Gradient, TrainableModel
from explorer.engine.optimisers import SGD
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.errors import Refusal

_RUNAWAY_SCORE = 1e6
"""Far beyond any score that aims at ±1, and far short of one whose square overflows."""


class Step(NamedTuple):
    """What `sgd.step` was given and what it found."""

    number: int
    texts: Indices
    """The batch, as places among the training texts."""
    scores: Floats
    """(texts, columns), before the update"""
    slopes: Floats
    """(texts, columns)"""
    gradient: Gradient
    rate: float
    settings: TrainSettings
    loss: Loss
    optimiser: SGD

    def losses(self, problem: Problem) -> Floats:
        return self.loss.value(self.scores, problem.training.targets[self.texts])


@dataclass(frozen=True, eq=False)
class StepRecord:
    """A step with the model on either side of it."""

    step: Step
    before: TrainableModel
    after: TrainableModel


class Trace(NamedTuple):
    """Several steps in a row, with an entry for each text that they took."""

    steps: Indices
    texts: Indices
    scores: Floats
    slopes: Floats
    rates: Floats
    """η / n: a text's step moves the weights by −rate · x · slopes."""
    watched: list[float]
    """One weight after each step, before any change by hand."""


class Trainer:
    """The model once `step` steps are done, and the means to go on from there."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        if loss_error := plan.loss_error(problem):
            raise Refusal(loss_error)
        self.problem = problem
        self.plan = plan
        self.step = 0
        self.model = TrainableModel(len(problem.features), len(problem.columns))
        self.diverged = False
        """Whether the latest step met a runaway score. The run must then go no further."""
        by_hand = [abs(weight.value) for change in plan.interventions for weight in change.weights]
        self.runaway_score = _RUNAWAY_SCORE * max([1.0, *by_hand])
        self._epoch: Epoch | None = None
        self._intervene()

    def advance(self, most: int) -> Step:
        """Take from one to `most` steps, in about two milliseconds. Returns the last."""
        step = self._descend(most)
        self._intervene()
        return step

    def record_step(self) -> StepRecord:
        before = self.model.copy()
        record = StepRecord(self._descend(1), before, self.model.copy())
        self._intervene()
        return record

    def trace(self, most: int, word: int | None = None, column: int = 0) -> Trace:
        """As `advance`, keeping what every step found, and watching one weight or a bias."""
        found: list[tuple[Floats, Floats, float]] = []
        first, start, model = self.step, self.plan.seen(self.step) % self.plan.texts, self.model
        last = self._descend(
            most, lambda z, slopes: found.append((z, slopes, model.weight(word, column)))
        )
        self._intervene()
        shape = (-1, model.shape[1])
        scores, slopes = ([np.reshape(own[at], shape) for own in found] for at in (0, 1))
        sizes = np.array([len(batch) for batch in scores])
        assert self._epoch is not None
        return Trace(
            np.arange(first + 1, self.step + 1).repeat(sizes),
            self._epoch.order[start : start + sizes.sum()],
            np.concatenate(scores),
            np.concatenate(slopes),
            last.rate / sizes.repeat(sizes),
            [weight for _, _, weight in found],
        )

    def measures(self) -> Measures:
        return measure(self.problem, self.model.frozen(), self.plan.segment(self.step).settings)

    def resume(self, record: StepRecord) -> None:
        """Go on from the end of a recorded step."""
        self.restore(record.step.number, record.after)
        self._intervene()

    def restore(self, step: int, model: TrainableModel) -> None:
        self.step, self.model, self.diverged = step, model.copy(), False

    def _descend(self, most: int, note: Callable[[Floats, Floats], None] | None = None) -> Step:
        """Steps that share an epoch and a segment, and so a rate and an order."""
        plan, training, model = self.plan, self.problem.training, self.model
        segment = plan.segment(self.step)
        settings, size = segment.settings, segment.batch_size
        number, start = divmod(plan.seen(self.step), plan.texts)
        if self._epoch is None or self._epoch.number != number:
            self._epoch = Epoch(training, number, settings)

        microseconds = 10 + size * model.shape[1] * training.matrix.nnz / plan.texts / 100
        ahead = [later.start - self.step for later in plan.segments if later.start > self.step]
        count = min(most, int(2000 / microseconds) + 1, *ahead)
        stop = min(start + count * size, plan.texts)

        loss, rate = LOSSES[self.problem.output, settings.loss], segment.rate(number)
        optimiser, first = SGD(settings.penalty, settings.strength), self.step
        for batch in self._epoch.batches(start, stop, size):
            scores, slopes, gradient = sgd.step(model, loss, optimiser, batch, rate)
            self.step += 1
            if note:
                note(scores, slopes)
            if loss.diverges_as and np.abs(scores).max() > self.runaway_score:
                self.diverged, stop = True, min(stop, start + (self.step - first) * size)
                break

        texts, shape = self._epoch.order[stop - batch.size : stop], (batch.size, -1)
        scores, slopes = scores.reshape(shape), slopes.reshape(shape)
        return Step(self.step, texts, scores, slopes, gradient, rate, settings, loss, optimiser)

    def _intervene(self) -> None:
        features, columns = self.problem.features, self.problem.columns
        for change in self.plan.interventions:
            if change.step != self.step:
                continue
            if change.restarts_penalty(self.problem):
                self.model.apply_penalty()
            for weight in change.weights_in(self.problem):
                word = None if weight.feature is None else features.index(weight.feature)
                self.model.assign(word, columns.index(weight.column), weight.value)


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
    """A step changes a text's error by the factor 1 − ηc(‖x‖² + 1), the 1 being the bias's.

    c is the loss's curvature. No batch overshoots while that is at least 0 for the longest x.
    """
    matrix = trainer.problem.training.matrix
    loss = LOSSES[trainer.problem.output, trainer.plan.segment(trainer.step - 1).settings.loss]
    curvature = np.ptp(loss.derivative(np.array([-2.0, -1.0]))) * (1 if loss.by_column else 2)
    safe = 1 / float(curvature * (matrix.multiply(matrix).sum(axis=1).max() + 1))
    unit = 10.0 ** math.floor(math.log10(safe))
    return Stop(
        trainer.step,
        f"{loss.diverges_as} diverged at step {trainer.step:,}: the steps overshot more and more, "
        f"until a score passed {trainer.runaway_score:,.0f}. Lower the learning rate: "
        f"at {math.floor(safe / unit) * unit:g}, no step overshoots on these texts.",
        diverged=True,
    )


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
