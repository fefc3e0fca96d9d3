import numpy as np
import pytest
from PySide6.QtTest import QTest

from explorer.corpus import edits
from explorer.gui.export.report_dialog import ReportDialog
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.panels import visible_panels, visible_targets
from explorer.lessons import library
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.project import preferences
from explorer.work import finish
from tests.gui.driver import Answer, choosing, pressing, second_window, text_of_pdf
from tests.gui.legibility import written_on
from tests.gui.pinning import outcome_of
from tests.lessons.playing import present
from tests.surroundings import ROOT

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


def page_titles(app):
    return [page.title for page in app.state.document.draft.pages]


def edit_lesson(app, path, lesson=LESSON):
    library.save(Lesson.model_validate(lesson), path)
    app.window.teaching.edit(path)
    app.settle()
    return app.window.body.lessons.pages.currentWidget()


def click_page(app, editor, number, *, settle=True):
    middle = editor.list.visualItemRect(editor.list.item(number)).center()
    app.click(editor.list, middle, settle=settle)


def test_a_page_sets_up_points_asks_and_reveals_by_running(app, course):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    page = app.window.body.lessons.pages.currentWidget()
    assert (len(app.state.corpus), app.snapshot.step) == (8, 0)
    assert page._spotlight.target is app.control("learning_rate")
    with pytest.raises(StopIteration):
        app.control("penalty")
    assert page.words.question.isVisible()
    assert not page.words.answer.isVisible()
    app.press("PgDown")
    assert app.snapshot.step == 16
    assert page.words.answer.isVisible()

    app.click("Hinge")
    app.click("Back to this page's set-up")
    assert app.state.settings.loss == "cross-entropy"
    assert not page.reset_page.isVisible()
    app.click("Next")
    assert app.snapshot.step == 3
    pinned = outcome_of(app.state.pins["A"], app.state.experiment)
    assert pinned.trained.solution.curves["step"][-1] == 9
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
    app.wait(lambda: [*own_folder.glob("recovery/[!.]*.sgdx")])
    (copy,) = own_folder.glob("recovery/[!.]*.sgdx")
    assert "my own words" in copy.read_text(encoding="utf-8")
    app.press("PgDown")
    app.press("PgDown")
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
    app.click(app.window.body.lessons.dismiss)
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
    app.click("Go to the end of the run")
    weights = app.snapshot.weights
    app.click("Capture the reveal")
    with app.answering(pressing(Answer.Cancel)):
        assert not app.window.close()
    with app.answering(choosing(tmp_path / "mine")):
        app.click("Save")

    app.click(app.window.body.lessons.dismiss)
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


def test_an_edit_made_while_a_page_is_being_set_up_is_kept(app, course):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    course.forward()
    app.add_text("my own words")
    app.settle()
    assert course.revealed and "kept with the question on page 1" in app.notice
    app.press("PgUp")
    assert app.state.corpus.texts[-1] == "my own words"


def test_one_key_leaves_the_slide_for_the_full_app_and_returns(app, course):
    present(app)
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    app.settle()
    assert set(visible_targets(app.window)) == {"map", "curves", "learning_rate"}
    assert not app.window.header.isVisible()
    app.press("Q")
    assert app.window.header.isVisible() and "weights" in visible_panels(app.window)
    app.click("Hinge")
    app.press("Q")
    assert app.window.appearance.style.slide and app.state.settings.loss == "hinge"
    app.press("Q", "PgDown")
    assert app.window.appearance.style.slide and course.revealed
    app.press("Esc")
    assert not theme().presenting and course.lesson


def test_a_click_during_a_reveal_goes_to_its_answer_and_not_past_it(app, course):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    app.player.set_speed(1)
    app.press("PgDown", settle=False)
    app.wait(lambda: app.player.playing)
    app.press("PgDown")
    assert (course.number, course.told, app.snapshot.step) == (0, True, 16)


def test_the_editor_shows_a_page_on_enter_and_presents_its_slides(app, course, tmp_path):
    click_page(app, edit_lesson(app, tmp_path / "two.sgdlesson"), 1)
    assert (len(app.state.corpus), app.snapshot.step) == (8, 3)
    app.seek(5)
    app.press("Return")
    assert (len(app.state.corpus), app.snapshot.step) == (8, 3)
    present(app)
    app.wait(lambda: app.window.appearance.style.slide)
    assert course.lesson.title == LESSON["title"]


def test_a_format_1_lesson_plays_as_slides(app, course):
    lesson = library.load(ROOT / "tests" / "project" / "0.1.1" / "samples.sgdlesson")
    present(app)
    course.start(lesson)
    for number, page in enumerate(lesson.pages):
        for revealed in (False, True)[: 1 + page.has_reveal]:
            app.press(*["PgDown"] * bool(number or revealed))
            app.settle()
            assert (course.number, course.revealed) == (number, revealed)
            assert app.window.appearance.style.slide and 1 <= len(visible_panels(app.window)) <= 2


def test_turning_back_leaves_no_curve_that_gives_the_answer_away(app, course):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    app.press("PgDown")
    assert app.snapshot.samples["step"][-1] == 16
    app.press("PgUp")
    assert app.snapshot.samples["step"].tolist() == [0]
    assert app.player.ghost is None


def test_a_map_of_few_texts_names_them(app):
    app.open_sample("two-words")
    names = {own.text for own in written_on(app.tab("Train").map.plot)}
    assert {"good", "bad bad"} <= names
    app.open_sample("reviews")
    assert not {own.text for own in written_on(app.tab("Train").map.plot)} & {
        *app.state.corpus.texts
    }


def test_a_bundled_lesson_is_edited_as_a_copy_and_again_after_a_restart(app, course, tmp_path):
    original, path = library.load(library.bundled()[4]), tmp_path / "mine.sgdlesson"
    titles = [page.title for page in original.pages]
    app.click("Lessons")
    app.click("Edit a copy of 5.")
    editor = app.window.body.lessons.pages.currentWidget()
    assert not app.state.unsaved
    for name in ("Move the page down", "Duplicate the page", "Delete the page", "Delete the page"):
        app.click(name)
    assert page_titles(app) == [titles[1], titles[0], *titles[3:]]
    app.press("Ctrl+Z")
    assert page_titles(app) == [titles[1], titles[0], *titles[2:]]
    app.click("Capture a new page")
    QTest.keyClicks(editor.heading, "Mine")
    QTest.keyClicks(editor.words["note"], r"It costs $5, or $\frac{1}{2} w^2$")
    app.click(editor.tools["undo"])
    assert (editor.heading.text(), editor.words["note"].toPlainText()) == ("Mine", "")
    app.click(editor.tools["redo"])
    with app.answering(choosing(path)):
        app.click("Save")
    assert not app.state.unsaved
    assert library.load(library.bundled()[4]) == original
    assert preferences.recent()[0] == (path,)

    saved = library.load(path)
    for page in original.pages:
        twin = next(own for own in saved.pages if own.title == page.title)
        for one, other in ((page.setup, twin.setup), (page.revealed, twin.revealed)):
            was, now = (
                finish(SetupLoader(original).load(one)),
                finish(SetupLoader(saved).load(other)),
            )
            assert (was.experiment.settings, was.point) == (now.experiment.settings, now.point)
            assert not one.scene.differences(other.scene)

    with second_window(app) as later:
        later.window.activateWindow()
        later.state.scene.set(lessons="open")
        later.click(f"Edit {original.title} (copy)")
        later.click("Delete the page")
        later.click("Save")
        assert len(library.load(path).pages) == len(saved.pages) - 1
    app.click("Duplicate the page")
    with app.answering(lambda dialog: dialog.reject()):
        app.click("Save")
    assert len(library.load(path).pages) == len(saved.pages) - 1


def test_editing_another_lesson_asks_about_an_unsaved_one(app):
    app.click("Lessons")
    app.click("Make a lesson")
    app.click("Capture a new page")
    app.click(app.window.body.lessons.dismiss)
    with app.answering(pressing(Answer.Cancel)):
        app.click("Edit a copy of 1.")
    assert len(app.state.document.draft.pages) == 1


@pytest.mark.parametrize(("item", "slides"), [("The lesson as", 2), ("The handout with", 3)])
def test_a_handout_has_a_page_a_slide(app, course, tmp_path, item, slides):
    course.start(Lesson.model_validate(LESSON))
    app.settle()
    with app.answering(choosing(tmp_path / "handout.pdf")):
        app.menu("File", "Export", item)
    text = text_of_pdf(tmp_path / "handout.pdf")
    assert text.count("\f") == slides
    assert "Will it learn?" in text and "<b>Two</b> & more" in text and "step 3 of 80" in text
    assert ("It does." in text) == ("step 16 of 80" in text) == (slides == 3)


PLAIN = {
    "title": "Plain",
    "pages": [
        {"title": "Tiny", "setup": {"texts": "tiny"}},
        {"title": "Two words", "setup": {"texts": "two-words"}},
        {"title": "Later", "setup": {"texts": "tiny", "step": 3}},
    ],
}


def test_turning_the_page_keeps_the_author_notes_rows_and_word_lists(app, course):
    course.start(Lesson.model_validate(PLAIN))
    app.settle()
    app.menu("File", "My report")
    dialog = app.window.findChild(ReportDialog)
    QTest.keyClicks(dialog.author, "Ada")
    QTest.keyClicks(dialog.notes, "It learns.")
    app.click(app.button("Close", dialog))
    app.window.activateWindow()
    app.press("End")
    app.add_rows("Naive Bayes")
    app.tab("Vectors")
    app.click("Designed features")
    app.click("Add a list")
    app.enter(app.control("word_lists").rows[0].words, "good")
    word_lists, rows = app.state.settings.word_lists, [*app.state.pins.values()]
    assert word_lists and rows

    app.click("Next")
    assert (course.number, app.state.settings.word_lists) == (1, ())
    assert (dialog.author.text(), dialog.notes.toPlainText()) == ("Ada", "It learns.")
    assert [*app.state.pins.values()] == rows
    app.click("Back")
    assert app.state.settings.word_lists == word_lists

    app.click(app.window.body.lessons.dismiss)
    project = app.state.document.project
    assert (project.author, project.notes, len(app.state.corpus)) == ("Ada", "It learns.", 400)
    assert "what you made in a lesson" in app.state.unsaved
    course.start(Lesson.model_validate(PLAIN))
    app.settle()
    assert (app.state.settings.word_lists, [*app.state.pins.values()]) == (word_lists, rows)


def test_undo_returns_to_the_page_where_the_change_was_made(app, course):
    course.start(Lesson.model_validate(PLAIN))
    app.settle()
    app.add_text("my own words")
    app.press("PgDown", "PgDown")
    app.click("Finish")
    app.press("Ctrl+Z")
    assert (course.lesson.title, course.number, len(app.state.corpus)) == ("Plain", 0, 8)
    assert app.window.body.lessons.pages.name == "page"
    assert not app.state.unsaved


def test_selecting_a_page_shows_it_so_its_reveal_has_its_own_texts(app, tmp_path):
    editor = edit_lesson(app, tmp_path / "plain.sgdlesson", PLAIN)
    click_page(app, editor, 1)
    assert "bad bad" in app.state.corpus.texts
    app.press("Up")
    assert (editor.heading.text(), len(app.state.corpus)) == ("Tiny", 8)
    click_page(app, editor, 1, settle=False)
    app.click("Capture the reveal")
    reveals = [page.reveal and page.reveal.texts for page in app.state.document.draft.pages]
    assert reveals == [None, "two-words", None]


def test_a_quick_delete_removes_the_page_that_is_highlighted(app, tmp_path):
    click_page(app, edit_lesson(app, tmp_path / "plain.sgdlesson", PLAIN), 0)
    app.press("Down", "Del")
    assert page_titles(app) == ["Tiny", "Later"]


def test_changes_that_are_not_captured_stay_with_their_page_until_it_is_deleted(app, tmp_path):
    editor = edit_lesson(app, tmp_path / "plain.sgdlesson", PLAIN)
    app.add_text("my own words")
    app.settle()
    editor.slide.aboutToShow.emit()
    editor.slide.actions()[0].trigger()
    app.click("Move the page down")
    click_page(app, editor, 0)
    click_page(app, editor, 1)
    assert app.state.corpus.texts[-1] == "my own words"
    app.click("Delete the page")
    assert not app.state.document.project.lessons
    app.press("Ctrl+Z")
    assert app.state.corpus.texts[-1] == "my own words"


def test_changes_that_are_not_captured_outlast_the_renaming_of_a_class(app, tmp_path):
    editor = edit_lesson(app, tmp_path / "plain.sgdlesson", PLAIN)
    app.state.change(word_lists=[("first", "good")], positive="negative")
    click_page(app, editor, 2)
    app.state.change(word_lists=[("last", "bad")])
    app.state.edit(lambda corpus: edits.rename_class(corpus, "negative", "cold"))
    click_page(app, editor, 0)
    settings = app.state.settings
    assert (settings.word_lists, settings.positive) == ((("first", "good"),), "cold")
    click_page(app, editor, 2)
    assert app.state.settings.word_lists == (("last", "bad"),)


def test_the_editor_stays_until_it_is_closed_and_then_the_users_texts_return(app, tmp_path):
    panel = app.window.body.lessons
    edit_lesson(app, tmp_path / "plain.sgdlesson", PLAIN)
    app.press("Ctrl+L")
    assert (panel.pages.name, len(app.state.corpus)) == ("making", 8)
    app.click("Try it")
    app.click("Next")
    app.click("Edit this lesson")
    assert (panel.pages.name, panel.pages.currentWidget().list.currentRow()) == ("making", 1)
    app.click("Try it")
    app.click(panel.dismiss)
    assert (panel.pages.name, len(app.state.corpus)) == ("making", 400)
    click_page(app, panel.pages.currentWidget(), 0)
    app.click(panel.dismiss)
    assert (panel.pages.name, len(app.state.corpus)) == ("list", 400)


def test_a_lesson_that_undo_brings_back_is_saved_to_its_own_file(app, tmp_path):
    first, second = tmp_path / "first.sgdlesson", tmp_path / "second.sgdlesson"
    edit_lesson(app, first, PLAIN)
    editor, untouched = edit_lesson(app, second), second.read_bytes()
    app.press("Ctrl+Z")
    assert not app.state.unsaved
    click_page(app, editor, 0)
    app.click("Delete the page")
    app.click("Save")
    assert (len(library.load(first).pages), second.read_bytes()) == (2, untouched)


def test_a_notation_chosen_during_a_lesson_outlasts_it(app, course):
    course.start(Lesson.model_validate(PLAIN))
    app.settle()
    app.state.scene.set(notation="theta")
    app.click("Next")
    app.click(app.window.body.lessons.dismiss)
    assert app.state.scene.choices.notation == "theta"
