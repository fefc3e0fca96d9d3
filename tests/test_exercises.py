"""The manual's classic exercises, run by its own command lines, and what assignments need."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import BernoulliNB

import explorer
from explorer.cli import main
from explorer.engine.batches import order_of_epoch
from explorer.engine.plan import Intervention, SetWeight
from explorer.engine.settings import TrainSettings
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.model import Model
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.project import storing
from explorer.work import finish
from tests.making import dataset_of, random_corpus, sample_corpus, write_table

MANUAL = (Path(__file__).parents[1] / "docs/reference/exercises.md").read_text(encoding="utf-8")


@pytest.fixture
def exercise(tmp_path, monkeypatch):
    """Write the files that a section shows, run its command, and return the model and the text."""
    monkeypatch.chdir(tmp_path)

    def run(title):
        section = MANUAL.split(f"## {title}")[1].split("\n## ")[0]
        for name, content in re.findall(r"`(\S+\.csv)`:\n\n```\n(.*?)```", section, re.DOTALL):
            Path(name).write_text(content, encoding="utf-8")
        command = re.search(r"sgd-explorer (train .*?)\n```", section, re.DOTALL)[1]
        assert main([*shlex.split(command.replace("\\\n", "")), "--model", "model.json"]) == 0
        return Model.load(Path("model.json")), section

    return run


def weights_of(model):
    return dict(zip(model.vocabulary.features, model.classifier.weights[:, 0], strict=True))


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Hinge loss", {"pretty": 1, "good": 0, "bad": -1, "plot": -1, "not": -1, "scenery": 0}),
        (
            "Logistic regression",
            {"pretty": 0.031088, "good": -0.031088, "bad": -0.25, "plot": 0.25}
            | {"not": -0.281088, "scenery": 0.281088},
        ),
    ],
)
def test_one_pass_by_hand(exercise, title, expected):
    model, section = exercise(title)
    assert weights_of(model) == pytest.approx(expected, abs=5e-7)
    assert not model.classifier.bias.any()
    assert all(f"{word} {value:g}" in section.replace("−", "-") for word, value in expected.items())


def test_one_step_from_zero(exercise):
    model, _ = exercise("One step")
    assert_allclose([*weights_of(model).values(), *model.classifier.bias], [0.15, 0.1, 0.05])


def test_given_weights(exercise):
    model, _ = exercise("Given weights")
    cells = {f"x{at}": str(value) for at, value in enumerate([3, 2, 1, 3, 0, 4.19], 1)}
    scores = finish(model.scores([""], {name: [cell] for name, cell in cells.items()}))
    assert scores[0, 0] == pytest.approx(0.833)
    assert model.probabilities(scores)[0, 1] == pytest.approx(0.697, abs=5e-4)


def reviews_in_order(epochs):
    training = dataset_of(sample_corpus("reviews"), split_seed=0).problem.training
    inputs, signs = training.matrix.toarray(), 2 * training.targets[:, 0] - 1
    order = [order_of_epoch(len(signs), own, TrainSettings()) for own in range(epochs)]
    return inputs[np.concatenate(order)], signs[np.concatenate(order)]


@pytest.fixture
def reviews(tmp_path):
    corpus = sample_corpus("reviews")
    return write_table(tmp_path / "reviews.csv", corpus.texts, [own[0] for own in corpus.labels])


def test_the_averaged_perceptron(exercise, reviews):
    model, _ = exercise("The averaged perceptron")
    inputs, signs = reviews_in_order(10)
    inputs = np.column_stack([inputs, np.ones(len(signs))])
    weights, total = np.zeros(inputs.shape[1]), 0
    for x, y in zip(inputs, signs, strict=True):
        weights = weights + y * x * (y * (x @ weights) <= 0)
        total += weights
    found = [*model.classifier.weights[:, 0], *model.classifier.bias]
    assert_allclose(found, total / len(signs), atol=1e-9)


def test_pegasos(exercise, reviews):
    model, _ = exercise("Pegasos")
    inputs, signs = reviews_in_order(10)
    weights, strength = np.zeros(inputs.shape[1]), 0.01
    for t, (x, y) in enumerate(zip(inputs, signs, strict=True), 1):
        inside_margin = y * (x @ weights) < 1 - 1e-9
        weights = (1 - 1 / t) * weights + inside_margin * y * x / (strength * t)
    assert_allclose(model.classifier.weights[:, 0], weights, atol=1e-9)


def test_bernoulli_naive_bayes_and_its_saved_model(exercise, reviews):
    model, _ = exercise("Bernoulli naive Bayes")
    dataset = dataset_of(sample_corpus("reviews"), split_seed=0)
    training = dataset.problem.training
    theirs = BernoulliNB(alpha=1).fit(training.matrix, training.class_numbers)
    ours = model.probabilities(finish(model.scores(dataset.corpus.texts)))
    assert dataset.vectors.matrix.max() > 1
    assert_allclose(ours, theirs.predict_proba(dataset.vectors.matrix), atol=1e-9)


def test_bernoulli_naive_bayes_with_more_classes():
    corpus = random_corpus(3)
    labels = [own[0] for own in corpus.labels]
    ours = explorer.train(
        corpus.texts, labels, learner="bernoulli-bayes", add_k=0.3, validation_share=0
    )
    matrix = dataset_of(corpus, validation_share=0).vectors.matrix
    theirs = BernoulliNB(alpha=0.3).fit(matrix, labels).predict_proba(matrix)
    assert_allclose(ours.probabilities(corpus.texts), theirs, atol=1e-9)


TEXTS = ["fun", "boring", "fun film", "boring film"]


@pytest.mark.parametrize("minus", ["-", "−"])
def test_plus_is_the_positive_class_unless_another_is_chosen(minus):
    usual, other = (explorer.train(TEXTS, ["+", minus] * 2, positive=own) for own in (None, minus))
    assert (usual.classes, other.classes) == ([minus, "+"], ["+", minus])
    assert usual.weights[usual.features.index("boring"), 0] < 0
    assert_allclose(other.weights, -usual.weights)
    with pytest.raises(Refusal, match="no class “yes”"):
        explorer.train(TEXTS, ["+", minus] * 2, positive="yes")


def test_the_positive_class_changes_neither_the_split_nor_what_typed_weights_mean():
    typed = Intervention(step=0, weights=(SetWeight(feature="w1", column="c1", value=3),))
    usual = Experiment(random_corpus(), Settings(epochs=1), (typed,))
    other = for_whole_run(usual, {"positive": "c0"})
    renaming = ClassChange(other.corpus, "c0", "z")
    settings = renaming.settings(other.settings)
    changes = renaming.interventions(other.interventions, settings)
    renamed = Experiment(renaming.corpus(other.corpus), settings, changes)
    one, two, three = (finish(fit(own)).model for own in (usual, other, renamed))
    assert_allclose(two.weights, -one.weights, atol=1e-12)
    assert_allclose(three.weights, two.weights, atol=1e-12)


def test_a_format_1_project_keeps_minus_as_its_positive_class(tmp_path):
    old = (Path(__file__).parent / "project" / "version-1.sgdx").read_text(encoding="utf-8")
    found = []
    for content in (old, old.replace('"yes"', '"-"').replace('"no"', '"+"')):
        (tmp_path / "old.sgdx").write_text(content, encoding="utf-8")
        found.append(finish(fit(finish(storing.load(tmp_path / "old.sgdx")).experiment)))
    assert found[1].standalone().classes == ("+", "-")
    assert_allclose(found[1].model.weights, found[0].model.weights)


@pytest.mark.parametrize(
    "options", [["--sample", "reviews"], ["--sample", "topics", "--hidden", "3", "--epochs", "1"]]
)
def test_exported_weights_start_a_run(tmp_path, options):
    table, end, start = (str(tmp_path / name) for name in ("w.csv", "end.json", "start.json"))
    assert main(["render", *options, "--panel", "weights", "--out", table]) == 0
    assert main(["train", *options, "--model", end]) == 0
    assert main(["train", *options, "--start-weights", table, "--step", "0", "--model", start]) == 0
    assert json.loads(Path(start).read_bytes()) == json.loads(Path(end).read_bytes())


@pytest.mark.parametrize(
    "content",
    [
        "feature,good\nfun,1.5\nboring,-2\n(bias),0.25\nzebra,1\n",
        "\ufeffword;weight\r\nFun;1,5\r\nboring;−2\r\n(bias);0,25\r\n\r\n",
        "feature\tbad\nfun\t-1.5\nboring\t2\n(bias)\t-.25\nfilm\t\n",
    ],
)
def test_a_table_of_weights_as_people_save_it(tmp_path, content):
    (path := tmp_path / "w.csv").write_text(content, encoding="utf-8", newline="")
    found = explorer.train(TEXTS, ["good", "bad"] * 2, start_weights=path, step=0)
    assert_allclose(found.scores(["fun", "boring film"])[:, 0], [1.75, -1.75])
    assert ("zebra" in found.notes[-1]) == ("zebra" in content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("feature,good\nfun,high\n", "line 2: “high” is not a weight"),
        ("feature,good\nfun,1\nfun,2\n", "has a row already"),
        ("feature,good\nzebra,1\n", "No row"),
        ("feature,good,bad\nfun,1,2\n", "softmax"),
        ("feature,(unit 1),good\nfun,1,\n", "1 hidden units"),
        ("fun,1.5\nboring,-2\n", "heading"),
        ("feature,good\nfun,1,5\nboring,2\n", "more cells"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(tmp_path, content, cause):
    (path := tmp_path / "w.csv").write_text(content, encoding="utf-8")
    with pytest.raises(Refusal, match=cause):
        explorer.train(TEXTS, ["good", "bad"] * 2, start_weights=path)


def test_words_that_a_spreadsheet_would_run_come_back(tmp_path):
    given = ["= fun", "- dull"], ["=a", "@b"]
    texts, table = str(write_table(tmp_path / "t.csv", *given)), str(tmp_path / "w.csv")
    assert main(["render", texts, "--punctuation", "--panel", "weights", "--out", table]) == 0
    start = explorer.train(*given, punctuation=True, start_weights=table, step=0)
    assert_allclose(start.weights, explorer.train(*given, punctuation=True).weights)
