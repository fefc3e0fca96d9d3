"""What the commands refuse to do, and what they say beside their figures."""

import json
import os
import re
from fractions import Fraction

import pytest

from explorer.cli import main
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.project import storing
from explorer.project.project import Project
from explorer.work import finish
from tests.making import long_texts, random_corpus, train_and_test_files, write_table
from tests.surroundings import link


@pytest.fixture
def run(capsys):
    """Gives the exit status, what was printed, and the notes."""
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def folder(tmp_path):
    for name in ("a", "b"):
        (tmp_path / "texts" / name).mkdir(parents=True)
        for number in "12":
            (tmp_path / "texts" / name / f"{number}.txt").write_text(f"{name} word{number}")
    return tmp_path / "texts"


@pytest.mark.parametrize("way", ["plain", "dots", "link", "hard link", "linked in", "test"])
def test_no_output_replaces_a_file_of_an_input_folder(run, folder, tmp_path, way):
    text, target, inputs = folder / "a" / "1.txt", tmp_path / "other.csv", [folder]
    if way == "link":
        link(target, text)
    elif way == "hard link":
        os.link(text, target)
    elif way == "linked in":
        text.rename(target)
        link(text, target)
    else:
        target = folder / "b" / ".." / "a" / "1.txt" if way == "dots" else text
    if way == "test":
        inputs = [write_table(tmp_path / "t.csv", ["a x", "b y"], "ab"), "--test", folder]
    commands = [("train", "--model")] + [("render", "--out")] * (target.suffix == ".csv")
    for command, option in commands:
        status, _, notes = run(command, *inputs, option, target)
        assert (status, "another name" in notes) == (1, True)
    assert text.read_text() == target.read_text() == "a word1"


def test_other_files_are_still_written_and_replaced(run, folder, tmp_path):
    for target in (tmp_path / "m.json", tmp_path / "m.json", folder / "m.json"):
        assert run("train", folder, "--model", target)[0] == 0


def test_long_texts_start_well_and_a_bad_setting_gets_a_better_one(run, tmp_path):
    table = write_table(tmp_path / "long.csv", *long_texts())
    _, printed, notes = run("train", table, "--json")
    assert json.loads(printed)["validation"]["accuracy"] == 1
    assert "word presence (0 or 1) instead of counts and a learning rate of 0.05" in notes
    assert "unstable" not in notes
    given = ["--values", "counts", "--learning-rate", "0.1", "--json"]
    _, bad, notes = run("train", table, *given)
    assert "start with" not in notes
    options = re.search(r"unstable.* Give (.*) for a validation", notes)[1].split()
    _, good, notes = run("train", table, *given, *options)
    assert json.loads(good)["validation"]["accuracy"] > json.loads(bad)["validation"]["accuracy"]
    assert not notes


def project(path, point, **settings):
    experiment = Experiment(random_corpus(), Settings(validation_share=0, **settings))
    finish(storing.save(storing.ProjectFile(Project(experiment), Fraction(point)), path))
    return path


def test_a_spoiled_project_says_so(run, tmp_path):
    spoiled = {"flip_share": 0.1, "planted_word": "zebra", "training_share": 0.5}
    path = project(tmp_path / "p.sgdx", 10, **spoiled)
    notes = run("train", path)[2]
    assert re.search("10% of its labels are flipped.*“zebra” is planted.*50%", notes, re.DOTALL)
    undone = ["--flip-share", 0, "--planted-word", "", "--training-share", 1]
    assert "spoiled" not in run("train", path, *undone)[2]


def test_a_project_saved_at_another_step_says_so(run, tmp_path):
    path = project(tmp_path / "p.sgdx", 2)
    assert re.search("saved at step 120.* step 600", run("train", path)[2])
    assert "saved at epoch 2." in run("train", path, "--batch-size", 4)[2]
    assert not run("train", path, "--epochs", 2)[2]
    assert not run("train", project(path, 10))[2]


def test_a_test_file_with_no_known_class_stops_the_commands(run, tmp_path):
    train, test = train_and_test_files(tmp_path, ["neg", "pos"])
    for words in (["train"], ["train", "--json"], ["render", "--out", tmp_path / "map.csv"]):
        status, printed, notes = run(*words, train, "--test", test)
        assert (status, printed) == (1, "")
        assert re.search("“neg”, “pos”.*“negative”, “positive”", notes)
    assert run("inspect", train, "--test", test)[0] == 0


def test_unknown_test_classes_and_repeats_are_counted(run, tmp_path):
    train, test = train_and_test_files(tmp_path, ["negative", "positive", "mixed", "mixed"])
    _, printed, notes = run("train", train, "--test", test, "--json", "--validation-share", 0)
    assert json.loads(printed)["test"]["accuracy"] == 0.5
    assert re.search("2 test texts .*“mixed”.* count as mistakes", notes)
    assert "1 of the 4 test texts repeats a training text" in notes


def test_a_project_that_names_another_learner_says_so(run, tmp_path):
    path = project(tmp_path / "p.sgdx", 10, learner="centroid")
    assert "--learner sgd" in run("train", path, "--json")[2]
    assert not run("train", path, "--learner", "centroid")[2]
