"""Giving a lesson: opening it or trying out the draft, and going through its pages."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.corpus.corpus import Corpus
from explorer.experiment.class_changes import ClassChange
from explorer.explain.comparison.pins import PIN_NAMES
from explorer.gui.files.saving import Saving
from explorer.gui.state.state import State
from explorer.gui.state.user_work import NEW_TEXTS, TEXTS, UserWork, unsaved_kinds
from explorer.gui.widgets.dialogs import ask_which
from explorer.lessons import library
from explorer.lessons.loading import LoadedSetup, SetupLoader
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import Lesson, Page
from explorer.work import in_one_go

_JOB = "lesson"


class Course(QObject):
    """The user's own work is set aside while a lesson runs, and comes back when it ends."""

    changed = Signal()

    def __init__(self, parent: QObject, state: State, saving: Saving) -> None:
        super().__init__(parent)
        self._state, self._saving = state, saving
        self.lesson: Lesson | None = None
        self.number = 0
        self.revealed = False
        self._loader: SetupLoader | None = None
        self._loaded: LoadedSetup | None = None

    @property
    def page(self) -> Page | None:
        return self.lesson.pages[self.number] if self.lesson else None

    @property
    def off_page(self) -> bool:
        """Whether the texts, the settings or the view are no longer the page's."""
        state, loaded = self._state, self._loaded
        if loaded is None or state.worker.is_running(_JOB):
            return False
        page, now = loaded.setup.scene, state.scene.choices
        elsewhere = (page.tab, page.look) != (now.tab, now.look)
        return elsewhere or state.experiment != loaded.experiment

    def start(self, lesson: Lesson) -> None:
        if self.lesson is None:
            self._saving.set_aside()
        elif not self._saving.may_discard():
            return
        self._state.scene.set(lessons="open")
        self.lesson, self._loader = lesson, SetupLoader(lesson)
        self._go(0, revealed=False, ask=False)

    def leave(self) -> bool:
        """Returns False if the user would rather stay."""
        if self.lesson:
            if not self._saving.may_discard():
                return False
            self._state.worker.drop(_JOB)
            self.lesson = self._loader = self._loaded = None
            self._saving.take_back()
            self.changed.emit()
        return True

    def forward(self) -> None:
        if self.lesson and self.page:
            if self.page.has_reveal and not self.revealed:
                self._go(self.number, revealed=True)
            elif self.number + 1 < len(self.lesson.pages):
                self._go(self.number + 1, revealed=False)

    def back(self) -> None:
        if self.lesson and (self.revealed or self.number):
            self._go(self.number - (not self.revealed), revealed=False)

    def reset_page(self) -> None:
        self._go(self.number, revealed=self.revealed)

    def _may_turn_page(self) -> bool:
        """Pages invite the room to try weights and lists, so those must not hold up a lecture."""
        state, loaded = self._state, self._loaded
        on_page = loaded and state.corpus is loaded.experiment.corpus and state.path is None
        if on_page and {TEXTS, NEW_TEXTS}.isdisjoint(state.unsaved_in_project):
            return True
        return self._saving.may_discard()

    def _go(self, number: int, *, revealed: bool, ask: bool = True) -> None:
        if self.lesson is None or self._loader is None or (ask and not self._may_turn_page()):
            return
        page = self.lesson.pages[number]
        play = page.play and revealed and not self.revealed
        self.number, self.revealed = number, revealed
        work = self._loader.load(page.revealed if revealed else page.setup)
        show = partial(self._show, page, revealed, play, self._state.history, self._state.work)
        self._state.worker.submit(_JOB, work, show)
        self.changed.emit()

    def _show(
        self,
        page: Page,
        revealed: bool,
        play: bool,
        history: object,
        discardable: UserWork,
        loaded: LoadedSetup,
    ) -> None:
        # The user may have opened texts, or done more work, while the page's runs were being made.
        more = unsaved_kinds(self._state.work, discardable, in_project=False)
        if (more or self._state.history is not history) and not self._may_turn_page():
            return
        state, setup, before = self._state, loaded.setup, self._loaded
        self._loaded = loaded
        start = min(before.point, loaded.point) if play and before else loaded.point
        if revealed and state.corpus is loaded.experiment.corpus:
            state.rerun(loaded.experiment, start)
        else:
            state.open(loaded.experiment, start)
        state.select_row(setup.row if (setup.row or 0) < len(state.corpus) else None)
        state.select_feature(setup.feature)
        now = state.scene.choices
        kept = SceneChoices(lessons=now.lessons, notation=now.notation, hidden=page.hide)
        pins = dict(zip(PIN_NAMES, loaded.pins, strict=False))
        state.scene.replace(kept.then(setup.scene), pins)
        state.mark_unmodified()
        if play:
            state.player.play_to(loaded.point)
        self.changed.emit()


class Teaching(QObject):
    def __init__(self, window: QWidget, state: State, saving: Saving) -> None:
        super().__init__(window)
        self._window, self._state, self.saving = window, state, saving
        self.course = Course(self, state, saving)
        state.class_changed.connect(self._follow_class)

    def open(self, path: Path) -> None:
        work = in_one_go(lambda: library.load(path), "Opening the lesson")
        self._state.worker.submit("open a lesson", work, self.course.start)

    def choose_file(self) -> None:
        for path in ask_which(self._window, "Open a lesson")[:1]:
            self.open(path)

    def try_draft(self) -> None:
        with self._state.complaining():
            self.course.start(self._state.draft.lesson())

    def _follow_class(self, change: ClassChange, back: Corpus | None) -> None:
        if self.course.lesson is None:
            self._state.draft.follow(self._state.corpus.name, change, back)
