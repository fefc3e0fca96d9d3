"""The classic perceptron: SGD on the perceptron loss, one text per step, η = 1 and no penalty."""

import numpy as np

from explorer.engine.batches import order_of_epoch
from explorer.engine.losses import LOSSES
from explorer.engine.model import LinearModel
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.run import train
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import Trainer
from explorer.learners.fitted import Fitted
from explorer.learners.learner import Solver
from explorer.work import Progress, Work

_FEW_MISTAKES = 0.05
"""Below this error rate, it is faster to search for the next mistake than to take every step."""
_LOOK_AHEAD = 200


def perceptron(
    problem: Problem, epochs: int, seed: int, shuffle: bool, bias: bool, average: bool
) -> Work[Fitted]:
    """Without averaging, it stops as soon as no training text would cause an update."""
    settings = TrainSettings(
        loss="perceptron",
        penalty="none",
        learning_rate=1,
        batch_size=1,
        epochs=epochs,
        seed=seed,
        shuffle=shuffle,
        bias=bias,
        average=average,
    )
    training, slope = problem.training, LOSSES[problem.output, "perceptron"].slope
    plan = Plan(len(training), settings)
    if average:
        mean = (yield from train(problem, plan, plan.last_step)).model.layers[0].prediction_model()
        return Fitted(mean.weights, mean.bias, "These weights are the average over all the steps.")
    trainer = Trainer(problem, plan)
    mistakes = len(training)
    while True:
        end = plan.epoch_end(trainer.step)
        if mistakes < _FEW_MISTAKES * len(training):
            yield from _only_the_mistakes(trainer)
        while trainer.step < end:
            trainer.advance(end - trainer.step)
            yield Progress("Fitting the perceptron", trainer.step / plan.last_step)
        model = trainer.model.layers[0].frozen()
        mistakes = slope(model.scores(training.matrix), training.targets).any(axis=1).sum()
        epoch = end // len(training)
        if not mistakes:
            return Fitted(
                model.weights,
                model.bias,
                (
                    f"It stopped after epoch {epoch:,}, because no training text causes an "
                    "update any more."
                ),
            )
        if epoch == epochs:
            remark = (
                f"It stopped after the last epoch, epoch {epoch:,}, when {mistakes:,} of "
                "the training texts would still cause an update."
            )
            return Fitted(model.weights, model.bias, remark)


def _only_the_mistakes(trainer: Trainer) -> Work[None]:
    """One epoch. A step on a text that is right changes nothing, so it is skipped."""
    plan, training = trainer.plan, trainer.problem.training
    slope, first = LOSSES[trainer.problem.output, "perceptron"].slope, trainer.step
    order = order_of_epoch(len(training), first // len(training), plan.settings)
    matrix, targets = training.matrix[order], training.targets[order]
    while (place := trainer.step - first) < len(training):
        ahead, model = slice(place, place + _LOOK_AHEAD), trainer.model.layers[0]
        # With no penalty, what is stored is the weights themselves, and they need no copying.
        now = LinearModel(model.stored.reshape(model.shape), np.array(model.bias, ndmin=1))
        scores = now.scores(matrix[ahead])
        moves = slope(scores, targets[ahead]).any(axis=1)
        if moves.any():
            trainer.step += int(moves.argmax())
            trainer.advance(1)
        else:
            trainer.step += len(scores)
        yield Progress("Fitting the perceptron", trainer.step / plan.last_step)


PERCEPTRON = Solver(
    name="perceptron",
    title="Perceptron, by the classic rule",
    idea=(
        "It takes one text at a time. After a mistake or a tie, it adds the text's vector to "
        "the weights or subtracts it (η = 1, with no penalty). Unless the weights are "
        "averaged, it stops at the first decision boundary that separates the classes."
    ),
    solve=perceptron,
    settings=("epochs", "seed", "shuffle", "bias", "average"),
    loss="perceptron",
)
