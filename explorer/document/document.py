"""All of the user's work, as one value that never changes. A command makes a new one."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from explorer.experiment.experiment import Experiment
from explorer.explain.comparison.pins import PIN_NAMES
from explorer.lessons import library
from explorer.lessons.draft import Draft
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import Lesson
from explorer.project.project import Answer, LessonWork, PageWork, Project, made_since


class Viewpoint(NamedTuple):
    """What the user is looking at. It is not work, but undo and a lesson's end return to it."""

    choices: SceneChoices
    point: Fraction
    """The epochs done."""
    row: int | None = None
    feature: str | None = None


@dataclass(frozen=True)
class OpenPage:
    """A lesson's page, which is shown in place of the project's own texts and settings."""

    lesson: Lesson | None
    """None for a page of the draft, in the lesson editor."""
    number: int
    revealed: bool
    title: str
    """What the user's work in this lesson is kept under."""
    original: Project
    """As the lesson sets it up."""
    shown: Project
    """The same, with the user's changes."""
    way_back: Viewpoint
    """What the user was looking at before the first page was opened."""

    @property
    def key(self) -> str:
        """What the user's work on this page is kept under."""
        return f"{self.number + 1}{', revealed' * self.revealed}" if self.lesson else ""


@dataclass(frozen=True)
class Document:
    project: Project = field(default_factory=Project)
    draft: Draft = field(default_factory=Draft)
    """The lesson that is being made. It is saved in a file of its own."""
    page: OpenPage | None = None

    @property
    def shown(self) -> Project:
        """Whose texts, settings and rows the window shows."""
        return self.page.shown if self.page else self.project

    @property
    def asks_for_marks(self) -> bool:
        """Whether the open page is a question of an assignment."""
        lesson = self.page and self.page.lesson
        return bool(
            self.page and lesson and lesson.assignment and lesson.pages[self.page.number].ask
        )

    @property
    def limits_weights(self) -> bool:
        """Whether the open page's goal limits the number of non-zero weights."""
        page = self.page
        ask = page.lesson.pages[page.number].ask if page and page.lesson else None
        return bool(ask and ask.goal and ask.goal.most_weights is not None)

    def with_project(self, **changes: Any) -> "Document":
        """For what belongs to the user's project even during a lesson, such as the notes."""
        return replace(self, project=replace(self.project, **changes))

    def with_shown(self, **changes: Any) -> "Document":
        """On a lesson's page, whatever this makes is also kept in the project."""
        if self.page is None:
            return self.with_project(**changes)
        page = replace(self.page, shown=replace(self.page.shown, **changes))
        return replace(self, page=page).with_project(lessons=_with_work_on(page, self.project))

    def work_in(self, lesson: Lesson) -> LessonWork:
        return self.project.lessons.get(lesson.title, LessonWork())

    def with_assignment(self, lesson: Lesson, seed: int) -> "Document":
        """It takes the place of any earlier copy. This alone is not work that could be lost."""
        work = replace(self.work_in(lesson), seed=seed, assignment=library.content_of(lesson))
        return self.with_project(lessons=_with_work(self.project, lesson.title, work))

    def with_answer(self, lesson: Lesson, number: int, answer: Answer, seed: int) -> "Document":
        """`number` counts the pages from 0. An empty answer removes the one that was there."""
        work = self.work_in(lesson)
        answers = {**work.answers, number + 1: answer}
        if not (answer.text or answer.model):
            del answers[number + 1]
        work = replace(work, answers=answers, seed=seed)
        return self.with_project(lessons=_with_work(self.project, lesson.title, work))

    def on_page(self, page: OpenPage) -> "Document":
        """The page as the lesson sets it up, together with what the user has made on it before."""
        shown, work = page.original, self.project.lessons.get(page.title, LessonWork())
        if kept := work.pages.get(page.key):
            corpus = shown.corpus if kept.corpus is None else kept.corpus
            experiment = Experiment(corpus, kept.settings, kept.interventions)
            shown = replace(shown, experiment=experiment, new_texts=kept.new_texts)
        free = (letter for letter in PIN_NAMES if letter not in shown.pins)
        pins = {**shown.pins, **dict(zip(free, work.pins, strict=False))}
        return replace(self, page=replace(page, shown=replace(shown, pins=pins)))


def _with_work_on(page: OpenPage, project: Project) -> dict[str, LessonWork]:
    """The project's work in lessons, brought up to date for this page."""
    before = project.lessons.get(page.title, LessonWork())
    shown, original, pages = page.shown, page.original, dict(before.pages)
    pages.pop(page.key, None)
    if made_since(replace(shown, pins={}), original):
        run = shown.experiment
        corpus = None if run.corpus.same_as(original.corpus) else run.corpus
        pages[page.key] = PageWork(corpus, run.settings, run.interventions, shown.new_texts)
    pins = [pin for letter, pin in shown.pins.items() if pin != original.pins.get(letter)]
    # The page's own rows may have left no room to show all of the user's.
    pins += before.pins[len(PIN_NAMES) - len(original.pins) :]
    return _with_work(project, page.title, replace(before, pages=pages, pins=tuple(pins)))


def _with_work(project: Project, title: str, work: LessonWork) -> dict[str, LessonWork]:
    others = {other: kept for other, kept in project.lessons.items() if other != title}
    is_kept = work.pages or work.pins or work.answers or work.assignment
    return others | ({title: work} if is_kept else {})
