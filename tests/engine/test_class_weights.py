"""Balanced class weights against scikit-learn, the dense reference and finite differences."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.metrics import log_loss
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight

from explorer.corpus.corpus import Part
from explorer.engine.losses import LOSSES
from explorer.experiment.assessment import assess
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.learners.catalogue import LEARNERS
from explorer.learners.learner import FitRequest
from explorer.work import finish
from tests.engine import reference
from tests.making import problem_of, random_counts, snapshots, trained, unbalanced_corpus

MODELS = [(output, classes, False) for output in ("sigmoid", "softmax") for classes in (2, 3)]
MODELS += [("sigmoid", 1, True), ("sigmoid", 3, True)]
MODELS_AND_LOSSES = [(m, loss) for m in MODELS for output, loss in LOSSES if output == m[0]]
USUAL = {"penalty": "l2", "strength": 0.03, "learning_rate": 0.03, "schedule": "constant"}
USUAL |= {"epochs": 2, "seed": 3}


def weighted(output, classes, multi_label=False):
    """An unbalanced problem, and the weight that scikit-learn gives to each of its texts."""
    counts, members = random_counts(classes, texts=23, multi_label=multi_label)
    # Whole counts can cancel to a gradient of 0, whose rounding error Adam would magnify.
    counts *= np.random.default_rng(0).uniform(0.5, 1.5, counts.shape)
    if multi_label:
        members[:8] = False
        weights = np.column_stack([compute_sample_weight("balanced", y) for y in members.T])
    else:
        members[:12] = np.arange(classes) == 0
        weights = compute_sample_weight("balanced", members.argmax(axis=1))
    assert np.ptp(weights) > 0.1
    problem = problem_of(counts, members, output, multi_label=multi_label)
    return replace(problem, class_weights=problem.task.balanced_weights(members, output)), weights


def fitted(classes, **settings):
    settings = Settings(class_weight="balanced", **settings)
    return finish(fit(Experiment(unbalanced_corpus(classes), settings)))


def dense(examples):
    return examples.matrix.toarray(), examples.class_numbers


@pytest.mark.parametrize(("classes", "output"), list(product([2, 4], ["sigmoid", "softmax"])))
def test_each_texts_weight_is_scikit_learns(classes, output):
    problem = fitted(classes, output=output, epochs=1).problem
    truth = problem.training.class_numbers
    expected = compute_class_weight("balanced", classes=np.arange(classes), y=truth)[truth]
    found = problem.class_weights.of(problem.training.targets)
    assert_allclose(found[:, 0], expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("loss", ["cross-entropy", "hinge"])
def test_weights_equal_scikit_learns(loss, penalty, classes):
    settings = {"strength": 0.01, "learning_rate": 0.137, "shuffle": False, "epochs": 5}
    ours = fitted(classes, loss=loss, penalty=penalty, output="sigmoid", batch_size=1, **settings)
    counts, truth = dense(ours.problem.training)
    # With more classes, its class_weight applies only in a text's own column, and ours in all.
    text_weights = None if classes == 2 else compute_sample_weight("balanced", truth)
    theirs = SGDClassifier(
        loss="hinge" if loss == "hinge" else "log_loss",
        penalty=None if penalty == "none" else penalty,
        alpha=0.02 if penalty == "l2" else 0.01,
        learning_rate="constant",
        eta0=0.137,
        shuffle=False,
        max_iter=5,
        tol=None,
        class_weight="balanced" if classes == 2 else None,
    ).fit(counts, truth, sample_weight=text_weights)
    assert_allclose(ours.model.weights, theirs.coef_.T, rtol=0, atol=1e-9)
    assert_allclose(ours.model.bias, theirs.intercept_, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("model", "loss"), MODELS_AND_LOSSES, ids=str)
def test_weights_equal_the_dense_reference(model, loss):
    problem, weights = weighted(*model)
    counts, targets = problem.training.matrix.toarray(), problem.training.targets
    for size, optimiser, hidden in product([1, 4, "all"], ["sgd", "adam"], [0, 3]):
        settings = USUAL | {"batch_size": size, "optimiser": optimiser, "hidden": hidden}
        settings["loss"] = loss
        expected = reference.descend(counts, targets, model[0], settings, weights=weights)
        found = np.concatenate(trained(problem, **settings), axis=None)
        assert_allclose(
            found, np.concatenate(expected, axis=None), rtol=0, atol=1e-9, err_msg=str(settings)
        )


@pytest.mark.parametrize("hidden", [0, 3])
@pytest.mark.parametrize(("model", "loss"), MODELS_AND_LOSSES, ids=str)
def test_the_loss_and_its_slope_agree_with_finite_differences(model, loss, hidden):
    problem, weights = weighted(*model)
    counts, targets = problem.training.matrix.toarray(), problem.training.targets
    scores, ours = np.random.default_rng(0).normal(size=targets.shape), problem.training_loss(loss)
    for column, nudge in enumerate(1e-6 * np.eye(targets.shape[1])):
        rise = ours.value(scores + nudge, targets) - ours.value(scores - nudge, targets)
        assert_allclose(ours.slope(scores, targets)[:, column], rise / 2e-6, atol=1e-6)

    # At zero weights, or on an empty text, the other losses sit at a corner.
    if loss in ("cross-entropy", "squared"):
        settings = USUAL | {"loss": loss, "hidden": hidden, "penalty": "none", "epochs": 1}
        layers = reference.start(counts.shape[1], targets.shape[1], settings)

        def mean_loss():
            texts = zip(counts, targets, weights, strict=True)
            return np.mean(
                [
                    reference.loss_and_gradients(layers, x, y, model[0], settings, weight)[0]
                    for x, y, weight in texts
                ]
            )

        expected = [layer.copy() for layer in layers]
        for layer, after in zip(layers, expected, strict=True):
            for place, nudge in product(np.ndindex(layer.shape), (1e-6, -1e-6)):
                layer[place] += nudge
                after[place] -= settings["learning_rate"] * mean_loss() / (2 * nudge)
                layer[place] -= nudge
        found = np.concatenate(trained(problem, batch_size="all", **settings), axis=None)
        assert_allclose(found, np.concatenate(expected, axis=None), atol=1e-8)


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_reaches_scikit_learns_weights(classes):
    ours = fitted(classes, learner="logistic", strength=0.01)
    cost = 1 / (2 * len(ours.problem.training) * 0.01)
    theirs = LogisticRegression(C=cost, tol=1e-10, class_weight="balanced")
    assert_allclose(
        ours.model.weights, theirs.fit(*dense(ours.problem.training)).coef_.T, atol=2e-3
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_least_squares_is_weighted_ridge_regression(classes):
    ours = fitted(classes, learner="least-squares", strength=0.01)
    (counts, truth), targets = dense(ours.problem.training), ours.problem.training.targets
    theirs = Ridge(alpha=2 * len(counts) * 0.01, solver="svd")
    theirs.fit(counts, 2 * targets - 1, compute_sample_weight("balanced", truth))
    assert_allclose(ours.model.weights, np.atleast_2d(theirs.coef_).T, atol=1e-6)
    assert_allclose(ours.model.bias, theirs.intercept_, atol=1e-6)


@pytest.mark.parametrize("strength", [0.01, 0.1, 1])
def test_the_maximum_margin_has_a_weighted_svcs_objective(strength):
    ours = fitted(2, learner="max-margin", strength=strength)
    counts, truth = dense(ours.problem.training)
    cost = 1 / (2 * len(truth) * strength)
    theirs = SVC(kernel="linear", C=cost, tol=1e-8, class_weight="balanced").fit(counts, truth)

    def objective(weights, bias):
        losses = np.maximum(0, 1 - (2 * truth - 1) * (counts @ weights + bias))
        return (
            compute_sample_weight("balanced", truth) * losses
        ).mean() + strength * weights @ weights

    assert objective(ours.model.weights[:, 0], ours.model.bias) == pytest.approx(
        objective(theirs.coef_[0], theirs.intercept_), rel=1e-3
    )


@pytest.mark.parametrize("labels", [1, 3])
@pytest.mark.parametrize("name", ["logistic", "least-squares", "max-margin"])
def test_the_solvers_weight_each_of_several_labels_by_itself(name, labels):
    (problem, weights), strength = weighted("sigmoid", labels, True), 0.05
    ours = finish(LEARNERS[name].fit(problem, FitRequest(Settings(strength=strength)))).model
    counts = problem.training.matrix.toarray()
    alpha = 2 * len(counts) * strength
    theirs = {
        "logistic": LogisticRegression(C=1 / alpha, tol=1e-10),
        "least-squares": Ridge(alpha=alpha, solver="svd"),
        "max-margin": SVC(kernel="linear", C=1 / alpha, tol=1e-8),
    }[name]
    for column, signs in enumerate(2 * problem.training.targets.T - 1):
        theirs.fit(counts, signs, sample_weight=weights[:, column].copy())
        assert_allclose(ours.weights[:, column], theirs.coef_.ravel(), atol=5e-3)


def test_only_the_training_loss_is_weighted():
    ours = fitted(2, test_share=0.2)
    (snapshot,) = snapshots(unbalanced_corpus(), [None], class_weight="balanced", test_share=0.2)
    problem, losses = ours.problem, []
    for examples in (problem.training, problem.validation, problem.test):
        counts, truth = dense(examples)
        weights = compute_sample_weight("balanced", truth) if examples is problem.training else None
        probabilities = 1 / (1 + np.exp(-ours.model.scores(counts)[:, 0]))
        losses.append(log_loss(truth, probabilities, sample_weight=weights))
    parts = Part.TRAINING, Part.VALIDATION, Part.TEST
    assert [assess(ours, part).loss for part in parts] == pytest.approx(losses)
    measures = snapshot.measures
    assert [measures.training.loss, measures.validation.loss] == pytest.approx(losses[:2])
