"""Margins, slices of the objective and sweeps of λ, against direct recomputation."""

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, softmax
from sklearn.metrics import log_loss

from explorer.engine.losses import LOSS_TYPES, LOSSES, by_column
from explorer.engine.measures import measure
from explorer.engine.model import LinearModel
from explorer.errors import Refusal
from explorer.experiment.preparing import Preparer
from explorer.experiment.samples import Sample
from explorer.explain.comparison.sweep import run_at
from explorer.explain.margins import margins_of
from explorer.explain.prediction.squashing import REFERENCE_SCORES, softmax_working, typed_scores
from explorer.explain.surface.figure import AxisChoice, FigureCache, choose_axes
from explorer.explain.weights.choosing import BIAS
from explorer.maps.contours import contour
from explorer.work import finish
from tests.making import random_corpus, snapshots

AXES = [(AxisChoice(), AxisChoice()), (AxisChoice("w1", "c1"), AxisChoice(BIAS, "c1"))]


def objective_at(snapshot, axes, point):
    weights, bias = snapshot.weights.copy(), snapshot.bias.copy()
    for (feature, column), value in zip(axes, point, strict=True):
        (bias if feature is None else weights[feature])[column] = value
    return measure(snapshot.problem, LinearModel(weights, bias), snapshot.settings).objective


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
        above = each.losses - LOSS_TYPES[loss].curve(each.margins)
        assert above.min() > -1e-9
        assert (above.max() < 1e-9) == each.on_curve
        if loss == "hinge":
            assert (each.idle == (each.margins >= 1 - 1e-9)).all()


@pytest.mark.parametrize("choices", AXES)
@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize("classes", [2, 4])
def test_the_surface_is_the_objective(classes, output, loss, penalty, choices):
    settings = {"output": output, "loss": loss, "penalty": penalty, "strength": 0.0113}
    corpus = random_corpus(classes)
    (snapshot,) = snapshots(corpus, [30], learning_rate=0.137, **settings)
    figure = finish(FigureCache().figure(snapshot, choices, 1.3))

    def objective(point):
        return objective_at(snapshot, figure.axes, point)

    levels = figure.levels
    left, right, bottom, top = levels.bounds
    assert levels.heights[0, -1] == pytest.approx(objective([right, bottom]), abs=1e-12)
    assert levels.heights[-1, 0] == pytest.approx(objective([left, top]), abs=1e-12)
    now = figure.path[:, -1]
    outsider = minimize(objective, now + 0.1, method="Nelder-Mead")
    assert levels.lowest == pytest.approx(objective(levels.minimum), rel=1e-14, abs=1e-12)
    assert levels.lowest <= min(outsider.fun, levels.heights.min()) + 2e-5
    if loss == "cross-entropy":
        slopes = [(objective(now + h) - objective(now - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
        assert figure.gradient == pytest.approx(slopes, abs=1e-7)


def test_the_path_is_the_run_and_the_first_batch_arrow_is_its_next_step():
    run = snapshots(random_corpus(3), range(22), batch_size=7, penalty="none")
    cache, choices = FigureCache(), (AxisChoice("w1"), AxisChoice(BIAS))
    for step in (20, 3, 0, 9):
        figure = finish(cache.figure(run[step], choices, 1))
        path = np.array([[a.read(s.weights, s.bias) for s in run] for a in figure.axes])
        assert np.array_equal(figure.path, path[:, : step + 1])
        assert -0.1 * figure.batch_gradients[:, 0] == pytest.approx(np.diff(path)[:, step])


def test_a_word_of_one_class_has_no_minimum_without_a_penalty():
    (snapshot,) = on_sample("tiny", [5], penalty="none")
    assert (
        finish(
            FigureCache().figure(snapshot, (AxisChoice("good"), AxisChoice("a")), 1)
        ).levels.minimum
        is None
    )


def on_sample(name, steps, **settings):
    corpus, suggested = Sample.named(name).load()
    return snapshots(corpus, steps, **dict(suggested) | settings)


def outside_optimum(snapshot, figure):
    """SciPy's optimum of the figure's two weights, and of the bias too if the surface is whole."""
    training, settings = snapshot.problem.training, snapshot.settings
    words = [axis.feature for axis in figure.axes]
    inputs, signs = training.matrix[:, words].toarray(), 2 * training.targets[:, 0] - 1
    held = (training.matrix @ snapshot.weights + snapshot.bias)[:, 0]
    held -= inputs @ snapshot.weights[words, 0]

    def objective(values):
        """Each weight is a difference of two that are not negative, which makes L1 smooth."""
        point = values[:2] - values[2:4]
        scores = inputs @ point + held + figure.whole * values[4]
        size = values[:4].sum() if settings.penalty == "l1" else point @ point
        return np.logaddexp(0, -signs * scores).mean() + settings.strength * size

    bounds = [(0, None)] * 4 + [(None, None)]
    found = minimize(objective, np.zeros(5), bounds=bounds, tol=1e-14).x
    return found[:2] - found[2:4]


@pytest.mark.parametrize(
    ("sample", "penalty", "strength", "corner"),
    [
        ("reviews", "l2", 0.002, False),
        ("reviews", "l2", 0.02, False),
        ("reviews", "l1", 0.005, False),
        ("reviews", "l1", 0.02, True),
        ("two-words", "l2", 0.05, False),
        ("two-words", "l2", 0.5, False),
        ("two-words", "l1", 0.1, False),
        ("two-words", "l1", 0.5, True),
    ],
)
def test_the_contour_touches_the_penalty_at_the_optimum(sample, penalty, strength, corner):
    (snapshot,) = on_sample(sample, [None], penalty=penalty, strength=strength)
    figure = finish(FigureCache().figure(snapshot, AXES[0], 1.3, "lasso"))
    levels, optimum = figure.levels, outside_optimum(snapshot, figure)
    assert levels.minimum == pytest.approx(optimum, abs=1e-3)
    assert (levels.minimum == 0).sum() == (optimum == 0).sum() == corner

    norm, line = int(penalty[1]), levels.touch.contour
    radius = np.linalg.norm(optimum, norm)
    assert np.linalg.norm(levels.touch.outline, norm, axis=0) == pytest.approx(radius, abs=1e-3)
    # The contour as it is drawn reaches the shape, never enters it, and leaves it on both sides.
    line = np.hstack([line[:, ::2] + t * (line[:, 1::2] - line[:, ::2]) for t in np.linspace(0, 1)])
    gaps = np.linalg.norm(line, norm, axis=0) - radius
    distances = np.hypot(*(line - optimum[:, None]))
    pixel = (levels.bounds.top - levels.bounds.bottom) / 400
    assert abs(gaps.min()) < pixel
    assert distances.min() < pixel
    assert gaps[distances > 60 * pixel].min() > pixel
    if sample == "reviews":
        assert levels.least_loss is not None


@pytest.mark.parametrize("loss", ["cross-entropy", "hinge", "perceptron", "squared"])
def test_the_whole_surface_has_the_best_bias_and_holds_still(loss):
    run = on_sample("two-words", [0, 3, None], loss=loss, batch_size="all")
    first, *later = (finish(FigureCache().figure(each, AXES[0], 1.3)) for each in run)
    assert first.whole
    for figure in later:
        assert figure.levels.bounds == first.levels.bounds
        assert np.array_equal(figure.levels.heights, first.levels.heights)

    def objective(bias, point):
        weights = np.reshape(point, (2, 1))
        return measure(
            run[0].problem, LinearModel(weights, np.array([bias])), run[0].settings
        ).objective

    left, right, bottom, top = first.levels.bounds
    for place, point in {(0, 0): (left, bottom), (-1, -1): (right, top)}.items():
        best = minimize_scalar(objective, args=(point,), tol=1e-12)
        assert first.levels.heights[place] == pytest.approx(best.fun, abs=1e-6)


def test_the_edge_of_hinges_flat_floor_is_not_jagged():
    (start,) = on_sample("two-words", [0], loss="hinge")
    touch = finish(FigureCache().figure(start, AXES[0], 1, "lasso")).levels.touch
    training = start.problem.training
    scores, positive = training.matrix @ touch.contour, training.targets[:, 0] > 0
    # Margins of exactly 1 on both sides.
    assert scores[positive].min(axis=0) - scores[~positive].max(axis=0) == pytest.approx(2, 0.002)


@pytest.mark.parametrize(
    ("sample", "words"), [("reviews", ["wonderful", "weak"]), ("tiny", ["good", "bad"])]
)
def test_the_surface_opens_on_telling_words(sample, words):
    (start,) = on_sample(sample, [0])
    assert [axis.names(start.problem)[0] for axis in choose_axes(start.problem, AXES[0])] == words


def test_a_run_that_will_diverge_starts_in_a_frame_that_can_be_read():
    (start,) = on_sample("two-words", [0], loss="squared", learning_rate=5, epochs=100)
    assert np.abs(finish(FigureCache().figure(start, AXES[0], 1)).levels.bounds).max() < 40


@pytest.mark.parametrize(("rate", "turns"), [(0.2, range(2)), (1, [9])])
def test_a_high_rate_zigzags_across_the_valley(rate, turns):
    (end,) = on_sample("two-words", [None], batch_size="all", learning_rate=rate)
    moves = np.diff(finish(FigureCache().figure(end, AXES[0], 1)).path)
    lengths = np.hypot(*moves)
    cosines = (moves[:, 1:] * moves[:, :-1]).sum(axis=0) / lengths[1:] / lengths[:-1]
    assert (cosines < 0.2).sum() in turns


@pytest.mark.parametrize("loss", ["cross-entropy", "hinge", "squared"])
@pytest.mark.parametrize(("classes", "output"), [(2, "sigmoid"), (2, "softmax"), (4, "softmax")])
def test_the_likelihood_is_the_product_of_the_true_labels_probabilities(classes, output, loss):
    settings = {"output": output, "loss": loss, "learning_rate": 0.02}
    (snapshot,) = snapshots(random_corpus(classes), [40], **settings)
    training, found = snapshot.problem.training, margins_of(snapshot, 0, "cross-entropy")
    scores = training.matrix @ snapshot.weights + snapshot.bias
    shares = softmax(scores, axis=1) if output == "softmax" else expit(scores * [-1, 1])
    assert found.probabilities == pytest.approx(
        shares[np.arange(len(shares)), training.class_numbers]
    )
    assert -found.log_likelihood == pytest.approx(
        log_loss(training.class_numbers, shares, normalize=False)
    )


def test_a_contour_of_a_cone_is_a_whole_circle():
    grid = np.array(np.meshgrid(*[np.linspace(-2, 2, 41)] * 2))
    ends = contour(grid, np.hypot(*grid), 1.03)
    assert np.hypot(*ends) == pytest.approx(1.03, abs=0.003)
    assert np.hypot(*(ends[:, ::2] - ends[:, 1::2])).sum() == pytest.approx(2.06 * np.pi, rel=0.01)


def test_a_rung_is_the_run_with_that_strength():
    (start,) = snapshots(random_corpus(3), [0], penalty="l1")
    (end,) = snapshots(random_corpus(3), [None], penalty="l1", strength=0.01)
    rung = finish(run_at(start.experiment, "strength", 0.01, "accuracy", None, Preparer()))
    assert np.array_equal(rung.weights, end.weights)
    assert (rung.zeros, rung.validation.accuracy) == (end.zeros, end.measures.validation.accuracy)


@pytest.mark.parametrize("offset", [0, 1e4, -1e4])
def test_the_reference_softmax(offset):
    shares = softmax_working(np.array(REFERENCE_SCORES) + offset)[2]
    assert shares.round(4).tolist() == [0.0548, 0.0904, 0.0067, 0.0999, 0.7382, 0.0100]


@pytest.mark.parametrize("text", ["1 −2 3", "[1, -2, 3]", "1,-2,3", "1.0,-2,3", "1; -2; 3"])
def test_scores_as_people_type_them(text):
    assert typed_scores(text) == [1, -2, 3]


@pytest.mark.parametrize("text", ["0,5 1,5", "1,5", "one", "nan", "1 inf", "[]"])
def test_unclear_scores_are_refused(text):
    with pytest.raises(Refusal):
        typed_scores(text)
