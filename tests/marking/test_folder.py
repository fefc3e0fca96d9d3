"""A class's folder: answers, traces and stray files, as a table and for Gradescope."""

import csv
import io
import json

import pytest

from explorer.cli import main
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.samples import Sample
from explorer.explain.answers import read_number
from explorer.export.weights import with_start_weights
from explorer.marking.folder import mark_files
from explorer.project import answers, storing
from explorer.project.project import Answer, Project
from explorer.work import finish
from tests.marking.handing_in import (
    KEY,
    TEST,
    hand_in,
    marked,
    right_answers,
    write_key,
    write_texts,
    write_trace,
)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    hand_in(folder / "ada.sgdx", TEST, answers=right_answers(1), seed=1)
    wrong = {2: Answer(question="Which road?", text="up"), 3: right_answers(1)[3]}
    hand_in(folder / "late" / "bob.sgdx", answers=wrong, seed=2)
    hand_in(folder / "cy.sgdx")
    web = answers.AnswersFile(author="Di", lesson=KEY.title, seed=3, answers=right_answers(3))
    answers.save(web, folder / "di.sgdanswers")
    write_trace(folder / "good.sgdtrace")
    write_trace(folder / "slip.sgdtrace", bias_penalty=0.1)
    for name in ("essay.pdf", "cut.sgdanswers", "empty.sgdtrace", "lost.csv", ".DS_Store"):
        (folder / name).write_text("{")
    return folder


def test_every_file_has_a_row_and_each_question_a_column(folder, tmp_path):
    rows = marked([folder], [write_key(tmp_path)])
    assert len(rows) == 10
    for name in ("ada", "di"):
        row = rows[name]
        assert [row[f"q{n}"] for n in (1, 2, 3, 4)] == [1, 1, "", 2.5]
        assert (row["score"], row["out_of"], row["problem"]) == (4.5, 4.5, "")
        assert row["q3_answer"] == "=1+1 <b>because</b>"
    assert rows["ada"]["validation_accuracy"] == rows["di"]["validation_accuracy"] >= 0.7
    assert (rows["bob"]["score"], rows["bob"]["validation_accuracy"]) == (0, "")
    assert "q1 was given to another question" in rows["bob"]["problem"]
    assert rows["cy"]["problem"] == "It has no answers to “Homework 1”."
    assert (rows["good"]["trace_correct"], rows["good"]["problem"]) == ("yes", "")
    assert [*map(rows["slip"].get, ("trace_correct", "trace_mistakes"))] == ["no", "bias-penalised"]
    for name in ("essay", "cut", "empty", "lost"):
        assert rows[name]["problem"] and rows[name]["kind"] == rows[name]["score"] == ""


def test_a_shared_seed_is_reported_for_both(folder, tmp_path):
    hand_in(folder / "eve.sgdx", answers=right_answers(1), seed=1)
    # A web page has few seeds, so sharing that of an answers file shows nothing.
    hand_in(folder / "fay.sgdx", answers=right_answers(3), seed=3)
    rows = marked([folder], [write_key(tmp_path)])
    assert [name for name, row in rows.items() if "same seed" in row["problem"]] == ["ada", "eve"]


def test_with_a_lesson_and_a_project_the_projects_own_model_is_scored(folder, tmp_path):
    rows = marked([folder], [write_key(tmp_path), hand_in(tmp_path / "starter.sgdx")])
    assert rows["bob"]["validation_accuracy"] and rows["ada"]["score"] == 4.5
    assert "none of the starter's texts" in rows["ada"]["problem"]


def test_without_a_key_the_answers_are_listed(folder):
    row = marked([folder])["bob"]
    assert (row["q1_answer"], row["q1"], row["q4_answer"], row["score"]) == ("up", "", "", "")


def test_the_students_copy_is_no_key(folder, tmp_path):
    with pytest.raises(Refusal, match="students' copy"):
        marked([folder], [write_key(tmp_path, KEY.for_students())])


def test_students_text_stays_text_in_the_csv(folder, tmp_path, capsys):
    assert not main(["mark", str(folder), "--starter", str(write_key(tmp_path))])
    printed = capsys.readouterr()
    assert next(csv.DictReader(io.StringIO(printed.out)))["q3_answer"].startswith("'=1+1")
    assert "10 files, 7 with a problem." in printed.err


def gradescope(tmp_path, *words, status=0):
    target = tmp_path / "results.json"
    assert main(["mark", *map(str, words), "--gradescope", str(target)]) == status
    results = json.loads(target.read_text())
    assert {results[f"{n}_format"] for n in ("output", "test_output", "test_name")} == {"text"}
    return results, [test for test in results["tests"] if test["visibility"] == "visible"]


def test_gradescope_shows_students_no_mark_early_and_no_key_ever(folder, tmp_path):
    key = write_key(tmp_path)
    results, visible = gradescope(tmp_path, folder / "ada.sgdx", "--starter", key)
    assert results["score"] == sum(test.get("max_score", 0) for test in results["tests"]) == 4.5
    assert [test["output"] for test in visible] == [
        "ada.sgdx was read. Questions answered: 4 of 4."
    ]
    results, _ = gradescope(tmp_path, folder / "late", "--starter", key)
    assert results["score"] == 0
    shown = str([test for test in results["tests"] if test["visibility"] != "hidden"])
    assert "down" not in shown and "right answer" not in shown and "It is the other" not in shown
    (told,) = (test for test in results["tests"] if "another question" in test["output"])
    assert told["visibility"] == "hidden" and "q1_feedback: The right answer" in told["output"]


def test_gradescope_without_a_key_or_without_one_submission(folder, tmp_path):
    hidden = write_texts(tmp_path / "hidden.csv")
    accuracy = marked([folder / "cy.sgdx"], test=[hidden])["cy"]["test_accuracy"]
    results, _ = gradescope(tmp_path, folder / "cy.sgdx", "--test", hidden)
    assert results["score"] == pytest.approx(100 * accuracy, abs=0.01)
    assert gradescope(tmp_path, folder / "good.sgdtrace")[0]["score"] == 100
    for path, status in ((folder / "essay.pdf", 0), (folder, 1)):
        results, (receipt,) = gradescope(tmp_path, path, status=status)
        assert (results["score"], receipt["status"]) == (0, "failed")


def test_imported_weights_that_lost_their_features_are_reported(tmp_path):
    (table := tmp_path / "weights.csv").write_text("feature,weight\ngood,1\nnot good,-2\n")
    run = Experiment(*Sample.named("tiny").load())
    project = Project(finish(with_start_weights(run, table))[0])
    finish(storing.save(storing.ProjectFile(project), path := tmp_path / "ada.sgdx"))
    (row,) = finish(mark_files([path])).submissions
    assert any("(1 in all): “not good”" in problem for problem in row.problems)


def test_feedback_explains_each_mark(folder, tmp_path):
    rows = marked([folder], [write_key(tmp_path)])
    assert rows["bob"]["q1_feedback"] == "The right answer is “down”. It is the other."
    told = rows["bob"]["q2_feedback"].removeprefix("The right answer is ").split()[0]
    assert read_number(told) == pytest.approx(float(right_answers(2)[3].text), abs=1e-4)
    assert (rows["bob"]["q4_feedback"], rows["ada"]["q3_feedback"]) == ("Not answered.", "")
    assert "and the goal is at least 70.0%" in rows["ada"]["q4_feedback"]


def test_a_stray_text_file_is_not_taken_for_faulty_predictions(tmp_path):
    (note := tmp_path / "note.txt").write_text("Sorry that this is late.\nBest wishes\n")
    (bare := tmp_path / "bare.txt").write_text("positive\nnegative\npositive\n")
    rows = marked([note, bare], test=[write_texts(tmp_path / "hidden.csv")])
    assert "it is not a project" in rows["note"]["problem"]
    assert "Each row needs" in rows["bare"]["problem"]
    assert "It is a text file" in marked([note])["note"]["problem"]
