"""Training straight to the end, for the commands and for scripts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.measures import Fit, fit, measure
from explorer.engine.run import train
from explorer.experiment.dataset import Preparer
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.work import Work


@dataclass(frozen=True)
class Outcome:
    model: Model
    steps: int
    objective: float
    nonzero_weights: int
    fits: dict[str, Fit | None]
    """By part: train, validation and test."""

    def summary(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "objective": self.objective,
            "nonzero_weights": self.nonzero_weights,
            **{part: found and found._asdict() for part, found in self.fits.items()},
        }


def train_model(experiment: Experiment) -> Work[Outcome]:
    dataset = yield from Preparer().prepare(experiment.corpus, experiment.settings, with_map=False)
    problem = dataset.trainable()
    plan = experiment.plan(problem)
    trainer = yield from train(problem, plan, plan.last_step)
    weights, bias = trainer.weights.matrix(), trainer.weights.biases()
    settings, test = plan.stage(trainer.step).settings, problem.test
    measures = measure(problem, weights, bias, settings)
    fits = {
        "train": measures.training,
        "validation": measures.validation,
        "test": fit(problem, test, test.matrix @ weights + bias, settings) if len(test) else None,
    }
    model, nonzero = Model.of(dataset, weights, bias), int(np.count_nonzero(weights))
    return Outcome(model, trainer.step, measures.objective, nonzero, fits)
