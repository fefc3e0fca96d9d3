import numpy as np
import pytest

from explorer.experiment.samples import NAMES, Sample
from tests.making import snapshots

SIZES = {"reviews": (400, 2), "topics": (240, 3), "genres": (320, 4)}
SIZES |= {"languages": (200, 2), "tiny": (8, 2), "two-words": (8, 2)}
SIZES |= {"authors": (66, 3), "aspects": (66, 3), "senses": (64, 2), "negation": (160, 2)}
SIZES |= {"six-features": (40, 2)}
SIZES |= {"tagging": (135, 3), "rambling": (400, 2), "urgent": (400, 2), "next-word": (12, 9)}


def at_the_end(name, **changes):
    sample = Sample.named(name)
    return snapshots(sample.load()[0], [None], **sample.settings | changes)[0]


@pytest.mark.parametrize("name", NAMES)
def test_size_and_description(name):
    corpus, _ = Sample.named(name).load()
    assert (len(set(corpus.texts)), len(corpus.classes)) == SIZES[name]
    assert "model-written and model-labelled" in corpus.description


def test_the_reviews_are_neither_trivial_nor_hopeless():
    found = [at_the_end("reviews", split_seed=s).measures.validation.accuracy for s in range(9)]
    assert 0.70 <= found[0] <= 0.92
    assert sum(0.70 <= accuracy <= 0.92 for accuracy in found) > 4, found


def test_with_no_penalty_the_reviews_overfit_on_most_split_seeds():
    runs = [at_the_end("reviews", penalty="none", epochs=60, split_seed=s) for s in range(9)]
    curves = [run.samples["validation_loss"] for run in runs]
    rises = [curve[-1] / curve.min() for curve in curves]
    assert sum(rise >= 1.1 for rise in rises) > 4, rises


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("two-words", "negation")])
def test_at_a_samples_own_strength_l1_zeroes_and_l2_shrinks(name):
    free, sparse, shrunk = (at_the_end(name, penalty=kind).weights for kind in ("none", "l1", "l2"))
    assert (sparse == 0).mean() > 0.5
    assert np.linalg.norm(shrunk) < 0.8 * np.linalg.norm(free)


def test_the_first_step_on_six_features_is_on_the_textbooks_vector():
    sample = Sample.named("six-features")
    (first,) = snapshots(sample.load()[0], [1], **sample.settings)
    assert first.line.row == 0
    assert first.dataset.vectors.matrix.toarray()[0].round(2).tolist() == [3, 2, 1, 3, 0, 4.19]


def test_negation_needs_bigrams_or_a_hidden_layer():
    for seed in range(3):
        seeds = {"seed": seed, "split_seed": seed}
        assert at_the_end("negation", **seeds).measures.training.accuracy < 0.7
        for cure in ({"ngrams": 2}, {"hidden": 4}):
            assert at_the_end("negation", **seeds, **cure).measures.validation.accuracy == 1


def test_l2_plainly_helps_the_rambling_diners_on_every_split_seed():
    for seed in range(6):
        runs = (at_the_end("rambling", penalty=kind, split_seed=seed) for kind in ("none", "l2"))
        free, penalised = (run.measures.validation.accuracy for run in runs)
        assert penalised > free + 0.05


def test_tagging_gains_from_both_the_neighbours_and_the_letters():
    def accuracy(**changes):
        runs = (at_the_end("tagging", split_seed=seed, **changes) for seed in range(4))
        return np.mean([run.measures.validation.accuracy for run in runs])

    assert accuracy() > max(accuracy(endings=False), accuracy(neighbours=0), 0.8)
