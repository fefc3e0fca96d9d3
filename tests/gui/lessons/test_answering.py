"""Answering a lesson's questions, setting them, and typed answers in Quiz mode."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from explorer.gui.lessons.answering import AnswerBox, HandIn
from explorer.lessons import library
from explorer.project import preferences, storing
from explorer.work import finish
from tests.gui.driver import choosing, second_window

LAB, HOMEWORK = library.ready_to_set()


def go_to(app, page):
    view = app.window.body.lessons.pages.currentWidget()
    app.pick(view.pages, view.pages.itemText(page - 1))
    app.settle()
    return app.window.findChild(AnswerBox)


def test_practice_is_checked_at_once_and_a_finished_lesson_is_ticked(app):
    app.open_files(LAB)
    box = go_to(app, 1)
    app.enter(box.number, "99")
    assert box.verdict.right is False
    app.enter(box.number, f"{app.snapshot.record.step.scores[0, 0]:.3f}")
    assert box.verdict.right and app.state.unsaved == ["your answers"]
    for page in (2, 3, 4):
        app.enter(go_to(app, page).number, "1")
    assert go_to(app, 5).verdict is None
    app.click(box.choices.choices[0].button)
    assert "rough or smooth" in box.verdict.feedback
    app.click(box.choices.choices[1])
    assert box.verdict.right
    app.click(go_to(app, 6).use_model)
    assert box.verdict.right is False and "745" in box.verdict.feedback
    app.click("L1")
    app.enter("strength", 0.01)
    app.click(box.use_model)
    assert box.verdict.right
    assert not preferences.finished_lessons()
    QTest.keyClicks(go_to(app, 7).text, "Negation.")
    app.click("Reveal")
    app.click("Finish")
    assert app.button("✓ Lab")


def test_an_assignment_gives_nothing_away_and_its_answers_travel_in_the_project(app, tmp_path):
    library.save_for_students(library.load(HOMEWORK), copy := tmp_path / "work.sgdlesson")
    app.open_files(copy)
    box = go_to(app, 1)
    text = app.snapshot.batch_rows[0]
    app.enter(box.number, "0.5")
    assert box.verdict is None
    app.window.body.setFocus()
    app.press("R")
    look = app.window.findChild(type(app.look("Inside this step")))
    assert look.quiz.next_question(look.page)
    app.enter(box.number, "half")
    assert "not a number" in box.verdict.feedback
    QTest.keyClicks(app.window.findChild(HandIn).name, "Ada")
    with app.answering(choosing(saved := tmp_path / "ada.sgdx")):
        app.click("Save")
    project = finish(storing.load(saved)).project
    assert project.author == "Ada" and not app.state.unsaved
    assert [work.answers[1].text for work in project.lessons.values()] == ["half"]

    copy.unlink()
    preferences.remember("seed", "7")  # Another computer.
    with second_window(app) as other:
        other.open_files(saved)
        other.settle()
        assert other.window.findChild(AnswerBox).number.text() == "half"
        assert other.snapshot.batch_rows[0] == text and not other.state.unsaved


def test_a_lecturer_gives_a_page_a_key_in_the_editor(app):
    def fill(dialog):
        app.pick(dialog.kind, "A choice")
        dialog.choices.setPlainText("Up -> Look at the sign.\nDown")
        dialog.accept()
        assert "exactly one" in dialog.fault.text()
        dialog.choices.setPlainText("Up -> Look at the sign.\n* Down")
        dialog.accept()

    app.capture_page()
    with app.answering(fill):
        app.click("Let students answer")
    ask = app.state.document.draft.pages[0].ask
    assert (ask.choices, ask.key.right) == (("Up", "Down"), "Down")
    assert ask.key.hints == {"Up": "Look at the sign."}
    with app.answering(lambda dialog: dialog.accept()):
        app.click("A choice")
    assert app.state.document.draft.pages[0].ask == ask


def test_quiz_mode_takes_typed_answers(app):
    app.open_sample("tiny")
    app.seek(2)
    look = app.look("Inside this step")
    app.state.scene.set(quiz=True, step_phase="scores")
    app.settle()
    app.enter(look.guess, "0.5")
    assert "left out the bias" in look.feedback.text() and look.quiz.next_question(look.page)
    app.enter(look.guess, "0.75")
    assert look.feedback.text() == "Correct." and not look.quiz.next_question(look.page)
    app.press("Return")
    assert app.state.scene.choices.step_phase == "squash"


def test_an_assignment_is_kept_from_the_moment_that_it_is_opened(app, tmp_path):
    def save(dialog):
        suggested.append(dialog.findChild(QLineEdit).text())
        choosing(saved)(dialog)

    lesson, suggested = library.load(HOMEWORK).changed(title="Week 3"), []
    library.save_for_students(lesson, copy := tmp_path / "work.sgdlesson")
    app.open_files(copy)
    assert not (app.state.unsaved or app.state.history.can_undo)
    saved = tmp_path / "ada.sgdx"
    with app.answering(save):
        app.click("Save")
    work = finish(storing.load(saved)).project.lessons["Week 3"]
    assert suggested == ["Week 3"] and work.seed == preferences.student_seed()
    assert library.from_content(work.assignment, saved) == library.load(copy)

    app.enter(go_to(app, 1).number, "0.5")
    app.click("Save")
    library.save_for_students(lesson.model_copy(update={"pages": lesson.pages[:2]}), copy)
    app.open_files(copy)
    work = app.state.document.project.lessons["Week 3"]
    assert (len(work.assignment["pages"]), work.answers[1].text) == (2, "0.5")
    assert not app.state.unsaved


def test_the_editor_reads_thousands_and_says_what_can_be_worked_by_hand(app):
    def fill(dialog):
        app.pick(dialog.kind, "A number from the step")
        words.extend(label.text() for label in dialog.findChildren(QLabel))
        app.pick(dialog.kind, "A goal to reach")
        QTest.keyClicks(dialog.most_weights, "1,000")
        dialog.accept()

    words = []
    app.capture_page()
    with app.answering(fill):
        app.click("Let students answer")
    assert app.state.document.draft.pages[0].ask.goal.most_weights == 1000
    assert any("short texts and two classes" in text for text in words)
