"""Playing a run that another training loop took, from the batches and weights that it recorded."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.batches import ManyColumns
from explorer.engine.model import LinearModel, TrainableModel
from explorer.engine.optimisers import optimiser_of
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import Step, StepRecord, Trace, Trainer

_MOST_TRACED_STEPS = 20


class RecordedRun(Protocol):
    """Steps are numbered from 1. Weights are in the order of the problem's features and columns."""

    @property
    def batches(self) -> Sequence[Indices]: ...

    def model_at(self, step: int) -> LinearModel:
        """The latest weights that are known once `step` steps are done."""

    def correct_model(self, step: int) -> LinearModel | None:
        """What that step should make of the weights before it, if it uses the app's gradient."""

    def rate_and_strength(self, step: int) -> tuple[float, float]:
        """The η and λ with which the app's formulas give that step."""


class ReplayPlan(Plan):
    """Its batches may have any size. An epoch is as many texts as there are in the training set."""

    def __init__(self, texts: int, settings: TrainSettings, run: RecordedRun) -> None:
        self.run = run
        self._seen = np.cumsum([0, *map(len, run.batches)])
        super().__init__(texts, settings)

    def seen(self, step: int) -> int:
        return int(self._seen[min(step, len(self._seen) - 1)])

    def step_at(self, epochs: Fraction | float) -> int:
        step = int(self._seen.searchsorted(math.ceil(epochs * self.texts)))
        return min(step, len(self._seen) - 1)

    def same_steps(self, other: Plan) -> bool:
        return isinstance(other, ReplayPlan) and other.run is self.run


class ReplayTrainer(Trainer):
    """Its model holds the recorded weights. A step's record is the correct step from them."""

    plan: ReplayPlan

    def advance(self, most: int, seconds: float = math.inf) -> Step:
        self.step += most
        self._intervene()
        return self._step(self.step)

    def record_step(self) -> StepRecord:
        step, run = self.advance(1), self.plan.run
        before = self._trainable(run.model_at(self.step - 1))
        if correct := run.correct_model(self.step):
            return StepRecord(step, before, self._trainable(correct))
        after = before.copy()
        step.optimiser.update(after, step.gradient, step.rate)
        return StepRecord(step, before, after)

    def trace(self, most: int, word: int | None = None, column: int = 0) -> Trace:
        steps, watched = [], []
        for _ in range(min(most, _MOST_TRACED_STEPS)):
            steps.append(self.advance(1))
            watched.append(self.model.layers[0].weight(word, column))
        sizes = [len(step.texts) for step in steps]
        return Trace(
            steps=np.repeat([step.number for step in steps], sizes),
            texts=np.concatenate([step.texts for step in steps]),
            scores=np.concatenate([step.scores for step in steps]),
            score_gradients=np.concatenate([step.score_gradients for step in steps]),
            rates=np.repeat([step.rate / len(step.texts) for step in steps], sizes),
            watched=watched,
        )

    def _intervene(self) -> None:
        self.model = self._trainable(self.plan.run.model_at(self.step))

    def _step(self, number: int) -> Step:
        run, training = self.plan.run, self.problem.training
        texts, model = run.batches[number - 1], self._trainable(run.model_at(number - 1))
        inputs = training.matrix[texts]
        words, lengths = inputs.indices.astype(np.intp), np.diff(inputs.indptr).astype(np.intp)
        batch = ManyColumns.of(words, inputs.data, lengths, training.targets[texts])
        rate, strength = run.rate_and_strength(number)
        settings = self.plan.settings.model_copy(
            update={"strength": strength, "batch_size": len(texts)}
        )
        loss, scores = self.problem.training_loss(settings.loss), model.scores(batch)
        score_gradients: Floats = loss.slope(scores, batch.targets)
        return Step(
            number=number,
            texts=texts,
            scores=scores,
            score_gradients=score_gradients,
            gradient=model.gradient(batch, score_gradients),
            hidden=None,
            rate=rate,
            settings=settings,
            loss=loss,
            optimiser=optimiser_of(settings),
        )

    def _trainable(self, model: LinearModel) -> TrainableModel:
        features, columns = model.weights.shape
        trainable = TrainableModel(features, columns, flat=False, has_bias=self.plan.settings.bias)
        trainable.stored, trainable.bias = model.weights, model.bias
        return trainable


def trainer_for(problem: Problem, plan: Plan) -> Trainer:
    return (ReplayTrainer if isinstance(plan, ReplayPlan) else Trainer)(problem, plan)
