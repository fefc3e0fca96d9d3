"""The learners other than SGD, each with the settings that it depends on."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from explorer.engine.problem import Problem
from explorer.engine.settings import LossName
from explorer.learners.bayes import bernoulli_bayes, naive_bayes
from explorer.learners.centroid import nearest_centroid
from explorer.learners.fitted import Fitted
from explorer.learners.max_margin import maximum_margin
from explorer.learners.perceptron import perceptron
from explorer.learners.regression import least_squares, logistic_regression
from explorer.learners.settings import LearnerName
from explorer.options import Options
from explorer.work import Work, in_one_go


class Learner(NamedTuple):
    title: str
    find: Callable[..., Work[Fitted]]
    settings: tuple[str, ...] = ()
    """What `find` takes after the problem. No other setting can change its line."""
    loss: LossName | None = None
    """What it lowers. None for those that only count."""

    def choices(self, settings: Options) -> dict[str, Any]:
        return {name: getattr(settings, name) for name in self.settings}

    def fit(self, problem: Problem, settings: Options) -> Work[Fitted]:
        return self.find(problem, **self.choices(settings))


def _counting(find: Callable[..., Fitted], problem: Problem, **choices: Any) -> Work[Fitted]:
    return in_one_go(partial(find, problem, **choices), "Summing up the classes")


LEARNERS: dict[LearnerName, Learner] = {
    "centroid": Learner("Nearest centroid", partial(_counting, nearest_centroid)),
    "naive-bayes": Learner("Naive Bayes", partial(_counting, naive_bayes), ("add_k",)),
    "bernoulli-bayes": Learner(
        "Bernoulli Bayes", partial(_counting, bernoulli_bayes), ("add_k", "train_on_axes")
    ),
    "least-squares": Learner("Least squares", least_squares, ("strength",), "squared"),
    "logistic": Learner("Logistic regression", logistic_regression, ("strength",), "cross-entropy"),
    "max-margin": Learner("Maximum margin", maximum_margin, ("strength",), "hinge"),
    "perceptron": Learner(
        "Perceptron", perceptron, ("epochs", "seed", "shuffle", "bias", "average"), "perceptron"
    ),
}
"""In the order in which they are fitted: the slow ones are last."""
