from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier

from explorer import limits
from explorer.engine import optimisers
from explorer.engine.network import same_weights
from explorer.engine.optimisers import Adam
from explorer.engine.plan import Intervention, Plan, SetWeight
from explorer.engine.run import Run, train
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import Diverged, Trainer
from explorer.errors import Refusal
from explorer.work import finish
from tests.engine import reference
from tests.making import problem_of, random_counts, trained

ACTIVATIONS = ["tanh", "relu"]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    ("output", "loss"), list(product(["sigmoid", "softmax"], ["cross-entropy", "hinge", "squared"]))
)
def test_a_steps_gradients_equal_finite_differences(output, loss, activation):
    counts, members = random_counts(3)
    counts += 0.1  # An empty text would sit at ReLU's corner.
    settings = {"hidden": 4, "activation": activation, "loss": loss, "seed": 1}
    plan = Plan(len(counts), TrainSettings(batch_size="all", **settings))
    found = Trainer(problem_of(counts, members, output), plan).record_step().step.hidden
    layers = reference.start(counts.shape[1], 3, settings)

    def mean_loss():
        texts = zip(counts, members, strict=True)
        return np.mean(
            [reference.loss_and_gradients(layers, x, y, output, settings)[0] for x, y in texts]
        )

    for layer, gradient in zip(
        layers, (found.hidden_layer_gradient, found.output_layer_gradient), strict=True
    ):
        ours, numerical = np.zeros_like(layer), np.zeros_like(layer)
        ours[gradient.batch.words], ours[-1] = gradient.scaled(1)
        for place in np.ndindex(layer.shape):
            for nudge in (1e-6, -1e-6):
                layer[place] += nudge
                numerical[place] += mean_loss() / (2 * nudge)
                layer[place] -= nudge
        assert_allclose(ours, numerical, atol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adam"])
def test_weights_equal_scikit_learns_from_the_same_start(
    optimiser, classes, activation, monkeypatch
):
    # Its Adam adds ε before correcting the start at zero, and PyTorch's after. So leave ε out.
    monkeypatch.setattr(Adam, "epsilon", 1e-30)
    counts, members = random_counts(classes, texts=40, features=12)
    settings = {"hidden": 5, "activation": activation, "seed": 2}
    start = iter(reference.start(12, 1 if classes == 2 else classes, settings))
    theirs = MLPClassifier(
        (5,),
        activation,
        solver="adam" if optimiser == "adam" else "sgd",
        alpha=2 * 0.01 * 8,  # Its penalty is αΣW²/2, divided by the batch's size.
        batch_size=8,
        learning_rate_init=0.05,
        momentum=0.9 * (optimiser == "momentum"),
        nesterovs_momentum=False,
        epsilon=1e-30,
        shuffle=False,
        max_iter=6,
    )
    theirs._init_coef = lambda *_: ((layer := next(start))[:-1], layer[-1])
    theirs.fit(counts, members.argmax(axis=1))
    settings |= {"strength": 0.01, "batch_size": 8, "learning_rate": 0.05, "shuffle": False}
    problem = problem_of(counts, members, "sigmoid" if classes == 2 else "softmax")
    ours = trained(problem, optimiser=optimiser, epochs=6, **settings)
    expected = (theirs.coefs_[0], theirs.intercepts_[0], theirs.coefs_[1], theirs.intercepts_[1])
    for own, other in zip(ours, expected, strict=True):
        assert_allclose(own, other, rtol=0, atol=1e-9)


def test_four_units_learn_negation_from_every_seed_and_two_from_some():
    counts = np.array([[1.0, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1]])  # good, bad, not
    problem = problem_of(counts, np.eye(2, dtype=bool)[[1, 0, 0, 1]], "sigmoid")

    def successes(units):
        plans = (Plan(4, TrainSettings(hidden=units, epochs=200, seed=s)) for s in range(20))
        ends = (finish(train(problem, plan, plan.last_step)).measures() for plan in plans)
        return sum(end.training.accuracy == 1 for end in ends)

    assert successes(0) == 0
    assert 10 <= successes(2) < 20
    assert successes(4) == 20


@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adagrad", "adam"])
@pytest.mark.parametrize(("hidden", "penalty"), [(0, "l1"), (0, "l2"), (3, "l1")])
def test_a_step_is_the_same_however_it_is_reached(optimiser, hidden, penalty):
    problem = problem_of(*random_counts(texts=60), "sigmoid")
    chosen = {"optimiser": optimiser, "hidden": hidden, "penalty": penalty, "strength": 0.003}
    plan = Plan(60, TrainSettings(average=True, epochs=25, learning_rate=0.01, **chosen))
    run = Run(problem, plan)
    for step in (1500, 1111, 1112, 3):
        finish(run.reach(step))
        models = (run.trainer.model, finish(train(problem, plan, step)).model)
        rewound, direct = (
            [own.weights.tobytes() + own.bias.tobytes() for own in model.prediction_model().layers]
            for model in models
        )
        assert rewound == direct


@pytest.mark.parametrize("optimiser", ["momentum", "adagrad", "adam"])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("hidden", "size", "average"), [(0, 1, True), (0, 7, False), (3, 7, True)])
def test_updating_in_blocks_changes_no_bit(monkeypatch, optimiser, penalty, hidden, size, average):
    problem = problem_of(*random_counts(texts=60), "sigmoid")
    chosen = {"optimiser": optimiser, "hidden": hidden, "penalty": penalty, "average": average}
    plan = Plan(60, TrainSettings(batch_size=size, strength=0.003, **chosen))
    whole = finish(train(problem, plan, 30))
    penalty_of_whole = whole.measures().penalty
    monkeypatch.setattr(optimisers, "_BLOCK", 5)
    in_blocks = finish(train(problem, plan, 30))
    assert same_weights(in_blocks.model.prediction_model(), whole.model.prediction_model())
    assert in_blocks.measures().penalty == pytest.approx(penalty_of_whole, rel=1e-14)


def test_a_record_shares_the_weights_and_outlasts_later_steps_and_changes():
    problem = problem_of(*random_counts(texts=60), "sigmoid")
    settings = TrainSettings(optimiser="adam", batch_size=2)
    change = Intervention(
        step=3, weights=(SetWeight(feature=None, column=problem.columns[0], value=9),)
    )
    trainer = Trainer(problem, Plan(60, settings, [change]))
    records = [trainer.record_step() for _ in range(4)]
    assert np.shares_memory(trainer.model.frozen().weights, records[-1].after.stored)
    trainer.trace(5)
    for step, record in enumerate(records[:3], 1):
        assert same_weights(
            record.after.frozen(), finish(train(problem, Plan(60, settings), step)).model.frozen()
        )
    words = np.unique(problem.training.matrix[records[2].step.texts].indices)
    kept, full = records[2].before.optimiser_state, records[1].after.optimiser_state
    assert kept.weights.size < full.weights.size
    assert np.array_equal(kept.of_words(words), full.of_words(words))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": 8, "activation": "relu", "learning_rate": 1e5}, "The network diverged.*score"),
        ({"hidden": 8, "loss": "squared", "learning_rate": 10}, "The network diverged"),
        ({"optimiser": "momentum", "strength": 1000}, "Momentum diverged.*weight.*strength"),
    ],
)
def test_a_run_that_diverges_says_so(settings, message):
    with pytest.raises(Diverged, match=message):
        trained(problem_of(*random_counts(texts=40), "sigmoid"), **settings)


def test_a_network_past_the_limit_on_weights_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "WEIGHTS", 99)
    problem = problem_of(*random_counts(), "sigmoid")
    trained(problem, hidden=9)
    with pytest.raises(
        Refusal, match="9 features and 10 hidden units need 100 weights, which is more"
    ):
        trained(problem, hidden=10)
