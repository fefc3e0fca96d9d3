"""Margins, slices of the objective and sweeps of λ, against direct recomputation."""

import numpy as np
import pytest
from scipy.optimize import minimize

from explorer.engine.losses import LOSSES, by_column
from explorer.engine.measures import measure
from explorer.errors import Refusal
from explorer.insight.contours import contour
from explorer.insight.landscape import Surveyor, Wish
from explorer.insight.margins import MARGIN_LOSSES, margins_of
from explorer.insight.one_weight import BIAS
from explorer.insight.squashing import REFERENCE_SCORES, softmax_working, typed_scores
from explorer.insight.sweep import run_at
from explorer.work import finish
from tests.making import random_corpus, snapshots

WISHES = [(Wish(), Wish()), (Wish("w1", "c1"), Wish(BIAS, "c1"))]


def objective_at(snapshot, axes, point):
    weights, bias = snapshot.weights.copy(), snapshot.bias.copy()
    for (feature, column), value in zip(axes, point, strict=True):
        (bias if feature is None else weights[feature])[column] = value
    return measure(snapshot.problem, weights, bias, snapshot.settings).objective


@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize("classes", [2, 4])
def test_texts_are_on_the_curve_exactly_when_that_is_claimed(classes, output, loss):
    # Later on, no text has two wrong classes inside the ranking loss's margin.
    step = 10 if loss == "ranking" else 150
    (snapshot,) = snapshots(random_corpus(classes), [step], output=output, loss=loss)
    columns = range(len(snapshot.problem.columns) if by_column(output, loss) else 1)
    found = [margins_of(snapshot, column) for column in columns]
    assert sum(each.losses.mean() for each in found) == pytest.approx(
        snapshot.measures.training.loss
    )
    for each in found:
        above = each.losses - MARGIN_LOSSES[loss].curve(each.margins)
        assert above.min() > -1e-9
        assert (above.max() < 1e-9) == each.on_curve
        if loss == "hinge":
            assert (each.idle == (each.margins >= 1 - 1e-9)).all()


@pytest.mark.parametrize("wishes", WISHES)
@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize("classes", [2, 4])
def test_the_surface_is_the_objective(classes, output, loss, penalty, wishes):
    settings = {"output": output, "loss": loss, "penalty": penalty, "strength": 0.0113}
    corpus = random_corpus(classes)
    (snapshot,) = snapshots(corpus, [30], learning_rate=0.137, **settings)
    land = finish(Surveyor().survey(snapshot, wishes, 1.3))

    def objective(point):
        return objective_at(snapshot, land.axes, point)

    left, right, bottom, top = land.bounds
    assert land.heights[0, -1] == pytest.approx(objective([right, bottom]), abs=1e-12)
    assert land.heights[-1, 0] == pytest.approx(objective([left, top]), abs=1e-12)
    if wishes == WISHES[0]:
        norm = int(penalty[1])
        sizes = np.linalg.norm(land.outline, norm, axis=0)
        assert sizes == pytest.approx(np.linalg.norm(land.minimum, norm))
    now = land.path[:, -1]
    outsider = minimize(objective, now + 0.1, method="Nelder-Mead")
    assert land.lowest == pytest.approx(objective(land.minimum), abs=1e-12)
    assert land.lowest <= min(outsider.fun, land.heights.min()) + 2e-5
    if loss == "cross-entropy":
        slopes = [(objective(now + h) - objective(now - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
        assert land.gradient == pytest.approx(slopes, abs=1e-7)


def test_the_path_is_the_run_and_the_first_batch_arrow_is_its_next_step():
    run = snapshots(random_corpus(3), range(22), batch_size=7, penalty="none")
    surveyor, wishes = Surveyor(), (Wish("w1"), Wish(BIAS))
    for step in (20, 3, 0, 9):
        land = finish(surveyor.survey(run[step], wishes, 1))
        path = np.array([[a.read(s.weights, s.bias) for s in run] for a in land.axes])
        assert np.array_equal(land.path, path[:, : step + 1])
        assert -0.1 * land.batch_gradients[:, 0] == pytest.approx(np.diff(path)[:, step])


def test_a_word_of_one_class_has_no_minimum_without_a_penalty():
    (snapshot,) = snapshots(random_corpus(2, texts=6), [5], penalty="none")
    assert finish(Surveyor().survey(snapshot, WISHES[0], 1)).minimum is None


def test_a_contour_of_a_cone_is_a_whole_circle():
    grid = np.array(np.meshgrid(*[np.linspace(-2, 2, 41)] * 2))
    ends = contour(grid, np.hypot(*grid), 1.03)
    assert np.hypot(*ends) == pytest.approx(1.03, abs=0.003)
    assert np.hypot(*(ends[:, ::2] - ends[:, 1::2])).sum() == pytest.approx(2.06 * np.pi, rel=0.01)


def test_a_rung_is_the_run_with_that_strength():
    (start,) = snapshots(random_corpus(3), [0], penalty="l1")
    (end,) = snapshots(random_corpus(3), [None], penalty="l1", strength=0.01)
    rung = finish(run_at(start.experiment, start.problem, 0.01))
    assert np.array_equal(rung.weights, end.weights)
    assert (rung.zeros, rung.accuracy) == (end.zeros, end.measures.validation.accuracy)


@pytest.mark.parametrize("offset", [0, 1e4, -1e4])
def test_the_reference_softmax(offset):
    shares = softmax_working(np.array(REFERENCE_SCORES) + offset).shares
    assert shares.round(4).tolist() == [0.0548, 0.0904, 0.0067, 0.0999, 0.7382, 0.0100]


@pytest.mark.parametrize("text", ["1 −2 3", "[1, -2, 3]", "1,-2,3", "1.0,-2,3", "1; -2; 3"])
def test_scores_as_people_type_them(text):
    assert typed_scores(text) == [1, -2, 3]


@pytest.mark.parametrize("text", ["0,5 1,5", "1,5", "one", "nan", "1 inf", "[]"])
def test_unclear_scores_are_refused(text):
    with pytest.raises(Refusal):
        typed_scores(text)
