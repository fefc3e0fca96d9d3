"""The classic perceptron: SGD on the perceptron loss, one text a step, η = 1 and no penalty."""

from explorer.engine.losses import LOSSES
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import Trainer
from explorer.learners.fitted import Fitted
from explorer.work import Progress, Work


def perceptron(problem: Problem, epochs: int, seed: int, shuffle: bool) -> Work[Fitted]:
    """It ends early once no training text would move it, since later epochs change nothing."""
    settings = TrainSettings(
        loss="perceptron",
        penalty="none",
        learning_rate=1,
        batch_size=1,
        epochs=epochs,
        seed=seed,
        shuffle=shuffle,
    )
    training, slope = problem.training, LOSSES[problem.output, "perceptron"].slope
    plan = Plan(len(training), settings)
    trainer = Trainer(problem, plan)
    while True:
        end = plan.epoch_end(trainer.step)
        while trainer.step < end:
            trainer.advance(end - trainer.step)
            yield Progress("Fitting the perceptron", trainer.step / plan.last_step)
        weights, bias = trainer.weights.matrix(), trainer.weights.biases()
        moving = slope(training.matrix @ weights + bias, training.targets).any(axis=1).sum()
        epoch = end // len(training)
        if not moving:
            return Fitted(weights, bias, f"After epoch {epoch:,} no training text moves it.")
        if epoch == epochs:
            remark = (
                f"After epoch {epoch:,}, the last, {moving:,} of the texts would still move it."
            )
            return Fitted(weights, bias, remark)
