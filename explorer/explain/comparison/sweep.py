"""The same experiment run to its end at each of several values of one setting."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.settings import Metric
from explorer.engine.trainer import Diverged
from explorer.experiment.assessment import Assessment
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.preparing import Preparer
from explorer.experiment.training import fit
from explorer.experiment.uncertainty import NOISE, interval, p_value
from explorer.explain.comparison.pins import Candidate, Outcome
from explorer.work import Work, reported_as

STRENGTHS = (*(float(f"{figure}e{power}") for power in range(-6, 0) for figure in (1, 3)), 1.0)
_RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0)


class Trial(NamedTuple):
    value: float
    weights: Floats | None = None
    """(features kept, columns). A run that diverged has no end to report, and so none of these."""
    zeros: float = np.nan
    training: Assessment | None = None
    validation: Assessment | None = None
    interval: tuple[float, float] | None = None
    """That of the metric on the validation texts."""

    @property
    def diverged(self) -> bool:
        return self.training is None


def values_to_try(setting: str, texts: int) -> tuple[float, ...]:
    if setting == "batch_size":
        base = 2 if texts <= 1024 else 4
        return (*(base**power for power in range(12) if base**power < texts), texts)
    return {"strength": STRENGTHS, "learning_rate": _RATES, "training_share": _SHARES}[setting]


def sweep_key(experiment: Experiment, setting: str) -> Hashable:
    """Equal for experiments whose sweeps are the same: they differ at most in that setting."""
    same_value = for_whole_run(experiment, {setting: 1, "learner": "sgd"})
    return setting, Candidate(same_value, Fraction(0)).key


def run_at(
    experiment: Experiment,
    setting: str,
    value: float,
    metric: Metric,
    kept: Indices | None,
    preparer: Preparer,
) -> Work[Trial]:
    """A whole run of SGD with this value, keeping the weights of `kept` or of every feature."""
    experiment = for_whole_run(experiment, {setting: value, "learner": "sgd"})
    try:
        trained = yield from reported_as(
            "Training at each value", fit(experiment, preparer=preparer)
        )
    except Diverged:
        return Trial(value)
    _, training, validation = Outcome.of(trained)
    weights = trained.model.layers[0].weights
    ends = (yield from interval(validation, metric)) if validation else None
    kept_weights = weights if kept is None else weights[kept]
    return Trial(value, kept_weights, trained.model.zeros, training, validation, ends)


def best_of(trials: Sequence[Trial], metric: Metric) -> Work[tuple[Trial, int] | None]:
    """The best on the validation texts, and how many others it may lead only by chance."""
    found = [(trial, trial.validation) for trial in trials if trial.validation]
    if not found:
        return None
    best, top = max(reversed(found), key=lambda pair: pair[1].by(metric))
    level = 0
    for _, other in found:
        if other is not top:
            p = yield from p_value(top, other, metric)
            if p > NOISE:
                level += 1
    return best, level
