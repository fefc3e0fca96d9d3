from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from explorer.corpus import edits
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.explain.clustering import adopt, cluster
from explorer.learners import kmeans
from explorer.work import finish
from tests.making import corpus_of, dataset_of, random_corpus


@pytest.mark.parametrize("count", [2, 3, 7])
def test_every_round_equals_scikit_learns_from_the_same_start(count):
    random = np.random.default_rng(count)
    dense = random.random((200, 12)) * (random.random((200, 12)) < 0.5)
    start = dense[finish(kmeans.starting_texts(csr_array(dense), count, 0))]
    found = list(kmeans.halves(csr_array(dense), start.T))
    assert len(found) > 5
    assert not found[-1].changed
    for moves, half in enumerate(found[2::2], 1):
        theirs = KMeans(count, init=start, n_init=1, tol=0, max_iter=moves).fit(dense)
        assert np.array_equal(half.clusters, theirs.labels_)
        assert_allclose(half.centres.T, theirs.cluster_centers_, atol=1e-12)
        assert half.sum_of_squares == pytest.approx(theirs.inertia_)
    for half in found:
        direct = np.square(dense - half.centres.T[half.clusters]).sum()
        assert half.sum_of_squares == pytest.approx(direct)
    assert (np.diff([half.sum_of_squares for half in found]) < 1e-9).all()


def test_an_empty_cluster_keeps_its_centre():
    last = list(kmeans.halves(csr_array([[1.0], [3.0]]), np.array([[0.0, 50.0]])))[-1]
    assert last.centres.tolist() == [[2, 50]]


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_map_is_as_true_as_it_says(count):
    dataset = dataset_of(random_corpus(3, texts=120), values="tfidf", test_share=0.2)
    found = finish(cluster(dataset, count, 1))
    assert 0 < len(found.rows) == np.count_nonzero(dataset.parts != Part.TEST) < 120
    for step in found.steps[1::2]:
        distances = np.linalg.norm(found.points[:, :, None] - step.places[:, None], axis=0)
        assert step.misplaced == np.count_nonzero(distances.argmin(axis=1) != step.clusters)
    last = found.steps[-1]
    assert (last.misplaced == 0) == (count <= 3)
    for number in range(count):
        assert_allclose(last.places[:, number], found.points[:, last.clusters == number].mean(1))


def test_too_few_different_texts_are_refused():
    with pytest.raises(Refusal, match="there are only 2"):
        finish(cluster(dataset_of(corpus_of(["a b", "b a", "c"], [None] * 3)), 3, 0))


def test_adopting_keeps_labels_unless_told_to_replace_them():
    corpus = corpus_of(["cat cat", "cat cat", "dog dog", "dog dog"], [None] * 4)
    found = finish(cluster(dataset_of(corpus), 2, 0))
    step = found.steps[-1]
    mine = edits.set_labels(edits.add_class(corpus, "mine"), [0], ("mine",))
    kept, replaced = (adopt(mine, found, step, replacing=flag) for flag in (False, True))
    assert [own[0].split()[-1] for own in kept.labels] == ["mine", "cat", "dog", "dog"]
    assert [own[0].split()[-1] for own in replaced.labels] == ["cat", "cat", "dog", "dog"]
    assert [own.slot for own in replaced.classes] == [0, 1]
    with pytest.raises(Refusal, match="have changed"):
        adopt(replace(corpus, texts=corpus.texts[::-1]), found, step, replacing=True)


def test_texts_that_are_not_measured_again_still_have_their_nearest_centre():
    dense = np.random.default_rng(0).poisson(0.5, (3000, 6)).astype(float)  # With many ties.
    matrix = csr_array(dense)
    found = list(kmeans.halves(matrix, dense[finish(kmeans.starting_texts(matrix, 12, 0))].T))
    assert len(found) > 10
    for half in found[::2]:
        squares = np.square(dense[:, :, None] - half.centres).sum(axis=1)
        first_nearest = (squares <= squares.min(axis=1, keepdims=True) + 1e-9).argmax(axis=1)
        assert np.array_equal(half.clusters, first_nearest)
