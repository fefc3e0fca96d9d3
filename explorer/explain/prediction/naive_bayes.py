"""Naive Bayes's product for one text, factor by factor."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices, largest
from explorer.engine.network import Classifier
from explorer.engine.outputs import class_probabilities
from explorer.experiment.map_data import MapData
from explorer.learners.bayes import Bayes, BernoulliBayes
from explorer.learners.groups import rival_groups

MOST_GROUPS = 3
_CANDIDATES = 200


class BayesProduct(NamedTuple):
    row: int
    groups: list[int]
    """The likeliest few, in the model's order. The arrays below have an entry for each."""
    features: Indices
    values: Floats
    log_absent: Floats | None
    """In Bernoulli's model: Σ log (1 − P(w | c)) over the words that the text lacks."""
    log_joint: Floats
    """log P(c, d)"""
    posterior: Floats | None
    """P(c | d), out of all the classes. None if it is 0/0."""
    discriminative: Floats | None
    """Logistic regression's P(c | d)."""


def bayes_product(
    data: MapData, bayes: Bayes, row: int | None, logistic: Classifier | None
) -> BayesProduct:
    """For a corpus row or, if that is not on the map, for a text that shows a zero count."""
    map_layout, problem = data.map_layout, data.problem
    rivals = np.array(rival_groups(problem, map_layout.focus))
    if row is None or row not in map_layout.rows:
        row = _informative_row(data, bayes, rivals)
    text = map_layout.inputs[map_layout.rows.searchsorted([row])]
    text.eliminate_zeros()
    features = np.asarray(text.indices, np.intp)
    values, absent = text.data, None
    if isinstance(bayes, BernoulliBayes):
        features, values = features[values > 0], np.ones(np.count_nonzero(values > 0))
        absent = np.delete(bayes.log_absences[:, rivals], features, axis=0).sum(axis=0)
    joint = values @ bayes.log_likelihoods[features][:, rivals] + bayes.log_priors[rivals]
    joint += 0 if absent is None else absent
    shown = np.sort(largest(joint, MOST_GROUPS))
    posterior = (
        np.exp(joint - np.logaddexp.reduce(joint))[shown] if np.isfinite(joint).any() else None
    )
    discriminative = None
    if logistic:
        scores = logistic.scores(text)
        if problem.multi_label:
            scores = scores[:, [map_layout.focus or 0]]
        discriminative = class_probabilities(scores, problem.output)[0, shown]
    groups = rivals[shown].tolist()
    absent = None if absent is None else absent[shown]
    return BayesProduct(
        row, groups, features, values, absent, joint[shown], posterior, discriminative
    )


def _informative_row(data: MapData, bayes: Bayes, rivals: Indices) -> int:
    """A text of about four words, in which one word was never seen with one class."""
    problem = data.problem
    part = problem.validation if len(problem.validation) else problem.training
    texts = part.matrix[:_CANDIDATES]
    unseen = (bayes.counts[texts.indices][:, rivals] == 0).sum(axis=1)
    zeros = np.diff(np.append(0, unseen.cumsum())[texts.indptr])
    return int(part.rows[(2 * np.abs(zeros - 1) + np.abs(np.diff(texts.indptr) - 4)).argmin()])
