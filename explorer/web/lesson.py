"""A lesson as a web page. The Train tab's panels stay live, and any other is a picture."""

import hashlib
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from explorer.documents import heading
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.pins import Candidate
from explorer.lessons import judging
from explorer.lessons.asking import Goal
from explorer.lessons.loading import LoadedSetup, SetupLoader, settings_at_issue
from explorer.lessons.schema import Lesson, Page
from explorer.project import answers
from explorer.typesetting import as_html
from explorer.web.document import PALETTE, Data, page_of
from explorer.web.questions import SEEDS, html_of, question_of
from explorer.web.recording import GRID, Recorder
from explorer.web.runs import SHARING_NOTE, TOGGLES, Budget, Request, epochs_shown, record_family
from explorer.work import Progress, Work

_WITH_KEYS = (
    "This page is for practice, and holds the answers. For marks, export the students' copy."
)
_FEW = 20
"""More texts than this share places on the Two features map, where the window draws pies."""
_LIVE = ("map", "curves", "weights", "step")
_FOR_A_GOAL = ("penalty", "strength", "class_weight", "ngrams", "loss")
_GOAL_BUDGET, _RUN_BUDGET = Budget(6e5, 15.0), Budget(2e5, 2.0)


class SlidePanels(NamedTuple):
    """What the window's slide shows."""

    names: Sequence[str]
    take_picture: Callable[[], tuple[str, str]]
    """Gives the address of a picture that holds its own data, and its text alternative."""


ShowSlide: TypeAlias = Callable[[SetupLoader, int, bool, Progress], Work[SlidePanels]]
"""From a page's number, and whether it is revealed."""


class LessonPage(NamedTuple):
    html: str
    notes: list[str]
    """What the lecturer should know."""


class _Wanted(NamedTuple):
    """One experiment, which several moments of the lesson may show."""

    request: Request
    budget: Budget
    moments: list[tuple[Data, Fraction]]


def lesson_page(lesson: Lesson, show_slide: ShowSlide) -> Work[LessonPage]:
    loader, recorder, wanted, pages = SetupLoader(lesson), Recorder(), list[_Wanted](), []
    for number, page in enumerate(lesson.pages):
        progress, moments = Progress("Writing the pages", number / len(lesson.pages)), []
        for revealed in (False, True)[: 1 + lesson.can_reveal(page)]:
            moment: Data = {}
            if not page.words_alone and not _shows_only_givens(page, revealed):
                loaded = yield from loader.load(loader.setup_of(page, revealed=revealed))
                panels = yield from show_slide(loader, number, revealed, progress)
                moment = _moment(lesson, page, loaded, panels, wanted)
            moments.append(moment)
        question = yield from question_of(page, loader)
        pages.append(_words(page) | {"moments": moments, "ask": question})
    families = []
    for index, (request, budget, shown) in enumerate(wanted):
        request = request._replace(points=[point for _, point in shown])
        families.append(family := (yield from record_family(recorder, request, budget)))
        for moment, point in shown:
            moment |= {"family": index, "epochs": epochs_shown(family, point)}
    content = repr([page.question for page in lesson.questions.values()]) + lesson.title
    data = {
        "title": lesson.title,
        "grid": GRID,
        "families": families,
        "shared": recorder.shared.values,
        "pages": pages,
        "assignment": lesson.assignment,
        "seeds": [*SEEDS],
        "storage": hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16],
        "file": {"heading": heading(answers.KIND, answers.VERSION), "suffix": answers.SUFFIX},
    }
    notes = [_WITH_KEYS if lesson.questions and not lesson.assignment else "", SHARING_NOTE]
    notes = [*_unreachable_goals(lesson.title, pages, families), *filter(None, notes)]
    return LessonPage(page_of(lesson.title, data), notes)


def _shows_only_givens(page: Page, revealed: bool) -> bool:
    """A question about a step comes with its own table of numbers."""
    return bool(page.ask and page.ask.quantity and (page.ask.personal or not revealed))


def _words(page: Page) -> Data:
    return {
        "title": page.title,
        "note": as_html(page.note, PALETTE.ink),
        "lineByLine": page.line_by_line,
        "picture": page.picture and f"data:image/png;base64,{page.picture}",
        "description": page.picture_description,
        "question": html_of(page.question),
        "answer": html_of(page.answer),
        "play": page.play,
    }


def _moment(
    lesson: Lesson, page: Page, loaded: LoadedSetup, panels: SlidePanels, wanted: list[_Wanted]
) -> Data:
    """A live moment is completed once its runs are recorded."""
    experiment, scene, goal = loaded.experiment, loaded.setup.scene, page.ask and page.ask.goal
    names = panels.names
    if goal and experiment.settings.learner == "sgd":
        at_end = partial(_goal_at_end, goal)
        new = _Wanted(Request(experiment, _FOR_A_GOAL, (), None, at_end), _GOAL_BUDGET, [])
        names = ("map", "curves", "weights")
        if loaded.setup.settings != page.setup.settings:
            new = _Wanted(Request(experiment, (), (), None, at_end), _RUN_BUDGET, [])
    elif _can_be_live(loaded, names):
        toggles = [name for name in TOGGLES if name in settings_at_issue(page, lesson)]
        new = _Wanted(Request(experiment, toggles), _RUN_BUDGET, [])
    else:
        picture, alternative = panels.take_picture()
        return {"picture": picture, "alternative": alternative}
    same = (one for one in wanted if not goal and _same_runs(one.request, new.request))
    if (found := next(same, None)) is None:
        wanted.append(found := new)
    moment = {"panels": [*names], "curves": "loss" if scene.curves == "loss" else "score"}
    found.moments.append((moment, loaded.point))
    return moment


def _same_runs(one: Request, other: Request) -> bool:
    return one[:2] == other[:2] and one.at_end is None


def _can_be_live(loaded: LoadedSetup, names: Sequence[str]) -> bool:
    """Not if the slide shows something that only the window can draw."""
    scene, run = loaded.setup.scene, loaded.experiment
    only_in_the_window = {
        "map": (run.settings.plane == "features" and len(run.corpus) > _FEW)
        or scene.map_centroids
        or loaded.setup.feature
        or loaded.setup.row is not None,
        "curves": scene.curves_batch or scene.curves_penalty or scene.notation,
        "weights": scene.weights != "bars" or run.settings.hidden,
        "step": scene.quiz or scene.notation,
    }
    return bool(names) and all(name in _LIVE and not only_in_the_window[name] for name in names)


def _goal_at_end(goal: Goal, snapshot: Snapshot) -> Data:
    right, feedback = judging.judge_goal(goal, snapshot.trained)
    model = Candidate(snapshot.experiment, Fraction(snapshot.experiment.settings.epochs)).pinned()
    return {"verdict": [right, html_of(feedback)], "model": model.model_dump(mode="json")}


def _unreachable_goals(title: str, pages: Sequence[Data], families: Sequence[Data]) -> list[str]:
    notes = []
    for number, page in enumerate(pages, 1):
        if page["ask"] and page["ask"]["kind"] == "goal":
            family = page["moments"][0].get("family")
            runs = [] if family is None else families[family]["runs"]
            if not any(run["verdict"][0] for run in runs):
                notes.append(
                    f"The goal on page {number} of “{title}” cannot be reached with the web page's "
                    "controls. Students need the app for it."
                )
    return notes
