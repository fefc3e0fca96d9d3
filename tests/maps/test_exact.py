from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.decomposition import PCA

from explorer.engine.plan import Intervention, SetWeight
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.maps.picture import Bounds, Field
from explorer.work import finish
from tests.making import corpus_of, random_corpus, snapshots

PAIRINGS = list(product(["sigmoid", "softmax"], ["cross-entropy", "hinge"]))
ON_AXES = {"train_on_axes": True}
VIEWS = [(classes, {}) for classes in (2, 3, 4, 7)] + [(4, {"focus": "c0"}), (7, {"focus": "c5"})]
VIEWS += [(2, ON_AXES), (3, ON_AXES | {"plane": "features"}), (7, ON_AXES | {"plane": "pca"})]
STEPS = [1, 2, 3, 10, None]


def class_scores(snapshot):
    """(texts, classes), from the vectors and the weights alone."""
    vectors, plane = snapshot.dataset.vectors.matrix.toarray(), snapshot.dataset.input_plane
    inputs = vectors @ plane.axes - plane.origin if plane else vectors
    scores = inputs @ snapshot.weights + snapshot.bias
    if snapshot.problem.multi_label:
        scores = scores[:, [snapshot.map_layout.focus]]
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores


def holds(polygon, points):
    """Whether each of (2, points) is inside an anticlockwise convex polygon."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    across, up = points[0] - polygon[:, :1], points[1] - polygon[:, 1:]
    # A region that has shrunk to a point or a line holds nothing.
    has_area = abs(np.sum(polygon[:, 0] * edges[:, 1] - polygon[:, 1] * edges[:, 0])) > 1e-12
    return (edges[:, :1] * up - edges[:, 1:] * across >= -1e-13).all(axis=0) & has_area


def check_regions(snapshot):
    """Returns how many texts are not tied, and so were checked."""
    picture, scores = snapshot.picture, class_scores(snapshot)
    assert picture.misplaced is None
    if snapshot.untrained:
        assert not scores.any()
        return 0
    clear = np.diff(np.sort(scores))[:, -1] > 1e-7
    predicted = scores.argmax(axis=1)
    if snapshot.map_layout.focus is not None:
        assert picture.field.classes == (None, snapshot.map_layout.focus)
        predicted = predicted == (1 if snapshot.problem.multi_label else snapshot.map_layout.focus)
    for region in range(len(picture.field.classes)):
        inside = holds(picture.field.outline(region, Bounds.around(picture.points)), picture.points)
        assert (inside == (predicted == region))[clear].all()
    return clear.sum()


@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@pytest.mark.parametrize(("classes", "view"), VIEWS, ids=str)
def test_each_text_lies_in_the_region_of_its_prediction(classes, view, output, loss):
    run = snapshots(random_corpus(classes), STEPS, output=output, loss=loss, **view)
    assert sum(map(check_regions, run)) > 100


@pytest.mark.parametrize("threshold", [0.2, 0.8])
@pytest.mark.parametrize(
    "view",
    [
        {},
        {"output": "softmax"},
        {"plane": "still"},
        ON_AXES,
        ON_AXES | {"hidden": 3},
        {"hidden": 3},
        {"hidden": 2, "plane": "hidden"},
    ],
    ids=str,
)
@pytest.mark.parametrize("multi_label", [False, True])
def test_the_boundary_lies_at_the_threshold(multi_label, view, threshold):
    corpus = random_corpus(multi_label=multi_label, texts=120)
    (snapshot,) = snapshots(corpus, [None], threshold=threshold, epochs=3, **view)
    picture, scores = snapshot.picture, snapshot.model.scores(snapshot.map_layout.inputs)
    if multi_label:
        scores = scores[:, [snapshot.map_layout.focus]]
    probabilities = expit(scores[:, 0] if scores.shape[1] == 1 else np.diff(scores)[:, 0])
    positive = probabilities > threshold
    assert (positive != (probabilities > 0.5)).any()
    assert not picture.misplaced
    assert ((picture.field or picture.bent).region_at(picture.points) == positive).all()
    if picture.field:
        for region in (0, 1):
            outline = picture.field.outline(region, Bounds.around(picture.points))
            assert (holds(outline, picture.points) == (positive == region)).all()


@pytest.mark.parametrize("view", [{}, {"focus": "c1"}, ON_AXES | {"focus": "c1"}], ids=str)
@pytest.mark.parametrize("classes", [2, 5])
def test_multi_label_maps(classes, view):
    run = snapshots(random_corpus(classes, multi_label=True), STEPS, **view)
    assert sum(map(check_regions, run)) > 100
    field = run[-1].picture.field
    assert run[-1].picture.shaded
    found = np.diff(run[-1].picture.points.T @ field.slopes + field.offsets)
    assert_allclose(found, np.diff(class_scores(run[-1])), atol=1e-9)


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize(
    "texts",
    [
        ["a", "a a", "a a a", ""],
        ["same old words"] * 4,
        ["a", "b", "a b", "b b"],
        ["a b c", ""] * 2,
    ],
    ids=["one feature", "identical", "two features", "on a line"],
)
def test_degenerate_data(texts, classes):
    corpus = corpus_of(texts * 3, [f"c{min(row % 4, classes - 1)}" for row in range(12)])
    views = [{}, ON_AXES, ON_AXES | {"plane": "features"}, {"penalty": "l1", "strength": 1000}]
    if set("".join(texts)) <= set("ab "):
        views += [{"plane": plane} for plane in ("pca", "centroids", "features")]
    for view in views:
        assert sum(map(check_regions, snapshots(corpus, [0, *STEPS], **view))) > 0


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_across_is_the_score_at_every_step_and_up_never_changes(output):
    corpus = random_corpus()
    texts = len(snapshots(corpus, [0])[0].problem.training)
    run = snapshots(corpus, range(2 * texts + 1), output=output, epochs=2)
    vectors = run[0].dataset.vectors.matrix.toarray()
    heights = PCA(1).fit(vectors[run[0].problem.training.rows]).transform(vectors)[:, 0]
    for snapshot in run:
        assert_allclose(
            snapshot.picture.points[0], np.diff(class_scores(snapshot))[:, 0], atol=1e-12
        )
        assert_allclose(snapshot.picture.points[1], heights, atol=1e-7)
        assert snapshot.picture.bounds[2:] == run[0].picture.bounds[2:]
    assert not run[0].picture.points[0].any() and run[-1].picture.points[0].all()


def test_three_scores_pull_a_text_in_three_directions():
    start, end = snapshots(random_corpus(3), [0, None])
    directions = np.linalg.lstsq(
        np.vstack([end.scores, [1, 1, 1]]), np.vstack([end.picture.points.T, [0, 0]])
    )[0]
    assert_allclose(directions @ directions.T, 1.5 * np.eye(3) - 0.5, atol=1e-9)
    assert_allclose(end.scores @ directions, end.picture.points.T, atol=1e-9)
    assert not start.picture.points.any()
    assert_allclose(start.picture.field.slopes, end.picture.field.slopes)


@pytest.mark.parametrize(("classes", "view"), VIEWS[:6], ids=str)
def test_the_view_is_the_least_that_has_held_95_percent_so_far(classes, view):
    corpus, settings = random_corpus(classes), {"learning_rate": 2, "strength": 0.02, **view}
    steps = snapshots(corpus, [None], **settings)[0].samples["step"].astype(int).tolist()
    limit, limits = 4, []
    for snapshot in snapshots(corpus, steps, **settings):
        x, y = snapshot.picture.points
        distances = np.hypot(x, y) if snapshot.picture.is_round else np.abs(x)
        while np.mean(distances <= limit) < 0.95:
            finer = snapshot.picture.is_round
            sizes = (size * 2**power for power in range(20) for size in (4, 5, 6)[: 1 + 2 * finer])
            limit = next(size for size in sizes if size > limit)
        limits.append(limit)
        assert snapshot.limit == limit < snapshot.picture.bounds.right < 1.1 * limit
    assert limits[0] == 4 < limits[-1]
    backwards = snapshots(corpus, steps[::-1], **settings)
    assert [snapshot.limit for snapshot in backwards] == limits[::-1]


def test_the_view_takes_in_a_weight_that_is_set_by_hand():
    change = Intervention(step=37, weights=[SetWeight(feature=None, column="c1", value=20)])
    experiment = Experiment(random_corpus(), Settings(), (change,))
    plan = experiment.plan(finish(RunCache().dataset(experiment)).problem)
    before, after = (
        finish(RunCache().frame(experiment, plan.epochs_at(s))).snapshot for s in (36, 37)
    )
    assert (before.limit, after.limit) == (4, 32)


def test_a_step_records_where_its_text_was_and_which_texts_share_its_words():
    before, after = snapshots(random_corpus(), [8, 9], penalty="none")
    movement, vectors = after.movement, after.dataset.vectors.matrix.toarray()
    (row,) = after.batch_rows
    assert_allclose(movement.starts[:, 0], before.picture.points[:, row])
    assert movement.starts[0, 0] == after.line.score
    assert_allclose(movement.before[0].points, before.picture.points)
    moved = (after.scores - after.bias - before.scores + before.bias)[:, 0]
    assert_allclose(0.1 * movement.pushes, np.abs(moved), atol=1e-12)
    assert np.array_equal(movement.pushes > 0, vectors @ vectors[row] > 0)


@pytest.mark.parametrize("noise", [0, 1e-17, -1e-17])
def test_rounding_does_not_decide_which_tied_class_owns_the_map(noise):
    field = Field(np.array([[0, noise], [0, 0]]), np.array([0, noise]), (0, 1))
    bounds = Bounds(-3, 3, -3, 3)
    assert field.outline(0, bounds).tolist() == bounds.corners().tolist()
    assert len(field.outline(1, bounds)) == 0


@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@pytest.mark.parametrize(("classes", "view"), VIEWS, ids=str)
def test_margins_and_shading_are_drawn_just_where_they_are_true(classes, view, output, loss):
    (snapshot,) = snapshots(random_corpus(classes), [None], output=output, loss=loss, **view)
    picture, scores = snapshot.picture, class_scores(snapshot)
    assert bool(picture.margins) == (loss == "hinge" and (classes == 2 or output == "softmax"))
    assert picture.shaded == (loss == "cross-entropy" and classes == 2)
    if picture.shaded:
        drawn = np.diff(picture.points.T @ picture.field.slopes + picture.field.offsets)
        assert_allclose(expit(drawn[:, 0]), softmax(scores, axis=1)[:, 1], atol=1e-9)
    if picture.shape == "wheel":
        assert_allclose(np.hypot(*picture.points), np.diff(np.sort(scores))[:, -1], atol=1e-9)
        return
    for region in picture.margins:
        own = picture.field.classes[region]
        lead = scores[:, own] - np.delete(scores, own, axis=1).max(axis=1)
        inside = holds(
            picture.field.outline(region, Bounds.around(picture.points), 1.0), picture.points
        )
        assert (inside == (lead > 1))[abs(lead - 1) > 1e-7].all()


def test_a_fixed_plane_of_many_features_has_no_margins():
    assert not snapshots(random_corpus(), [None], loss="hinge", plane="pca")[0].picture.margins
