"""The threshold and the feature columns, in every place where texts are scored."""

import csv
import io
import json
from fractions import Fraction

import numpy as np
import pytest

from explorer import api
from explorer.cli import main
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.settings import Settings
from explorer.experiment.starting import start_on
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, save
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import corpus_of, random_corpus, write_table


@pytest.fixture
def command(capsys):
    """Runs a command, and returns what it prints or, if it is meant to fail, its messages."""

    def run(*words, fails=False):
        code = main([str(word) for word in words])
        printed, messages = capsys.readouterr()
        assert bool(code) == fails, messages
        return messages if fails else printed

    return run


def rows_of(printed):
    return list(csv.DictReader(io.StringIO(printed)))


def saved(experiment, path):
    finish(save(ProjectFile(Project(experiment), Fraction(experiment.settings.epochs)), path))
    return path


@pytest.mark.parametrize("threshold", [0.1, 0.9])
@pytest.mark.parametrize(
    "model",
    [{}, {"output": "softmax"}, {"hidden": 3}, {"learner": "naive-bayes"}, {"learner": "logistic"}],
    ids=str,
)
def test_the_threshold_is_obeyed_everywhere(model, threshold, command, tmp_path):
    texts, labels = random_corpus(texts=160).texts, ["c0", "c1"] * 80
    train, test = (texts[:60], labels[:60]), (texts[60:], labels[60:])
    files = [write_table(tmp_path / f"{n}.csv", *part) for n, part in (("a", train), ("b", test))]
    given = {"threshold": threshold, "epochs": 3, "learning_rate": 0.1, "strength": 0.01, **model}

    classifier = api.train(*train, test=test, **given)
    probabilities = classifier.probabilities(test[0])[:, 1]
    expected = np.where(probabilities > threshold, "c1", "c0").tolist()
    accuracy = np.mean(np.equal(expected, test[1]))
    assert accuracy != np.mean(np.where(probabilities > 0.5, "c1", "c0") == test[1])
    assert classifier.predict(test[0]).tolist() == expected
    assert classifier.summary["test"]["accuracy"] == accuracy

    path = tmp_path / "model.json"
    options = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    printed = command("train", files[0], "--test", files[1], "--json", "--model", path, *options)
    assert json.loads(printed)["test"]["accuracy"] == accuracy
    stored = Model.load(path)
    assert [name for (name,) in stored.predict(finish(stored.scores(test[0])))] == expected
    assert [row["predicted"] for row in rows_of(command("predict", path, files[1]))] == expected

    experiment = Experiment(corpus_of(*train), Settings(**classifier.settings))
    (row,) = rows_of(command("mark", saved(experiment, tmp_path / "a.sgdx"), "--test", files[1]))
    assert float(row["test_accuracy"]) == pytest.approx(accuracy)


def test_the_threshold_holds_for_each_of_several_labels():
    corpus = random_corpus(3, multi_label=True)
    classifier = api.train(corpus.texts, [*map(list, corpus.labels)], threshold=0.2, epochs=2)
    probabilities, names = classifier.probabilities(corpus.texts), np.array(classifier.classes)
    assert ((probabilities > 0.2) != (probabilities > 0.5)).any()
    assert classifier.predict(corpus.texts) == [names[row > 0.2].tolist() for row in probabilities]


def table(path, headings, seed):
    """Only the width tells the classes apart. Headings may be in any case."""
    random = np.random.default_rng(seed)
    columns = {
        "text": [f"this is just note w{n} of the set {seed}" for n in random.permutation(60)],
        "label": ["narrow", "wide"] * 30,
        "width": (np.arange(60) % 2 * 3 + random.random(60)).round(3),
        "depth": random.random(60).round(3),
        "height": random.random(60).round(3),
    }
    with path.open("w", encoding="utf-8", newline="") as file:
        cells = zip(*(columns[name.lower()] for name in headings), strict=True)
        csv.writer(file).writerows([headings, *cells])
    return path


@pytest.fixture(params=[["text"], []], ids=["with texts", "only numbers"])
def inputs(request, tmp_path):
    """Any heading for texts, the arguments that train on a file, and a project of that file."""
    path = table(tmp_path / "train.csv", [*request.param, "depth", "width", "height", "label"], 0)
    reading = finish(read([path]))
    given = {"other_columns": ("width", "height")} if request.param else {}
    experiment = finish(start_on(reading.corpus, given, reading.features)).experiment
    options = ["--column", "width", "--column", "height"] if given else []
    return request.param, [path, *options], saved(experiment, tmp_path / "work.sgdx")


def test_a_test_file_that_lacks_a_feature_column_is_not_scored(inputs, command, tmp_path):
    text, arguments, project = inputs
    test = table(tmp_path / "test.csv", [*text, "depth", "height", "label"], 1)
    for source in (arguments, [project]):
        assert "“width” is a feature" in command("train", *source, "--test", test, fails=True)
    (row,) = rows_of(command("mark", project, "--test", test))
    assert "“width” is a feature" in row["problem"]
    assert row["validation_accuracy"]
    assert not row["test_accuracy"]


@pytest.mark.parametrize("names", [["WIDTH", "Height"], ["height", "width"], ["Height", "Width"]])
def test_columns_match_in_any_case_and_order(inputs, names, command, tmp_path):
    text, arguments, project = inputs
    same = table(tmp_path / "same.csv", [*text, "depth", "width", "height", "label"], 1)
    other, model = (
        table(tmp_path / "other.csv", [*text, "depth", *names, "label"], 1),
        tmp_path / "m.json",
    )
    for source in (arguments, [project]):
        expected, found = (
            json.loads(command("train", *source, "--test", test, "--json", "--model", model))
            for test in (same, other)
        )
        assert found == expected
        assert found["test"]["accuracy"] > 0.9
    (row,) = rows_of(command("mark", project, "--test", other))
    assert float(row["test_accuracy"]) == pytest.approx(expected["test"]["accuracy"])
    expected, found = (rows_of(command("predict", model, test)) for test in (same, other))
    assert [row["predicted"] for row in found] == [row["predicted"] for row in expected]
