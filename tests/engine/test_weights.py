from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Perceptron, SGDClassifier

from explorer.engine.losses import LOSSES as PAIRINGS
from explorer.engine.plan import Intervention, SetWeight
from tests.engine.reference import descend
from tests.making import problem_of, random_counts, trained

LOSSES, PENALTIES = ["cross-entropy", "hinge"], ["none", "l1", "l2"]
SCHEDULES = ["constant", "inverse", "inverse-step", "inverse-root"]
OPTIMISERS = ["sgd", "momentum", "adagrad", "adam"]
MODELS = [(output, classes, False) for output in ("sigmoid", "softmax") for classes in (2, 3, 5)]
MODELS += [("sigmoid", 2, True), ("sigmoid", 3, True)]
USUAL = {"loss": "cross-entropy", "penalty": "l2", "strength": 0.03, "learning_rate": 0.25}
USUAL |= {"schedule": "constant", "batch_size": 1, "epochs": 4, "seed": 3}


def check(model, interventions=(), shape=None, **changes):
    output, classes, multi_label = model
    counts, members = random_counts(classes, multi_label=multi_label, **shape or {})
    problem = problem_of(counts, members, output, multi_label=multi_label)
    targets = members[:, 1:] if model == ("sigmoid", 2, False) else members
    expected = descend(counts, targets.astype(float), output, USUAL | changes, interventions)
    found = trained(problem, interventions, **USUAL | changes)
    found, expected = (np.concatenate(own, axis=None) for own in (found, expected))
    assert_allclose(found, expected, rtol=0, atol=1e-9, err_msg=str(changes))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("loss", "penalty"), list(product(LOSSES, PENALTIES)))
def test_weights_equal_scikit_learns(loss, penalty, classes):
    counts, members = random_counts(classes, texts=40, features=25)
    theirs = SGDClassifier(
        loss="hinge" if loss == "hinge" else "log_loss",
        penalty=None if penalty == "none" else penalty,
        alpha=0.02 if penalty == "l2" else 0.01,
        learning_rate="constant",
        eta0=0.137,
        shuffle=False,
        max_iter=5,
        tol=None,
    ).fit(counts, members.argmax(axis=1))
    settings = {"strength": 0.01, "learning_rate": 0.137, "shuffle": False, "epochs": 5}
    problem = problem_of(counts, members, "sigmoid")
    weights, bias = trained(problem, loss=loss, penalty=penalty, **settings)
    assert_allclose(weights, theirs.coef_.T, rtol=0, atol=1e-9)
    assert_allclose(bias, theirs.intercept_, rtol=0, atol=1e-9)


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(("loss", "penalty"), list(product(LOSSES, PENALTIES)))
def test_weights_equal_the_dense_reference(model, loss, penalty):
    # Of 11 texts, batches of 4 leave a last one of 3, and batches of 5 a last one of 1.
    for schedule, size in product(SCHEDULES, [1, 4, 5, "all"]):
        check(model, loss=loss, penalty=penalty, schedule=schedule, batch_size=size)


@pytest.mark.parametrize(
    ("model", "loss"),
    [
        (m, loss)
        for m in MODELS
        for output, loss in PAIRINGS
        if output == m[0] and loss not in LOSSES
    ],
    ids=str,
)
def test_the_further_losses_equal_the_dense_reference(model, loss):
    for penalty, size in product(PENALTIES, [1, 4, 5, "all"]):
        check(model, loss=loss, penalty=penalty, batch_size=size, learning_rate=0.0625)


@pytest.mark.parametrize("classes", [2, 4])
def test_weights_equal_scikit_learns_perceptron(classes):
    counts, members = random_counts(classes, texts=40, features=25)
    theirs = Perceptron(shuffle=False, max_iter=5, tol=None).fit(counts, members.argmax(axis=1))
    settings = {"penalty": "none", "learning_rate": 1, "shuffle": False, "epochs": 5}
    weights, bias = trained(problem_of(counts, members, "sigmoid"), loss="perceptron", **settings)
    assert weights.any()
    assert np.array_equal(weights, theirs.coef_.T)
    assert np.array_equal(bias, theirs.intercept_)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_batches_too_large_to_be_made_dense(penalty):
    shape = {"texts": 150, "features": 300, "density": 0.05}
    check(("softmax", 3, False), shape=shape, penalty=penalty, strength=0.001, batch_size=100)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_batches_of_empty_texts_move_only_the_bias(model):
    for size in (1, 4):
        check(model, shape={"density": 0}, batch_size=size)


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("strength", [1.9, 2, 1000])
def test_an_l2_decay_at_or_near_zero(model, strength):
    for size in (1, 4):
        check(model, strength=strength, batch_size=size)


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize("penalty", PENALTIES)
def test_interventions(model, penalty):
    interventions = [
        Intervention(step=0, weights=[SetWeight(feature="w1", column="c1", value=2)]),
        Intervention(step=3, settings={"learning_rate": 0.4}),
        Intervention(step=6, settings={"batch_size": 3, "penalty": "l1"}),
        Intervention(step=9, settings={"strength": 0.01, "schedule": "inverse"}),
        Intervention(step=11, weights=[SetWeight(feature="w4", column="c1", value=-1)]),
        Intervention(step=13, weights=[SetWeight(feature=None, column="c1", value=0.5)]),
        Intervention(step=15, settings={"penalty": "l2", "loss": "hinge", "batch_size": 1}),
        Intervention(step=20, settings={"penalty": penalty, "batch_size": "all"}),
    ]
    check(model, interventions, penalty=penalty, epochs=6)


@pytest.mark.parametrize("loss", LOSSES)
def test_two_class_softmax_is_the_sigmoid_at_twice_the_rate_and_half_the_strength(loss):
    data = random_counts(texts=30)
    pair = trained(problem_of(*data, "softmax"), loss=loss, learning_rate=0.1, strength=0.02)
    single = trained(problem_of(*data, "sigmoid"), loss=loss, learning_rate=0.2, strength=0.01)
    assert_allclose(np.diff(np.vstack(pair)), np.vstack(single), atol=1e-12)


def test_the_summed_loss_gives_the_same_run_at_the_rate_over_m():
    counts, members = random_counts()
    rate, alpha = 0.3 / len(counts), 0.02 * len(counts)
    weights, bias = np.zeros(counts.shape[1]), 0.0
    for _ in range(10):
        errors = 1 / (1 + np.exp(-(counts @ weights + bias))) - members[:, 1]
        weights = weights - rate * (counts.T @ errors + 2 * alpha * weights)
        bias -= rate * errors.sum()
    problem = problem_of(counts, members, "sigmoid")
    found = trained(problem, learning_rate=0.3, strength=0.02, batch_size="all")
    assert_allclose(np.vstack(found).ravel(), [*weights, bias], atol=1e-12)


@pytest.mark.parametrize("layer", [{}, {"hidden": 1}, {"hidden": 3, "activation": "relu"}], ids=str)
@pytest.mark.parametrize(("optimiser", "penalty"), list(product(OPTIMISERS, PENALTIES)))
def test_every_optimiser_and_model_equals_the_dense_reference(optimiser, penalty, layer):
    settings = {"optimiser": optimiser, "penalty": penalty, "learning_rate": 0.137, **layer}
    for model, size in product([MODELS[0], MODELS[4], MODELS[-1]], [1, 4]):
        check(model, batch_size=size, **settings)
        check(model, batch_size=size, average=True, schedule="inverse-root", **settings)
        check(model, batch_size=size, bias=False, momentum=0.5, loss="hinge", **settings)


@pytest.mark.parametrize(("penalty", "strength"), [("l1", 0.003), ("l2", 0.1), ("l2", 1.99)])
def test_the_mean_of_a_long_run(penalty, strength):
    for size in (1, 2):
        settings = {"penalty": penalty, "strength": strength, "batch_size": size}
        check(MODELS[0], average=True, epochs=110 * size, **settings)


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize("hidden", [0, 2])
def test_interventions_on_the_optimiser(hidden, average):
    weights = [SetWeight(feature="w1", column="c1", value=2)]
    if hidden:
        weights = [
            SetWeight(feature="w1", column="unit 2", value=2, layer="hidden"),
            SetWeight(feature="unit 1", column="c1", value=-1, layer="output"),
            SetWeight(feature=None, column="unit 1", value=0.5, layer="hidden"),
        ]
    interventions = [
        Intervention(step=4, settings={"optimiser": "adam"}),
        Intervention(step=8, settings={"optimiser": "adam", "penalty": "l1"}, weights=weights),
        Intervention(step=12, settings={"optimiser": "momentum", "learning_rate": 0.05}),
        Intervention(step=16, settings={"momentum": 0.5}),
        Intervention(step=20, settings={"optimiser": "sgd"}),
        Intervention(step=25, weights=weights),
        Intervention(step=30, settings={"optimiser": "momentum"}),
    ]
    check(MODELS[0], interventions, hidden=hidden, average=average)


def test_the_mean_equals_scikit_learns():
    counts, members = random_counts(texts=40, features=25)
    common = {"learning_rate": "constant", "eta0": 0.137, "shuffle": False, "tol": None}
    theirs = SGDClassifier(penalty=None, average=True, fit_intercept=False, max_iter=5, **common)
    theirs.fit(counts, members.argmax(axis=1))
    settings = {"loss": "hinge", "penalty": "none", "learning_rate": 0.137, "shuffle": False}
    problem = problem_of(counts, members, "sigmoid")
    weights, bias = trained(problem, average=True, bias=False, epochs=5, **settings)
    assert_allclose(weights, theirs.coef_.T, rtol=0, atol=1e-9)
    assert not bias.any()
