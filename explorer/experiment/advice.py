"""Detecting a run that has gone wrong, and finding better settings by trying them."""

import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.engine import metrics
from explorer.engine.losses import LOSSES
from explorer.engine.measures import Measures, PartScores, measure
from explorer.engine.network import Classifier
from explorer.engine.optimisers import OPTIMISERS
from explorer.engine.problem import Problem
from explorer.engine.settings import METRIC_NAMES, Metric, StepSettings
from explorer.engine.trainer import Diverged
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.preparing import Preparer
from explorer.experiment.starting import LONG, USUAL_RATE, rate_for
from explorer.experiment.training import Trained, fit
from explorer.wording import percent, proportion
from explorer.work import Work

NEARLY_ALL = 0.95
_MOST_TEXTS = 2000
"""With more training texts than this, the predicted classes are checked on a sample."""
_NOISE = 0.02
"""How much accuracy a more stable run may lose and still count as better."""


class Symptom(NamedTuple):
    kind: Literal["unstable", "one class"]
    text: str


class Ending(NamedTuple):
    symptom: Symptom | None
    figures: PartScores
    """On the validation texts or, with none, on the training texts."""


class Advice(NamedTuple):
    symptom: Symptom
    changes: dict[str, Any]
    """Settings that were tried and did better. Empty if none did."""
    gain: str = ""


def symptom_of(
    problem: Problem, settings: StepSettings, model: Classifier, measures: Measures
) -> Symptom | None:
    """What is wrong with a model that has had at least an epoch."""
    training, validation = measures.training, measures.validation
    start = _untrained_loss(problem, settings)
    # The perceptron starts with no loss, and its answers do not depend on the rate.
    if start > 0:
        if training.loss > 1.1 * start:
            return _unstable("training")
        # Overfitting raises the validation loss too, but with steps of an ordinary size.
        if validation and validation.loss > 1.5 * start and _overshoots(problem, settings):
            return _unstable("validation")
    return _one_class(problem, model)


def ending_of(trained: Trained) -> Ending:
    problem, settings = trained.problem, trained.experiment.settings_at(trained.solution.step or 0)
    measures = measure(problem, trained.model, settings)
    symptom = symptom_of(problem, settings, trained.model, measures)
    return Ending(symptom, measures.validation or measures.training)


def _tried(experiment: Experiment, preparer: Preparer) -> Work[Ending]:
    try:
        return ending_of((yield from fit(experiment, preparer=preparer)))
    except Diverged:
        diverges = Symptom("unstable", "This run is unstable: it diverges.")
        return Ending(diverges, PartScores(math.inf, 0, 0))


def advise_on(trained: Trained) -> Work[Advice | None]:
    """For a run of SGD that has reached its end."""
    return advise(trained.experiment, trained.problem, ending_of(trained))


def advise(
    experiment: Experiment, problem: Problem, ending: Ending | None = None
) -> Work[Advice | None]:
    """None if the run ends well, or if weights were set by hand, so that no setting is to blame."""
    if any(change.weights for change in experiment.interventions):
        return None
    preparer, metric = Preparer(), problem.metric(experiment.settings.metric)
    symptom, old = ending or (yield from _tried(experiment, preparer))
    if symptom is None:
        return None
    for changes in _candidate_changes(experiment, problem, symptom):
        remaining_symptom, new = yield from _tried(for_whole_run(experiment, changes), preparer)
        more_stable = new.loss < old.loss and new.by(metric) >= old.by(metric) - _NOISE
        more_accurate = (new.by(metric), -new.loss) > (old.by(metric), -old.loss)
        if not remaining_symptom and (more_stable if symptom.kind == "unstable" else more_accurate):
            part = "validation" if len(problem.validation) else "training"
            return Advice(symptom, changes, _gain(part, metric, new, old))
    return Advice(symptom, {})


def _gain(part: str, metric: Metric, new: PartScores, old: PartScores) -> str:
    written = percent if metric == "accuracy" else proportion
    gain = (
        f"a {part} {METRIC_NAMES[metric]} of {written(new.by(metric))} and a loss of {new.loss:.3f}"
    )
    if math.isfinite(old.loss):
        gain += f", instead of {written(old.by(metric))} and {old.loss:,.3f}"
    return gain


def _candidate_changes(
    experiment: Experiment, problem: Problem, symptom: Symptom
) -> Iterator[dict[str, Any]]:
    """Changes of settings to try: each alone, the most promising first, and then all together."""
    settings, usual = experiment.settings, StepSettings()
    segments = [segment.settings for segment in experiment.plan(problem).segments]
    square = mean_square(problem)
    starting_rate = OPTIMISERS[segments[-1].optimiser].starting_rate
    rate = starting_rate(rate_for(square))
    candidates: list[dict[str, Any]] = []
    if settings.designs and settings.scale is False and square > LONG:
        candidates.append({"scale": True})
    if any(segment.learning_rate > rate for segment in segments):
        candidates.append({"learning_rate": rate})
    if any(segment.penalty != "none" and segment.strength > usual.strength for segment in segments):
        candidates.append({"strength": usual.strength})
    if all(segment.learning_rate < rate for segment in segments):
        candidates.append({"learning_rate": rate})
    if settings.words and settings.values == "counts" and square > LONG:
        distinct = problem.training.matrix.nnz / len(problem.training)
        candidates.append(
            {"values": "presence", "learning_rate": starting_rate(rate_for(distinct))}
        )
    if symptom.kind == "one class" and any(segment.batch_size != 1 for segment in segments):
        candidates.append({"batch_size": 1})
    if symptom.kind == "one class" and problem.unbalanced and not problem.class_weights:
        candidates.append({"class_weight": "balanced"})
    if not settings.shuffle:
        candidates.insert(0, {"shuffle": True})
    yield from candidates
    together = {name: value for candidate in candidates for name, value in candidate.items()}
    if "scale" in together and "learning_rate" in together:
        together["learning_rate"] = starting_rate(USUAL_RATE)
    if together and together not in candidates:
        yield together
    further = float(f"{rate * (0.1 if symptom.kind == 'unstable' else 10):g}")
    if further != settings.learning_rate:
        yield {"learning_rate": further}


def _unstable(part: str) -> Symptom:
    return Symptom("unstable", f"This run is unstable: its {part} loss ends higher than it began.")


def _untrained_loss(problem: Problem, settings: StepSettings) -> float:
    """With scores of zero, every text has the same loss."""
    targets = problem.training.targets[:1]
    return LOSSES[problem.output, settings.loss].value(np.zeros(targets.shape), targets).item()


def _overshoots(problem: Problem, settings: StepSettings) -> bool:
    """Whether the rate is higher than any starting settings would make it for such texts."""
    starting_rate = OPTIMISERS[settings.optimiser].starting_rate
    return settings.learning_rate > starting_rate(
        USUAL_RATE * LONG / max(mean_square(problem), 1e-9)
    )


def _one_class(problem: Problem, model: Classifier) -> Symptom | None:
    training = problem.training
    some = np.linspace(0, len(training) - 1, min(len(training), _MOST_TEXTS)).astype(np.intp)
    chosen = problem.task.predict(model.scores(training.matrix[some]))
    answer = metrics.commonest(chosen)
    predicted_share = metrics.all_right(chosen, answer).mean()
    true_share = metrics.all_right(training.truth[some], answer).mean()
    # Where nearly every text has that class, giving it to them is right.
    if predicted_share < NEARLY_ALL or 1 - predicted_share >= (1 - true_share) / 4:
        return None
    names = ", ".join(problem.classes[at] for at in np.flatnonzero(answer))
    label = f"“{names[:40]}”" if names else "no label"
    every = "every" if predicted_share == 1 else "nearly every"
    text = f"At the end of this run, the model predicts {label} for {every} training text."
    return Symptom("one class", text)


def mean_square(problem: Problem) -> float:
    """The mean of ‖x‖² over the training texts."""
    values = problem.training.matrix.data
    return float(values @ values) / len(problem.training)
