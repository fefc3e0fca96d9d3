"""Which texts and settings each step of a run has, worked out without training."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, repeat
from typing import Any, Literal, NamedTuple

from pydantic import Field, field_validator

from explorer import limits
from explorer.engine.losses import SOFTMAX_ONLY
from explorer.engine.network import unit_name
from explorer.engine.problem import Problem
from explorer.engine.settings import StepSettings, TrainSettings
from explorer.errors import Refusal, message
from explorer.options import Options

LARGEST_WEIGHT = 1e9


class SetWeight(Options):
    feature: str | None
    """The input that it weighs. None is the bias."""
    column: str
    """The class that the weight scores, or the hidden unit that it feeds."""
    value: float = Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)
    layer: Literal["hidden", "output"] | None = None
    """In a network. The output layer's inputs are the units. None is a linear model."""


class Place(NamedTuple):
    """Where a weight is in a model."""

    layer: int
    row: int | None
    column: int


class Intervention(Options):
    """A change by the user after `step` steps: new settings from then on, or new weights."""

    step: int = Field(ge=0)
    settings: dict[str, Any] = Field(default_factory=dict)
    weights: tuple[SetWeight, ...] = ()

    @field_validator("settings")
    @classmethod
    def _may_change_mid_run(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if settings.get("loss") in SOFTMAX_ONLY and settings.get("output") == "softmax":
            # The loss implied that output. Whether the run has it is for `trouble` to say.
            settings = {name: value for name, value in settings.items() if name != "output"}
        checked = StepSettings().with_values(settings)
        return {name: getattr(checked, name) for name in settings}

    def weights_in(self, problem: Problem, settings: TrainSettings) -> dict[Place, SetWeight]:
        """The weights that the model still has. A word, class or layer may have been removed."""
        if not self.weights:
            return {}
        features, columns = problem.features, problem.columns
        units = [unit_name(unit) for unit in range(settings.hidden)]
        layers: dict[str | None, tuple[Sequence[str], Sequence[str]]] = {None: (features, columns)}
        if units:
            layers = {"hidden": (features, units), "output": (units, columns)}
        found = {}
        for number, (layer, (inputs, outputs)) in enumerate(layers.items()):
            row_of: dict[str | None, int | None] = {name: at for at, name in enumerate(inputs)}
            if settings.bias:
                row_of[None] = None
            column_of = {name: at for at, name in enumerate(outputs)}
            for weight in self.weights:
                if (
                    weight.layer == layer
                    and weight.feature in row_of
                    and weight.column in column_of
                ):
                    found[Place(number, row_of[weight.feature], column_of[weight.column])] = weight
        return found

    def restarts_penalty(self, problem: Problem, settings: TrainSettings) -> bool:
        """Whether L1's cumulative penalty starts afresh."""
        changed = self.settings.keys() & {"penalty", "strength", "optimiser"}
        return bool(changed or self.weights_in(problem, settings))


class Segment(NamedTuple):
    """A stretch of the run with the same settings."""

    start: int
    """The steps done before it."""
    seen: int
    """The texts seen before it, over all epochs."""
    settings: TrainSettings
    batch_size: int

    def rates(self, epoch: int, step: int) -> Iterator[float]:
        """η for step number `step`, and for each later step of its epoch."""
        rate, schedule = self.settings.learning_rate, self.settings.schedule
        if schedule == "inverse-step":
            return (rate / t for t in count(step))
        if schedule == "inverse-root":
            return (rate / math.sqrt(t) for t in count(step))
        return repeat(rate / (1 + epoch) if schedule == "inverse" else rate)


class Plan:
    def __init__(
        self, texts: int, settings: TrainSettings, interventions: Sequence[Intervention] = ()
    ) -> None:
        self.texts = texts
        self.settings = settings
        self.interventions = tuple(sorted(interventions, key=lambda change: change.step))
        self.segments = [self._segment(0, 0, settings)]
        for change in self.interventions:
            settings = settings.changed(**change.settings)
            self.segments.append(self._segment(change.step, self.seen(change.step), settings))
        self.last_step = self.step_at(self.settings.epochs)
        self.step_limit = self.step_at(limits.EPOCHS)

    def segment(self, step: int) -> Segment:
        """The segment in force once `step` steps are done."""
        return self.segments[
            bisect_right(self.segments, step, key=lambda segment: segment.start) - 1
        ]

    def seen(self, step: int) -> int:
        """How many texts the first `step` steps take, over all epochs."""
        segment = self.segment(step)
        size, steps = segment.batch_size, step - segment.start
        # A segment may start in the middle of an epoch, which it finishes first.
        rest_of_epoch = -segment.seen % self.texts
        steps_to_finish = math.ceil(rest_of_epoch / size)
        if steps < steps_to_finish:
            return segment.seen + steps * size
        epochs, steps = divmod(steps - steps_to_finish, math.ceil(self.texts / size))
        return segment.seen + rest_of_epoch + epochs * self.texts + steps * size

    def epochs_at(self, step: int) -> Fraction:
        return Fraction(self.seen(step), self.texts)

    def step_at(self, epochs: Fraction | float) -> int:
        """The first step by which `epochs` passes over the texts are done."""
        seen = math.ceil(epochs * self.texts)
        segment = self.segments[
            bisect_right(self.segments, seen, key=lambda segment: segment.seen) - 1
        ]
        size, texts = segment.batch_size, seen - segment.seen
        in_first_epoch = min(texts, -segment.seen % self.texts)
        whole_epochs, in_last_epoch = divmod(texts - in_first_epoch, self.texts)
        return (
            segment.start
            + math.ceil(in_first_epoch / size)
            + whole_epochs * math.ceil(self.texts / size)
            + math.ceil(in_last_epoch / size)
        )

    def checked_step(self, step: int | None) -> int:
        """A step that the user has asked for. None stands for the last."""
        if step is not None and not 0 <= step <= self.last_step:
            raise Refusal(
                message(
                    "The run has steps 0 to {last_step}. Choose one, or raise {--epochs}.",
                    last_step=self.last_step,
                )
            )
        return self.last_step if step is None else step

    def epoch_end(self, step: int) -> int:
        """The next step after `step` that ends an epoch."""
        return self.step_at(self.seen(step) // self.texts + 1)

    def same_steps(self, other: "Plan") -> bool:
        """Whether the two differ at most in where they end."""
        differing = self.settings.differences(other.settings) - {"epochs", "output", "threshold"}
        same_kind = type(self) is type(other)
        return same_kind and not differing and self.interventions == other.interventions

    def trouble(self, problem: Problem) -> str:
        """Why this plan cannot run on `problem`, and what to change. Empty if it can."""
        features, units = len(problem.features), self.settings.hidden
        if (weights := (features + len(problem.columns)) * units) > limits.WEIGHTS:
            return (
                f"{features:,} features and {units} hidden units need {weights:,} weights, "
                f"which is more than the limit of {limits.WEIGHTS:,}. Use fewer units, raise "
                "the minimum count, or leave out bigrams."
            )
        for segment in self.segments:
            if problem.output == "sigmoid" and segment.settings.loss in SOFTMAX_ONLY:
                needs = f"The {segment.settings.loss} loss needs softmax"
                advice = "choose another loss"
                if segment is not self.segments[0]:
                    advice = f"clear the change of loss at step {segment.start:,}"
                if problem.multi_label:
                    return f"{needs}, which cannot give a text several labels. Please {advice}."
                return f"{needs}, but the output is sigmoid. Choose softmax, or {advice}."
        return ""

    def _segment(self, start: int, seen: int, settings: TrainSettings) -> Segment:
        size = self.texts if settings.batch_size == "all" else min(settings.batch_size, self.texts)
        return Segment(start, seen, settings, size)
