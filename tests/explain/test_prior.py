"""The penalty's prior against SciPy's distributions, and the counting of weights."""

import numpy as np
import pytest
from scipy import stats

from explorer.engine.optimisers import penalty_size
from explorer.explain.weights.prior import BINS, histogram_of, prior_of


@pytest.mark.parametrize(("penalty", "family"), [("l2", stats.norm), ("l1", stats.laplace)])
@pytest.mark.parametrize(("strength", "texts"), [(0.002, 319), (0.05, 8), (1e-4, 2400)])
def test_minus_the_log_prior_is_the_penalty_of_the_summed_objective(
    penalty, family, strength, texts
):
    prior, weights = prior_of(penalty, strength, texts), np.random.default_rng(0).normal(size=50)
    belief = family(scale=prior.width)
    assert prior.shape(weights) == pytest.approx(belief.pdf(weights) / belief.pdf(0))
    surprise = (belief.logpdf(0) - belief.logpdf(weights)).sum()
    assert surprise == pytest.approx(texts * strength * penalty_size(weights, penalty))


def test_no_penalty_is_no_prior():
    assert prior_of("none", 0.1, 10) is prior_of("l2", 0, 10) is None


def test_each_weight_is_counted_once_and_zeros_are_in_no_bin():
    weights = np.random.default_rng(0).normal(size=(500, 3))
    weights[:100] = 0
    found = histogram_of(weights, 2)
    assert found.counts.tolist() == np.histogram(weights[100:], found.edges)[0].tolist()
    assert found[2:] == (300, (weights < -2).sum(), (weights > 2).sum())
    assert found.total == 1500


def test_opposite_weights_fall_in_opposite_bins():
    weights = np.array([1e-300, 0.1, 0.1 + 0.2, 2])
    counts = histogram_of(np.append(weights, -weights), 2).counts.tolist()
    assert counts == counts[::-1]
    assert counts[BINS // 2 :] == [2, 0, 1, *[0] * 16, 1]
