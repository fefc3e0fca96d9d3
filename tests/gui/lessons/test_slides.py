"""Pages with no panel, derivations, pictures, the editor's preview and the handout."""

from PIL import Image
from PySide6.QtTest import QTest

from explorer.cli import main
from explorer.gui.lessons.making import LessonEditor
from explorer.lessons import library
from explorer.lessons.schema import Lesson
from tests.gui.driver import choosing, count_of, pixels, text_of_pdf
from tests.gui.legibility import written_on
from tests.lessons.playing import present

SIGMOID = r"$$\sigma(z) = \frac{1}{1 + e^{-z}}$$"
LECTURE = Lesson(
    title="A lecture",
    pages=[
        {"note": f"First **this**.\n{SIGMOID}\nLast.", "words_alone": True, "line_by_line": True},
        {
            "title": "Live",
            "note": "A long one: $" + " + ".join("abcdefghijklmnopqrstuvw") + "$",
            "question": "Why?",
            "answer": "Because.",
            "point_at": "learning_rate",
            "hide": ["controls"],
        },
    ],
)


def words_of(app):
    return {one.text.strip(): one.pixels for one in written_on(app.window.body.lessons)}


def test_a_lecture_is_given_with_page_down_alone(app):
    present(app)
    app.window.teaching.course.start(LECTURE)
    app.settle()
    app.settle()
    assert not app.window.body.workspace.isVisible()
    assert "this" in words_of(app) and "Last." not in words_of(app)
    app.press("PgDown", "PgDown")
    assert "Last." in words_of(app)
    app.press("PgDown")
    asked = words_of(app)
    app.press("PgDown")
    told = words_of(app)
    assert app.window.body.workspace.isVisible()
    assert 20 <= asked["A long one:"] == told["A long one:"] == told["Because."] < told["Live"]
    app.press("Q")
    assert app.control("learning_rate").isVisible() and app.control("penalty").isVisible()
    app.press("PgUp", "PgUp")
    assert "Last." in words_of(app) and not app.window.body.workspace.isVisible()


def test_the_editor_previews_a_text_page_with_its_picture_and_says_what_does_not_fit(app, tmp_path):
    Image.new("RGB", (300, 200), "#ff00ff").save(picture := tmp_path / "pink.jpg")
    app.state.scene.set(lessons="making")
    app.click("Text page")
    editor = app.window.findChild(LessonEditor)
    editor.slide.aboutToShow.emit()
    with app.answering(choosing(picture), lambda dialog: dialog.accept()):
        next(a for a in editor.slide.actions() if "Choose a picture" in a.text()).trigger()
    app.wait(lambda: editor.preview.isVisible() and count_of("#ff00ff", pixels(editor.preview)))
    for typed, trouble in (
        ("many words " * 250, "do not fit"),
        (r"$\frac{1$", "cannot be typeset"),
        ("$$" + "x + " * 80 + "x$$", "too wide"),
    ):
        editor.words["note"].setPlainText(typed)
        app.wait(lambda trouble=trouble: trouble in editor.trouble.text())
    editor.words["note"].clear()
    QTest.keyClicks(editor.words["note"], "Short.")
    app.wait(editor.trouble.isHidden)
    library.save(app.state.document.draft.lesson(), saved := tmp_path / "mine.sgdlesson")
    assert library.load(saved).pages[0].picture == app.state.document.draft.pages[0].picture != ""


def test_a_handouts_formulas_can_be_copied(app, tmp_path):
    library.save(LECTURE, lesson := tmp_path / "lecture.sgdlesson")
    assert main(["render", str(lesson), "--out", str(pdf := tmp_path / "handout.pdf")]) == 0
    assert "σ(z)=1/(1+e^(-z))" in "".join(text_of_pdf(pdf).split())
