"""Correct loops are never blamed, and each mistake is named."""

import os
from random import Random

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

from explorer.tracing.checking import correct_run
from explorer.tracing.trace import Trace
from tests.tracing.loops import CORRECT, data, lead, rival, run, sigmoid, softmax

L2 = {"penalty": "l2", "strength": 0.01}


def random_style(random):
    penalty = random.choice(["none", "l1", "l2"])
    return {
        "seed": random.randrange(1000),
        "size": random.choice([1, 1, 2, 7, 16, 60]),
        "rate": random.choice([0.01, 0.1, 0.137, 0.5, 1.0]),
        "penalty": penalty,
        "strength": 0.0 if penalty == "none" else random.choice([1e-5, 0.001, 0.02]),
        "factor": random.choice([1.0, 2.0]),
        "l1": random.choice(["subgradient", "threshold", "cumulative"]),
        "dtype": random.choice([np.float64, np.float32]),
        "start": random.choice([0.0, 0.0, 0.1]),
        **{
            name: random.random() < 0.4
            for name in ("summed", "batch_words", "after", "sparse", "transposed", "signed")
        },
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRACE_LOOPS", 100))))
def test_a_correct_loop_is_never_blamed(seed):
    random = Random(seed)
    (loss, columns), errors = random.choice([*CORRECT.items()])
    style = random_style(random) | {"bias": random.random() < 0.8}
    result = run(random.choice(errors), loss=loss, columns=columns, **style).check()
    assert result.correct and not result.mistakes, (loss, columns, style, result)


@pytest.mark.parametrize(
    ("style", "conventions"),
    [
        ({"size": 8}, []),
        ({"size": 8, "summed": True}, ["summed-batch"]),
        ({"factor": 1.0}, ["half-penalty"]),
        ({"batch_words": True}, ["penalty-on-batch-words"]),
    ],
)
def test_conventions_are_named(style, conventions):
    result = run(**L2, **style).check()
    assert (result.correct, result.first_wrong_step) == (True, None)
    assert result.conventions == conventions


def extra_derivative(z, t):
    return (sigmoid(z) - t) * sigmoid(z) * sigmoid(-z)


SLIPS = {
    "gradient-sign": {"sign": -1},
    "wrong-rate": {"rate_used": 0.037},
    "labels-plus-minus": {"error": lambda z, t: sigmoid(z) - (2 * t - 1)},
    "no-sigmoid": {"error": lambda z, t: z - t},
    "sigmoid-sign": {"error": lambda z, t: sigmoid(-z) - t},
    "extra-derivative": {"error": extra_derivative},
    "rounded-prediction": {"error": lambda z, t: sigmoid(z).round() - t},
    "score-lacks-bias": {"score_bias": 0},
    "bias-not-updated": {"bias_rate": 0},
    "bias-penalised": {"bias_penalty": 1},
    "penalty-sign": {"penalty_sign": -1},
    "wrong-penalty": {"factor": 20.0},
    "unexplained": {"error": lambda z, t: np.tanh(3 * z + 0.2) - t},
}
STYLES = [
    {},
    {"size": 7, "summed": True, "sparse": True},
    {"size": 16, "dtype": np.float32, "batch_words": True, "start": 0.1},
    {"size": 60, "epochs": 20, "after": True},
]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", SLIPS)
def test_each_mistake_is_named(name, style):
    result = run(**L2, **style, **SLIPS[name]).check()
    assert result.mistakes == [name], result
    assert result.first_wrong_step <= 4 and str(result).isascii()


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRACE_LOOPS", 40))))
def test_of_two_mistakes_no_other_is_ever_named(seed):
    random = Random(seed)
    names = random.sample([name for name in SLIPS if name != "unexplained"], 2)
    if all("error" in SLIPS[name] for name in names):
        names.pop()
    slips = {key: value for name in names for key, value in SLIPS[name].items()}
    style = random_style(random) | L2 | {"rate": 0.1}
    result = run(**style | slips).check()
    if set(names) == {"bias-not-updated", "bias-penalised"}:
        names = ["bias-not-updated"]  # The bias stays 0, so its penalty never shows.
    assert not result.correct
    assert set(result.mistakes) <= set(names) or result.mistakes == ["unexplained"], (names, result)


def test_two_mistakes_and_a_convention_are_all_found():
    result = run(**L2, size=8, summed=True, bias_penalty=1, **SLIPS["sigmoid-sign"]).check()
    assert sorted(result.mistakes) == ["bias-penalised", "sigmoid-sign"]
    assert result.conventions == ["summed-batch"]


@pytest.mark.parametrize(
    ("loss", "columns", "name", "error"),
    [
        ("cross-entropy", 3, "softmax-axis", lambda z, t: softmax(z, 0) - t),
        ("cross-entropy", 3, "no-softmax", lambda z, t: z - t),
        ("cross-entropy", 3, "correct-class-only", lambda z, t: (softmax(z) - 1) * t),
        ("hinge", 1, "updates-beyond-margin", lambda z, t: 1 - 2 * t),
        ("hinge", 1, "no-margin", lambda z, t: (1 - 2 * t) * ((2 * t - 1) * z <= 0)),
        ("hinge", 1, "labels-zero-one", lambda z, t: -t * (t * z < 1)),
        ("hinge", 3, "updates-beyond-margin", lambda z, t: rival(z, t) - t),
        ("hinge", 3, "gradient-sign", lambda z, t: (t - rival(z, t)) * (lead(z, t) < 1)),
        ("perceptron", 1, "updates-when-right", lambda z, t: 1 - 2 * t),
        ("perceptron", 1, "no-update-at-zero", lambda z, t: (1 - 2 * t) * ((2 * t - 1) * z < 0)),
    ],
)
def test_other_losses_have_mistakes_of_their_own(loss, columns, name, error):
    result = run(error, loss=loss, columns=columns, size=4, rate=0.37).check()
    assert result.mistakes == [name], result


@pytest.mark.parametrize("l1", ["subgradient", "threshold", "cumulative"])
@pytest.mark.parametrize("name", ["bias-penalised", "sigmoid-sign", "gradient-sign"])
def test_mistakes_are_found_beside_each_l1_rule(l1, name):
    result = run(penalty="l1", strength=0.005, l1=l1, **SLIPS[name]).check()
    assert result.mistakes == [name], result


def test_the_first_wrong_step_is_exact_and_its_numbers_are_shown():
    X, y = np.array([[3.0, 2.0], [0.0, 1.0]]), [1, 0]
    trace = Trace(X, y, 0.1, features=["good", "bad"], texts=["good good good bad bad", "bad"])
    trace.record([0, 0], 0)
    trace.record([0.15, 0.1], 0.05, batch=0)
    assert trace.check().correct
    trace.record([0.15, 0.2], 0.05 - 0.1 * sigmoid(0.15), batch=1)
    result = trace.check()
    assert result.first_wrong_step == 2 and result.mistakes == ["unexplained"]
    report = " ".join(str(result).split())
    assert 'row 1, "bad", with the label 0' in report and 'the weight of "bad"' in report
    assert "correct 0.1 - 0.1 * (0.53743) = 0.046257 yours 0.2" in report


def test_one_step_cannot_tell_a_wrong_rate_from_a_wrong_formula():
    trace = Trace([[3.0, 2.0], [0.0, 1.0]], [1, 0], 0.1)
    trace.record([0, 0], 0)
    trace.record([0.3, 0.2], 0.1, batch=0)
    assert trace.check().mistakes == ["unexplained"]


@pytest.mark.parametrize("loss", ["cross-entropy", "hinge"])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_scikit_learn_is_found_correct(loss, penalty):
    X, y = data(1)
    name = "log_loss" if loss == "cross-entropy" else loss
    # Each call of partial_fit starts L1's cumulative penalty afresh.
    model = SGDClassifier(name, penalty=penalty, alpha=0.01, learning_rate="constant", eta0=0.137)
    trace = Trace(X, y, 0.137, loss, penalty, 0.01)
    trace.record(np.zeros(X.shape[1]), 0.0)
    for row in range(len(y)):
        model.partial_fit(X[[row]], y[[row]], classes=[0, 1])
        trace.record(model.coef_, model.intercept_, batch=row)
    result = trace.check()
    assert result.correct and result.conventions == (["half-penalty"] if penalty == "l2" else [])


@pytest.mark.parametrize("told", [True, False])
def test_a_falling_rate_is_right_once_the_trace_is_told(told):
    X, y = data(2)
    trace, w = Trace(X, y, 0.5), np.zeros(X.shape[1])
    trace.record(w)
    for row in range(len(y)):
        rate = 0.5 / (1 + row)
        w -= rate * (sigmoid(X[row] @ w) - y[row]) * X[row]
        trace.record(w, None, row, learning_rate=rate if told else None)
    result = trace.check()
    assert result.correct if told else "learning_rate=rate" in str(result)


def test_a_column_of_ones_may_be_the_bias():
    X, y = data(3)
    X = np.column_stack([np.ones(len(y)), X])
    trace, w = Trace(X, y, 0.1, **L2), np.zeros(X.shape[1])
    trace.record(w)
    for row in range(len(y)):
        w -= 0.1 * ((sigmoid(X[row] @ w) - y[row]) * X[row] + 0.02 * np.append(0, w[1:]))
        trace.record(w, batch=row)
    assert trace.check().correct


@pytest.mark.parametrize("style", [L2 | {"size": 8, "summed": True}, {"columns": 3}])
def test_the_correct_run_is_what_the_loop_would_do_without_its_mistake(style):
    *_, ours = correct_run(run(**style, bias_rate=0).recording())
    theirs = run(**style).recording().steps[-1].after
    assert ours.weights == pytest.approx(theirs.weights) and ours.bias == pytest.approx(theirs.bias)
