"""A student's trace as a run that the window can play, beside the correct steps."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.arrays import Flags, Indices
from explorer.engine.measures import Curves, Samples, measure, next_sample, sample
from explorer.engine.model import LinearModel
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.replay import ReplayPlan
from explorer.engine.settings import TrainSettings
from explorer.tracing.recording import RecordedStep, Recording, Weights
from explorer.tracing.result import CheckResult
from explorer.work import Progress, Work


class StepComparison(NamedTuple):
    """The student's weights after a step, and where they differ from the correct ones."""

    theirs: LinearModel
    correct: LinearModel
    wrong_weights: Flags
    wrong_bias: Flags


@dataclass(frozen=True, eq=False)
class TraceReplay:
    path: Path
    stamp: object
    """The file's size and dates when it was read."""
    recording: Recording
    result: CheckResult
    batches: Sequence[Indices]
    """Those of the steps that the window plays."""
    columns: Indices
    """For each of the app's columns of weights, its place in the recording."""

    @cached_property
    def _known(self) -> dict[int, Weights]:
        """The weights by the number of steps done, in order."""
        known = {}
        for step in self.recording.steps:
            known[step.number - 1], known[step.number] = step.before, step.after
        return known

    @cached_property
    def _known_steps(self) -> list[int]:
        return [*self._known]

    @cached_property
    def _plan(self) -> ReplayPlan:
        return ReplayPlan(len(self.recording.labels), TrainSettings(), self)

    def step_at(self, epochs: Fraction) -> int:
        return self._plan.step_at(epochs)

    def epochs_at(self, step: int) -> Fraction:
        return self._plan.epochs_at(step)

    def latest_known(self, step: int) -> int:
        """`step` itself, unless a long trace did not keep the weights after it."""
        return self._known_steps[bisect_right(self._known_steps, step) - 1]

    def is_kept(self, step: int) -> bool:
        return step in self._known and step - 1 in self._known

    def model_at(self, step: int) -> LinearModel:
        return self._model(self._weights_at(step))

    def correct_model(self, step: int) -> LinearModel:
        before, after = self._weights_at(step - 1), self._weights_at(step)
        return self._model(self._correct(RecordedStep(step, before, after)))

    def rate_and_strength(self, step: int) -> tuple[float, float]:
        conventions = self.result.conventions
        size = len(self.batches[step - 1]) if "summed-batch" in conventions else 1
        share = 0.5 if "half-penalty" in conventions else 1.0
        return float(self.recording.rates[step - 1]) * size, self.recording.strength * share / size

    def comparison(self, step: int, correct: LinearModel) -> StepComparison | None:
        """None if the trace did not keep the step."""
        if not self.is_kept(step):
            return None
        theirs, before = self.model_at(step), self.model_at(step - 1)
        first_wrong = self.result.first_wrong_step
        precision = 1e-5 if self.recording.single_precision else 1e-10
        sizes = (np.abs(part).max() for m in (before, correct) for part in (m.weights, m.bias))
        # The check has the last word on the steps that it found right.
        allowed = precision * max(sizes) if first_wrong and step >= first_wrong else np.inf
        return StepComparison(
            theirs,
            correct,
            np.abs(theirs.weights - correct.weights) > allowed,
            np.abs(theirs.bias - correct.bias) > allowed,
        )

    def correct_curves(self, problem: Problem, plan: Plan) -> Work[Samples]:
        """The curves of a correct loop with the same starting weights, batches and conventions."""
        curves, weights, due = Curves(), self._weights_at(0), 0
        for step in range(plan.last_step + 1):
            if step:
                weights = self._correct(RecordedStep(step, weights, weights))
            if step == due:
                measures = measure(problem, self._model(weights), plan.settings)
                curves.add(sample(plan, step, measures, np.nan))
                due = next_sample(plan, step)
            yield Progress("Training the correct run", step / plan.last_step)
        return curves.samples

    def _weights_at(self, step: int) -> Weights:
        return self._known[self.latest_known(step)]

    def _correct(self, step: RecordedStep) -> Weights:
        from explorer.tracing.checking import correct_step  # The app starts without the checker.

        return correct_step(self.recording, step, self.result.conventions)

    def _model(self, weights: Weights) -> LinearModel:
        reordered = weights.weights[:, self.columns]
        bias = weights.bias[self.columns]
        return LinearModel(np.ascontiguousarray(reordered, float), bias.astype(float))
