"""Training straight to the end, for the commands and for scripts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.engine.measures import Fit, fit
from explorer.engine.run import train
from explorer.errors import Refusal, option
from explorer.experiment.advice import Ending, symptom_of
from explorer.experiment.assessment import prepare
from explorer.experiment.checks import check_names, check_test_classes
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.learners.bayes import Bayes
from explorer.learners.catalogue import LEARNERS
from explorer.learners.fitted import Fitted, Quality, margin, quality
from explorer.learners.settings import LearnerName
from explorer.work import Work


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

    def summary(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "objective": self.objective,
            "nonzero_weights": self.nonzero_weights,
            **{part: found and _as_json(found) for part, found in self.fits.items()},
        }


def _as_json(found: Fit) -> dict[str, float | None]:
    """Texts of a class that the model lacks have no loss, and JSON has no NaN."""
    return {**found._asdict(), "loss": None if np.isnan(found.loss) else found.loss}


def train_model(experiment: Experiment) -> Work[Outcome]:
    dataset = yield from Preparer().prepare(experiment.corpus, experiment.settings, with_map=False)
    problem = dataset.trainable()
    plan = experiment.plan(problem)
    trainer = yield from train(problem, plan, plan.last_step)
    model = trainer.model.frozen()
    settings, test = plan.segment(trainer.step).settings, problem.test
    measures = trainer.measures()
    fits = {
        "train": measures.training,
        "validation": measures.validation,
        "test": fit(problem, test, model.scores(test.matrix), settings) if len(test) else None,
    }
    saved = Model.of(dataset, model.weights.copy(), model.bias.copy())
    nonzero = model.weights.size - model.zeros
    symptom = symptom_of(problem, settings, model, measures)
    ending = Ending(symptom, measures.validation or measures.training)
    return Outcome(dataset, saved, trainer.step, measures.objective, nonzero, fits, ending)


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

    @property
    def model(self) -> Model:
        fitted = self.fitted
        if not fitted.finite:
            raise Refusal(
                f"{fitted.remark} To save a model, give " + option("add_k") + " a value above 0."
            )
        model = Model.of(self.dataset, fitted.weights.copy(), fitted.bias.copy())
        if isinstance(fitted, Bayes) and len(fitted.bias) > 1 and not model.multi_label:
            # Its scores are log P(c, d), which only softmax turns into P(c | d).
            return replace(model, output="softmax")
        return model

    def summary(self) -> dict[str, Any]:
        return {
            "learner": self.learner,
            "settings": self.choices,
            "margin": self.margin,
            "remark": self.fitted.remark,
            **{part: found and found._asdict() for part, found in self.qualities.items()},
        }


def fit_learner(experiment: Experiment) -> Work[Fitting]:
    """The learner that the settings name, on the same split as SGD's run."""
    settings = experiment.settings
    dataset = yield from prepare(experiment, Preparer())
    problem, learner = dataset.trainable(), LEARNERS[settings.learner]
    fitted = yield from learner.fit(problem, settings)
    parts = {"train": problem.training, "validation": problem.validation, "test": problem.test}
    qualities = {
        name: quality(problem, part, fitted.scores(part.matrix)) if len(part) else None
        for name, part in parts.items()
    }
    choices = learner.choices(settings)
    return Fitting(settings.learner, choices, dataset, fitted, margin(problem, fitted), qualities)


def learn(experiment: Experiment) -> Work[Outcome | Fitting]:
    """By SGD or by another learner, as the settings say."""
    check_test_classes(experiment.corpus)
    settings = experiment.settings
    work = train_model(experiment) if settings.learner == "sgd" else fit_learner(experiment)
    result: Outcome | Fitting = yield from work
    check_names(settings, result.dataset)
    return result
