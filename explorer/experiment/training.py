"""The one way to train a model, for the window, the commands and the API alike."""

from dataclasses import dataclass, replace
from fractions import Fraction

from explorer.engine.network import Classifier, Network
from explorer.engine.problem import Problem
from explorer.engine.settings import Metric, Output
from explorer.errors import Refusal, message
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.learners.catalogue import LEARNERS
from explorer.learners.learner import FitRequest, Learner, Solution
from explorer.work import Work


@dataclass(frozen=True, eq=False)
class Trained:
    """A model, with the texts and the settings that it was trained on."""

    experiment: Experiment
    dataset: Dataset
    solution: Solution

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.experiment.settings.learner]

    @property
    def model(self) -> Classifier:
        return self.solution.model

    @property
    def problem(self) -> Problem:
        return self.dataset.trainable()

    @property
    def title(self) -> str:
        """Such as "Logistic regression, by SGD"."""
        settings = self.experiment.settings_at(self.solution.step or 0)
        return self.learner.model_title(settings, self.problem.output)

    @property
    def output(self) -> Output:
        return self.learner.output(self.problem)

    @property
    def calibrated(self) -> bool:
        return self.learner.calibrated(self.problem, self.solution)

    @property
    def finite(self) -> bool:
        return isinstance(self.model, Network) or self.model.finite

    def standalone(self) -> Model:
        """The model without its texts, ready to be saved or to classify new texts."""
        if not self.finite:
            raise Refusal(
                message(
                    "{remark} To save a model, give {--add-k} a value above 0.",
                    remark=self.solution.remark,
                )
            )
        dataset = self.dataset
        classifier = dataset.transform.on_vectors(self.model)
        binary = self.learner.reads_presence
        return Model(self.problem.task, dataset.vocabulary, classifier, self.output, binary)


def prepared_settings(settings: Settings) -> Settings:
    """With the feature settings that the learner needs, where the user has left them open."""
    needs = LEARNERS[settings.learner].preparation
    return settings.changed(**{n: needs[n] for n in needs if getattr(settings, n) is None})


def fit(
    experiment: Experiment,
    until: int | Fraction | None = None,
    *,
    preparer: Preparer | None = None,
    with_curves: bool = False,
) -> Work[Trained]:
    """Train the learner that the settings name.

    `until` is a step or, as a fraction, a number of epochs. Without it, the run goes to its end.
    A `preparer` that has seen the same texts saves counting their words again.
    """
    settings = prepared_settings(experiment.settings)
    preparer = preparer or Preparer()
    dataset = yield from preparer.prepare(experiment.corpus, settings, with_map=False)
    request = FitRequest(settings, experiment.interventions, until, with_curves)
    solution = yield from LEARNERS[settings.learner].fit(dataset.trainable(), request)
    return Trained(experiment, dataset, solution)


def with_threshold_and_metric(trained: Trained, threshold: float, metric: Metric | None) -> Trained:
    """Neither of these changes a weight, so the model need not be trained again."""
    problem, settings = trained.problem, trained.experiment.settings
    if problem.task.has_threshold:
        problem = replace(problem, task=replace(problem.task, threshold=threshold))
    settings = settings.changed(threshold=threshold, metric=metric)
    experiment = replace(trained.experiment, settings=settings)
    return Trained(experiment, replace(trained.dataset, problem=problem), trained.solution)
