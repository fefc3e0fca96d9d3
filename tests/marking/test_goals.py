"""Projects that hold only an assignment, and the texts that students add on its goal pages."""

from fractions import Fraction

import pytest

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus
from explorer.experiment.experiment import Experiment
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.lessons import library
from explorer.project.project import LessonWork, PageWork, Project
from explorer.project.storing import ProjectFile, save
from explorer.work import finish
from tests.making import sample_corpus
from tests.marking.handing_in import (
    GIVEN,
    KEY,
    REVIEWS,
    TEST,
    hand_in,
    marked,
    right_answers,
    write_key,
    write_texts,
)

TOPICS = sample_corpus("topics")


def hand_in_assignment(path, sample="reviews", epochs=0, pages=None):
    assignment = library.content_of(KEY.for_students())
    work = LessonWork(pages or {}, answers=right_answers(1), seed=1, assignment=assignment)
    project = Project(Experiment(*Sample.named(sample).load()), lessons={KEY.title: work})
    finish(save(ProjectFile(project, Fraction(epochs)), path))
    return path


@pytest.mark.parametrize(("sample", "epochs"), [("reviews", 0), ("topics", 0), ("topics", 1)])
def test_the_sample_behind_an_assignment_is_not_marked(tmp_path, sample, epochs):
    path = hand_in_assignment(tmp_path / "ada.sgdx", sample, epochs)
    key, texts = write_key(tmp_path), write_texts(tmp_path / "given.csv", GIVEN)
    for starters in ([key], [key, texts], [texts], []):
        row = marked([path], starters)["ada"]
        assert (row["problem"], row["step"]) == ("", 5 * 320)
        assert row["validation_accuracy"] >= 0.7


def test_a_trained_sample_is_marked_if_it_is_the_starter(tmp_path):
    path = hand_in_assignment(tmp_path / "ada.sgdx", epochs=2)
    starters = [write_key(tmp_path), write_texts(tmp_path / "given.csv", REVIEWS)]
    assert marked([path], starters)["ada"]["step"] == 2 * 320


def test_with_only_a_key_a_project_without_answers_is_checked_for_copies(tmp_path):
    copies = Corpus.of([f"{text} indeed" for text in TEST.texts], TEST.labels)
    path = hand_in(tmp_path / "cy.sgdx", edits.join(GIVEN, copies))
    row = marked([path], [write_key(tmp_path)], [write_texts(tmp_path / "hidden.csv")])["cy"]
    assert "of the 80 test texts are in its training set" in row["problem"]


@pytest.mark.parametrize("with_key", [True, False])
def test_copies_of_test_texts_on_a_goal_page_are_reported(tmp_path, with_key):
    hidden = Corpus.of(TOPICS.texts[:40], REVIEWS.labels[:20] + REVIEWS.labels[-20:])
    paths = [
        hand_in_assignment(
            tmp_path / f"{name}.sgdx",
            pages={"5": PageWork(edits.add_texts(REVIEWS, added), Settings())},
        )
        for name, added in {"ada": ["My own words"], "cy": hidden.texts}.items()
    ]
    test = [write_texts(tmp_path / "hidden.csv", hidden)]
    rows = marked(paths, [write_key(tmp_path)] * with_key, test)
    assert "on page 5 are copies or near copies of test texts (40 in all)" in rows["cy"]["problem"]
    assert "copies" not in rows["ada"]["problem"]
