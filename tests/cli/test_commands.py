import csv
import json
import struct
import subprocess
import sys
import tomllib
from importlib.metadata import distributions
from pathlib import Path

import numpy as np
import pytest

from explorer.cli import main
from explorer.cli.arguments import parse
from explorer.experiment.settings import Settings
from tests.making import random_corpus, snapshots, write_table
from tests.surroundings import ROOT, VERSION_1, run_python

CORPUS = random_corpus(3)


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "texts.csv", CORPUS.texts, [name for (name,) in CORPUS.labels])


@pytest.fixture
def command(capsys):
    """Runs a command, and returns what it prints or, if it is meant to fail, its last message."""

    def run(*words, fails=False):
        try:
            code = main([str(word) for word in words])
        except SystemExit as end:
            code = end.code
        printed, messages = capsys.readouterr()
        assert bool(code) == fails, messages
        if not fails:
            return printed
        assert not printed
        assert messages.count("sgd-explorer: ") == 1
        return messages.splitlines()[-1]

    return run


def test_inspect(command, table):
    found = json.loads(command("inspect", table, "--json"))
    assert found.keys() == {"texts", "notes"}
    assert found["texts"][1] == {"text": CORPUS.texts[1], "labels": ["c1"]}
    assert "Texts: 60" in command("inspect", table)


def test_train_reports_and_saves_what_the_window_would_show(command, table, tmp_path):
    path = tmp_path / "model.json"
    options = ["--penalty", "l1", "--strength", 0.01, "--batch-size", 7, "--no-shuffle"]
    options += ["--learning-rate", 0.1, "--schedule", "constant"]
    found = json.loads(command("train", table, *options, "--json", "--model", path))
    (end,) = snapshots(CORPUS, [None], penalty="l1", strength=0.01, batch_size=7, shuffle=False)
    for part in ("train", "validation"):
        found[part] = {name: found[part][name] for name in ("loss", "accuracy", "macro_f1")}
    assert found == {
        "learner": "sgd",
        "model": "Multinomial logistic regression, by SGD",
        "metric": "accuracy",
        "steps": end.step,
        "objective": end.measures.objective,
        "nonzero_weights": np.count_nonzero(end.weights),
        "train": end.measures.training._asdict(),
        "validation": end.measures.validation._asdict(),
        "test": None,
    }
    model = json.loads(path.read_text())
    assert (model["classes"], model["features"]) == (["c0", "c1", "c2"], end.problem.features)
    assert (model["weights"], model["bias"]) == (end.weights.tolist(), end.bias.tolist())
    assert model["feature_settings"]["values"] == "counts"
    assert f"{end.measures.validation.accuracy:.1%}" in command("train", table, *options)


def test_a_test_file_is_scored(command, table, tmp_path):
    sealed = tmp_path / "sealed.csv"
    sealed.write_text("text,label\nw1 w1 w2 w2 w0,c0\nw1 w2 w1 w2 w0,c2\n")
    found = json.loads(command("train", table, "--test", sealed, "--json"))
    assert found["test"]["accuracy"] == 0.5


def test_train_imports_no_qt(table):
    script = "import sys, explorer.cli as c; c.main(sys.argv[1:]); print('PySide6' in sys.modules)"
    printed = run_python("-c", script, "train", table)
    assert "validation" in printed
    assert printed.endswith("False\n")


@pytest.mark.parametrize("step", [0, 7, None])
def test_render_writes_the_points(command, table, tmp_path, step):
    path = tmp_path / "points.csv"
    command("render", table, "--out", path, *([] if step is None else ["--step", step]))
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header == ["text", "label", "x", "y", "part"]
    assert [row[0] for row in rows] == list(CORPUS.texts)
    (snapshot,) = snapshots(CORPUS, [step])
    assert [[float(x), float(y)] for _, _, x, y, _ in rows] == snapshot.picture.points.T.tolist()
    held_out = [at for at, row in enumerate(rows) if row[4] != "training"]
    assert held_out == snapshot.problem.validation.rows.tolist()
    assert {rows[at][4] for at in held_out} == {"validation"}


def test_render_draws_each_of_the_three_maps(command, table, tmp_path):
    pictures = set()
    for options in (["exact"], ["still"], ["features", "--train-on-axes"]):
        command("render", table, "--step", 20, "--out", tmp_path / "map.png", "--plane", *options)
        pictures.add((tmp_path / "map.png").read_bytes())
    assert len(pictures) == 3


def test_render_writes_a_picture_with_no_screen(table, tmp_path, monkeypatch):
    from PySide6.QtGui import QImage

    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    path = tmp_path / "map.png"
    run_python("-m", "explorer", "render", table, "--out", path)
    assert struct.unpack(">II", path.read_bytes()[16:24]) == (1800, 1280)
    image = QImage(str(path))
    colours = {image.pixel(x, y) for x in range(0, 1800, 9) for y in range(200, 1100, 9)}
    assert len(colours) > 20


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty|no text"),
        (bytes(range(256)) * 8, "binary|not text|not a text"),
        (b"text,label\ngood film,yes\nfine film,yes\n", "second class"),
        (b"A good film\nA dull film\n", "no text has a label"),
        (b"text,label\n...,yes\n?!,no\n", "no words"),
    ],
    ids=["empty", "binary", "one class", "no labels", "no tokens"],
)
def test_bad_files(command, tmp_path, content, cause):
    path, out = tmp_path / "bad.txt", tmp_path / "out.csv"
    path.write_bytes(content)
    for words in (["train"], ["render", "--out", out]):
        message = command(*words, path, fails=True).replace(str(tmp_path), "").lower()
        assert any(part in message for part in cause.split("|")), message
    assert not out.exists()


@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("strength", ["-1", "1001", "nan", "inf", "much"]),
        ("learning-rate", ["0", "1000001"]),
        ("batch-size", ["0", "1.5", "some"]),
        ("epochs", ["0", "10001"]),
        ("seed", ["-1", "2147483648"]),
        ("split-seed", ["-1", "2147483648"]),
        ("validation-share", ["-0.1", "1"]),
        ("test-share", ["-0.1", "1"]),
        ("min-count", ["0", "1000001"]),
        ("ngrams", ["0", "4"]),
    ],
)
def test_a_value_past_either_end_is_refused_by_name(command, table, option, values):
    for value in values:
        message = command("train", table, f"--{option}={value}", fails=True)
        assert option.replace("-", " ") in message.replace("-", " ")


def test_other_mistakes(command, table, tmp_path):
    out = tmp_path / "out.csv"
    assert "gone.csv" in command("train", tmp_path / "gone.csv", fails=True)
    assert "file" in command("train", fails=True)
    assert "not both" in command("train", table, "--sample", "tiny", fails=True)
    assert ".csv or .py" in command("render", table, "--out", tmp_path / "a.doc", fails=True)
    assert "steps 0 to" in command("render", table, "--step", 10**6, "--out", out, fails=True)
    assert "a.json" in command("train", table, "--model", table / "a.json", fails=True)


@pytest.mark.parametrize("option", ["--x-feature", "--y-feature", "--focus"])
def test_a_misspelt_feature_or_class_is_not_silently_replaced(command, table, tmp_path, option):
    out = tmp_path / "out.csv"
    for words in (["render", "--out", out], ["train", "--train-on-axes", "--model", out]):
        assert "w999" in command(*words, table, "--plane", "features", option, "w999", fails=True)
    assert not out.exists()


@pytest.mark.parametrize("words", [["render", "--out"], ["train", "--model"]])
def test_an_input_file_is_never_written_over(command, table, words):
    before = table.read_bytes()
    assert "another name" in command(*words, table, table, fails=True)
    assert table.read_bytes() == before


def test_train_reports_a_language_model_when_asked_even_with_no_labels(tmp_path, capsys):
    (path := tmp_path / "lines.txt").write_text("a b\na b\n")
    assert main(["train", str(path), "--lm-order", "2", "--lm-smoothing", "none", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["language_model"]["training"]["perplexity"] == 1


def test_a_misspelt_planted_class_is_refused(capsys):
    assert (
        main(["train", "--sample", "tiny", "--planted-word", "x", "--planted-class", "good"]) == 1
    )
    assert "no class “good”" in capsys.readouterr().err


def test_an_option_holds_for_the_whole_run_of_a_project_with_mid_run_changes(tmp_path):
    model = tmp_path / "model.json"
    options = ["--epochs", "1", "--learning-rate", "1", "--model", str(model)]
    assert main(["train", str(VERSION_1), *options]) == 0
    # Step 2 has z = ½, and now η = 1 in place of the saved change to 2.
    assert json.loads(model.read_text())["weights"][1] == pytest.approx([-0.6224593])


def test_the_launcher_logs_when_there_is_no_console(own_folder):
    run_python(
        "-c",
        "import sys, explorer.launcher\n"
        "sys.stdout = sys.stderr = None\n"
        "sys.argv[1:] = ['train', '--sample', 'tiny']\n"
        "sys.exit(explorer.launcher.main())",
    )
    assert "accuracy" in (own_folder / "launcher.log").read_text()


def help_of(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return " ".join(capsys.readouterr().out.split())


def test_help_is_grouped_and_shows_a_command_only_what_applies(capsys):
    window, train, render = help_of(capsys), help_of(capsys, "train"), help_of(capsys, "render")
    for name in Settings.model_fields.keys() - {"word_lists", "other_columns"}:
        assert f"--{name.replace('_', '-')}" in window
    assert train.index("common settings: --epochs") < train.index("language model: --lm-class")
    assert "Default: ." not in window and "k-means:" not in train
    assert "--plane" in render and "--plane" not in train and "--lm-order" not in render
    assert parse(["train", "--plane", "pca"])[1].plane == "pca"


def test_the_version_is_the_packages(capsys):
    if not any(distributions(name="sgd-explorer")):
        pytest.skip("The package is not installed in this Python.")
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"sgd-explorer {project['version']}\n"


def test_a_pattern_that_the_shell_left_is_expanded(tmp_path):
    folder = tmp_path / "week [1]"
    folder.mkdir()
    for name in ("b.txt", "a.txt", "c.csv"):
        (folder / name).touch()
    _, arguments = parse(["train", str(folder / "*.txt"), "--test", str(folder / "?.csv")])
    assert [path.name for path in (*arguments.paths, *arguments.test)] == [
        "a.txt",
        "b.txt",
        "c.csv",
    ]
    assert parse(["train", str(folder / "*.json")])[1].paths == [folder / "*.json"]


def test_a_closed_pipe_ends_a_command_quietly():
    words = [sys.executable, "-m", "explorer", "train", "--sample", "tiny"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT) as own:
        own.stdout.close()
        assert b"Error" not in own.stderr.read()
    assert own.returncode == 0
