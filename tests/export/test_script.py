"""The exported script is run, and must end with the app's weights."""

import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from explorer.engine.losses import LOSSES
from explorer.engine.plan import Intervention, SetWeight
from explorer.engine.run import train
from explorer.experiment import samples
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.export.script import write_script
from explorer.work import finish
from tests.making import corpus_of, random_corpus, unbalanced_corpus

HOSTILE = [
    '"""\nraise SystemExit("ran")\n"""',
    "''' + 1/0 + ''' {0} {x} %s \\",
    "It’s the END\r\nof\x00 a\x0c line\u2028# coding: rot13",
    "snake_case isn't Café \u202e reversed",
    "",
    "The end, the END!",
]
BEYOND_A_PATTERN = ["映画は良い 👍🏽", "cafe\u0301 हिन्दी \ud800"]


@pytest.fixture
def check(tmp_path):
    def run(corpus, step=None, changes=(), **settings):
        experiment = Experiment(corpus, Settings(**{"epochs": 3, **settings}), tuple(changes))
        dataset = finish(Preparer().prepare(corpus, experiment.settings, with_map=False))
        problem = dataset.trainable()
        plan = experiment.plan(problem)
        step = plan.last_step if step is None else step
        model = finish(train(problem, plan, step)).model.prediction_model()
        write_script(experiment, dataset, step, tmp_path / "run.py")
        found = runpy.run_path(str(tmp_path / "run.py"))
        assert found["features"] == list(problem.features)
        assert [row[0] for row in found["TEXTS"]] == [
            dataset.corpus.texts[row] for row in problem.training.rows
        ]
        for layer, suffix in zip(reversed(model.layers), ("", "1"), strict=False):
            assert layer.weights.any() or step == 0
            np.testing.assert_allclose(found[f"W{suffix}"], layer.weights, rtol=0, atol=1e-9)
            np.testing.assert_allclose(found[f"b{suffix}"], layer.bias, rtol=0, atol=1e-9)
        return (tmp_path / "run.py").read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize(
    ("penalty", "classes", "size"), [("none", 2, 1), ("l1", 3, 7), ("l2", 4, 1)]
)
def test_every_loss_and_penalty(check, output, loss, penalty, classes, size):
    settings = {"output": output, "loss": loss, "penalty": penalty, "batch_size": size}
    check(random_corpus(classes), strength=0.01, learning_rate=0.05, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"values": "tfidf", "min_count": 2, "ngrams": 2, "batch_size": "all"},
        {"values": "presence", "shuffle": False, "schedule": "inverse", "step": 61},
        {"flip_share": 0.2, "planted_word": "zebra", "training_share": 0.7, "seed": 5},
        {"train_on_axes": True},
        {"length": True, "first_word": True, "scale": True},
        {"learning_rate": 1, "strength": 0.9},
        {"step": 0},
        {"step": 0, "average": True, "hidden": 2},
        {"schedule": "inverse-step", "bias": False, "average": True, "loss": "hinge"},
        {"schedule": "inverse-root", "hidden": 4, "activation": "relu", "bias": False},
    ],
)
def test_options(check, settings):
    check(random_corpus(3), **settings)


@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adagrad", "adam"])
@pytest.mark.parametrize(
    ("penalty", "hidden", "size"), [("none", 0, 1), ("l1", 0, 3), ("l2", 3, 1), ("l1", 2, 5)]
)
def test_optimisers_and_a_hidden_layer(check, optimiser, penalty, hidden, size):
    settings = {"optimiser": optimiser, "penalty": penalty, "hidden": hidden, "batch_size": size}
    check(random_corpus(2 + size // 2), strength=0.01, learning_rate=0.02, **settings)


def test_a_network_that_changes_course(check):
    weights = (
        SetWeight(feature="w1", column="unit 2", value=1, layer="hidden"),
        SetWeight(feature=None, column="unit 1", value=-1, layer="hidden"),
        SetWeight(feature="unit 2", column="c1", value=2, layer="output"),
    )
    changes = [
        Intervention(step=7, settings={"optimiser": "adam"}, weights=weights),
        Intervention(step=20, settings={"optimiser": "momentum", "schedule": "inverse-root"}),
        Intervention(step=30, settings={"momentum": 0.5, "penalty": "l2"}),
        Intervention(step=40, settings={"optimiser": "sgd", "penalty": "l1"}),
    ]
    check(random_corpus(2), None, changes, hidden=2, penalty="l1", strength=0.01, average=True)


@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize(("classes", "size", "hidden"), [(2, 1, 0), (3, 7, 0), (2, 4, 2)])
def test_class_weights(check, output, loss, classes, size, hidden):
    settings = {"output": output, "loss": loss, "batch_size": size, "hidden": hidden}
    check(unbalanced_corpus(classes), class_weight="balanced", learning_rate=0.02, **settings)


@pytest.mark.parametrize("labels", [1, 3])
def test_class_weights_with_several_labels(check, labels):
    corpus = replace(random_corpus(labels, multi_label=True), multi_label=True)
    check(corpus, class_weight="balanced", batch_size=3)


def test_several_labels(check):
    check(random_corpus(3, multi_label=True), loss="hinge")


@pytest.mark.parametrize("name", samples.NAMES)
def test_samples(check, name):
    corpus, settings = samples.Sample.named(name).load()
    check(corpus, **{**settings.__dict__, "epochs": 1})


@pytest.mark.parametrize("step", [0, 10, 11, 20, 33, None])
def test_changes_in_the_middle_of_the_run(check, step):
    def weight(feature):
        return (SetWeight(feature=feature, column="c1", value=-2),)

    changes = [
        Intervention(step=0, weights=weight("w1")),
        Intervention(step=5, weights=weight("gone")),
        Intervention(step=10, settings={"batch_size": 5, "loss": "hinge"}, weights=weight(None)),
        Intervention(step=15, settings={"strength": 0.03, "schedule": "inverse"}),
        Intervention(step=20, settings={"penalty": "l2"}, weights=weight("w4")),
        Intervention(step=25, settings={"penalty": "none", "learning_rate": 0.3}),
        Intervention(step=30, settings={"penalty": "l1", "batch_size": "all"}),
    ]
    check(random_corpus(2), step, changes, penalty="l1", strength=0.01, epochs=6)


@pytest.mark.parametrize("more", [[], BEYOND_A_PATTERN])
@pytest.mark.parametrize(
    "settings",
    [{}, {"keep_case": True, "stop_words": True, "values": "tfidf"}, {"punctuation": True}],
)
def test_hostile_texts_stay_texts(check, more, settings):
    texts, names = HOSTILE + more, HOSTILE[:2]
    change = Intervention(step=2, weights=(SetWeight(feature="it's", column=names[1], value=1),))
    corpus = corpus_of(texts, names * (len(texts) // 2))
    source = check(corpus, None, [change], output="softmax", ngrams=2, **settings)
    assert ("def terms" in source) == (not more and "punctuation" not in settings)


def test_it_has_only_what_the_run_uses_and_needs_only_numpy(check, tmp_path):
    source = check(random_corpus(2), penalty="none")
    assert not [word for word in ("hinge", "strength", "softmax", "idf", "TIE") if word in source]
    imports = [line for line in source.splitlines() if "import " in line]
    assert imports == ["import re", "from collections import Counter", "import numpy as np"]
    printed = subprocess.check_output([sys.executable, "-I", tmp_path / "run.py"], text=True)
    assert printed.startswith("The score of 'c1'")


@pytest.mark.parametrize(
    ("settings", "in_code"),
    [
        ({"negation": True, "ngrams": 3}, True),
        ({"negation": True, "stem": "english", "stop_words": True, "punctuation": True}, True),
        ({"stem": "porter", "keep_case": True, "stop_words": True}, True),
        ({"split_on_spaces": True, "stem": "english", "ngrams": 3}, True),
        ({"split_on_spaces": True, "negation": True}, False),
        ({"pattern": {"quotes": "['\"]+"}}, False),
    ],
)
def test_negation_stems_trigrams_and_patterns(check, settings, in_code):
    texts = ["I didn’t love the Songs, but loved it.", "No, never boring!", "It is NOT the acting"]
    source = check(corpus_of(texts, "aba"), **settings)
    assert ("def terms(text)" in source) == in_code
