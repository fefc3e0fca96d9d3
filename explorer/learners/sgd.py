"""SGD as a learner, and the name of the model that its settings describe."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar

from explorer.engine.measures import penalty_of
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.run import Run, train
from explorer.engine.settings import OptimiserName, Output, TrainSettings
from explorer.engine.trainer import Diverged
from explorer.learners.learner import FitRequest, Learner, Solution
from explorer.work import Work

_MODELS = {
    "cross-entropy": "Logistic regression",
    "hinge": "Linear SVM",
    "ranking": "Linear SVM",
    "perceptron": "Perceptron",
    "squared": "Least squares",
}
_METHODS: dict[OptimiserName, str] = {
    "sgd": "SGD",
    "momentum": "SGD with momentum",
    "adagrad": "AdaGrad",
    "adam": "Adam",
}


class SgdLearner(Learner):
    has_steps: ClassVar = True

    def fit(self, problem: Problem, request: FitRequest) -> Work[Solution]:
        plan, curves = _plan(problem, request), None
        if isinstance(request.until, Fraction):
            goal = min(plan.step_at(request.until), plan.last_step)
        else:
            goal = plan.checked_step(request.until)
        if request.with_curves:
            run = Run(problem, plan)
            yield from run.reach(goal)
            trainer, curves = run.trainer, run.curves_so_far()
            if trainer.diverged:
                raise Diverged(trainer)
        else:
            trainer = yield from train(problem, plan, goal)
        loss = plan.segment(trainer.step).settings.loss
        return Solution(trainer.model.prediction_model(), loss, step=trainer.step, curves=curves)

    def settings_used(self, settings: TrainSettings) -> set[str]:
        idle = {
            "strength": settings.penalty == "none",
            "momentum": settings.optimiser != "momentum",
            "activation": not settings.hidden,
        }
        return {name for name in TrainSettings.model_fields if not idle.get(name)}

    def model_title(self, settings: TrainSettings, output: Output | None) -> str:
        if settings.hidden:
            model = "Neural network"
        elif (settings.loss, output) == ("cross-entropy", "softmax"):
            model = "Multinomial logistic regression"
        else:
            model = _MODELS.get(settings.loss, f"Linear model with {settings.loss} loss")
        return f"{model}, by {_METHODS[settings.optimiser]}"

    def facts(self, problem: Problem, request: FitRequest, solution: Solution) -> dict[str, Any]:
        model, training = solution.model, problem.training
        settings = _plan(problem, request).segment(solution.step or 0).settings
        loss = problem.training_loss(settings.loss)
        mean_loss = float(loss.value(model.scores(training.matrix), training.targets).mean())
        return {
            "steps": solution.step,
            "objective": mean_loss + penalty_of(model, settings),
            "nonzero_weights": model.size - model.zeros,
        }

    def sentences(self, facts: Mapping[str, Any], solution: Solution) -> list[str]:
        return [
            f"After {facts['steps']:,} steps the objective is {facts['objective']:.4f}, and "
            f"{facts['nonzero_weights']:,} of {solution.model.size:,} weights are not zero."
        ]


def _plan(problem: Problem, request: FitRequest) -> Plan:
    return Plan(len(problem.training), request.settings.only(TrainSettings), request.interventions)


SGD = SgdLearner(
    name="sgd",
    title="Stochastic gradient descent",
    idea=(
        "It takes one batch of texts at a time, and moves the weights a small step in the "
        "direction opposite to the gradient of the loss."
    ),
)
