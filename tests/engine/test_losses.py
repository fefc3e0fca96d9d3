import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from explorer.engine.losses import LOSSES
from explorer.engine.measures import measure
from explorer.engine.model import LinearModel
from explorer.engine.outputs import (
    class_probabilities,
    predicted_class,
    predicted_with_lead,
    sigmoid,
    softmax,
)
from explorer.engine.plan import Intervention, SetWeight
from explorer.engine.settings import StepSettings
from tests.engine.reference import loss_and_slope
from tests.making import problem_of, random_counts, trained


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize(("output", "loss"), LOSSES)
def test_a_whole_batch_step_follows_the_objectives_finite_differences(output, loss, classes):
    problem = problem_of(*random_counts(classes, features=4), output)
    start = np.random.default_rng(1).normal(size=(5, len(problem.columns)))
    given = [
        SetWeight(feature=feature, column=column, value=value)
        for feature, row in zip([*problem.features, None], start, strict=True)
        for column, value in zip(problem.columns, row, strict=True)
    ]
    settings = {"loss": loss, "penalty": "l2", "strength": 0.03, "learning_rate": 1.0}
    setting = [Intervention(step=0, weights=given)]
    gradient = start - np.vstack(trained(problem, setting, batch_size="all", epochs=1, **settings))

    def objective(point):
        return measure(
            problem, LinearModel(point[:-1], point[-1]), StepSettings(**settings)
        ).objective

    nudges = 1e-6 * np.eye(start.size).reshape(-1, *start.shape)
    differences = [(objective(start + nudge) - objective(start - nudge)) / 2e-6 for nudge in nudges]
    assert_allclose(gradient.ravel(), differences, atol=1e-7)


@pytest.mark.parametrize(("output", "loss"), LOSSES)
def test_losses_equal_their_definitions_and_survive_huge_scores(output, loss):
    scores, targets = np.random.default_rng(0).normal(0, 2, (40, 4)), np.tile(np.eye(4), (10, 1))
    expected = [loss_and_slope(z, y, output, loss)[0] for z, y in zip(scores, targets, strict=True)]
    assert_allclose(LOSSES[output, loss].value(scores, targets), expected, atol=1e-12)
    for function in (LOSSES[output, loss].value, LOSSES[output, loss].slope):
        assert np.isfinite(function(scores * 1e12, targets)).all()


def test_the_textbook_sigmoid_example():
    score = np.array([[np.dot([2.5, -5, -1.2, 0.5, 2, 0.7], [3, 2, 1, 3, 0, 4.19]) + 0.1]])
    loss = LOSSES["sigmoid", "cross-entropy"].value
    assert sigmoid(score).item() == pytest.approx(0.697, abs=5e-4)
    assert loss(score, np.ones((1, 1))).item() == pytest.approx(0.361, abs=5e-4)
    assert loss(score, np.zeros((1, 1))).item() == pytest.approx(1.194, abs=5e-4)
    assert_allclose(class_probabilities(score, "sigmoid"), [[0.303, 0.697]], atol=5e-4)


def test_the_textbook_softmax_example():
    found = softmax(np.array([0.6, 1.1, -1.5, 1.2, 3.2, -1.1]))
    assert_allclose(found, [0.0548, 0.0904, 0.0067, 0.0999, 0.7382, 0.0100], atol=5e-5)


@pytest.mark.parametrize("size", [1, 1e4])
@pytest.mark.parametrize("classes", [2, 7, 8, 77])
def test_the_softmax_of_one_text_is_scipys(classes, size):
    scores = np.random.default_rng(classes).normal(size=classes) * size
    assert_allclose(softmax(scores), special.softmax(scores), atol=1e-15)


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
@pytest.mark.parametrize(("margin", "inside"), [(1, False), (1 - 1e-12, False), (1 - 1e-6, True)])
def test_rounding_does_not_decide_a_margin(output, margin, inside):
    scores, targets = np.array([[0.0, margin]]), np.array([[0.0, 1.0]])
    if output == "sigmoid":
        scores, targets = scores[:, 1:], targets[:, 1:]
    hinge = LOSSES[output, "hinge"]
    assert [part(scores, targets).any() for part in (hinge.value, hinge.slope)] == [inside, inside]


def test_a_tie_goes_to_the_first_class():
    assert predicted_class(np.array([[0.0], [1e-12], [1e-6]])).tolist() == [0, 0, 1]
    assert predicted_class(np.array([[0, 0.3, 0.1 + 0.2], [0, 0.3, 0.31]])).tolist() == [1, 2]


@pytest.mark.parametrize("columns", [2, 3, 77])
def test_the_lead_comes_with_the_same_prediction_even_in_a_near_tie(columns):
    random = np.random.default_rng(0)
    scores = random.integers(3, size=(500, columns)) + 1e-9 * random.normal(size=(500, columns))
    before = scores.copy()
    predicted, leads = predicted_with_lead(scores)
    assert np.array_equal(scores, before)
    assert np.array_equal(predicted, predicted_class(scores))
    assert np.any(predicted != scores.argmax(axis=1))
    assert np.array_equal(leads, np.diff(np.sort(scores)[:, -2:])[:, 0])
