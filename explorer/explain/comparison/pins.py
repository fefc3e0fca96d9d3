"""Runs that are kept to be compared, and how each does on the texts as they are now."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats
from explorer.engine.measures import SAMPLE, Fit, Measures, Samples, sample
from explorer.engine.network import Classifier, length_of
from explorer.engine.plan import Intervention
from explorer.engine.problem import Problem
from explorer.engine.run import Run
from explorer.errors import Refusal
from explorer.experiment.assessment import Assessment, assess, cross_validate, mcnemar, prepare
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import SHAPE_THE_RUN, Settings
from explorer.experiment.snapshot import Snapshot
from explorer.features.settings import CorruptionSettings, FeatureSettings, SplitSettings
from explorer.learners.catalogue import LEARNERS
from explorer.maps.settings import MapSettings
from explorer.work import Work

PIN_NAMES = "ABCDEF"
MOST_PINS = len(PIN_NAMES)
FOLDS = 5
NOISE = 0.05
"""A difference with a larger p than this is within noise."""


@dataclass(frozen=True, eq=False)
class Pin:
    """A run's settings, with its figures on the texts as they were when it was pinned."""

    settings: Settings
    interventions: tuple[Intervention, ...]
    training_texts: int
    samples: Samples
    """The curves up to the step at which it was pinned. Only SGD has more than one sample."""
    measures: Measures
    zeros: int
    length: float
    """‖W‖"""
    name: str = ""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Pin":
        return cls(
            snapshot.experiment.settings.changed(output=snapshot.problem.output, learner="sgd"),
            snapshot.plan.interventions,
            len(snapshot.problem.training),
            snapshot.curves_so_far(),
            snapshot.measures,
            snapshot.zeros,
            length_of(snapshot.model),
        )

    @property
    def point(self) -> Fraction:
        """The epochs done."""
        texts = self.training_texts
        return Fraction(round(min(self.samples["epochs"][-1], self.settings.epochs) * texts), texts)


class Recipe(NamedTuple):
    """All that a row's figures depend on."""

    experiment: Experiment
    point: Fraction

    @classmethod
    def of(cls, pin: Pin, present: Experiment) -> "Recipe":
        """Every row takes the present texts and split, so that all face the same texts."""
        settings = pin.settings.changed(**dict(present.settings.only(SplitSettings)))
        return cls(Experiment(present.corpus, settings, pin.interventions), pin.point)

    @property
    def key(self) -> Hashable:
        run = self.experiment
        return run.corpus, run.settings, repr(run.interventions), self.point

    @property
    def untrained(self) -> bool:
        run = self.experiment
        return run.settings.learner == "sgd" and not (self.point or run.interventions)

    def in_place_of(self, present: Experiment) -> Experiment:
        """This model, with the present settings of all that is not the model's."""
        own, names = self.experiment.settings, {*SHAPE_THE_RUN, "learner", "add_k"}
        if own.train_on_axes or present.settings.train_on_axes:
            names |= MapSettings.model_fields.keys()
        settings = present.settings.changed(**{name: getattr(own, name) for name in names})
        return replace(self.experiment, settings=settings)


class Outcome(NamedTuple):
    pin: Pin
    """With its figures on the present texts."""
    weights: int
    validation: Assessment | None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Outcome":
        problem = snapshot.problem
        scores = snapshot.model.scores(problem.validation.matrix)
        return cls(Pin.of(snapshot), snapshot.model.size, validated(problem, scores))


def validated(problem: Problem, scores: Floats) -> Assessment | None:
    return assess(problem, problem.validation, scores) if len(problem.validation) else None


def run_row(recipe: Recipe) -> Work[Outcome]:
    experiment = recipe.experiment
    problem = (yield from prepare(experiment, Preparer())).trainable()
    settings = experiment.settings.changed(output=problem.output)
    if settings.learner == "sgd":
        plan = experiment.plan(problem)
        run = Run(problem, plan)
        yield from run.reach(min(plan.step_at(recipe.point), plan.last_step))
        if run.trainer.diverged:
            raise Refusal("The run diverged. Lower the learning rate.")
        model: Classifier = run.trainer.model.judged()
        measures = run.trainer.measures()
        earlier = run.curves.samples[run.curves.samples["step"] < run.step]
        samples = np.concatenate([earlier, sample(plan, run.step, measures, np.nan)])
    else:
        fitted = yield from LEARNERS[settings.learner].fit(problem, settings)
        if not fitted.finite:
            raise Refusal(fitted.remark or "This learner finds no line for these texts.")
        model = fitted
        training, held_out = (
            Fit(math.nan, float(problem.right(fitted.scores(part.matrix), part).mean()))
            if len(part)
            else None
            for part in (problem.training, problem.validation)
        )
        assert training is not None
        measures, samples = Measures(training, held_out, math.nan), np.full(1, np.nan, SAMPLE)
        samples["step"] = samples["epochs"] = 0
    texts, zeros, length = len(problem.training), model.zeros, length_of(model)
    pin = Pin(settings, experiment.interventions, texts, samples, measures, zeros, length)
    return Outcome(pin, model.size, validated(problem, model.scores(problem.validation.matrix)))


def majority_baseline(problem: Problem) -> Assessment | None:
    """Always the training texts' commonest class or, of several labels, each that most have."""
    training = problem.training
    if problem.multi_label:
        scores = (training.targets > 0).mean(axis=0) - 0.5
    else:
        counts = np.bincount(training.truth, minlength=len(problem.classes)).astype(float)
        scores = np.diff(counts) if problem.shares_a_column else counts
    return validated(problem, np.tile(scores, (len(problem.validation), 1)))


def baseline_in_folds(dataset: Dataset, folds: Sequence[Assessment]) -> list[Assessment]:
    """The majority baseline on the folds that a model was judged on."""
    rows, found = np.concatenate([fold.rows for fold in folds]), []
    for fold in folds:
        problem = Problem.of(
            csr_array((len(dataset.members), 1)),
            dataset.members,
            [np.setdiff1d(rows, fold.rows, assume_unique=True), fold.rows, rows[:0]],
            classes=dataset.classes,
            features=(),
            output=dataset.trainable().output,
            multi_label=dataset.corpus.multi_label,
        )
        found.append(majority_baseline(problem))
    return [own for own in found if own]


def cross_validate_row(recipe: Recipe) -> Work[list[Assessment]]:
    """A run that was pinned within an epoch finishes that epoch."""
    experiment = recipe.experiment
    if experiment.settings.learner == "sgd":
        settings = experiment.settings.changed(epochs=max(1, math.ceil(recipe.point)))
        experiment = replace(experiment, settings=settings)
    return cross_validate(experiment, FOLDS)


def pooled(folds: Sequence[Assessment]) -> Assessment:
    """Each text as the model that did not train on it judged it. F1 is the folds' mean."""
    rows = np.concatenate([fold.rows for fold in folds])
    right, order = np.concatenate([fold.right for fold in folds]), rows.argsort()
    return Assessment(rows[order], right[order], float(np.mean([own.macro_f1 for own in folds])))


def level_with(top: Assessment, other: Assessment) -> bool:
    return mcnemar(top.right, other.right) > NOISE


def pin_after(change: ClassChange, pin: Pin) -> Pin:
    """Its figures stay: they are those of the run as it was."""
    settings = change.settings(pin.settings)
    interventions = change.interventions(pin.interventions, settings)
    same = (settings, interventions) == (pin.settings, pin.interventions)
    return pin if same else replace(pin, settings=settings, interventions=interventions)


def differing_settings(own: Settings, rows: Sequence[Settings]) -> list[str]:
    """The settings that shape this row's model and another's, with different values."""
    return [
        name
        for name in Settings.model_fields
        if name in _heeded(own)
        and any(getattr(own, name) != getattr(row, name) and name in _heeded(row) for row in rows)
    ]


_INPUT = frozenset([*FeatureSettings.model_fields, *CorruptionSettings.model_fields])
_SGD = SHAPE_THE_RUN.difference(SplitSettings.model_fields)


def _heeded(settings: Settings) -> frozenset[str]:
    names = _INPUT.union(MapSettings.model_fields if settings.train_on_axes else ["train_on_axes"])
    if settings.learner != "sgd":
        return names.union(LEARNERS[settings.learner].settings)
    idle = {
        "strength": settings.penalty == "none",
        "momentum": settings.optimiser != "momentum",
        "activation": not settings.hidden,
    }
    return (names | _SGD) - {name for name in idle if idle[name]}
