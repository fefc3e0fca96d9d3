"""Precision, recall and their kin, as plain functions of any learner's scores and the targets.

`truth` and `chosen` are (texts, classes) flags: the labels that a text has, and those it is given.
A ratio with nothing to divide by is NaN.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Flags, Floats, Indices
from explorer.engine.outputs import TIE, first_best


class Rates(NamedTuple):
    precision: float
    recall: float
    f1: float


class Report(NamedTuple):
    by_class: Floats
    """(classes, 3): precision, recall and F1."""
    support: Indices
    """(classes,): how many texts are in each class."""
    macro: Rates
    micro: Rates


class Ranking(NamedTuple):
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


def choose(scores: Floats, multi_label: bool, threshold: float = 0.5) -> Flags:
    """The labels given to each text. `threshold` is the probability that a yes must exceed.

    One class among three or more is no yes-or-no question, so there the best score wins.
    """
    if multi_label:
        return scores > _log_odds(threshold) + TIE
    if scores.shape[1] <= 2:
        second = second_class_lead(scores) > _log_odds(threshold) + TIE
        return np.column_stack([~second, second])
    return np.equal(first_best(scores)[:, None], np.arange(scores.shape[1]))


def all_right(truth: Flags, chosen: Flags) -> Flags:
    """Whether each text gets exactly its labels. The mean of this is the accuracy."""
    return np.asarray(np.equal(truth, chosen).all(axis=1))


def commonest(truth: Flags) -> Flags:
    """(classes,): the commonest class, or set of labels. A tie goes to the first class."""
    packed = np.ascontiguousarray(np.packbits(~truth, axis=1))
    rows = packed.view(f"V{packed.shape[1]}").ravel()
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    labels: Flags = truth[firsts[counts.argmax()]]
    return labels


def confusion(actual: Indices, predicted: Indices, classes: int) -> Indices:
    """(classes, classes) counts: a row for each true class, a column for each predicted one."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, -1)


def report(truth: Flags, chosen: Flags) -> Report:
    """Precision = TP / (TP + FP), recall = TP / (TP + FN), F1 = 2TP / (2TP + FP + FN).

    Micro averages pool the counts. Macro averages are means over the classes that a text has or
    is given, with an undefined ratio as 0.
    """
    hits, given, support = (flags.sum(axis=0) for flags in (truth & chosen, chosen, truth))
    by_class = _rates(hits, given, support)
    present = np.nan_to_num(by_class[given + support > 0])
    macro = ratio(present.sum(axis=0), len(present))
    micro = _rates(hits.sum(), given.sum(), support.sum())
    return Report(by_class, support, Rates(*macro.tolist()), Rates(*micro.tolist()))


def ranking(scores: Floats, positive: Flags) -> Ranking:
    """The ROC and precision-recall curves of (texts,) scores. Tied texts are picked together."""
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order]) < -TIE), len(scores) - 1)
    picked, hits = np.append(0, ends + 1), np.append(0, positive[order].cumsum()[ends])
    recall, precision = ratio(hits, hits[-1]), ratio(hits, picked)
    false_rate = ratio(picked - hits, len(scores) - hits[-1])
    roc_area = np.diff(false_rate) @ (recall[1:] + recall[:-1]) / 2
    average_precision = np.diff(recall) @ precision[1:]
    return Ranking(false_rate, recall, precision, float(roc_area), float(average_precision))


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.divide(part, whole), float)


def _rates(hits: Indices, given: Indices, support: Indices) -> Floats:
    rates = ratio(hits, given), ratio(hits, support), ratio(2 * hits, given + support)
    return np.stack(rates, axis=-1)


def _log_odds(probability: float) -> float:
    if 0 < probability < 1:
        return math.log(probability / (1 - probability))
    return math.inf if probability else -math.inf
