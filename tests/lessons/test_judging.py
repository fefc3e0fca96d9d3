"""Reading and judging answers, and the students' copy of an assignment."""

import json
import math

import pytest

from explorer.cli import main
from explorer.errors import Refusal
from explorer.explain.answers import read_number
from explorer.explain.comparison.pins import Candidate
from explorer.lessons import library
from explorer.lessons.judging import asked_step, expected_number, judge
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.project.project import Answer
from explorer.work import finish

LAB, HOMEWORK = library.ready_to_set()


def verdict(ask, typed, **setup):
    lesson = Lesson(title="One", pages=[{"ask": ask, "setup": setup}])
    return finish(judge(lesson.pages[0], Answer(text=typed), SetupLoader(lesson)))


@pytest.mark.parametrize(
    "typed", ["-0.25", "−0,25", " - .25 ", "-1/4", "-25 %", "z = –0.250.", "-2.5e-1", "－０.２５"]
)
def test_a_number_is_read_as_people_type_it(typed):
    assert read_number(typed) == -0.25


@pytest.mark.parametrize("typed", ["", "nan", "1/0", "1 2", "1e999", "1,234", "0.2 or 0.3"])
def test_what_is_not_one_clear_number_is_refused(typed):
    with pytest.raises(Refusal):
        read_number(typed)


@pytest.mark.parametrize(
    ("right", "good", "bad"),
    [("0.70", "0.697", "0.68"), ("3", "3.0", "3.01"), ("80%", "80", "78"), ("1/3", "0.33", "0.3")],
)
def test_a_key_is_as_exact_as_it_was_typed(right, good, bad):
    ask = {"kind": "number", "key": {"right": right}}
    assert verdict(ask, good).right and verdict(ask, bad).right is False


# Step 1 of “a good film” sets each of its weights, and the bias, to 0.5 × 0.5 = 0.25.
# Step 2 is “a bad film”, which is negative, so z = 0.25 + 0 + 0.25 + 0.25.
P = 1 / (1 + math.exp(-0.75))


@pytest.mark.parametrize(
    ("quantity", "right", "wrong", "hint"),
    [
        ("score", 0.75, 0.5, "left out the bias"),
        ("probability", P, 1 - P, "1 − p"),
        ("loss", -math.log(1 - P), -math.log10(1 - P), "base 10"),
        ("loss", -math.log(1 - P), -math.log(P), "wrong class"),
        ("gradient", P, -P, "sign"),
        ("new_weight", 0.25 - 0.5 * P, 0.25 + 0.5 * P, "subtracts"),
        ("new_weight", 0.25 - 0.5 * P, 0.25 - P, "learning rate"),
    ],
)
def test_a_number_of_the_step_is_checked_and_its_slips_are_named(quantity, right, wrong, hint):
    ask = {"kind": "number", "quantity": quantity}
    setup = {
        "texts": "tiny",
        "step": 2,
        "settings": {"penalty": "none"},
        "scene": {"step_word": "film"},
    }
    assert verdict(ask, f"{right:.3f}", **setup).right
    slip = verdict(ask, f"{wrong:.3f}", **setup)
    assert slip.right is False and hint in slip.feedback


def test_each_seed_gives_another_question_which_can_be_worked_out_from_rounded_numbers():
    lesson = library.load(HOMEWORK)
    page, loader, values = lesson.pages[1], SetupLoader(lesson), set()
    for loader.seed in range(30):
        details = finish(asked_step(page, loader))
        moves, at = details.words.moves, details.words.followed
        z = moves.values @ moves.before.round(4) + round(details.words.bias.before, 4)
        p = round(1 / (1 + math.exp(-z)), 3)
        new = round(moves.before[at], 4) - 0.1 * (p - details.targets[0, 0]) * moves.values[at]
        assert finish(judge(page, Answer(text=f"{new:.4f}"), loader)).right
        assert not finish(judge(page, Answer(text=f"{moves.before[at]:.4f}"), loader)).right
        values.add(finish(expected_number(page, loader)).value)
    assert len(values) == 30


@pytest.mark.parametrize("path", [LAB, HOMEWORK])
def test_each_bundled_goal_is_missed_at_first_and_reached_by_its_reveal(path):
    lesson = library.load(path)
    loader = SetupLoader(lesson)
    goals = [page for page in lesson.questions.values() if page.ask.kind == "goal"]
    assert goals
    for page in goals:
        for setup, reached in ((page.setup, False), (page.revealed, True)):
            loaded = finish(loader.load(setup))
            answer = Answer(model=Candidate(loaded.experiment, loaded.point).pinned())
            assert finish(judge(page, answer, loader)).right is reached


def test_the_students_copy_holds_no_key_and_never_replaces_the_lecturers(tmp_path):
    (key := tmp_path / "key.sgdlesson").write_bytes(HOMEWORK.read_bytes())
    copy = tmp_path / "students.sgdlesson"
    assert main(["render", str(key), "--out", str(copy)]) == 0
    for page in json.loads(copy.read_text(encoding="utf-8"))["pages"]:
        assert not (page["ask"].get("key") or page["answer"] or page["reveal"])
    assert library.load(copy).assignment
    assert main(["render", str(copy), "--out", str(key)]) == 1
    assert key.read_bytes() == HOMEWORK.read_bytes()


def test_an_assignment_with_a_missing_key_is_not_handed_out():
    lesson = Lesson(title="One", pages=[{"ask": {"kind": "number"}, "setup": {}}])
    with pytest.raises(Refusal, match="page 1 could not be marked"):
        lesson.for_students()
