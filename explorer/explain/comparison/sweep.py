"""The same experiment run to its end at each of a ladder of penalty strengths."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.measures import Measures
from explorer.engine.problem import Problem
from explorer.engine.run import train
from explorer.engine.trainer import Diverged, Stop
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.work import Work, reported_as

LADDER = (*(float(f"{figure}e{power}") for power in range(-6, 0) for figure in (1, 3)), 1.0)


class Trial(NamedTuple):
    strength: float
    weights: Floats
    """(features kept, columns)"""
    zeros: int
    measures: Measures
    diverged: Stop | None = None
    """If it did, the run has no end to report: its weights and accuracy are NaN."""

    @property
    def accuracy(self) -> float:
        """On the validation texts or, if there are none, on the training texts."""
        if self.diverged:
            return np.nan
        return (self.measures.validation or self.measures.training).accuracy


def sweep_key(experiment: Experiment, problem: Problem) -> object:
    """Equal for experiments whose sweeps are the same: they differ at most in λ."""
    plan = for_whole_run(experiment, {"strength": 0.0}).plan(problem)
    return problem, plan.settings, plan.interventions


def run_at(
    experiment: Experiment, problem: Problem, strength: float, kept: Indices | None = None
) -> Work[Trial]:
    """A whole run with this λ throughout, keeping the weights of `kept` or of every feature."""
    plan = for_whole_run(experiment, {"strength": strength}).plan(problem)
    training, diverged = train(problem, plan, plan.last_step), None
    try:
        trainer = yield from reported_as("Training at each strength", training)
    except Diverged as end:
        trainer, diverged = end.trainer, end.stop
    model = trainer.model.frozen()
    kept_weights = model.weights if kept is None else model.weights[kept]
    return Trial(
        strength,
        kept_weights * np.nan if diverged else kept_weights,
        model.zeros,
        trainer.measures(),
        diverged,
    )
