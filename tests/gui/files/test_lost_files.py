"""Ways in which version 0.2.0 lost the user's work."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.engine.plan import SetWeight
from explorer.gui.lessons import editing
from explorer.gui.tabs.texts import editors
from explorer.lessons import library
from explorer.project.storing import load
from explorer.work import finish
from tests.gui.driver import choosing, second_window
from tests.gui.files.test_recovery import copy_in
from tests.gui.files.test_unsaved_work import saved_as
from tests.making import random_corpus


def paste(app, text):
    QApplication.clipboard().setText(text)
    app.press("Ctrl+V")


def question_on_closing(app):
    asked = []
    with app.answering(lambda box: (asked.append(box.text()), box.reject())):
        assert not app.window.close()
    return asked[0]


def type_name(app, page, name):
    app.click(page.results.name)
    QTest.keyClicks(page.results.name, name)


def test_pasting_adds_to_saved_texts_and_can_be_undone(app, tmp_path):
    paste(app, "text\tlabel\nfine food\tgood\ncold food\tbad\n")
    path = saved_as(app, tmp_path / "mine.sgdx")
    app.tab("Texts")
    paste(app, "text,label\nnice room,good\ndark room,bad\n")
    assert app.state.corpus.texts == ("fine food", "cold food", "nice room", "dark room")
    assert app.state.corpus.labels == (("good",), ("bad",)) * 2
    assert app.state.path == path and app.state.unsaved
    app.press("Ctrl+Z")
    assert app.state.corpus.texts == ("fine food", "cold food")
    assert not app.state.unsaved


@pytest.mark.parametrize("fate", ["deleted", "replaced"])
def test_a_project_whose_file_is_lost_is_unsaved_again(app, tmp_path, own_folder, fate):
    app.add_text("mine")
    path = saved_as(app, tmp_path / "p.sgdx")
    app.wait(lambda: not list(own_folder.glob("recovery/*.sgdx")))
    if fate == "deleted":
        path.unlink()
    else:
        with second_window(app) as other:
            other.open_files(path)
            other.add_text("other")
            other.menu("File", "Save")
    assert finish(load(copy_in(app, own_folder))).project.corpus.texts[-1] == "mine"
    assert "unsaved" in app.window.windowTitle()
    assert "p.sgdx was deleted or replaced" in question_on_closing(app)


def test_closing_just_after_the_file_is_deleted_asks(app, tmp_path):
    app.add_text("mine")
    saved_as(app, tmp_path / "p.sgdx").unlink()
    assert "p.sgdx" in question_on_closing(app)
    app.press("Ctrl+S")
    assert (tmp_path / "p.sgdx").exists() and app.window.close()


@pytest.mark.parametrize("fate", ["deleted", "replaced"])
def test_a_lesson_whose_file_is_lost_is_unsaved_again(app, tmp_path, own_folder, fate):
    app.capture_page()
    path = saved_as(app, tmp_path / "mine.sgdlesson")
    app.wait(lambda: not list(own_folder.glob("recovery/*.sgdx")))
    if fate == "deleted":
        path.unlink()
    else:
        with second_window(app) as other:
            other.window.teaching.edit(path)
            other.settle()
            other.capture_page()
            other.menu("File", "Save")
        assert len(library.load(path).pages) == 2
    assert len(finish(load(copy_in(app, own_folder))).draft["pages"]) == 1
    assert "unsaved" in app.window.windowTitle()
    assert "the lesson that you are making" in question_on_closing(app)


def test_undoing_the_opening_of_a_lesson_does_not_save_over_its_file(app, tmp_path):
    app.capture_page()
    editing.edit(app.state, lambda draft: draft.revised(0, note="mine"))
    saved_as(app, tmp_path / "first.sgdlesson")
    (second := tmp_path / "second.sgdlesson").write_bytes(library.bundled()[0].read_bytes())
    app.window.teaching.edit(second)
    app.settle()
    app.menu("Edit", "Undo")
    assert app.state.document.draft.pages[0].note == "mine"
    with app.answering(choosing(tmp_path / "third.sgdlesson")):
        app.menu("File", "Save")
    assert second.read_bytes() == library.bundled()[0].read_bytes()


def test_weights_typed_at_a_later_step_stay_when_earlier_ones_are_typed(app):
    app.open_corpus(random_corpus())
    card = app.tab("Train").weights
    app.click(app.button("Table", card))
    for step, value in ((100, "3"), (50, "7")):
        app.seek(step)
        app.type_in(card.table, value)
    changes = app.state.experiment.interventions
    assert [(one.step, one.weights[0].value) for one in changes] == [(50, 7), (100, 3)]
    app.seek(100)
    row = app.snapshot.problem.features.index(changes[1].weights[0].feature)
    assert app.snapshot.weights[row, 0] == 3


def test_a_rows_name_is_saved_without_enter(app, tmp_path):
    page = app.add_rows("Naive Bayes")
    path = saved_as(app, tmp_path / "p.sgdx")
    type_name(app, page, "my best")
    assert "unsaved" in app.window.windowTitle()
    app.press("Ctrl+S")
    assert finish(load(path)).project.pins["A"].name == "my best"


def test_removing_a_row_is_undone(app):
    app.add_rows("Naive Bayes", "With the hinge")
    before = dict(app.state.pins)
    app.click("Remove")
    assert [*app.state.pins] == ["A"]
    app.press("Ctrl+Z")
    assert app.state.pins == before


def test_a_class_removal_is_undone_after_renaming_a_row_with_its_typed_weight(app):
    app.open_corpus(random_corpus(3))
    app.state.set_weights([weight := SetWeight(feature="w1", column="c1", value=2.5)])
    app.settle()
    page = app.add_rows("The current settings")
    editors._remove(app.state, "c1")
    app.settle()
    app.enter(page.results.name, "mine")
    assert not app.state.pins["A"].interventions
    app.press("Ctrl+Z", "Ctrl+Z")
    assert "c1" in app.state.corpus.class_named
    assert app.state.pins["A"].interventions[0].weights == (weight,)


def test_cross_validation_outlasts_presenting_saving_and_opening(app, tmp_path, monkeypatch):
    def accuracies():
        rows = app.window.show_tab("compare").pages.currentWidget().source.rows
        return [fold.accuracy for fold in rows[0].folded.folds]

    app.open_corpus(random_corpus(), epochs=2)
    app.add_rows("The current settings")
    app.click("Cross-validate")
    before, jobs = accuracies(), app.watch_jobs(monkeypatch)
    app.press("F5")
    assert app.window.appearance.presenting
    app.press("F5")
    assert accuracies() == before and "ComparisonSource" not in jobs
    path = saved_as(app, tmp_path / "p.sgdx")
    app.open_sample("tiny")
    app.open_files(path)
    assert accuracies() == before and not app.state.unsaved


def test_a_second_copy_of_a_row_is_unsaved_in_a_project(app, tmp_path):
    app.add_rows("Naive Bayes")
    saved_as(app, tmp_path / "p.sgdx")
    app.add_rows("Naive Bayes")
    assert app.state.unsaved == ["rows of Compare"]
