import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from explorer.experiment.samples import NAMES
from tests.making import dataset_of, random_corpus, sample_corpus, snapshots


@pytest.mark.parametrize("values", ["counts", "tfidf"])
@pytest.mark.parametrize("name", NAMES)
def test_principal_components_equal_scikit_learns(name, values):
    dataset = dataset_of(sample_corpus(name), plane="pca", values=values)
    theirs = PCA(2, svd_solver="full").fit(dataset.problem.training.matrix.toarray())
    matrix = dataset.vectors.matrix
    expected = theirs.transform(matrix.toarray()).T
    found = dataset.atlas.plane.project(matrix)
    # Where two entries tie for the largest, rounding picks the sign.
    assert_allclose(found * np.sign(np.vecdot(found, expected))[:, None], expected, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_centroid_plane_holds_the_centroids_differences(classes):
    dataset = dataset_of(random_corpus(classes), plane="centroids")
    training, axes = dataset.problem.training, dataset.atlas.plane.axes
    vectors = training.matrix.toarray()
    gaps = np.diff([vectors[training.truth == c].mean(axis=0) for c in range(classes)], axis=0)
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
    vectors, axes = snapshot.dataset.vectors.matrix.toarray(), snapshot.atlas.plane.axes
    mean = vectors[snapshot.problem.training.rows].mean(axis=0)

    def predict(inputs):
        scores = inputs @ snapshot.weights + snapshot.bias
        return scores[:, 0] > 0 if classes == 2 else scores.argmax(axis=1)

    expected = (predict(mean + (vectors - mean) @ axes @ axes.T) != predict(vectors)).sum()
    assert snapshot.picture.misplaced == expected > 0
    assert not snapshot.picture.shaded
