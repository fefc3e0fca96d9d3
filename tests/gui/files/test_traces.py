"""A student's trace, played in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.special import expit, softmax

import explorer
from explorer.explain.step.details import PHASES
from explorer.gui.looks.registry import LOOKS
from explorer.gui.theme.theme import theme
from explorer.tracing import storage
from tests.gui.driver import TABS, Answer, count_of, pixels, pressing

TEXTS, RATE, STRENGTH = 24, 0.3, 0.05
WORDS = ["zest", "good", "bad", "plot", "never used", "dull"]


def write_trace(path, *, classes=2, named=True, wrong_from=None, size=1, steps=30, **conventions):
    """From step `wrong_from` on, the loop penalises the bias. Returns X, y and each step's w, b."""
    random = np.random.default_rng(0)
    x = random.poisson(0.9, (TEXTS, len(WORDS))) * [1, 1, 20, 1, 0, 1.0] / 4
    y = np.arange(TEXTS) % classes
    texts = [" ".join(np.array(WORDS)[row > 0]) or "nothing" for row in x]
    names = {"features": WORDS, "texts": texts} if named else {}
    penalty = conventions.get("penalty", "l2")
    trace = explorer.Trace(x, y, learning_rate=RATE, penalty=penalty, strength=STRENGTH, **names)
    columns = 1 if classes == 2 else classes
    w, b = random.normal(0, 0.1, (len(WORDS), columns)), np.full(columns, 0.2)
    history, separately = [(w, b)], classes == 2 or conventions.get("separately")
    trace.record(w.squeeze(), b.squeeze())
    for step in range(1, steps + 1):
        rows = random.choice(TEXTS, size, replace=False)
        z = x[rows] @ w + b
        slopes = (expit(z) if separately else softmax(z, 1)) - np.eye(classes)[y[rows], -columns:]
        slopes /= 1 if conventions.get("summed") else size
        pull = np.sign(w) if penalty == "l1" else w if conventions.get("half") else 2 * w
        w = w - RATE * (x[rows].T @ slopes + STRENGTH * pull)
        b = b - RATE * (slopes.sum(0) + (step >= (wrong_from or np.inf)) * 2 * STRENGTH * b)
        trace.record(w.squeeze(), b.squeeze(), batch=rows)
        history.append((w, b))
    trace.save(path)
    return x, y, history


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.sgdtrace"


def assert_shows(app, history, step):
    assert app.snapshot.step == step
    np.testing.assert_array_equal(app.snapshot.weights, history[step][0])
    np.testing.assert_array_equal(app.snapshot.bias, history[step][1])


@pytest.mark.parametrize(("classes", "named"), [(2, True), (2, False), (3, True), (3, False)])
def test_it_plays_their_weights_on_their_data(app, path, classes, named):
    x, y, history = write_trace(path, classes=classes, named=named, wrong_from=1, size=5)
    app.open_files(path)
    assert_shows(app, history, 0)
    np.testing.assert_array_equal(app.snapshot.problem.training.matrix.toarray(), x)
    assert app.snapshot.problem.features[1] == ("good" if named else "feature 1")
    app.press("End")
    assert_shows(app, history, 30)
    z = x @ history[30][0] + history[30][1]
    p = softmax(np.c_[0 * z, z] if classes == 2 else z, 1)
    assert app.snapshot.measures.training.loss == pytest.approx(-np.log(p[range(TEXTS), y]).mean())
    app.press("Right", "Left", "Left")
    assert_shows(app, history, 28)


def test_the_correct_run_is_behind_their_curve(app, path):
    write_trace(path)
    app.open_files(path)
    app.press("End")
    right = app.snapshot.samples["training_loss"]
    write_trace(path, wrong_from=1)
    app.open_files(path)
    app.press("End")
    ghost = app.tab("Train").curves.plot.ghost
    np.testing.assert_allclose(ghost["training_loss"], right)
    assert not np.allclose(app.snapshot.samples["training_loss"], right)


def test_the_first_wrong_step_is_marked_and_shows_both_numbers(app, path):
    *_, right = write_trace(path)
    *_, history = write_trace(path, wrong_from=7)
    app.open_files(path)
    train = app.tab("Train")
    assert train.trace.verdict.text() == "Step 7 is the first wrong step."
    assert not train.controls.isVisible()
    assert count_of(theme().danger, pixels(train.transport.timeline))
    app.click("Go to the first wrong step")
    assert_shows(app, history, 7)
    look = train.looks.pages.currentWidget()
    correct, theirs = look.page.table.columns[-2:]
    assert (correct.values[0], theirs.values[0]) == pytest.approx((*right[7][1], *history[7][1]))
    assert theirs.wrong.tolist() == [True] + [False] * (len(theirs.wrong) - 1)
    cells = look.table.cells
    assert cells.index(0, cells.columnCount() - 1).data(Qt.ItemDataRole.DisplayRole)[0] == "≠"
    assert look.verdict.text() == "Your bias is wrong after this step."
    app.click("Show the whole report")
    assert app.state.experiment.replay.result.paragraphs[0] in train.trace.report.toPlainText()


@pytest.mark.parametrize(
    "ways",
    [
        {"summed": True, "half": True},
        {"penalty": "l1"},
        {"classes": 3, "separately": True, "half": True},
    ],
)
def test_the_inspector_follows_their_conventions(app, path, ways):
    write_trace(path, size=4, **ways)
    app.open_files(path)
    app.seek(9)
    look = app.look("Inside this step")
    for phase in PHASES:
        app.state.scene.set(step_phase=phase)
        app.settle()
    details, (correct, theirs) = look.page.details, look.page.table.columns[-2:]
    np.testing.assert_allclose(correct.values, theirs.values)
    before, step = details.words.moves.before, details.step
    pull = before if "half" in ways else np.sign(before)
    np.testing.assert_allclose(details.words.moves.penalty, -RATE * STRENGTH * pull, atol=1e-12)
    if "half" in ways:
        assert 2 * step.rate * step.settings.strength == pytest.approx(RATE * STRENGTH)
    assert look.verdict.text() == "Your step is correct."


def test_a_step_that_was_not_kept_holds_the_last_weights_and_says_so(app, path):
    *_, history = write_trace(path, wrong_from=1)
    whole = storage.load(path)
    storage.save(replace(whole, steps=[*whole.steps[:10], whole.steps[-1]]), path)
    app.open_files(path)
    app.seek(20)
    np.testing.assert_array_equal(app.snapshot.weights, history[10][0])
    look = app.look("Inside this step")
    assert look.verdict.text().endswith("your weights after step 10.")
    assert look.page.table.columns[-1].heading == "w after"
    app.press("End")
    assert_shows(app, history, 30)


@pytest.mark.parametrize(
    ("loss", "rate", "features", "kind"),
    [("perceptron", 1, 4, float), ("hinge", 0.1, 1, np.float32), ("cross-entropy", 30, 4, float)],
)
def test_awkward_runs_play_to_their_end(app, path, loss, rate, features, kind):
    """With no bias, ties, an empty text, and weights that blow up for lack of a sigmoid."""
    x = np.random.default_rng(1).poisson(1, (8, features)).astype(kind)
    x[0], y, w = 0, np.array([1, -1] * 4), np.zeros(features, kind)
    trace = explorer.Trace(x, y, learning_rate=rate, loss=loss)
    trace.record(w, None)
    for row in [*range(8)] * 5:
        if loss == "cross-entropy":
            w = w - rate * (x[row] @ w - y[row]) * x[row]
        elif y[row] * (x[row] @ w) < (1 if loss == "hinge" else 1e-9):
            w = w + kind(rate * y[row]) * x[row]
        trace.record(w, None, batch=row)
    trace.save(path)
    app.open_files(path)
    look = app.look("Inside this step")
    for _ in range(3):
        app.press("Right")
        assert loss == "cross-entropy" or look.verdict.text() == "Your step is correct."
    app.player.set_speed("max")
    app.press("Space")
    assert app.snapshot.step == 40
    np.testing.assert_array_equal(app.snapshot.weights[:, 0], w)
    app.press("Space")
    assert (app.snapshot.step, app.state.settings.epochs) == (40, 5)


def test_a_changed_file_is_read_again_at_the_same_step(app, path):
    *_, wrong = write_trace(path, wrong_from=1)
    app.open_files(path)
    app.seek(12)
    whole = path.read_bytes()
    for spoil in (lambda: path.write_bytes(whole[: len(whole) // 2]), path.unlink):
        app.window.banner.hide()
        spoil()
        app.wait(lambda: "still shows the earlier run" in app.notice)
        assert_shows(app, wrong, 12)
    *_, right = write_trace(path, size=3)
    app.wait(lambda: app.state.experiment.replay.result.correct)
    app.settle()
    assert_shows(app, right, 12)
    assert app.tab("Train").transport.timeline.mark is None
    assert not app.state.unsaved


def test_nothing_changes_or_saves_their_run_until_they_leave_it(app, path):
    *_, history = write_trace(path, wrong_from=1)
    app.open_files(path)
    app.seek(5)
    app.add_text("one more")
    assert "Your own code made this run" in app.notice
    app.tab("Vectors")
    assert not app.control("min_count").isEnabled()
    train = app.tab("Train")
    app.press("Ctrl+S")
    assert app.notice.startswith("Nothing was saved")
    assert_shows(app, history, 5)
    app.click(app.button("Leave the trace", train))
    assert app.control("learning_rate").isEnabled()
    assert app.snapshot.experiment.replay is None
    app.press("Ctrl+Z")
    assert_shows(app, history, 5)


def test_unsaved_work_is_asked_about(app, path):
    write_trace(path)
    app.add_text("not saved")
    with app.answering(pressing(Answer.Cancel)):
        app.open_files(path)
    assert app.state.corpus.texts[-1] == "not saved"


@pytest.mark.parametrize("classes", [2, 3])
def test_every_view_leaves_their_weights_in_place(app, path, classes):
    *_, history = write_trace(path, classes=classes, wrong_from=1, size=2)
    app.open_files(path)
    app.seek(20)
    for look in LOOKS.values():
        app.look(look.title)
    for plane in ("still", "pca", "exact"):
        app.state.choose_map(plane)
        app.settle()
    for name in TABS:
        app.tab(name)
    assert_shows(app, history, 20)
