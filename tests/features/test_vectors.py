import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from explorer.features.counting import count_terms
from explorer.features.settings import FeatureSettings
from explorer.features.vectors import build_vectors
from explorer.work import finish
from tests.making import random_corpus

TEXTS = ["", "alone", *random_corpus().texts, "unseen words only", "w1 unseen w1", ""]


def vectors_of(texts, training, **options):
    settings = FeatureSettings(**options)
    counts = finish(count_terms(texts, settings))
    return finish(build_vectors(counts, np.arange(training), settings))


@pytest.mark.parametrize("ngrams", [1, 2])
@pytest.mark.parametrize("values", ["counts", "presence", "tfidf"])
def test_vectors_equal_scikit_learns_fitted_on_the_training_texts(values, ngrams):
    kind = TfidfVectorizer if values == "tfidf" else CountVectorizer
    theirs = kind(ngram_range=(1, ngrams), binary=values == "presence").fit(TEXTS[:40])
    ours = vectors_of(TEXTS, 40, values=values, ngrams=ngrams)
    assert sorted(ours.vocabulary.features) == sorted(theirs.vocabulary_)
    order = [theirs.vocabulary_[feature] for feature in ours.vocabulary.features]
    assert_allclose(ours.matrix.toarray(), theirs.transform(TEXTS).toarray()[:, order], atol=1e-14)


@pytest.mark.parametrize("ngrams", [1, 2])
@pytest.mark.parametrize("values", ["counts", "presence", "tfidf"])
@pytest.mark.parametrize("rows", [slice(None), slice(5, 6), slice(0, 1), slice(0, 0)])
def test_new_texts_get_the_vectors_that_they_have_in_the_corpus(values, ngrams, rows):
    vectors = vectors_of(TEXTS, 40, values=values, ngrams=ngrams, min_count=2)
    found = finish(vectors.vocabulary.vectorise(TEXTS[rows]))
    assert_allclose(found.toarray(), vectors.matrix.toarray()[rows], atol=1e-14)


def test_the_minimum_count_counts_uses_in_the_training_texts():
    vectors = vectors_of(["a a b c", "b", "c c c"], 2, min_count=2)
    assert vectors.vocabulary.features == ["a", "b"]
