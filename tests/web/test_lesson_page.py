"""A lesson's web page, in a real browser."""

import csv
import io
import json
import math
import re

import pytest

from explorer.cli import main
from explorer.errors import Refusal
from explorer.explain.answers import Expected, Slip, judge_value, read_number
from explorer.lessons import library
from explorer.lessons.schema import Lesson
from explorer.web.questions import _ranges
from tests.web.test_run_page import MARKUP, data_of, press

LAB, HOMEWORK = library.ready_to_set()


def exported(lesson, tmp_path):
    library.save(lesson, source := tmp_path / "lesson.sgdlesson")
    path = tmp_path / "lesson.html"
    assert main(["render", str(source), "--out", str(path)]) == 0
    return path


@pytest.mark.parametrize("source", library.bundled(), ids=lambda path: path.stem)
def test_each_bundled_lesson_is_small_and_is_given_by_page_down(
    source, tmp_path, visit, serious_faults
):
    lesson = library.load(source)
    page = visit(path := exported(lesson, tmp_path))
    assert path.stat().st_size < 3_000_000
    page.set_viewport_size({"width": 380, "height": 800})
    titles = []
    while page.get_attribute("nav .primary", "aria-disabled") == "false":
        page.keyboard.press("PageDown")
        titles.append(page.inner_text(".words h2"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, titles[-1]
        assert all(
            page.evaluate(
                "[...document.querySelectorAll('.stage img')].map(one => one.alt.length > 25)"
            )
        )
    assert [*dict.fromkeys(titles)][-len(lesson.pages) + 1 :] == [
        one.title for one in lesson.pages[1:]
    ]
    page.get_by_label("Go to a page").select_option(index=[*lesson.questions][-1] - 1)
    assert not serious_faults(page)


def test_practice_gives_feedback_and_a_reveal_plays(tmp_path, visit, serious_faults):
    step = {"texts": "tiny", "step": 2, "settings": {"penalty": "none"}}
    pages = [
        {
            "title": MARKUP,
            "note": f"{MARKUP}\n$$z = 1$$\nLast.",
            "words_alone": True,
            "line_by_line": True,
        },
        {"ask": {"kind": "number", "quantity": "score"}, "setup": step},
        {
            "ask": {
                "kind": "choice",
                "choices": ["Up", MARKUP],
                "key": {"right": MARKUP, "hints": {"Up": "No, **down**."}},
            },
            "setup": {"texts": "tiny"},
            "reveal": {"step": 3},
            "play": True,
        },
    ]
    page = visit(exported(Lesson(title=MARKUP, pages=pages), tmp_path))
    assert page.inner_text("h1") == MARKUP and "Last." not in page.inner_text(".words")
    for _ in range(3):
        press(page, "Next")
    for typed, feedback in (("0,5", "left out the bias"), ("3/4", "Correct."), ("x", "one number")):
        page.fill("#answer", typed)
        page.keyboard.press("Enter")
        assert feedback in page.get_by_role("status").inner_text()
    assert not serious_faults(page)
    press(page, "Reveal")
    assert "The answer is 0.7500." in page.inner_text(".told") and page.get_attribute(
        ".stage img", "alt"
    )
    press(page, "Next")
    page.get_by_label("Up").check()
    assert page.get_by_role("status").inner_text() == "No, down."
    press(page, "Reveal")
    page.wait_for_selector("text=step 3 of")
    assert not serious_faults(page)


def test_the_page_reads_and_judges_numbers_as_python_does(tmp_path, visit):
    page = visit(exported(Lesson(title="One", pages=[{"words_alone": True}]), tmp_path))
    for typed in [
        "−0,25",
        " - .25 ",
        "-1/4",
        "-25 %",
        "z = –0.250.",
        "2e-1",
        "０.２５",
        "½",
        "",
        "1/0",
        "1 2",
        "1e999",
        "1,234",
        "0,234",
        "0x10",
        "1,2,3",
    ]:
        try:
            value = read_number(typed)
        except Refusal:
            value = math.nan
        assert page.evaluate("typed => readNumber(typed)", typed) == pytest.approx(
            value, nan_ok=True
        )
    expected = Expected(0.5, 0.002, [Slip(0.503, "Near."), Slip(-0.5, "Sign."), Slip(2, "Far.")])
    ranges = _ranges(expected)
    for value in (at / 997 for at in range(-2500, 2500)):
        right, html = next(verdict for end, verdict in ranges if end is None or value <= end)
        verdict = judge_value(value, expected)
        assert right == verdict.right and verdict.feedback in html


def test_the_homework_is_done_in_a_browser_and_marked(tmp_path, visit, capsys):
    path = exported(library.load(HOMEWORK).for_students(), tmp_path)
    for one in data_of(path)["pages"]:
        assert not one["answer"] and not re.search(
            '"(ranges|solution)"|"verdict": \\[', json.dumps(one)
        )
    page = visit(path)

    def probability():
        rows = [row.split("\t") for row in page.locator(".givens tr").all_inner_texts()[1:]]
        numbers = {name: [*map(read_number, cells)] for name, *cells in rows}
        rest = re.search(r"add (\S+) to z", page.inner_text(".givens"))
        z = sum(x * w for x, w in numbers.values()) + (read_number(rest[1]) if rest else 0)
        return 1 / (1 + math.exp(-z)), numbers

    page.fill("#answer", f"{probability()[0]:.3f}")
    page.reload()
    assert page.input_value("#answer") == f"{probability()[0]:.3f}"
    press(page, "Next")
    (p, numbers), y = probability(), int(re.search(r"y = (\d)", page.inner_text(".givens"))[1])
    x, w = numbers[re.search("“(.+?)”", page.inner_text("#prompt"))[1]]
    page.fill("#answer", f"{w - 0.1 * (p - y) * x:.4f}")
    press(page, "Next")
    page.fill("#answer", "0.05")
    press(page, "Next")
    page.get_by_label("Accuracy 90% and recall 0%").check()
    assert not page.get_by_role("status").inner_text()
    for toggle in ("Balanced", "Words and bigrams"):
        press(page, "Next")
        press(page, toggle)
        press(page, "Answer with the current model")
    page.reload()
    assert "You have reached the goal" in page.get_by_role("status").inner_text()
    assert "100.0%" in page.inner_text(".headline")
    press(page, "Next")
    page.fill("#answer", MARKUP)
    page.get_by_label("Your name").fill("Ada")
    with page.expect_download() as download:
        press(page, "Save my answers as a file")
    download.value.save_as(handed_in := tmp_path / download.value.suggested_filename)

    capsys.readouterr()
    assert main(["mark", str(handed_in), "--starter", str(HOMEWORK)]) == 0
    (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row[f"q{n}"] for n in range(1, 7)] == ["1", "2", "0", "1", "2", "2"]
    assert (row["author"], row["q7_answer"], row["problem"]) == ("Ada", MARKUP, "")


def test_the_course_command_writes_an_index(tmp_path, visit, serious_faults):
    for name in ("week 1", "week 2"):
        lesson = Lesson(title=f"{name} {MARKUP}", pages=[{"note": "Hello.", "words_alone": True}])
        library.save(lesson, tmp_path / f"{name}.sgdlesson")
    lessons = map(str, sorted(tmp_path.glob("*.sgdlesson")))
    site = tmp_path / "site"
    assert main(["course", *lessons, "--out", str(site)]) == 0
    index = visit(site / "index.html")
    assert index.locator("a").all_inner_texts() == [f"week 1 {MARKUP}", f"week 2 {MARKUP}"]
    assert not serious_faults(index)
    assert "Hello." in visit(site / index.get_attribute("a >> nth=1", "href")).inner_text(".words")
