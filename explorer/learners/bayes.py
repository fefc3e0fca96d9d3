"""Naive Bayes: P(c, d) = P(c) · Π P(w | c).

The multinomial model multiplies over the words of the text d. Bernoulli's asks of every word in the
vocabulary whether d has it, so that a missing word counts too.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Matrix, presence
from explorer.engine.problem import Problem
from explorer.errors import Refusal
from explorer.learners.fitted import Fitted
from explorer.learners.groups import as_columns, group_members
from explorer.learners.learner import Solver, by_counting

_LOG_ZERO = -1e300
"""Stands for log 0 in scores, so that two impossible classes tie where −∞ − (−∞) would be NaN."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Bayes(Fitted):
    add_k: float
    sizes: Floats
    """(groups,): how many training texts each has."""
    counts: Floats
    """(features, groups), before k is added."""
    totals: Floats
    """(groups,): N + kV, the denominator of a group's likelihoods."""
    log_priors: Floats
    log_likelihoods: Floats
    """(features, groups). It is −∞ where count + k is 0."""

    def log_joint(self, matrix: Matrix | Floats) -> Floats:
        """log P(c, d), as (texts, groups). One likelihood of 0 makes it −∞."""
        zero = np.isneginf(self.log_likelihoods)
        joint = matrix @ np.where(zero, 0, self.log_likelihoods) + self.log_priors
        return np.where(matrix @ zero.astype(float) > 0, -np.inf, joint)

    def scores(self, matrix: Matrix | Floats) -> Floats:
        return as_columns(np.maximum(self.log_joint(matrix), _LOG_ZERO), len(self.bias))


def naive_bayes(problem: Problem, add_k: float) -> Bayes:
    """P(w | c) = (count + k) / (N + kV). In logs it is linear: W = log P(w | c), b = log P(c)."""
    parts = problem.training, problem.validation, problem.test
    if any((part.matrix.data < 0).any() for part in parts):
        raise Refusal(
            "Naive Bayes treats each feature value as a count, but some values here are "
            "negative. Train on word counts, and do not standardise the designed features."
        )
    members = group_members(problem)
    columns = len(problem.columns)
    sizes = members.sum(axis=0)
    counts = np.asarray(problem.training.matrix.T @ members)
    totals = counts.sum(axis=0) + add_k * len(counts)
    log_priors = np.log(sizes / len(members))
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.where(counts + add_k > 0, np.log(counts + add_k) - np.log(totals), -np.inf)
        weights = as_columns(logs, columns)
    remark = ""
    if zeros := int(np.isneginf(logs).sum()):
        remark = (
            f"With k = 0, {zeros:,} of the {logs.size:,} likelihoods are 0. Their weights are log "
            "0 = −∞, so no decision boundary can be drawn."
        )
    return Bayes(
        weights,
        as_columns(log_priors, columns),
        remark,
        add_k=add_k,
        sizes=sizes,
        counts=counts,
        totals=totals,
        log_priors=log_priors,
        log_likelihoods=logs,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class BernoulliBayes(Bayes):
    """`counts` are of the texts that have a word, and `totals` are a group's texts + 2k."""

    log_absences: Floats
    """(features, groups) of log (1 − P(w | c))."""

    def log_joint(self, matrix: Matrix | Floats) -> Floats:
        present, always = presence(matrix), np.isneginf(self.log_absences)
        absences = np.where(always, 0, self.log_absences)
        joint = super().log_joint(present) + absences.sum(axis=0) - present @ absences
        return np.where(present @ always.astype(float) < always.sum(axis=0), -np.inf, joint)


def bernoulli_bayes(problem: Problem, add_k: float, train_on_axes: bool) -> BernoulliBayes:
    """P(w | c) = (texts with w + k) / (texts + 2k). In logs it is linear in word presence."""
    if train_on_axes:
        raise Refusal(
            "Bernoulli naive Bayes needs to know which words a text contains, so it cannot be "
            "trained on two axes. Train it on the words."
        )
    members = group_members(problem)
    columns = len(problem.columns)
    sizes = members.sum(axis=0)
    counts = np.asarray(presence(problem.training.matrix).T @ members)
    totals = sizes + 2 * add_k
    log_priors = np.log(sizes / len(members))
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log((counts + add_k) / totals)
        absences = np.log((sizes - counts + add_k) / totals)
        weights = as_columns(logs - absences, columns)
        bias = as_columns(log_priors + absences.sum(axis=0), columns)
    remark = ""
    if not np.isfinite(weights).all():
        remark = (
            "With k = 0, some likelihoods are 0 or 1. Their weights are infinite, so no decision "
            "boundary can be drawn."
        )
    return BernoulliBayes(
        weights,
        bias,
        remark,
        add_k=add_k,
        sizes=sizes,
        counts=counts,
        totals=totals,
        log_priors=log_priors,
        log_likelihoods=logs,
        log_absences=absences,
    )


NAIVE_BAYES = Solver(
    name="naive-bayes",
    title="Naive Bayes",
    idea=(
        "It multiplies the prior P(c) by the likelihood P(w | c) of each known word w in the "
        "text d. P(w | c) = (count of w in class c + k) / (N + kV), where N is the number of "
        "words in class c and V is the size of the vocabulary."
    ),
    solve=by_counting(naive_bayes),
    settings=("add_k",),
    preparation={"scale": False},  # It needs counts, and a standardised value may be negative.
    generative=True,
)
BERNOULLI_BAYES = Solver(
    name="bernoulli-bayes",
    title="Bernoulli naive Bayes",
    idea=(
        "For every word w in the vocabulary, it uses only whether the text d contains w. P(w | "
        "c) = (texts of class c that contain w + k) / (texts of class c + 2k)."
    ),
    solve=by_counting(bernoulli_bayes),
    settings=("add_k", "train_on_axes"),
    generative=True,
    reads_presence=True,
)
