import numpy as np
import pytest
from PySide6.QtTest import QTest

from explorer.lessons.schema import Lesson
from tests.gui.driver import Answer, choosing, pressing

LESSON = {
    "title": "<b>Two</b> & more",
    "pages": [
        {
            "note": "Look.",
            "question": "Will it learn?",
            "answer": "It does.",
            "point_at": "learning_rate",
            "hide": ["penalty"],
            "setup": {"texts": "tiny"},
            "reveal": {"epochs_done": 2},
            "play": True,
        },
        {
            "setup": {
                "texts": "tiny",
                "step": 3,
                "pins": [{"settings": {"penalty": "l1"}, "step": 9}],
            }
        },
    ],
}


@pytest.fixture
def course(app):
    app.player.set_speed("max")
    return app.window.teaching.course


def test_a_page_sets_up_points_asks_and_reveals_by_running(app, course):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    page = app.window.body.lessons.pages.currentWidget()
    assert (len(app.state.corpus), app.snapshot.step) == (8, 0)
    assert page._spotlight.target is app.control("learning_rate")
    with pytest.raises(StopIteration):
        app.control("penalty")
    assert page.question.isVisible()
    assert not page.answer.isVisible()
    app.press("PgDown")
    assert app.snapshot.step == 16
    assert page.answer.isVisible()

    app.click("Hinge")
    app.click("Back to this page's set-up")
    assert app.state.settings.loss == "cross-entropy"
    assert not page.reset_page.isVisible()
    app.click("Next")
    assert app.snapshot.step == 3
    assert app.state.scene.pins["A"].samples["step"][-1] == 9
    assert app.control("penalty")
    app.press("PgUp")
    assert (course.number, course.revealed) == (0, False)


def test_the_users_work_is_kept_safe_and_comes_back_whole(app, course, own_folder):
    app.add_text("my own words")
    app.click("L1")
    app.press("Shift+Right")
    before = app.snapshot
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    (copy,) = own_folder.glob("recovery/[!.]*.sgdx")
    assert "my own words" in copy.read_text(encoding="utf-8")
    app.press("PgDown", "PgDown")
    app.click("Finish")
    assert app.state.corpus is before.dataset.corpus
    assert np.array_equal(app.snapshot.weights, before.weights)
    assert app.state.unsaved
    app.press("Ctrl+Z", "Ctrl+Z")
    assert len(app.state.corpus) == 400


def test_closing_in_a_lesson_asks_about_the_work_set_aside(app, course):
    app.add_text("my own words")
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    with app.answering(pressing(Answer.Cancel)):
        assert not app.window.close()
    assert app.state.corpus.texts[-1] == "my own words"


def test_a_teacher_makes_a_lesson_and_hands_it_out_as_one_file(app, course, tmp_path):
    app.open_texts(["fine food", "cold food", "fine wine"], ["good", "bad", "good"], penalty="l1")
    app.click("Lessons")
    app.click("Make a lesson")
    making = app.window.body.lessons.pages.currentWidget()
    app.click("Capture a new page")
    QTest.keyClicks(making.words["question"], "Which word wins?")
    making.hiding.aboutToShow.emit()
    next(action for action in making.hiding.actions() if action.text() == "Loss").trigger()
    app.click("To the end of the run")
    weights = app.snapshot.weights
    app.click("Capture the reveal")
    with app.answering(pressing(Answer.Cancel)):
        assert not app.window.close()
    with app.answering(choosing(tmp_path / "mine")):
        app.click("Save…")

    app.open_sample("topics")
    app.open_files(tmp_path / "mine.sgdlesson")
    assert (course.page.question, course.page.hide) == ("Which word wins?", ("loss",))
    assert app.snapshot.step == 0
    app.click("Reveal")
    assert np.array_equal(app.snapshot.weights, weights)


def test_a_damaged_lesson_is_refused_with_the_reason(app, tmp_path):
    content = '{"format": "sgd-explorer lesson", "version": 1, "title": "x", "pages": [%s]}'
    (path := tmp_path / "bad.sgdlesson").write_text(content % '{"setup": {"texts": "gone"}}')
    app.open_files(path)
    assert "“gone” are neither a sample nor in the lesson" in app.notice


def test_an_edit_made_while_a_page_is_being_set_up_is_not_dropped_unasked(app, course):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    course.forward()
    app.add_text("my own words")
    with app.answering(pressing(Answer.Cancel)):
        app.settle()
    assert app.state.corpus.texts[-1] == "my own words"
