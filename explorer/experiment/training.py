"""Training in one go, for the commands and for scripts."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.engine.measures import Fit, fit
from explorer.engine.model import LinearModel
from explorer.engine.problem import Examples, Problem
from explorer.engine.run import train
from explorer.engine.settings import Output
from explorer.errors import Refusal, option
from explorer.experiment.advice import Ending, symptom_of
from explorer.experiment.assessment import Assessment, assess, cross_validate, prepare
from explorer.experiment.checks import check_names, check_test_classes, checked_step
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.learners.bayes import Bayes, BernoulliBayes
from explorer.learners.catalogue import LEARNERS
from explorer.learners.fitted import Fitted, Quality, margin, quality
from explorer.learners.settings import LearnerName
from explorer.work import Work

PARTS = ("train", "validation", "test")


@dataclass(frozen=True)
class Outcome:
    """What SGD found."""

    dataset: Dataset
    model: Model
    steps: int
    objective: float
    nonzero_weights: int
    fits: dict[str, Fit | None]
    """By part: train, validation and test."""
    ending: Ending
    scores: dict[str, Floats]
    """By part, for those that have texts."""

    def summary(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "objective": self.objective,
            "nonzero_weights": self.nonzero_weights,
            **_by_part(self, {part: _as_json(own) for part, own in self.fits.items() if own}),
        }


def _as_json(found: Fit) -> dict[str, float | None]:
    """Texts of a class that the model lacks have no loss, and JSON has no NaN."""
    return {**found._asdict(), "loss": None if np.isnan(found.loss) else found.loss}


def train_model(experiment: Experiment, until: int | Fraction | None = None) -> Work[Outcome]:
    """`until` is a step or, as a fraction, a point in epochs. Without it, the run is whole."""
    dataset = yield from Preparer().prepare(experiment.corpus, experiment.settings, with_map=False)
    problem = dataset.trainable()
    plan = experiment.plan(problem)
    step = plan.step_at(until) if isinstance(until, Fraction) else until
    trainer = yield from train(problem, plan, checked_step(plan, step))
    model = trainer.model.judged()
    settings, test = plan.segment(trainer.step).settings, problem.test
    measures = trainer.measures()
    scores = {name: model.scores(part.matrix) for name, part in _parts(problem).items()}
    fits = {
        "train": measures.training,
        "validation": measures.validation,
        "test": fit(problem, test, scores["test"], settings) if len(test) else None,
    }
    saved = Model.of(dataset, model)
    nonzero = model.size - model.zeros
    symptom = symptom_of(problem, settings, model, measures)
    ending = Ending(symptom, measures.validation or measures.training)
    return Outcome(dataset, saved, trainer.step, measures.objective, nonzero, fits, ending, scores)


@dataclass(frozen=True)
class Fitting:
    """What a learner other than SGD found."""

    learner: LearnerName
    choices: dict[str, Any]
    """The settings that it used."""
    dataset: Dataset
    fitted: Fitted
    margin: float | None
    qualities: dict[str, Quality | None]
    """By part: train, validation and test."""
    scores: dict[str, Floats]

    @property
    def model(self) -> Model:
        fitted = self.fitted
        if not fitted.finite:
            raise Refusal(
                f"{fitted.remark} To save a model, give " + option("add_k") + " a value above 0."
            )
        model = Model.of(self.dataset, LinearModel(fitted.weights, fitted.bias))
        return replace(model, output=self.output, binary=isinstance(fitted, BernoulliBayes))

    @property
    def output(self) -> Output:
        problem, fitted = self.dataset.trainable(), self.fitted
        if isinstance(fitted, Bayes) and len(fitted.bias) > 1 and not problem.multi_label:
            return "softmax"  # Its scores are log P(c, d), which only softmax turns into P(c | d).
        return problem.output

    def summary(self) -> dict[str, Any]:
        return {
            "learner": self.learner,
            "settings": self.choices,
            "margin": self.margin,
            "remark": self.fitted.remark,
            **_by_part(self, {part: own._asdict() for part, own in self.qualities.items() if own}),
        }


def fit_learner(experiment: Experiment) -> Work[Fitting]:
    """The learner that the settings name, on the same split as SGD's run."""
    settings = experiment.settings
    dataset = yield from prepare(experiment, Preparer())
    problem, learner = dataset.trainable(), LEARNERS[settings.learner]
    fitted = yield from learner.fit(problem, settings)
    qualities: dict[str, Quality | None] = dict.fromkeys(PARTS)
    scores = {}
    for name, part in _parts(problem).items():
        scores[name] = fitted.scores(part.matrix)
        qualities[name] = quality(problem, part, scores[name])
    choices, least = learner.choices(settings), margin(problem, fitted)
    return Fitting(settings.learner, choices, dataset, fitted, least, qualities, scores)


def learn(experiment: Experiment, step: int | None = None) -> Work[Outcome | Fitting]:
    """By SGD or by another learner, as the settings say."""
    check_test_classes(experiment.corpus)
    settings = experiment.settings
    if settings.learner != "sgd" and step is not None:
        raise Refusal(
            f"Only SGD has steps, not {settings.learner}. Leave out " + option("step") + "."
        )
    work = train_model(experiment, step) if settings.learner == "sgd" else fit_learner(experiment)
    result: Outcome | Fitting = yield from work
    check_names(settings, result.dataset)
    return result


def assessments(result: Outcome | Fitting) -> dict[str, Assessment]:
    """By part, for those that have texts."""
    problem = result.dataset.trainable()
    return {
        name: assess(problem, own, result.scores[name]) for name, own in _parts(problem).items()
    }


def fold_summary(
    experiment: Experiment, folds: int | None, step: int | None
) -> Work[dict[str, dict[str, list[float]]]]:
    """What cross-validation adds to a summary, if it is asked for."""
    if folds is None:
        return {}
    if step is not None:
        raise Refusal(
            "Each fold trains to the end, so "
            + option("step")
            + " cannot go with "
            + option("folds")
            + ". Lower the epochs instead."
        )
    found = yield from cross_validate(experiment, folds)
    accuracy, f1 = [own.accuracy for own in found], [own.macro_f1 for own in found]
    return {"cross_validation": {"accuracy": accuracy, "macro_f1": f1}}


def _parts(problem: Problem) -> dict[str, Examples]:
    parts = zip(PARTS, (problem.training, problem.validation, problem.test), strict=True)
    return {name: part for name, part in parts if len(part)}


def _by_part(result: Outcome | Fitting, more: dict[str, dict[str, Any]]) -> dict[str, Any]:
    found = {name: more[name] | own.summary() for name, own in assessments(result).items()}
    return {name: found.get(name) for name in PARTS}
