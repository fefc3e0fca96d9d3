import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer

from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.samples import NAMES
from explorer.experiment.settings import Settings
from explorer.maps import planes
from explorer.work import finish
from tests.making import dataset_of, random_corpus, sample_corpus, snapshots


@pytest.mark.parametrize("values", ["counts", "tfidf"])
# In next-word, every word has the same variance, so the principal components are not unique.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "next-word"])
def test_principal_components_equal_scikit_learns(name, values):
    dataset = dataset_of(sample_corpus(name), plane="pca", values=values)
    theirs = PCA(2, svd_solver="full").fit(dataset.problem.training.matrix.toarray())
    matrix = dataset.vectors.matrix
    expected = theirs.transform(matrix.toarray()).T
    found = dataset.map_layout.plane.project(matrix)
    # Where two entries tie for the largest, rounding picks the sign.
    assert_allclose(found * np.sign(np.vecdot(found, expected))[:, None], expected, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_centroid_plane_holds_the_centroids_differences(classes):
    dataset = dataset_of(random_corpus(classes), plane="centroids")
    training, axes = dataset.problem.training, dataset.map_layout.plane.axes
    vectors = training.matrix.toarray()
    gaps = np.diff(
        [vectors[training.class_numbers == c].mean(axis=0) for c in range(classes)], axis=0
    )
    assert_allclose(gaps @ axes @ axes.T, gaps, atol=1e-12)


def test_the_plane_of_two_features_shows_their_counts():
    corpus = random_corpus()
    (snapshot,) = snapshots(corpus, [0], plane="features", x_feature="w4", y_feature="w2")
    counts = [[text.split().count(word) for text in corpus.texts] for word in ("w4", "w2")]
    assert snapshot.picture.points.tolist() == counts


@pytest.mark.parametrize("plane", ["pca", "centroids", "features"])
@pytest.mark.parametrize("classes", [2, 3, 7])
def test_the_misplaced_count_equals_classifying_each_texts_shadow(plane, classes):
    (snapshot,) = snapshots(random_corpus(classes, texts=200), [None], plane=plane, epochs=3)
    vectors, axes = snapshot.dataset.vectors.matrix.toarray(), snapshot.map_layout.plane.axes
    mean = vectors[snapshot.problem.training.rows].mean(axis=0)

    def predict(inputs):
        scores = inputs @ snapshot.weights + snapshot.bias
        return scores[:, 0] > 0 if classes == 2 else scores.argmax(axis=1)

    shadows = mean + (vectors - mean) @ axes @ np.linalg.pinv(axes)
    expected = (predict(shadows) != predict(vectors)).sum()
    assert snapshot.picture.misplaced == expected > 0
    assert not snapshot.picture.shaded


def test_an_axis_with_no_feature_named_counts_the_most_telling_training_words():
    corpus = sample_corpus("reviews")
    (snapshot,) = snapshots(corpus, [None], plane="features", train_on_axes=True)
    plane = snapshot.dataset.input_plane
    assert plane.names == ("words for positive", "words for negative")
    assert "excellent" in plane.features[0] and "boring" in plane.features[1]
    for words, places in zip(plane.features, snapshot.picture.points, strict=True):
        counter = CountVectorizer(vocabulary=words, token_pattern=r"\w+(?:'\w+)*")
        assert len(words) == 30
        assert counter.transform(corpus.texts).toarray().sum(axis=1).tolist() == places.tolist()
    assert len(snapshot.picture.piles.first) > 10
    assert snapshot.measures.validation.accuracy > 0.7


def test_the_model_follows_an_edited_list_though_the_axis_keeps_its_name():
    cache, corpus, found = RunCache(), sample_corpus("reviews"), []
    for words in ("excellent, loved", "excellent,loved,wonderful"):
        settings = Settings(plane="features", train_on_axes=True, x_feature=words)
        found.append(finish(cache.dataset(Experiment(corpus, settings))).problem)
    assert found[0].features == found[1].features
    assert found[0].training.matrix[:, [0]].sum() < found[1].training.matrix[:, [0]].sum()


def test_ending_the_search_early_gives_the_same_components(monkeypatch):
    random = np.random.default_rng(0)
    matrix = csr_array(random.poisson(3 / np.arange(1, 301), (2000, 300)).astype(float))
    mean = planes.mean_text(matrix)
    full = finish(planes.principal_components(matrix, mean))
    monkeypatch.setattr(planes, "_MANY_ENTRIES", 0)
    assert len(list(planes.principal_components(matrix, mean))) < 30
    assert np.allclose(finish(planes.principal_components(matrix, mean)), full, atol=1e-9)
