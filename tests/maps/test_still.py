import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from tests.making import corpus_of, random_corpus, snapshots

CASES = [(2, False, {}), (2, False, {"output": "softmax"}), (3, False, {}), (5, False, {})]
CASES += [(5, False, {"focus": "c3"}), (3, True, {}), (2, False, {"stop_loss": 0.4})]


@pytest.mark.parametrize(("classes", "several", "settings"), CASES, ids=str)
def test_the_texts_never_move_and_the_line_ends_exact(classes, several, settings):
    corpus = random_corpus(classes, multi_label=several)
    run = snapshots(corpus, [*range(12), 50, 200, None], plane="still", **settings)
    end = run[-1]
    for snapshot in run:
        assert np.array_equal(snapshot.picture.points, end.picture.points)
        assert snapshot.picture.bounds == end.picture.bounds
    assert run[0].picture.field is None and run[11].picture.misplaced is not None
    assert end.picture.misplaced is None and end.picture.trail

    focus = {} if end.map_layout.focus is None else {"focus": f"c{end.map_layout.focus}"}
    moving = snapshots(corpus, [11, None], **settings | focus)
    axes = 2 if end.picture.is_round else 1
    assert_allclose(end.picture.points[:axes], moving[1].picture.points[:axes], atol=1e-12)
    assert np.array_equal(run[11].wrong, moving[0].wrong)
    assert_allclose(end.picture.locate(end.map_layout.inputs, end.scores), end.picture.points)


def test_up_is_the_first_singular_vector_of_what_the_final_scores_leave():
    corpus = random_corpus()
    (end,) = snapshots(corpus, [None], plane="still")
    steps = np.unique(np.geomspace(1, end.step, 80).round()).astype(int).tolist()
    scores = np.column_stack([snapshot.scores for snapshot in snapshots(corpus, steps)])
    scores -= scores.mean(axis=0)
    scores /= np.linalg.norm(scores, axis=0)
    vector = np.linalg.svd(scores - np.outer(scores[:, -1], scores[:, -1] @ scores))[0][:, 0]
    up = end.picture.points[1]
    assert abs(vector @ up) / np.linalg.norm(up) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("step", [5, 30, 100])
def test_the_line_is_the_least_squares_fit_and_its_agreement_is_counted(step):
    (snapshot,) = snapshots(random_corpus(texts=200), [step], plane="still")
    picture, scores = snapshot.picture, snapshot.scores[:, 0]
    fitted = LinearRegression().fit(picture.points.T, scores).predict(picture.points.T)
    assert_allclose(np.diff(picture.field.scores_at(picture.points))[:, 0], fitted, atol=1e-9)
    assert picture.misplaced == np.sum((fitted > 0) != (scores > 1e-9))
    assert picture.shaded


def test_margins_wait_until_the_line_is_exact():
    early, end = snapshots(random_corpus(), [30, None], plane="still", loss="hinge")
    assert (early.picture.margins, end.picture.margins) == ((), (0, 1))


@pytest.mark.parametrize("texts", [["a", "a a"], ["same", "same"], ["a", "b"], ["a b", ""]])
@pytest.mark.parametrize(
    "settings", [{}, {"penalty": "l1", "strength": 1000}, {"epochs": 1, "batch_size": "all"}]
)
def test_degenerate_runs(texts, settings):
    run = snapshots(corpus_of(texts * 2, ["x", "y"] * 2), [0, 1, None], plane="still", **settings)
    assert all(np.isfinite(snapshot.picture.points).all() for snapshot in run)
    assert run[-1].picture.misplaced is None
