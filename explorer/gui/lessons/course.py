"""Giving a lesson: going through its pages, each of which sets the app up."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import QObject, Signal

from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import PIN_NAMES
from explorer.gui.files.saving import Saving
from explorer.gui.state.player import Mode
from explorer.gui.state.state import State
from explorer.gui.state.user_work import NEW_TEXTS, TEXTS, UserWork, unsaved_kinds
from explorer.lessons.loading import LoadedSetup, SetupLoader, settings_at_issue
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import Lesson, Page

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
        self._played = False
        """Whether this moment is reached by playing the run."""
        self._loader: SetupLoader | None = None
        self._loaded: LoadedSetup | None = None

    @property
    def page(self) -> Page | None:
        return self.lesson.pages[self.number] if self.lesson else None

    @property
    def answered(self) -> bool:
        """The answer waits until the run has given it."""
        busy = self._state.worker.is_running(_JOB) or self._state.player.mode == Mode.PLAYING_TO
        return self.revealed and not busy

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
            elif self._played and not self.answered:
                self.reset_page()  # Straight to the answer, which must not be skipped.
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
        self.number, self.revealed, self._played = number, revealed, play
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
        before, self._loaded = self._loaded, loaded
        start = min(before.point, loaded.point) if play and before else loaded.point
        assert self.lesson is not None
        set_up(self._state, loaded, page_choices(page, self.lesson), start, again=revealed)
        if play:
            self._state.player.play_to(loaded.point)
        self.changed.emit()


def page_choices(page: Page, lesson: Lesson) -> SceneChoices:
    """What the page adds to its scene while it is given."""
    slide = () if page.point_at in ("", *Settings.model_fields) else (page.point_at,)
    return SceneChoices().changed(
        hidden=page.hide, controls=settings_at_issue(page, lesson), slide=slide
    )


def set_up(
    state: State, loaded: LoadedSetup, added: SceneChoices, start: Fraction, *, again: bool = False
) -> None:
    """`again` keeps the run that is shown as a ghost, if it is of the same texts."""
    setup, now = loaded.setup, state.scene.choices
    if again and state.corpus is loaded.experiment.corpus:
        state.rerun(loaded.experiment, start)
    else:
        state.open(loaded.experiment, start)
    state.select_row(setup.row if (setup.row or 0) < len(state.corpus) else None)
    state.select_feature(setup.feature)
    choices = added.model_copy(update={"lessons": now.lessons, "notation": now.notation})
    pins = dict(zip(PIN_NAMES, loaded.pins, strict=False))
    state.scene.replace(choices.then(setup.scene), pins)
    state.mark_unmodified()
