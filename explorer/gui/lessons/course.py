"""Giving a lesson: going through its pages, each of which sets the app up."""

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial

from PySide6.QtCore import QObject, Signal

from explorer import markup
from explorer.document.document import Document, OpenPage, Viewpoint
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import Pin
from explorer.gui.phrasing import undo_hint
from explorer.gui.state.player import Mode
from explorer.gui.state.state import State
from explorer.lessons.loading import LoadedSetup, SetupLoader, settings_at_issue
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import Lesson, Page
from explorer.project import preferences
from explorer.project.project import Answer, LessonWork

_JOB = "lesson"


class Course(QObject):
    """A page is shown in place of the user's own texts, which come back when the lesson ends.

    `lesson`, `number` and `revealed` say where the user is going. The document follows as soon as
    that page is ready.
    """

    changed = Signal()

    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self.lesson: Lesson | None = None
        self.number = 0
        self.revealed = False
        self.blocks: int | None = None
        """While a note appears line by line, how many of its paragraphs are shown."""
        self._played = False
        """Whether this moment is reached by playing the run."""
        self._point = Fraction(0)
        """Where in its run the last page was."""
        self._loader: SetupLoader | None = None
        self._followed: OpenPage | None = None
        state.document_changed.connect(self._follow_document)
        state.document_changed.connect(self._note_if_finished)

    @property
    def page(self) -> Page | None:
        return self.lesson.pages[self.number] if self.lesson else None

    @property
    def is_loading(self) -> bool:
        return self._state.worker.is_running(_JOB)

    @property
    def told(self) -> bool:
        """The page's own answer waits until the run has given it."""
        return self.revealed and not (self.is_loading or self._state.player.mode == Mode.PLAYING_TO)

    @property
    def can_reveal(self) -> bool:
        lesson, page = self.lesson, self.page
        return bool(lesson and page and lesson.can_reveal(page) and not self.revealed)

    @property
    def work(self) -> LessonWork:
        return self._state.document.work_in(self.lesson) if self.lesson else LessonWork()

    @cached_property
    def _own_seed(self) -> int:
        return preferences.student_seed()

    @property
    def seed(self) -> int:
        """Answers keep the seed that they were given for, also on another computer."""
        return self._own_seed if self.work.seed is None else self.work.seed

    @property
    def answer(self) -> Answer:
        """The student's, to the open page."""
        return self.work.answers.get(self.number + 1, Answer())

    def keep_answer(
        self, text: str = "", model: Pin | None = None, gesture: Hashable = None
    ) -> None:
        lesson, page, number, seed = self.lesson, self.page, self.number, self.seed
        if lesson and page:
            answer = Answer(question=page.question, text=text, model=model)
            self._state.do(
                "your answer", lambda d: d.with_answer(lesson, number, answer, seed), gesture
            )

    @property
    def off_page(self) -> bool:
        """Whether the texts, the settings or the view are no longer the page's."""
        state, opened = self._state, self._state.document.page
        if not (opened and self.page and self._loader) or self.is_loading:
            return False
        scene, now = (
            self._loader.setup_of(self.page, revealed=self.revealed).scene,
            state.scene.choices,
        )
        elsewhere = (scene.tab, scene.look, self.page.words_alone) != (
            now.tab,
            now.look,
            now.words_alone,
        )
        return elsewhere or state.experiment != opened.original.experiment

    def start(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._go(0, revealed=False, from_first_line=True)

    def go_to(self, number: int) -> None:
        self._go(number, revealed=False)

    def leave(self) -> None:
        self._state.worker.drop(_JOB)
        self.lesson = None
        close_page(self._state)
        self.changed.emit()

    def forward(self) -> None:
        if self.lesson and self.page:
            if self.blocks:
                self.blocks = _unless_all(self.blocks + 1, self.page)
                self.changed.emit()
            elif self.can_reveal:
                self._go(self.number, revealed=True)
            elif self._played and not self.told:
                self._go(self.number, revealed=True)  # Straight to the answer, never past it.
            elif self.number + 1 < len(self.lesson.pages):
                self._go(self.number + 1, revealed=False, from_first_line=True)

    def back(self) -> None:
        if self.blocks and self.blocks > 1:
            self.blocks -= 1
            self.changed.emit()
        elif self.lesson and (self.revealed or self.number):
            self._go(self.number - (not self.revealed), revealed=False)

    def reset_page(self) -> None:
        """What the user has made on the page goes too, so this is a command that can be undone."""
        state = self._state
        if opened := state.document.page:
            made = _has_work(state.document)
            run = opened.original.experiment
            state.do("the page", lambda d: d.with_shown(experiment=run, new_texts=""))
            if made:
                state.tell(f"What you made on this page was removed. {undo_hint()}")
        self._go(self.number, revealed=self.revealed)

    def _go(self, number: int, *, revealed: bool, from_first_line: bool = False) -> None:
        if (lesson := self.lesson) is None:
            return
        if self._loader is None or self._loader.lesson is not lesson:
            self._loader = SetupLoader(lesson)
        self._loader.seed = self.seed
        page = lesson.pages[number]
        self.blocks = _unless_all(1, page) if from_first_line and page.line_by_line else None
        play = page.play and revealed and not self.revealed
        self.number, self.revealed, self._played = number, revealed, play
        work = self._loader.load(self._loader.setup_of(page, revealed=revealed))
        self._state.worker.submit(_JOB, work, partial(self._show, lesson, play))
        self.changed.emit()

    def _show(self, lesson: Lesson, play: bool, loaded: LoadedSetup) -> None:
        state, left = self._state, self._state.document
        start = min(self._point, loaded.point) if play else loaded.point
        self._point = loaded.point
        if lesson.assignment and not (left.page and left.page.lesson is lesson):
            state.history.show(left.with_assignment(lesson, self.seed))
        show_page(state, lesson, self.number, self.revealed, loaded, start)
        if play:
            state.player.play_to(loaded.point)
        now = state.document.page
        turned = left.page and now and left.page.title == now.title and left.page.key != now.key
        if left.page and turned and _has_work(left):
            state.tell(_where_work_is_kept(left.page))
        self.changed.emit()

    def _note_if_finished(self) -> None:
        """A lesson is finished on its last page, once each of its questions has an answer."""
        lesson = self.lesson
        at_end = lesson and self.number + 1 == len(lesson.pages)
        if lesson and at_end and lesson.questions.keys() <= self.work.answers.keys():
            preferences.note_finished(lesson.title)

    def _follow_document(self) -> None:
        """Undo goes to the page where a change was made, and opening a project ends a lesson."""
        opened, before = self._state.document.page, self._followed
        self._followed = opened
        places = [one and (one.lesson, one.number, one.revealed) for one in (opened, before)]
        if places[0] == places[1] or places[0] == (self.lesson, self.number, self.revealed):
            return
        self._state.worker.drop(_JOB)
        self.lesson, self.number, self.revealed = places[0] or (None, 0, False)
        self._played, self.blocks = False, None
        self.changed.emit()


def _unless_all(blocks: int, page: Page) -> int | None:
    return blocks if blocks < markup.block_count(page.note) else None


def _where_work_is_kept(page: OpenPage) -> str:
    if page.revealed:
        return f"What you made is kept with the answer on page {page.number + 1}."
    return f"What you made is kept with the question on page {page.number + 1}."


def _has_work(document: Document) -> bool:
    work = document.project.lessons.get(document.page.title) if document.page else None
    return bool(work and document.page and document.page.key in work.pages)


def show_page(
    state: State, lesson: Lesson, number: int, revealed: bool, loaded: LoadedSetup, start: Fraction
) -> None:
    """A reveal keeps the run that is shown as a ghost, if it is of the same texts."""
    page, back = lesson.pages[number], way_back(state)
    added = SceneChoices().changed(
        hidden=page.hide,
        controls=settings_at_issue(page, lesson),
        slide=() if page.point_at in ("", *Settings.model_fields) else (page.point_at,),
        lessons="open",
        words_alone=page.words_alone,
        notation=back.choices.notation,
    )
    project = loaded.project
    opened = OpenPage(lesson, number, revealed, lesson.title, project, project, back)
    viewpoint = viewpoint_of(loaded, added)._replace(point=start)
    state.show(state.document.on_page(opened), viewpoint, afresh=not revealed)


def viewpoint_of(loaded: LoadedSetup, added: SceneChoices) -> Viewpoint:
    setup = loaded.setup
    row = setup.row if (setup.row or 0) < len(loaded.experiment.corpus) else None
    return Viewpoint(added.then(setup.scene), loaded.point, row, setup.feature)


def way_back(state: State) -> Viewpoint:
    """A notation that the user has chosen meanwhile stays. One that a page has set does not."""
    if (opened := state.document.page) is None:
        return state.viewpoint
    if opened.lesson:
        page = opened.lesson.pages[opened.number]
    else:
        page = state.document.draft.pages[opened.number]
    scene = (page.revealed if opened.revealed else page.setup).scene
    if "notation" in scene.model_fields_set or (page.ask and page.ask.quantity):
        return opened.way_back
    choices = opened.way_back.choices.changed(notation=state.scene.choices.notation)
    return opened.way_back._replace(choices=choices)


def close_page(state: State) -> None:
    """Back to the user's own texts, as they were left."""
    if state.document.page:
        state.show(replace(state.document, page=None), way_back(state))
