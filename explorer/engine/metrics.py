"""Precision, recall and their kin, as plain functions of any learner's scores and the targets.

`truth` and `chosen` are (texts, classes) flags: the labels that a text has, and those it is given.
A ratio with nothing to divide by is NaN.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Flags, Floats, Indices
from explorer.engine.outputs import TIE


class PrecisionRecallF1(NamedTuple):
    precision: float
    recall: float
    f1: float


class Report(NamedTuple):
    by_class: Floats
    """(classes, 3): precision, recall and F1."""
    support: Indices
    """(classes,): how many texts are in each class."""
    macro: PrecisionRecallF1
    micro: PrecisionRecallF1


class ThresholdCurves(NamedTuple):
    """What every threshold would give, from the highest, which picks no text, to the lowest."""

    false_positive_rate: Floats
    recall: Floats
    precision: Floats
    roc_area: float
    """By trapezoids: the chance that a positive outscores a negative, a tie counting half."""
    average_precision: float
    """Σ (gain in recall) × precision: the area under the precision-recall steps."""


def second_class_lead(scores: Floats) -> Floats:
    """For two classes, the log-odds of the second: z itself, or z[1] − z[0]."""
    return scores[:, 0] if scores.shape[1] == 1 else scores[:, 1] - scores[:, 0]


def all_right(truth: Flags, chosen: Flags) -> Flags:
    """Whether each text gets exactly its labels. The mean of this is the accuracy."""
    return np.asarray(np.equal(truth, chosen).all(axis=1))


def commonest(truth: Flags) -> Flags:
    """(classes,): the commonest class, or set of labels. A tie goes to the first class."""
    firsts, counts = distinct_rows(~truth)
    labels: Flags = truth[firsts[counts.argmax()]]
    return labels


def distinct_rows(flags: Flags) -> tuple[Indices, Indices]:
    """For each different row, in sorted order: where it first occurs, and how often it does."""
    packed = np.ascontiguousarray(np.packbits(flags, axis=1))
    rows = packed.view(np.uint8 if packed.shape[1] == 1 else f"V{packed.shape[1]}").ravel()
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    return firsts, counts


def confusion(actual: Indices, predicted: Indices, classes: int) -> Indices:
    """(classes, classes) counts: a row for each true class, a column for each predicted one."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, -1)


def report(truth: Flags, chosen: Flags) -> Report:
    """Precision = TP / (TP + FP), recall = TP / (TP + FN), F1 = 2TP / (2TP + FP + FN).

    Micro averages pool the counts. Macro averages are means over the classes that a text has or
    is given, with an undefined ratio as 0.
    """
    hits, given, support = class_counts(truth, chosen)
    by_class = _rates(hits, given, support)
    present = np.nan_to_num(by_class[given + support > 0])
    macro = ratio(present.sum(axis=0), len(present))
    micro = _rates(hits.sum(), given.sum(), support.sum())
    return Report(
        by_class, support, PrecisionRecallF1(*macro.tolist()), PrecisionRecallF1(*micro.tolist())
    )


def class_counts(truth: Flags, chosen: Flags) -> tuple[Indices, Indices, Indices]:
    """For each class: the texts rightly given it (TP), all given it, and all that have it."""
    hits, given, support = (flags.sum(axis=0) for flags in (truth & chosen, chosen, truth))
    return hits, given, support


def macro_f1(hits: ArrayLike, given: ArrayLike, support: ArrayLike) -> Floats:
    """The macro average of `report`, from counts whose last axis runs over the classes."""
    either = np.add(given, support)
    by_class = 2 * np.divide(hits, np.maximum(either, 1))
    return np.asarray(by_class.sum(axis=-1) / np.maximum((either > 0).sum(axis=-1), 1), float)


def ranking(scores: Floats, positive: Flags) -> ThresholdCurves:
    """The ROC and precision-recall curves of (texts,) scores. Tied texts are picked together."""
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order]) < -TIE), len(scores) - 1)
    picked, hits = np.append(0, ends + 1), np.append(0, positive[order].cumsum()[ends])
    recall, precision = ratio(hits, hits[-1]), ratio(hits, picked)
    false_rate = ratio(picked - hits, len(scores) - hits[-1])
    roc_area = np.diff(false_rate) @ (recall[1:] + recall[:-1]) / 2
    average_precision = np.diff(recall) @ precision[1:]
    return ThresholdCurves(false_rate, recall, precision, float(roc_area), float(average_precision))


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.divide(part, whole), float)


def _rates(hits: Indices, given: Indices, support: Indices) -> Floats:
    rates = ratio(hits, given), ratio(hits, support), ratio(2 * hits, given + support)
    return np.stack(rates, axis=-1)
