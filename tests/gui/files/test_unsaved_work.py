"""What counts as work, saving it beside another window's, and undoing it."""

import os
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSlider

from explorer.corpus import edits
from explorer.engine.plan import SetWeight
from explorer.gui.lessons import editing
from explorer.gui.tabs.texts import editors
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.project.storing import load
from explorer.work import finish
from tests.gui.driver import Answer, choosing, drag, pressing, second_window
from tests.gui.pinning import pin_run
from tests.making import random_corpus

WEIGHT = SetWeight(feature="w1", column="c1", value=2.5)
WORK = {
    "rows of Compare": lambda app: app.add_rows("The current settings"),
    "word lists": lambda app: app.state.change(word_lists=[("mine", "w1 w2")]),
    "word lists.": lambda app: app.state.change(x_feature="w1, w2"),
    "typed weights": lambda app: app.state.set_weights([WEIGHT]),
    "New texts": lambda app: app.tab("Texts").adding.box.setPlainText("waiting"),
}


def saved_as(app, path):
    with app.answering(choosing(path)):
        app.menu("File", "Save")
    return path


def capture_page(app):
    """Add a page to the draft, and go back to the user's own texts."""
    editing.capture_page(app.state)
    editing.stop_editing(app.state)
    app.settle()


def rename(app, name, new_name):
    app.state.edit(partial(edits.rename_class, name=name, new_name=new_name))
    app.settle()


def typed(state):
    changes = state.experiment.interventions
    return [(own.feature, own.column, own.value) for change in changes for own in change.weights]


@pytest.mark.parametrize("kind", WORK)
def test_each_kind_of_work_is_marked_asked_about_copied_and_saved(app, tmp_path, own_folder, kind):
    def held(project):
        run = project.experiment
        return run.settings, run.interventions, dict(project.pins), project.new_texts

    app.open_corpus(random_corpus())
    app.seek(30)
    WORK[kind](app)
    work, asked = held(app.state.document.project), []
    assert "unsaved" in app.window.windowTitle()
    with app.answering(lambda box: (asked.append(box.text()), box.reject())):
        app.open_sample("tiny")
    assert kind in asked[0]
    app.wait(lambda: list(own_folder.glob("recovery/[!.]*.sgdx")))
    assert held(finish(load(next(own_folder.glob("recovery/[!.]*.sgdx")))).project) == work
    path = saved_as(app, tmp_path / "mine.sgdx")
    app.open_sample("tiny")
    assert not (app.state.document.shown.new_texts or app.state.pins)
    app.open_files(path)
    assert held(app.state.document.project) == work and not app.state.unsaved


def test_a_draft_is_marked_outlasts_other_texts_and_is_saved_by_save(app, tmp_path):
    app.capture_page()
    app.window.teaching.close_editor()
    app.open_sample("tiny")
    assert "unsaved" in app.window.windowTitle()
    assert saved_as(app, tmp_path / "mine.sgdlesson").exists()
    assert "unsaved" not in app.window.windowTitle()


def test_playing_with_a_sample_or_following_a_lesson_is_not_work(app):
    app.open_corpus(random_corpus())
    app.click("L1")
    app.state.choose_map("features")
    app.settle()
    assert not app.state.unsaved
    app.press("Ctrl+Z", "Ctrl+Z")
    reveal = {
        "settings": {"word_lists": [["mine", "good"]]},
        "interventions": [{"step": 0, "weights": [WEIGHT]}],
        "pins": [{"step": 2}],
    }
    page = {"setup": {"texts": "tiny"}, "reveal": reveal}
    app.window.teaching.course.start(Lesson(title="x", pages=[page]))
    app.settle()
    app.press("PgDown")
    assert app.state.pins and typed(app.state)
    assert not app.state.unsaved and not app.state.history.can_undo


@pytest.mark.parametrize("answer", ["Keep both", "Replace", "Cancel"])
def test_a_save_notices_another_windows_save(app, tmp_path, answer):
    app.open_corpus(random_corpus())
    app.add_text("first")
    path = saved_as(app, tmp_path / "p.sgdx")
    before = path.stat()
    with second_window(app) as other:
        other.open_files(path)
        other.state.edit(partial(edits.set_text, row=60, text="other"))
        other.menu("File", "Save")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    app.add_text("mine")
    with app.answering(lambda box: app.button(answer, box).click()):
        app.menu("File", "Save")
    last = {own.name: finish(load(own)).experiment.corpus.texts[-1] for own in tmp_path.iterdir()}
    assert (
        last
        == {
            "Keep both": {"p.sgdx": "other", "p (2).sgdx": "mine"},
            "Replace": {"p.sgdx": "mine"},
            "Cancel": {"p.sgdx": "other"},
        }[answer]
    )
    assert bool(app.state.unsaved) == (answer == "Cancel")
    if answer == "Cancel":
        with app.answering(pressing(Answer.Save), lambda box: app.button("Keep", box).click()):
            assert app.window.close()
    else:
        app.state.path.touch()
        app.menu("File", "Save")
        assert app.notice.startswith("Saved")


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {}),
        (2, {"output": "softmax"}),
        (2, {"planted_word": "zebra"}),
        (2, {"plane": "centroids", "train_on_axes": True}),
        (2, {"plane": "features", "train_on_axes": True}),
        (3, {"plane": "features", "train_on_axes": True}),
    ],
)
def test_a_rename_that_reorders_the_classes_leaves_the_model_as_it_was(app, classes, settings):
    def leads(name):
        snapshot = app.snapshot
        scores = snapshot.problem.training.matrix @ snapshot.weights + snapshot.bias
        scores = np.hstack([0 * scores, scores]) if scores.shape[1] == 1 else scores
        return scores[:, snapshot.problem.classes.index(name)] - scores.mean(axis=1)

    app.open_corpus(random_corpus(classes), **settings)
    app.seek(5)
    last, features = f"c{classes - 1}", [*app.snapshot.problem.features[:2], None]
    app.state.set_weights([SetWeight(feature=own, column=last, value=1.5) for own in features])
    app.seek(20)
    before, experiment = leads(last), app.state.experiment
    capture_page(app)
    rename(app, last, "a")
    assert leads("a") == pytest.approx(before)
    lesson = app.state.document.draft.lesson()
    loaded = finish(SetupLoader(lesson).load(lesson.pages[0].setup)).experiment
    assert loaded.corpus.labels == app.state.corpus.labels
    assert loaded.interventions == app.state.experiment.interventions
    app.state.undo()
    assert app.state.settings == experiment.settings
    assert app.state.experiment.interventions == experiment.interventions


@pytest.mark.parametrize("new", ["renamed", "c2", None])
def test_a_change_of_class_reaches_all_that_names_it_and_so_does_undo(app, new):
    def named():
        setup, pin = state.document.draft.pages[0].setup, state.pins["A"]
        runs = (state.settings, pin.settings), (state.experiment, pin, setup)
        return {
            *(name for own in runs[0] for name in (own.focus, own.planted_class)),
            *(
                own.interventions[0].weights[0].column if own.interventions else None
                for own in runs[1]
            ),
            *(setup.settings["focus"], setup.scene.word_class, state.scene.choices.word_class),
        }

    state = app.state
    app.open_corpus(random_corpus(4), focus="c1", planted_word="zebra", planted_class="c1")
    state.set_weights([WEIGHT])
    app.settle()
    state.scene.set(word_class="c1")
    pin_run(state)
    capture_page(app)
    if new == "renamed":
        rename(app, "c1", new)
    else:
        editors._merge(state, "c1", new) if new else editors._remove(state, "c1")
    assert named() == {new}
    app.press("Ctrl+Z")
    assert named() == {"c1"}
    app.press("Ctrl+Y")
    assert named() == {new}


def test_a_row_added_after_a_rename_is_undone_first_and_comes_back_whole(app):
    app.open_corpus(random_corpus())
    app.state.set_weights([WEIGHT])
    rename(app, "c1", "a")
    assert typed(app.state) == [("w1", "c0", -2.5)]
    pin_run(app.state)
    pin = app.state.pins["A"]
    app.press("Ctrl+Z")
    assert not app.state.pins and typed(app.state) == [("w1", "c0", -2.5)]
    app.press("Ctrl+Z")
    assert app.state.experiment.interventions[0].weights == (WEIGHT,)
    app.press("Ctrl+Y", "Ctrl+Y")
    assert app.state.pins == {"A": pin}


def test_a_merge_down_to_one_sigmoid_keeps_a_weight_for_the_first_class(app):
    app.open_corpus(random_corpus(3))
    app.state.set_weights([WEIGHT.changed(column="c0")])
    editors._merge(app.state, "c2", "c1")
    assert typed(app.state) == [("w1", "c1", -2.5)]


def test_undo_takes_back_settings_maps_weights_and_whole_drags_and_playing_on(app):
    app.open_corpus(random_corpus(), epochs=1)
    state, seen = app.state, []
    slider = app.control("learning_rate").findChild(QSlider)
    way = [QPoint(slider.width() * tenth // 10, 5) for tenth in (1, 2, 4, 9)]
    for change in (
        lambda: app.click("L1"),
        lambda: drag(slider, *way),
        lambda: drag(slider, *way[::-1]),
        lambda: state.set_weights([WEIGHT]),
        lambda: state.choose_map("features"),
        lambda: app.enter("learning_rate", 0.123),
    ):
        seen.append((state.settings, typed(state)))
        change()
        app.settle()
    seen.append((state.settings, typed(state)))
    app.seek(3 * app.snapshot.last_step)
    assert state.settings.epochs == 3
    for before in reversed(seen):
        app.press("Ctrl+Z")
        assert (state.settings, typed(state)) == before
    assert not state.history.can_undo
    app.press(*["Ctrl+Y"] * len(seen))
    assert state.settings.learning_rate == 0.123
    state.change(epochs=7)
    app.press("Ctrl+Z")
    assert state.settings.epochs == 3
