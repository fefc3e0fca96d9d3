"""Marking every file that was handed in."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from explorer.corpus.corpus import plain
from explorer.errors import Refusal
from explorer.lessons import library
from explorer.lessons.loading import SetupLoader, sample_name
from explorer.marking.goals import copies_on_goal_pages, last_goal
from explorer.marking.marks import Marks, Submission
from explorer.marking.models import ModelScorer
from explorer.marking.predictions import (
    STRAY_FILE,
    is_plain_text,
    may_be_predictions,
    score_predictions,
)
from explorer.marking.questions import AnswerMarker, list_answers
from explorer.marking.scheme import Scheme, load_scheme
from explorer.project import answers, storing
from explorer.project.project import LessonWork, Project
from explorer.reading.options import ReadOptions
from explorer.tracing import checking, storage
from explorer.work import Progress, Work, reported_as

_FIND_ALL = ReadOptions()


def mark_files(
    paths: Sequence[Path],
    starters: Sequence[Path] = (),
    test: Sequence[Path] = (),
    options: ReadOptions = _FIND_ALL,
) -> Work[Marks]:
    """A folder among `paths` stands for every file in it or below it."""
    files = dict.fromkeys(file for path in paths for file in _files_in(path))
    scheme = yield from load_scheme(starters, test, options)
    marker, rows = _Marker(scheme), [Submission(file) for file in files]
    for done, row in enumerate(rows):
        doing = f"Marking file {done + 1:,} of {len(rows):,}"
        yield Progress(doing, done / len(rows))
        try:
            yield from reported_as(doing, marker.mark(row), done / len(rows))
        except Refusal as refusal:
            row.problems.append(str(refusal))
        except Exception as error:  # One student's file must not cost the whole class its marks.
            row.problems.append(f"Marking it failed unexpectedly: {error!r:.200}.")
    if marker.answers:
        marker.answers.report_shared_seeds(rows)
        return Marks(rows, marker.answers.questions, scheme.notes)
    if questions := list_answers(rows):
        scheme.notes.append(
            "The answers are listed but not marked. To mark them, give the key, which is your own "
            "copy of the lesson."
        )
    return Marks(rows, questions, scheme.notes)


def _files_in(path: Path) -> list[Path]:
    """Without the hidden files and folders that operating systems and editors leave."""
    if not path.is_dir():
        return [path]
    found = []
    for folder, folders, names in os.walk(path):
        folders[:] = (name for name in folders if not name.startswith((".", "__MACOSX")))
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    if not found:
        raise Refusal(f"{path} has no files. Choose the folder that holds what was handed in.")
    return sorted(found)


class _Marker:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme, self._models = scheme, ModelScorer(scheme)
        self._own_files = {os.path.realpath(path) for path in scheme.files}
        self.answers = AnswerMarker(scheme.key) if scheme.key else None

    def mark(self, row: Submission) -> Work[None]:
        path = row.path
        if not path.is_file():
            raise Refusal(f"Cannot read {path}, because it is not a file. Check its name.")
        if storing.is_project(path):
            yield from self._mark_project(row)
        elif os.path.realpath(path) in self._own_files:
            raise Refusal("It is your own starter or test file, so it was not marked.")
        elif answers.is_answers(path):
            content = answers.load(path)
            row.kind, row.lessons, row.cells["author"] = "answers", content.lessons, content.author
            yield from self._mark_answers(row, content.lessons, with_model=True)
        elif storage.is_trace(path):
            _check_trace(row)
        elif library.is_lesson(path):
            raise Refusal(
                "It is a lesson, which holds no answers. The answers are in the project (.sgdx) "
                "that File > Save writes."
            )
        elif may_be_predictions(path):
            yield from self._mark_predictions(row)
        elif path.suffix.lower() == ".zip":
            raise Refusal("It cannot be marked, because it is an archive. Unpack it first.")
        else:
            raise Refusal(STRAY_FILE)

    def _mark_project(self, row: Submission) -> Work[None]:
        project, point, *_ = yield from storing.load(row.path)
        row.kind = "project"
        row.lessons = {title: replace(work, pages={}) for title, work in project.lessons.items()}
        row.cells.update(
            author=project.author, notes=project.notes, times_unsealed=project.times_unsealed
        )
        only_answers = self._is_only_answers(project, point)
        yield from self._mark_answers(row, project.lessons, with_model=only_answers)
        if not only_answers:
            yield from self._models.score_project(row, project.experiment, point)

    def _is_only_answers(self, project: Project, point: Fraction) -> bool:
        """Whether the project's own texts and model are no part of what was handed in."""
        key, starter, corpus = self._scheme.key, self._scheme.starter, project.corpus
        if key and not starter and project.lessons.get(key.title, LessonWork()).answers:
            return True
        assigned = key is not None or any(work.assignment for work in project.lessons.values())
        answered = any(work.answers for work in project.lessons.values())
        # The app opens with a sample, which stays in the project behind a lesson's pages.
        if not (assigned or answered) or (len(corpus) and not sample_name(corpus)):
            return False
        run = project.experiment
        if not (point or run.interventions or run.settings.learner != "sgd"):
            return True
        # A model of the sample was trained, which counts if the sample may have been the task.
        return {*corpus.texts}.isdisjoint(starter.corpus.texts) if starter else assigned

    def _mark_answers(
        self, row: Submission, lessons: Mapping[str, LessonWork], *, with_model: bool
    ) -> Work[None]:
        """Without a key, the goals are those of the assignment that the project holds."""
        if self.answers:
            yield from self.answers.mark(row)
            loader, score = self.answers.loader, self._models.score_goal
            work = lessons.get(loader.lesson.title, LessonWork())
        elif assigned := [work for work in lessons.values() if work.assignment]:
            work, score = assigned[-1], self._models.score_alone
            loader = SetupLoader(library.from_content(work.assignment or {}, row.path))
        else:
            return
        row.problems += yield from copies_on_goal_pages(loader, work, self._scheme.test_copies)
        if with_model and (goal := (yield from last_goal(loader, work))):
            yield from score(row, *goal)

    def _mark_predictions(self, row: Submission) -> Work[None]:
        test, starter = self._scheme.test, self._scheme.starter
        if test is None and is_plain_text(row.path):
            raise Refusal(
                "It is a text file, and was not marked. If it has predictions, give a test file."
            )
        if test is None:
            raise Refusal("It cannot be marked as predictions, because no test file was given.")
        names = (*(starter.corpus.used_classes if starter else ()), *test.used_classes)
        # The test file's spelling comes last, and so is the one that is kept.
        classes = {plain(name): name for name in names}
        yield from score_predictions(row, test, [*classes.values()])


def _check_trace(row: Submission) -> None:
    result = checking.check(storage.load(row.path))
    row.kind = "trace"
    row.cells["trace_correct"] = "yes" if result.correct else "no"
    row.cells["trace_mistakes"] = mistakes = ", ".join(result.mistakes)
    if not result.correct:
        named = f" Mistakes: {mistakes}." if mistakes else ""
        row.problems.append(f"The trace is first wrong at step {result.first_wrong_step:,}.{named}")
