"""What every learner offers. Callers use only this, and never ask which learner they have."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, NamedTuple

from explorer.engine.losses import calibrated
from explorer.engine.measures import Samples
from explorer.engine.model import LinearModel
from explorer.engine.network import Classifier
from explorer.engine.plan import Intervention
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName, Output, TrainSettings
from explorer.errors import Refusal, message
from explorer.learners.fitted import Fitted, margin
from explorer.work import Work, in_one_go


class FitRequest(NamedTuple):
    """What a learner is asked to do."""

    settings: TrainSettings
    interventions: tuple[Intervention, ...] = ()
    until: int | Fraction | None = None
    """A step or, as a fraction, a number of epochs. None is the end of the run."""
    with_curves: bool = False


class Solution(NamedTuple):
    """What a learner found."""

    model: Classifier
    loss: LossName | None
    """The loss that it lowered. A learner that only counts has none."""
    remark: str = ""
    """What the user should know about how the search ended."""
    step: int | None = None
    """How many steps were taken, by a learner that takes steps."""
    curves: Samples | None = None


@dataclass(frozen=True, kw_only=True)
class Learner(ABC):
    """A way to find a model's weights."""

    name: str
    """The value of --learner."""
    title: str
    idea: str
    """How it works, in a sentence or two for the screen."""
    preparation: Mapping[str, Any] = field(default_factory=dict)
    """The feature settings that it needs, where the user has left them open."""
    generative: bool = False
    """Whether its scores are log P(c, d), which Bayes' rule turns into probabilities."""
    reads_presence: bool = False
    """Whether its model takes every value above 0 for 1."""

    has_steps: ClassVar = False
    """Whether it has a run, with curves and steps that can be visited."""

    @abstractmethod
    def fit(self, problem: Problem, request: FitRequest) -> Work[Solution]: ...

    @abstractmethod
    def settings_used(self, settings: TrainSettings) -> set[str]:
        """The settings that can change its predictions, apart from those of the features."""

    @abstractmethod
    def facts(self, problem: Problem, request: FitRequest, solution: Solution) -> dict[str, Any]:
        """What `train --json` says about the search, beside the figures for each part."""

    @abstractmethod
    def sentences(self, facts: Mapping[str, Any], solution: Solution) -> list[str]:
        """The same facts, as `train` prints them."""

    def model_title(self, settings: TrainSettings, output: Output | None) -> str:
        """What the model is called, and how it was trained."""
        return self.title

    def output(self, problem: Problem) -> Output:
        """The function that turns its scores into probabilities."""
        competing = self.generative and len(problem.columns) > 1 and not problem.multi_label
        return "softmax" if competing else problem.output

    def calibrated(self, problem: Problem, solution: Solution) -> bool:
        """Whether its squashed scores are meant as probabilities."""
        return self.generative or calibrated(solution.loss or "", len(problem.classes))


@dataclass(frozen=True, kw_only=True)
class Solver(Learner):
    """A learner that finds a linear model in one go, with no steps to look at."""

    solve: Callable[..., Work[Fitted]]
    """Takes the problem, and then each of `settings` by its name."""
    settings: tuple[str, ...] = ()
    loss: LossName | None = None
    """The loss that it lowers, if it does more than count."""

    def fit(self, problem: Problem, request: FitRequest) -> Work[Solution]:
        if isinstance(request.until, int):
            raise Refusal(
                message("Only SGD has steps, not {name}. Leave out {--step}.", name=self.name)
            )
        fitted = yield from self.solve(problem, **self._choices(request.settings))
        return Solution(fitted, self.loss, fitted.remark)

    def settings_used(self, settings: TrainSettings) -> set[str]:
        return {
            *self.settings,
            "output",
            "positive",
            "threshold",
            *(["class_weight"] if self.loss else []),
        }

    def _choices(self, settings: TrainSettings) -> dict[str, Any]:
        return {name: getattr(settings, name) for name in self.settings}

    def facts(self, problem: Problem, request: FitRequest, solution: Solution) -> dict[str, Any]:
        assert isinstance(solution.model, LinearModel)
        return {
            "settings": self._choices(request.settings),
            "margin": margin(problem, solution.model),
            "remark": solution.remark,
        }

    def sentences(self, facts: Mapping[str, Any], solution: Solution) -> list[str]:
        used = [f"{name.replace('_', ' ')} = {value}" for name, value in facts["settings"].items()]
        sentences = [f"It used {', '.join(used)}."] if used else []
        if facts["margin"] is None:
            sentences.append("It has no margin.")
        else:
            sentences.append(f"Its margin on the training texts is {facts['margin']:.4f}.")
        return [*sentences, solution.remark] if solution.remark else sentences


def by_counting(solve: Callable[..., Fitted]) -> Callable[..., Work[Fitted]]:
    """For a learner that is quick enough to need no progress of its own."""

    def as_work(problem: Problem, **choices: Any) -> Work[Fitted]:
        return in_one_go(partial(solve, problem, **choices), "Counting")

    return as_work
