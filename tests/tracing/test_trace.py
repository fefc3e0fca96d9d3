"""Recording, its messages, and the trace file."""

import json
import pickle
from random import Random

import numpy as np
import pytest

from explorer.cli import main
from explorer.errors import Refusal
from explorer.tracing import storage
from explorer.tracing.checking import check
from explorer.tracing.trace import Trace
from tests.tracing.loops import run

X, Y = np.array([[3.0, 2.0, 0.0], [0.0, 1.0, 1.0]]), [1, 0]


def started():
    trace = Trace(X, Y, 0.1)
    trace.record(np.zeros(3), 0.0)
    return trace


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: Trace(X.T, Y, 0.1), "pass X.T"),
        (lambda: Trace(X * np.nan, Y, 0.1), "Row 0 of X contains NaN"),
        (lambda: Trace(X, ["a", "b"], 0.1), "y must hold numbers"),
        (lambda: Trace(X, Y, 0.1, strength=0.1), "needs a penalty"),
        (lambda: Trace(X, Y, 0.1, loss="log"), "cross-entropy, hinge, perceptron"),
        (lambda: Trace(X, Y, 0.1, features=["a"]), "3 columns, but features has 1"),
        (lambda: Trace(X, [1, 2], 0.1).record(np.zeros(3), 0), "y holds 1, 2"),
        (lambda: Trace(X, Y, 0.1).record(np.zeros(4), 0), "If w includes the bias"),
        (lambda: Trace(X, Y, 0.1).record({"good": 0}, 0), "Convert it to a NumPy array"),
        (lambda: Trace(X, Y, 0.1).record(np.zeros(3), 0, batch=0), "once before your loop"),
        (lambda: started().record(np.zeros(3), 0), "Step 1 has no batch"),
        (lambda: started().record(np.zeros(3), 0, batch=X[0]), "not the rows themselves"),
        (lambda: started().record(np.zeros(3), 0, batch=2), "numbered from 0 to 1"),
        (lambda: started().record(np.zeros((3, 3)), np.zeros(3), batch=0), "same shape as w"),
        (lambda: started().record(np.zeros(3), np.zeros(2), batch=0), "b has 2 numbers"),
        (lambda: started().record(np.zeros(3), batch=0), "Pass b in every call"),
        (lambda: started().record(np.full(3, np.nan), 0, batch=0), "After step 1, the weights"),
        (lambda: started().check(), "No update has been recorded"),
    ],
)
def test_bad_input_says_what_to_change(act, message):
    with pytest.raises(Refusal, match=message):
        act()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_run_that_overflows_is_still_diagnosed():
    result = run(lambda z, t: z - t, rate=5.0, epochs=20).check()
    assert result.mistakes == ["no-sigmoid"] and "infinite or NaN" in " ".join(str(result).split())


def test_it_copies_what_it_is_given():
    matrix, labels, w, rows = X.copy(), np.array(Y), np.zeros(3), np.array([0])
    trace = Trace(matrix, labels, 0.1)
    trace.record(w, 0.0)
    w += [0.15, 0.1, 0]
    trace.record(w, 0.05, batch=rows)
    for array in (matrix, labels, w, rows):
        array[...] = 1
    assert trace.check().correct


@pytest.mark.parametrize("from_step", [10**9, 900])
def test_a_long_run_is_thinned_within_the_limit(monkeypatch, from_step):
    monkeypatch.setattr("explorer.tracing.trace.MOST_BYTES", 72_000)
    trace = run(lambda z, t: z - t, epochs=20, from_step=from_step)
    numbers, result = [step.number for step in trace.recording().steps], trace.check()
    assert numbers[:49] == [*range(1, 50)] and len(numbers) < 80 and numbers[-1] > 1100
    if from_step > 1200:
        assert result.correct and "of your 1,200 steps" in " ".join(str(result).split())
    else:
        assert result.first_wrong_step == min(n for n in numbers if n >= from_step)


def test_a_mistake_that_begins_in_the_middle_of_a_run_is_named():
    result = run(lambda z, t: z - t, from_step=30).check()
    assert (result.first_wrong_step, result.mistakes) == (30, ["no-sigmoid"])


def test_the_report_keeps_a_students_text_as_text():
    trace = Trace(X, Y, 0.1, features=["<b>", "x", "y"], texts=["<script>\x1b[2J", "b"])
    trace.record(np.zeros(3), 0)
    trace.record([9, 0.1, 0], 0.05, batch=0)
    result = trace.check()
    assert "&lt;script&gt;" in result._repr_html_() and "<script>" not in result._repr_html_()
    assert "\x1b" not in str(result) and not result


@pytest.mark.parametrize("style", [{"size": 7}, {"columns": 3, "dtype": np.float32}])
def test_the_command_checks_a_saved_trace(tmp_path, capsys, style):
    trace = run(penalty="l2", strength=0.01, factor=1.0, bias_penalty=1, **style)
    trace.save(path := tmp_path / "run.sgdtrace")
    assert check(storage.load(path)) == trace.check()
    assert main(["check", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "correct": False,
        "first_wrong_step": 2,
        "mistakes": ["bias-penalised"],
        "conventions": ["half-penalty"],
    }
    assert main(["check", str(path)]) == 0 and "Mistake (bias" in capsys.readouterr().out


class Payload:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return open, (str(self.marker), "w")


def test_a_file_with_a_pickle_runs_nothing(tmp_path):
    path, marker = tmp_path / "run.sgdtrace", tmp_path / "ran"
    with path.open("wb") as file:
        np.savez(file, about=np.array([Payload(marker)], object))
    for content in (path.read_bytes(), pickle.dumps(Payload(marker))):
        path.write_bytes(content)
        with pytest.raises(Refusal, match="not a trace"):
            storage.load(path)
    assert not marker.exists()


def test_a_damaged_file_is_read_or_refused(tmp_path):
    run(epochs=1, size=20).save(path := tmp_path / "run.sgdtrace")
    random, refused = Random(0), 0
    with np.load(path) as file:
        arrays = dict(file)
    for _ in range(150):
        name = random.choice([*arrays])
        part = arrays[name].copy()
        part.flat[random.randrange(part.size)] = random.choice([0, 1, 99, 200])
        part = random.choice([part, part[1:], part[:0], part[None], -part.astype(float)])
        with path.open("wb") as file:
            np.savez(file, **arrays | {name: part})
        try:
            check(storage.load(path))
        except Refusal:
            refused += 1
    assert 75 < refused < 150


def test_a_correct_loop_that_has_learned_nothing_yet_is_told_so():
    trace = started()
    trace.record([0.15, 0.1, 0], 0.05, batch=0)
    assert trace.check().correct and "same class for every text" in str(trace.check())
    assert "same class" not in str(run(epochs=20).check())
