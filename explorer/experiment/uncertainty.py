"""How far a figure can be trusted, and whether two models really differ."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Flags, Floats
from explorer.engine import metrics
from explorer.engine.settings import Metric
from explorer.experiment.assessment import Assessment
from explorer.work import Progress, Work

NOISE = 0.05
"""A difference with a larger p-value than this could be chance."""
RESAMPLES = 1000
_Z = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""
_DRAWS_PER_SLICE = 50_000


def interval(found: Assessment, metric: Metric) -> Work[tuple[float, float]]:
    """The 95% interval: Wilson's for accuracy, and a percentile bootstrap for macro F1."""
    if metric == "accuracy":
        return wilson(found.accuracy, len(found))
    (resampled,) = yield from _bootstrap([found])
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return low, high


def p_value(one: Assessment, other: Assessment, metric: Metric) -> Work[float]:
    """How often chance would give such a gap between two equally good models, on the same texts."""
    if metric == "accuracy":
        return mcnemar(one.right, other.right)
    first, second = yield from _bootstrap([one, other])
    gaps = first - second
    against = min(np.count_nonzero(gaps <= 1e-12), np.count_nonzero(gaps >= -1e-12))
    return min(1.0, 2 * (int(against) + 1) / (RESAMPLES + 1))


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


def _bootstrap(models: Sequence[Assessment]) -> Work[Floats]:
    """(models, resamples): macro F1 on texts that are drawn with replacement, the same for each.

    Texts with the same labels and predictions are interchangeable. So each resample only draws how
    many it has of each such kind of text, and a million texts take no longer than a thousand.
    """
    yield Progress("Resampling the texts", 0.0)
    truth = models[0].truth
    firsts, sizes = metrics.distinct_rows(np.hstack([truth, *(one.predicted for one in models)]))
    truth, predictions = truth[firsts], [one.predicted[firsts] for one in models]
    tables = [
        [csr_array(flags.T.astype(float)) for flags in (truth & predicted, predicted, truth)]
        for predicted in predictions
    ]
    random, found = np.random.default_rng(0), np.empty((len(models), RESAMPLES))
    at_once = max(1, _DRAWS_PER_SLICE // len(sizes))
    for start in range(0, RESAMPLES, at_once):
        count = min(at_once, RESAMPLES - start)
        draws = random.multinomial(sizes.sum(), sizes / sizes.sum(), count).T.astype(float)
        for row, counted in zip(found, tables, strict=True):
            row[start : start + count] = metrics.macro_f1(*((table @ draws).T for table in counted))
        yield Progress("Resampling the texts", start / RESAMPLES)
    return found
