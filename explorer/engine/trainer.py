"""Taking a plan's steps in order."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine import sgd
from explorer.engine.batches import Epoch
from explorer.engine.losses import LOSSES, MAY_DIVERGE
from explorer.engine.measures import Measures, measure
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.engine.weights import Weights
from explorer.errors import Refusal

_RUNAWAY_SCORE = 1e6
"""Far beyond any score that aims at ±1, and far short of one whose square overflows."""


class Taken(NamedTuple):
    """What `sgd.step` was given and what it found."""

    number: int
    texts: Indices
    """The batch, as places among the training texts."""
    scores: Floats
    """(texts, columns), before the update"""
    slopes: Floats
    """(texts, columns)"""
    rate: float
    settings: TrainSettings

    def losses(self, problem: Problem) -> Floats:
        loss = LOSSES[problem.output, self.settings.loss]
        return loss.value(self.scores, problem.training.targets[self.texts])


@dataclass(frozen=True, eq=False)
class StepRecord:
    """A step with the weights on either side of it."""

    taken: Taken
    before: Weights
    after: Weights


class Trace(NamedTuple):
    """Several steps in a row, with an entry for each text that they took."""

    steps: Indices
    texts: Indices
    scores: Floats
    slopes: Floats
    rates: Floats
    """η / n: a text's step moves the weights by −rate · x · slopes."""


class Trainer:
    """The weights once `step` steps are done, and the means to go on from there."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        if loss_error := plan.loss_error(problem):
            raise Refusal(loss_error)
        self.problem = problem
        self.plan = plan
        self.step = 0
        self.weights = Weights(len(problem.features), len(problem.columns))
        self.diverged = False
        """Whether the latest step met a runaway score. The run must then go no further."""
        by_hand = [abs(weight.value) for change in plan.interventions for weight in change.weights]
        self.runaway_score = _RUNAWAY_SCORE * max([1.0, *by_hand])
        self._epoch: Epoch | None = None
        self._intervene()

    def advance(self, most: int) -> Taken:
        """Take from one to `most` steps, in about two milliseconds. Returns the last."""
        taken = self._descend(most)
        self._intervene()
        return taken

    def record_step(self) -> StepRecord:
        before = self.weights.copy()
        record = StepRecord(self._descend(1), before, self.weights.copy())
        self._intervene()
        return record

    def trace(self, most: int) -> Trace:
        """As `advance`, keeping what every step found."""
        found: list[tuple[Floats, Floats]] = []
        first, start = self.step, self.plan.seen(self.step) % self.plan.texts
        last = self._descend(most, found)
        self._intervene()
        columns = self.weights.shape[1]
        scores, slopes = ([np.reshape(pair[at], (-1, columns)) for pair in found] for at in (0, 1))
        sizes = np.array([len(batch) for batch in scores])
        assert self._epoch is not None
        return Trace(
            np.arange(first + 1, self.step + 1).repeat(sizes),
            self._epoch.order[start : start + sizes.sum()],
            np.concatenate(scores),
            np.concatenate(slopes),
            last.rate / sizes.repeat(sizes),
        )

    def measures(self) -> Measures:
        weights, settings = self.weights, self.plan.segment(self.step).settings
        return measure(self.problem, weights.matrix(), weights.biases(), settings)

    def resume(self, record: StepRecord) -> None:
        """Go on from the end of a recorded step."""
        self.restore(record.taken.number, record.after)
        self._intervene()

    def restore(self, step: int, weights: Weights) -> None:
        self.step, self.weights, self.diverged = step, weights.copy(), False

    def _descend(self, most: int, found: list[tuple[Floats, Floats]] | None = None) -> Taken:
        """Steps that share an epoch and a segment, and so a rate and an order."""
        plan, training, weights = self.plan, self.problem.training, self.weights
        segment = plan.segment(self.step)
        settings, size = segment.settings, segment.batch_size
        number, start = divmod(plan.seen(self.step), plan.texts)
        if self._epoch is None or self._epoch.number != number:
            self._epoch = Epoch(training, number, settings)

        microseconds = 10 + size * weights.shape[1] * training.matrix.nnz / plan.texts / 100
        ahead = [later.start - self.step for later in plan.segments if later.start > self.step]
        count = min(most, int(2000 / microseconds) + 1, *ahead)
        stop = min(start + count * size, plan.texts)

        loss, rate = LOSSES[self.problem.output, settings.loss], segment.rate(number)
        penalty, strength = settings.penalty, settings.strength
        watched, first = settings.loss in MAY_DIVERGE, self.step
        for batch in self._epoch.batches(start, stop, size):
            scores, slopes = sgd.step(weights, batch, loss, rate, penalty, strength)
            self.step += 1
            if found is not None:
                found.append((scores, slopes))
            if watched and np.abs(scores).max() > self.runaway_score:
                self.diverged, stop = True, min(stop, start + (self.step - first) * size)
                break

        texts, shape = self._epoch.order[stop - batch.size : stop], (batch.size, -1)
        return Taken(self.step, texts, scores.reshape(shape), slopes.reshape(shape), rate, settings)

    def _intervene(self) -> None:
        features, columns = self.problem.features, self.problem.columns
        for change in self.plan.interventions:
            if change.step != self.step:
                continue
            if change.restarts_penalty(self.problem):
                self.weights.settle()
            for weight in change.weights_in(self.problem):
                word = None if weight.feature is None else features.index(weight.feature)
                self.weights.assign(word, columns.index(weight.column), weight.value)
