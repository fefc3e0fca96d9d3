"""The one way to score a trained model on some of its texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Part
from explorer.engine import metrics
from explorer.engine.measures import mean_loss
from explorer.engine.problem import Examples, Problem
from explorer.engine.settings import Metric
from explorer.errors import Refusal
from explorer.experiment.training import Trained


@dataclass(frozen=True, eq=False)
class Assessment:
    """Some texts' labels beside a model's predictions for them."""

    rows: Indices
    """The texts' rows in the corpus."""
    truth: Flags
    """(texts, classes)"""
    known: Flags
    """(texts,): False for a text with a class that the model lacks, which is always a mistake."""
    predicted: Flags
    """(texts, classes)"""
    commonest: Flags
    """(texts, classes): what the baseline predicts."""
    loss: float = np.nan
    """The mean loss, without the penalty."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def right(self) -> Flags:
        return metrics.all_right(self.truth, self.predicted) & self.known

    @cached_property
    def report(self) -> metrics.Report:
        return metrics.report(self.truth, self.predicted)

    @cached_property
    def baseline(self) -> "Assessment":
        return Assessment(self.rows, self.truth, self.known, self.commonest, self.commonest)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def macro_f1(self) -> float:
        return float(np.nan_to_num(self.report.macro.f1))

    @property
    def micro_f1(self) -> float:
        return float(np.nan_to_num(self.report.micro.f1))

    def by(self, metric: Metric) -> float:
        return self.accuracy if metric == "accuracy" else self.macro_f1


def examples_of(problem: Problem, part: Part) -> Examples:
    return (problem.training, problem.validation, problem.test)[part]


def assess(trained: Trained, part: Part, scores: Floats | None = None) -> Assessment | None:
    """None if the part has no texts. Give the texts' `scores` if they are known already."""
    problem = trained.problem
    if not len(examples := examples_of(problem, part)):
        return None
    if part == Part.TEST and (trouble := trained.dataset.lacking_columns.get(part)):
        raise Refusal(trouble)
    if scores is None:
        scores = trained.model.scores(examples.matrix)
    return Assessment(
        examples.rows,
        examples.truth,
        examples.known,
        problem.task.predict(scores),
        np.broadcast_to(problem.baseline, examples.truth.shape),
        mean_loss(problem, examples, scores, trained.solution.loss),
    )


def pooled(folds: Sequence[Assessment]) -> Assessment:
    """All the folds' texts, each as it was predicted by the model that did not train on it."""
    rows = np.concatenate([fold.rows for fold in folds])
    order = rows.argsort()
    truth, known, predicted, commonest = (
        np.concatenate([getattr(fold, name) for fold in folds])[order]
        for name in ("truth", "known", "predicted", "commonest")
    )
    loss = np.average([fold.loss for fold in folds], weights=[len(fold) for fold in folds])
    return Assessment(rows[order], truth, known, predicted, commonest, float(loss))
