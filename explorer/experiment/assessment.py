"""How well a model does on held-out texts, and how far that figure can be trusted."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Part
from explorer.engine import metrics
from explorer.engine.problem import Examples, Problem
from explorer.engine.run import train
from explorer.errors import Refusal
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.features.split import deal_folds, hash_texts
from explorer.learners.catalogue import LEARNERS
from explorer.work import Work, reported_as

_Z = 1.959963984540054
"""95% of a normal distribution lies within so many standard deviations."""


@dataclass(frozen=True, eq=False)
class Assessment:
    rows: Indices
    """The corpus rows of the texts."""
    right: Flags
    macro_f1: float

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.accuracy, len(self.right))

    def summary(self) -> dict[str, object]:
        return {
            "texts": len(self.right),
            "accuracy": self.accuracy,
            "accuracy_interval": list(self.interval),
            "macro_f1": self.macro_f1,
        }


def wilson(accuracy: float, texts: int) -> tuple[float, float]:
    """Wilson's 95% interval: (p + z²/2n ± z·√(p(1 − p)/n + z²/4n²)) / (1 + z²/n)"""
    share = _Z**2 / texts
    half = math.sqrt(share * accuracy * (1 - accuracy) + share**2 / 4)
    low, high = ((accuracy + share / 2 + side) / (1 + share) for side in (-half, half))
    return max(0.0, low), min(1.0, high)


def mcnemar(one: Flags, other: Flags) -> float:
    """The exact test's p for two models, given which of the same texts each gets right.

    If neither is better, a text that only one gets right is as likely to be either's.
    """
    from scipy.special import bdtr

    wins, losses = int((one & ~other).sum()), int((other & ~one).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def assess(problem: Problem, examples: Examples, scores: Floats) -> Assessment:
    if problem.multi_label:
        truth = examples.targets > 0
    else:
        truth = np.equal(examples.truth[:, None], np.arange(len(problem.classes)))
    report = metrics.report(truth, metrics.choose(scores, problem.multi_label))
    f1 = float(np.nan_to_num(report.macro.f1))
    return Assessment(examples.rows, problem.right(scores, examples), f1)


def prepare(experiment: Experiment, preparer: Preparer) -> Work[Dataset]:
    """The dataset for the learner that the settings name, with no map."""
    settings = experiment.settings
    if settings.learner == "naive-bayes" and settings.scale is None:
        settings = settings.changed(scale=False)  # It needs counts, which are never negative.
    return preparer.prepare(experiment.corpus, settings, with_map=False)


def cross_validate(experiment: Experiment, folds: int) -> Work[list[Assessment]]:
    """Hold out each fold in turn. Each has its own vocabulary, and test texts stay out."""
    corpus, settings, preparer = experiment.corpus, experiment.settings, Preparer()
    unspoiled = settings.changed(flip_share=0, training_share=1, planted_word="")
    whole = yield from prepare(replace(experiment, settings=unspoiled), preparer)
    whole.trainable()
    pooled = np.flatnonzero(whole.labelled & (whole.parts <= Part.VALIDATION))
    texts = [corpus.texts[row] for row in pooled.tolist()]
    hashes = yield from hash_texts(texts, settings.changed(split="stratified"))
    groups = len(np.unique(hashes))
    if not 2 <= folds <= groups:
        raise Refusal(f"Choose from 2 to {groups:,} folds: there are that many different texts.")
    fold_of, found = deal_folds(whole.members[pooled], hashes, folds), []
    for fold in range(folds):
        parts = whole.parts.copy()
        parts[pooled] = np.where(fold_of == fold, Part.VALIDATION, Part.TRAINING)
        divided = replace(corpus, parts=tuple(map(Part, parts.tolist())))
        work = _validated(Experiment(divided, settings, experiment.interventions), preparer)
        found.append((yield from reported_as("Cross-validating", work, fold / folds)))
    return found


def _validated(experiment: Experiment, preparer: Preparer) -> Work[Assessment]:
    problem, settings = (yield from prepare(experiment, preparer)).trainable(), experiment.settings
    held_out = problem.validation
    if settings.learner == "sgd":
        plan = experiment.plan(problem)
        trainer = yield from train(problem, plan, plan.last_step)
        return assess(problem, held_out, trainer.model.judged().scores(held_out.matrix))
    fitted = yield from LEARNERS[settings.learner].fit(problem, settings)
    return assess(problem, held_out, fitted.scores(held_out.matrix))
