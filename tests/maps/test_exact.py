from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from explorer.maps.picture import Bounds, Field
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
        scores = scores[:, [snapshot.atlas.focus]]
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
    assert holds(picture.bounds.corners(), picture.points).all()
    if picture.field is None:
        assert not scores.any()
        return 0
    clear = np.diff(np.sort(scores))[:, -1] > 1e-7
    predicted = scores.argmax(axis=1)
    if snapshot.atlas.focus is not None:
        assert picture.field.classes == (None, snapshot.atlas.focus)
        predicted = predicted == (1 if snapshot.problem.multi_label else snapshot.atlas.focus)
    for region in range(len(picture.field.classes)):
        inside = holds(picture.field.outline(region, picture.bounds), picture.points)
        assert (inside == (predicted == region))[clear].all()
    return clear.sum()


@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@pytest.mark.parametrize(("classes", "view"), VIEWS, ids=str)
def test_each_text_lies_in_the_region_of_its_prediction(classes, view, output, loss):
    run = snapshots(random_corpus(classes), STEPS, output=output, loss=loss, **view)
    assert sum(map(check_regions, run)) > 100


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


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_there_is_no_boundary_before_the_first_step(classes):
    assert snapshots(random_corpus(classes), [0])[0].picture.field is None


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
    if picture.kind == "wheel":
        assert_allclose(np.hypot(*picture.points), np.diff(np.sort(scores))[:, -1], atol=1e-9)
        return
    for region in picture.margins:
        own = picture.field.classes[region]
        lead = scores[:, own] - np.delete(scores, own, axis=1).max(axis=1)
        inside = holds(picture.field.outline(region, picture.bounds, 1.0), picture.points)
        assert (inside == (lead > 1))[abs(lead - 1) > 1e-7].all()


def test_a_fixed_plane_of_many_features_has_no_margins():
    assert not snapshots(random_corpus(), [None], loss="hinge", plane="pca")[0].picture.margins
