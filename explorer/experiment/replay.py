"""A student's trace as a run that the window can play, beside the correct steps."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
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
from explorer.tracing.checking import correct_run, correct_step, nearest_rule
from explorer.tracing.recording import RecordedStep, Recording, Weights
from explorer.tracing.reference import Reference, Rule
from explorer.tracing.result import CheckResult
from explorer.tracing.steps import CheckedStep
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
        return self._model(self._known[self.latest_known(step)])

    def correct_model(self, step: int) -> LinearModel | None:
        if not self.is_kept(step):
            return None
        rule, checked = self._rule, CheckedStep(self.recording, self._recorded(step))
        two_sigmoids = rule.formula.convention == "one-against-the-rest" and len(self.columns) == 2
        if two_sigmoids or rule.timing == "penalty-before-gradient":
            return None
        if self.recording.loss != "cross-entropy" and checked.has_tie(
            rule.formula, checked.scores()
        ):
            return None
        return self._model(correct_step(self.recording, self._recorded(step)))

    def rate_and_strength(self, step: int) -> tuple[float, float]:
        reference, size = self._reference, len(self.batches[step - 1])
        times = reference.batch_factor(size)
        return float(self.recording.rates[step - 1]) * times, reference.strength(size) / times

    def comparison(self, step: int) -> StepComparison | None:
        """None if the trace did not keep the step."""
        if not self.is_kept(step):
            return None
        recorded = self._recorded(step)
        checked, correct = (
            CheckedStep(self.recording, recorded),
            correct_step(self.recording, recorded),
        )
        # At a tie there is more than one correct step.
        if step != self.result.first_wrong_step and Reference(self.recording, self._rule).accepts(
            checked
        ):
            correct = recorded.after
        ours, theirs, allowed = map(self._model, (correct, recorded.after, checked.tolerance))
        return StepComparison(
            theirs,
            ours,
            np.abs(theirs.weights - ours.weights) > allowed.weights,
            np.abs(theirs.bias - ours.bias) > allowed.bias,
        )

    def correct_curves(self, problem: Problem, plan: Plan) -> Work[Samples]:
        """The curves of a correct loop with the same starting weights, batches and conventions."""
        curves, due = Curves(), 0
        run = chain([self._known[0]], correct_run(self.recording))
        for step, weights in zip(range(plan.last_step + 1), run, strict=False):
            if step == due:
                measures = measure(problem, self._model(weights), plan.settings)
                curves.add(sample(plan, step, measures, np.nan))
                due = next_sample(plan, step)
            yield Progress("Training the correct run", step / plan.last_step)
        return curves.samples

    @property
    def _rule(self) -> Rule:
        return self._reference.rule

    @cached_property
    def _reference(self) -> Reference:
        return Reference(self.recording, nearest_rule(self.recording))

    def _recorded(self, step: int) -> RecordedStep:
        return RecordedStep(step, self._known[step - 1], self._known[step])

    def _model(self, weights: Weights) -> LinearModel:
        reordered = weights.weights[:, self.columns]
        bias = weights.bias[self.columns]
        return LinearModel(np.ascontiguousarray(reordered, float), bias.astype(float))
