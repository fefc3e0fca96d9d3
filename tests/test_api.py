"""explorer.train and explorer.show, as a user's own Python calls them."""

import json
import re

import numpy as np
import pytest

import explorer
from explorer.cli import main
from tests.making import random_corpus, write_table
from tests.surroundings import ROOT, run_python

TEXTS = ["a superb film", "superb acting", "a dull film", "dull and slow"]
LABELS = ["good", "good", "bad", "bad"]


def test_the_manuals_example_runs_without_qt():
    page = (ROOT / "docs/reference/python.md").read_text("utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.S)[1]
    run_python(
        "-c", f"{example}\nimport sys\nassert not {{'PySide6', 'sklearn'}} & {{*sys.modules}}"
    )


@pytest.mark.parametrize(("name", "value"), [("loss", "hinge"), ("learner", "naive-bayes")])
def test_it_gives_the_commands_model(tmp_path, capsys, name, value):
    corpus = random_corpus(3)
    labels = [own[0] for own in corpus.labels]
    write_table(tmp_path / "a.csv", corpus.texts, labels)
    command = ["train", str(tmp_path / "a.csv"), f"--{name}", value, "--ngrams", "2", "--json"]
    assert main([*command, "--model", str(tmp_path / "command.json")]) == 0
    model = explorer.train(corpus.texts, labels, ngrams=np.int64(2), **{name: value})
    model.save(str(tmp_path / "api.json"))
    assert (tmp_path / "api.json").read_text() == (tmp_path / "command.json").read_text()
    assert model.summary == json.loads(capsys.readouterr().out)


def test_probabilities_follow_from_the_weights():
    model = explorer.train(TEXTS, LABELS)
    z = 2 * model.weights[model.features.index("superb"), 0] + model.bias[0]
    good = 1 / (1 + np.exp(-z))
    assert model.classes == ["bad", "good"]
    np.testing.assert_allclose(model.probabilities(["Superb, superb!"]), [[1 - good, good]])
    assert model.predict([]).shape == (0,)


def test_numbers_gaps_and_spellings():
    model = explorer.train([*TEXTS, "x", "y", "z"], [1.0, 1, np.float32(0), "0", None, np.nan, " "])
    assert model.predict(["superb", "dull"]).tolist() == [1, 0]
    assert "x" not in model.features
    with pytest.warns(UserWarning, match="'Good' is taken as 'good'"):
        assert explorer.train([*TEXTS, "x"], [*LABELS, "Good"]).classes == ["bad", "good"]


@pytest.mark.parametrize("form", [list, np.array, str])
def test_lists_are_several_labels(form):
    labels = [form(own) for own in (["film", "good"], ["good"], ["film"], [])]
    model = explorer.train(TEXTS, labels, epochs=100)
    assert model.predict(TEXTS) == [["film", "good"], ["good"], ["film"], []]


@pytest.mark.parametrize("kind", ["float", "Int64", "category", "object"])
def test_pandas_columns_are_taken_by_position(kind):
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame({"text": [*TEXTS, "x"], "label": [1, 1, 0, 0, None]})
    table.index = [3, 0, 4, 2, 1]
    model = explorer.train(table["text"], table["label"].astype(kind))
    np.testing.assert_array_equal(model.weights, explorer.train(TEXTS, [1, 1, 0, 0]).weights)
    assert model.predict(table["text"])[:4].tolist() == [1, 1, 0, 0]
    with pytest.raises(explorer.Refusal, match="one column"):
        explorer.train(table[["text"]], table["label"])


@pytest.mark.parametrize(
    ("texts", "labels", "settings", "message"),
    [
        ("one text", LABELS, {}, "must be a list"),
        (TEXTS, np.eye(4), {}, "must be a list"),
        (TEXTS, LABELS[:3], {}, "4, but the number of labels is 3"),
        (["a", np.nan], [0, 1], {}, "position 1 is missing"),
        (["a", "b"], [0, {}], {}, "position 1 is of type dict"),
        (TEXTS, None, {}, "two classes"),
        (TEXTS, LABELS, {"learningrate": 1}, "mean learning_rate"),
        (TEXTS, LABELS, {"epochs": 0}, "epochs cannot be 0"),
        (["a", "b"], [["x", "y"], []], {"output": "softmax"}, "several"),
    ],
)
def test_bad_input_is_explained(texts, labels, settings, message):
    with pytest.raises(explorer.Refusal, match=message):
        explorer.train(texts, labels, **settings)


SHOWING = f"""
import gc, signal, sys, explorer
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
texts, labels, app = {TEXTS}, {LABELS}, QApplication([])
def windows():
    return [w for w in app.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible()]
def hooks():
    return sys.excepthook, signal.getsignal(signal.SIGINT), sys.getswitchinterval(), gc.isenabled()
before = hooks()
"""


def test_show_waits_can_be_called_again_and_restores_hooks():
    code = """
def look():
    for window in windows():
        if window.state.dataset:
            assert app.styleSheet() and not window.windowIcon().pixmap(32).isNull()
            print(window.state.corpus.labelled_count, window.state.experiment.settings.loss)
            timer.stop()
            end(window)
timer = QTimer(interval=50)
timer.timeout.connect(look)
for given, end in (labels, QMainWindow.close), (None, lambda _: signal.raise_signal(signal.SIGINT)):
    timer.start()
    explorer.show(texts, given, loss="hinge")
    assert hooks() == before and not windows()
"""
    assert run_python("-c", SHOWING + code).split() == ["4", "hinge", "0", "hinge"]


def test_a_model_shows_the_end_of_its_run():
    code = """
def look():
    for window in windows():
        if snapshot := window.state.snapshot:
            same = abs(snapshot.weights - model.weights).max() < 1e-12
            print(snapshot.step, same, snapshot.problem.features[0])
            window.close()
timer = QTimer(interval=50)
timer.timeout.connect(look)
timer.start()
for step in None, 7:
    model = explorer.train(texts, labels, epochs=3, step=step, features=lambda t: {"n": len(t)})
    model.show()
"""
    assert run_python("-c", SHOWING + code).splitlines() == ["12 True {n}", "7 True {n}"]


def test_show_returns_at_once_when_ipython_runs_qt():
    code = """
from types import SimpleNamespace as Fake
sys.modules["IPython"] = Fake(get_ipython=lambda: Fake(active_eventloop="qt6"))
explorer.show(texts, labels)
explorer.show(texts)
gc.collect()
assert hooks() == before
print(len(windows()))
"""
    assert run_python("-c", SHOWING + code) == "2\n"
