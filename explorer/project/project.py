"""A project: texts, settings, and all else that the user has made about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from explorer.corpus.corpus import Corpus
from explorer.engine.plan import Intervention
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import Pin
from explorer.options import Options
from explorer.project.report import ReportItem


@dataclass(frozen=True)
class PageWork:
    """A lesson's page as the user left it, after making something on it."""

    corpus: Corpus | None
    """None if the texts are still the page's own."""
    settings: Settings
    interventions: tuple[Intervention, ...] = ()
    new_texts: str = ""


class Answer(Options):
    """What a student has answered on one page of a lesson."""

    question: str = ""
    """As the page asked it, so that a report or a marker needs no other file to read it."""
    text: str = ""
    """What was typed or chosen."""
    model: Pin | None = None
    """For a goal, how to train the model on the page's texts."""


@dataclass(frozen=True)
class LessonWork:
    pages: Mapping[str, PageWork] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    """The user's rows of Compare, which stay in sight from page to page."""
    answers: Mapping[int, Answer] = field(default_factory=dict)
    """By the page's number, from 1."""
    seed: int | None = None
    """What ordered the texts in this student's personal questions."""
    assignment: dict[str, Any] | None = None
    """The assignment's own file, so that opening the project shows its questions again."""


@dataclass(frozen=True)
class Project:
    experiment: Experiment = field(default_factory=lambda: Experiment(Corpus(), Settings()))
    pins: Mapping[str, Pin] = field(default_factory=dict)
    cross_validated: bool = False
    """Whether Compare judges its rows by cross-validation."""
    new_texts: str = ""
    """What is typed to be added, one text per line."""
    author: str = ""
    notes: str = ""
    report: tuple[ReportItem, ...] = ()
    """The figures and tables that the user has kept, in their order."""
    times_unsealed: int = 0
    """How often the user has looked at the test texts."""
    lessons: Mapping[str, LessonWork] = field(default_factory=dict)
    """What the user has made in each lesson, by its title."""

    @property
    def corpus(self) -> Corpus:
        return self.experiment.corpus


def made_since(now: Project, before: Project) -> list[str]:
    """The kinds of work that `now` has and `before` lacks, as the user is told them."""
    lessons = [
        (work, before.lessons.get(title, LessonWork())) for title, work in now.lessons.items()
    ]
    made = {
        "texts and labels": not now.corpus.same_as(before.corpus),
        "texts waiting under New texts": _typed(now.new_texts, before.new_texts),
        "the author's name": _typed(now.author, before.author),
        "notes": _typed(now.notes, before.notes),
        "your report": any(item not in before.report for item in now.report),
        "word lists": not _word_lists(now) <= _word_lists(before),
        "patterns": not {*now.experiment.settings.pattern} <= {*before.experiment.settings.pattern},
        "typed weights": bool(weights_only_in(now.experiment, before.experiment)),
        "rows of Compare": any(pin not in before.pins.values() for pin in now.pins.values()),
        "your answers": any(work.answers not in ({}, old.answers) for work, old in lessons),
        "what you made in a lesson": any(
            (work.pages, work.pins) not in (({}, ()), (old.pages, old.pins))
            for work, old in lessons
        ),
    }
    return [kind for kind in made if made[kind]]


def changed_since(now: Project, saved: Project) -> list[str]:
    """For a project that has a file, every difference counts: removals and settings too."""
    kinds = dict.fromkeys([*made_since(now, saved), *made_since(saved, now)])
    # These also count a second copy of what is there already, and another order.
    if now.report != saved.report:
        kinds["your report"] = None
    if now.pins != saved.pins:
        kinds["rows of Compare"] = None
    if now.experiment.settings.word_lists != saved.experiment.settings.word_lists:
        kinds["word lists"] = None
    return [*kinds, "settings"] if _settings(now) != _settings(saved) else [*kinds]


def weights_only_in(one: Experiment, other: Experiment) -> set[tuple[int, Any]]:
    """The weights that were set by hand in `one` but not in `other`, each with its step."""
    if one.interventions == other.interventions:
        return set()
    first, second = (
        {(change.step, weight) for change in run.interventions for weight in change.weights}
        for run in (one, other)
    )
    return first - second


def _typed(now: str, before: str) -> bool:
    return now.strip() not in ("", before.strip())


def _word_lists(project: Project) -> set[object]:
    settings = project.experiment.settings
    axes = {"across": settings.x_feature, "up": settings.y_feature}
    return {*settings.word_lists, *(axis for axis in axes.items() if axis[1])}


def _settings(project: Project) -> object:
    run = project.experiment
    without_lists = {"word_lists": (), "x_feature": None, "y_feature": None}
    mid_run = [(change.step, change.settings) for change in run.interventions if change.settings]
    settings = run.settings.model_copy(update=without_lists)
    return settings, mid_run, project.cross_validated, project.times_unsealed
