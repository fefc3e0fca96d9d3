"""The same experiment run to its end at each of a ladder of one setting's values."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.measures import Measures
from explorer.engine.problem import Problem
from explorer.engine.run import train
from explorer.engine.trainer import Diverged, Stop
from explorer.experiment.assessment import Assessment
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.preparing import Preparer
from explorer.explain.comparison.pins import validated
from explorer.work import Work, reported_as

LADDER = (*(float(f"{figure}e{power}") for power in range(-6, 0) for figure in (1, 3)), 1.0)
_RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0)


class Trial(NamedTuple):
    value: float
    weights: Floats
    """(features kept, columns)"""
    zeros: int
    measures: Measures
    texts: int
    validation: Assessment | None
    diverged: Stop | None = None
    """If it did, the run has no end to report: its weights and accuracy are NaN."""

    @property
    def accuracy(self) -> float:
        """On the validation texts or, if there are none, on the training texts."""
        if self.diverged:
            return np.nan
        return (self.measures.validation or self.measures.training).accuracy


def ladder_of(setting: str, texts: int) -> tuple[float, ...]:
    if setting == "batch_size":
        base = 2 if texts <= 1024 else 4
        return (*(base**power for power in range(12) if base**power < texts), texts)
    return {"strength": LADDER, "learning_rate": _RATES, "training_share": _SHARES}[setting]


def sweep_key(experiment: Experiment, problem: Problem, setting: str) -> object:
    """Equal for experiments whose sweeps are the same: they differ at most in that setting."""
    levelled = for_whole_run(experiment, {setting: 1})
    if setting == "training_share":
        return levelled
    plan = levelled.plan(problem)
    return setting, problem, plan.settings, plan.interventions


def run_at(
    experiment: Experiment,
    problem: Problem,
    value: float,
    kept: Indices | None = None,
    setting: str = "strength",
) -> Work[Trial | None]:
    """A whole run with this value throughout, keeping the weights of `kept` or of every feature.

    None if it leaves too few texts to train on.
    """
    experiment = for_whole_run(experiment, {setting: value})
    if setting == "training_share":
        fewer = yield from Preparer().prepare(
            experiment.corpus, experiment.settings, with_map=False
        )
        if fewer.problem is None:
            return None
        problem = fewer.problem
    plan = experiment.plan(problem)
    training, diverged = train(problem, plan, plan.last_step), None
    try:
        trainer = yield from reported_as("Training at each value", training)
    except Diverged as end:
        trainer, diverged = end.trainer, end.stop
    model = trainer.model.judged()
    weights = model.layers[0].weights
    kept_weights = weights if kept is None else weights[kept]
    return Trial(
        value,
        kept_weights * np.nan if diverged else kept_weights,
        model.zeros,
        trainer.measures(),
        len(problem.training),
        None if diverged else validated(problem, model.scores(problem.validation.matrix)),
        diverged,
    )
