"""A training run that can go to any step, forwards or backwards.

The problem and the plan fix every step, so going back means training again from a checkpoint.
"""

import math
import time
from collections.abc import Callable

import numpy as np

from explorer.engine.measures import Curves, Measures, Samples, next_sample, sample
from explorer.engine.network import Classifier, Trainable
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.replay import trainer_for
from explorer.engine.trainer import Diverged, Step, StepRecord, Stopper, Trainer
from explorer.work import Progress, Work

_CHECKPOINT_BYTES = 48_000_000
_MOST_CHECKPOINTS = 2000


class Checkpoints:
    """Saved models, at least `gap` steps apart. When there are too many, half are dropped."""

    def __init__(self, gap: int) -> None:
        self._gap = gap
        self._kept: list[tuple[int, Trainable]] = []

    def __len__(self) -> int:
        return len(self._kept)

    def offer(self, step: int, model: Trainable) -> None:
        if step < (self._kept[-1][0] if self._kept else 0) + self._gap:
            return
        capacity = min(
            _MOST_CHECKPOINTS,
            _CHECKPOINT_BYTES // max(1, sum(layer.nbytes for layer in model.layers)),
        )
        if capacity:
            self._kept.append((step, model.copy()))
        if len(self._kept) > capacity > 0:
            self._kept = self._kept[1::2]
            self._gap *= 2

    def latest_before(self, step: int) -> tuple[int, Trainable] | None:
        return next((kept for kept in reversed(self._kept) if kept[0] < step), None)


_TEXTS_BETWEEN_CHECKPOINTS = 400
_SHORTEST_SECONDS = 0.0003
"""With less time than this, setting up a series of steps would take longer than the steps."""


class Run:
    def __init__(
        self, problem: Problem, plan: Plan, metric: Callable[[Classifier], float] | None = None
    ) -> None:
        """`metric` is computed at each point of the curves, and where weights are set by hand."""
        self._metric, self._peaks = metric, [(0, -math.inf)]
        self.problem = problem
        self.plan = plan
        self.trainer = trainer_for(problem, plan)
        self.record: StepRecord | None = None
        """The step that `reach` ended with."""
        self.curves = Curves()
        gap = math.ceil(_TEXTS_BETWEEN_CHECKPOINTS / plan.segments[0].batch_size)
        self._checkpoints = Checkpoints(max(gap, 4))
        self.stopper = Stopper()
        self.last_sampled: Measures
        """The measures at the end of the curves."""
        self._next_sample = 0
        self._after_steps(None)

    @property
    def step(self) -> int:
        return self.trainer.step

    @property
    def peak(self) -> float:
        """The metric's highest value up to this step."""
        return max(value for step, value in self._peaks if step <= self.step)

    def reach(self, goal: int, seconds: float = math.inf) -> Work[None]:
        """Go to step `goal`, or as far towards it as `seconds` of computing allow."""
        goal = self.stopper.limit(goal)
        if goal == self.step and (self.record or goal == 0):
            return
        self.record = None
        self._jump_near(goal)
        while self.step < goal:
            started = time.perf_counter()
            if self.step == goal - 1 or seconds <= _SHORTEST_SECONDS:
                self.record = self.trainer.record_step()
                self._after_steps(self.record.step)
                return
            most = min(goal - 1, self._next_sample) - self.step
            self._after_steps(self.trainer.advance(most, seconds))
            if self.stopper.limit(goal) < goal:
                # The run has just stopped. Take its last step again, to record it.
                return (yield from self.reach(goal))
            seconds -= time.perf_counter() - started
            yield Progress("Training", self.step / goal)

    def curves_so_far(self) -> Samples:
        """The samples before this step, and one of this step."""
        samples = self.curves.samples
        batch_loss = self.batch_loss(self.record.step if self.record else None)
        now = sample(self.plan, self.step, self.trainer.measures(), batch_loss)
        return np.concatenate([samples[samples["step"] < self.step], now])

    def lengthen(self, plan: Plan) -> None:
        """Take a plan that differs only in its number of epochs, and so has the same steps."""
        self.plan = self.trainer.plan = plan

    def _jump_near(self, goal: int) -> None:
        """Go to the latest checkpoint before `goal`, unless the trainer is already nearer."""
        known = self._checkpoints.latest_before(goal)
        if known and not known[0] <= self.step < goal:
            self.trainer.restore(*known)
        elif self.step >= goal:
            self.trainer = trainer_for(self.problem, self.plan)

    def batch_loss(self, step: Step | None) -> float:
        return float(step.losses(self.problem).mean()) if step else np.nan

    def _after_steps(self, step: Step | None) -> None:
        self.stopper.check(self.trainer)
        self._checkpoints.offer(self.step, self.trainer.model)
        by_hand = any(
            change.weights and change.step == self.step for change in self.plan.interventions
        )
        if self._metric and (by_hand or self.step == self._next_sample):
            value = self._metric(self.trainer.model.prediction_model())
            if value > self._peaks[-1][1]:
                self._peaks.append((self.step, value))
        if self.step == self._next_sample:
            batch_loss = self.batch_loss(step)
            self.last_sampled = self.trainer.measures()
            self.curves.add(sample(self.plan, self.step, self.last_sampled, batch_loss))
            self._next_sample = next_sample(self.plan, self.step)


def train(problem: Problem, plan: Plan, goal: int) -> Work[Trainer]:
    """The same steps as a `Run` takes, with no curves and no way back. May raise `Diverged`."""
    trainer, stopper = trainer_for(problem, plan), Stopper()
    while trainer.step < stopper.limit(goal):
        trainer.advance(goal - trainer.step)
        stopper.check(trainer)
        yield Progress("Training", trainer.step / goal)
    if trainer.diverged:
        raise Diverged(trainer)
    return trainer
