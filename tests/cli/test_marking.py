"""Honest figures, a course's own split, and marking."""

import csv
import io
import json
from fractions import Fraction

import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score

import explorer
from explorer.cli import main
from explorer.corpus.corpus import Part
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.export.texts import export_split
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, save
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import sample_corpus, write_table

REVIEWS = sample_corpus("reviews")
TEXTS, LABELS = list(REVIEWS.texts), [name for (name,) in REVIEWS.labels]
OWN = slice(0, None, 2)
CORPUS = REVIEWS.of(TEXTS[OWN], REVIEWS.labels[OWN])
HIDDEN = TEXTS[1::2], LABELS[1::2]


@pytest.fixture
def run(capsys):
    def run(*words):
        assert not main([str(word) for word in words])
        return capsys.readouterr().out

    return run


def saved(path, point=10, notes="", **settings):
    experiment = Experiment(CORPUS, Settings(**settings))
    finish(
        save(ProjectFile(Project(experiment, author="=Ada", notes=notes), Fraction(point)), path)
    )
    return path


@pytest.mark.parametrize("learner", ["sgd", "naive-bayes"])
def test_the_figures_agree_with_scipy_and_scikit_learn(learner):
    model = explorer.train(TEXTS[OWN], LABELS[OWN], test=HIDDEN, folds=3, learner=learner)
    found, predicted = model.summary["test"], model.predict(HIDDEN[0])
    right = sum(one == other for one, other in zip(predicted, HIDDEN[1], strict=True))
    interval = binomtest(right, len(predicted)).proportion_ci(method="wilson")
    assert found["texts"] == len(predicted)
    assert found["accuracy_interval"] == pytest.approx(list(interval))
    assert found["macro_f1"] == pytest.approx(f1_score(HIDDEN[1], predicted, average="macro"))
    folded = model.summary["cross_validation"]
    assert [len(folded[name]) for name in ("accuracy", "macro_f1")] == [3, 3]
    assert folded["overall"]["texts"] == len(CORPUS)


def test_step_0_has_the_starting_weights():
    assert not explorer.train(TEXTS, LABELS, step=0).weights.any()
    for wrong in ({"step": -1}, {"step": 1, "folds": 2}, {"step": 1, "learner": "naive-bayes"}):
        with pytest.raises(explorer.Refusal, match="step"):
            explorer.train(TEXTS, LABELS, **wrong)


def test_files_take_their_parts_by_option_or_by_name(run, tmp_path):
    test, train, dev = files = [
        write_table(tmp_path / f"sst_{name}.csv", TEXTS[at::3], LABELS[at::3])
        for at, name in enumerate(["test", "train", "dev"])
    ]
    found = json.loads(run("train", train, "--validation", dev, "--test", test, "--json"))
    assert found["validation"]["texts"] == len(TEXTS[2::3])
    assert found["train"]["texts"] == len(TEXTS[1::3])
    assert json.loads(run("train", *files, "--json")) == found
    assert "sst_dev.csv: Its texts are validation texts" in " ".join(finish(read(files)).notes)
    assert Part.TEST not in finish(read([test])).corpus.parts


def test_an_exported_split_is_read_back(run, tmp_path):
    settings = {"split_seed": 5, "test_share": 0.2}
    finish(export_split(Experiment(CORPUS, Settings(**settings)), tmp_path / "out.csv"))
    project = saved(tmp_path / "p.sgdx", **settings)
    assert run("train", tmp_path / "out.csv", "--json") == run("train", project, "--json")


def test_held_out_files_go_with_a_project(run, tmp_path):
    project = saved(tmp_path / "p.sgdx", test_share=0.2)
    hidden = write_table(tmp_path / "h.csv", HIDDEN[0], [name.upper() for name in HIDDEN[1]])
    own, tested, validated = (
        json.loads(run("train", project, "--json", *more))
        for more in ([], ["--test", hidden], ["--validation", hidden])
    )
    assert tested | {"test": None} == own | {"test": None}
    assert tested["test"]["texts"] == validated["validation"]["texts"] == len(HIDDEN[0])
    assert validated["test"]["texts"] == own["test"]["texts"]


def test_a_test_class_never_joins_the_model():
    test = (["A film"], ["other"])
    assert (
        "other"
        not in explorer.train(
            TEXTS, LABELS, test=(TEXTS[:1] + test[0], LABELS[:1] + test[1])
        ).classes
    )
    with pytest.raises(explorer.Refusal, match="would change the model"):
        explorer.train(TEXTS, LABELS, test=test, split="random")


def test_mark(run, tmp_path):
    (folder := tmp_path / "class").mkdir()
    early = saved(folder / "a.sgdx", Fraction(1, 2), "+1,\ntwo", validation_share=0)
    (folder / "b.sgdx").write_text(early.read_text()[:300])
    bayes = saved(folder / "c.sgdx", learner="naive-bayes")
    hidden = write_table(tmp_path / "h.csv", HIDDEN[0] + TEXTS[:4:2], HIDDEN[1] + LABELS[:4:2])
    a, b, c = csv.DictReader(io.StringIO(run("mark", folder, "--test", hidden), newline=""))
    assert (a["author"], a["notes"]) == ("'=Ada", "'+1,\ntwo")
    assert int(a["step"]) == (len(CORPUS) + 1) // 2
    assert a["problem"].startswith("2 of the") and a["settings"] == "validation_share=0.0"
    assert "b.sgdx" in b["problem"] and not b["test_accuracy"]
    for row, words in ((a, [early, "--step", a["step"]]), (c, [bayes])):
        found = json.loads(run("train", *words, "--test", hidden, "--json"))["test"]
        assert float(row["test_accuracy"]) == found["accuracy"]
        assert float(row["test_macro_f1"]) == found["macro_f1"]
