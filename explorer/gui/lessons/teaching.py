"""Opening a lesson to give it, to edit it, or to make its handout."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.files import replacing
from explorer.gui.files.saving import Saving
from explorer.gui.lessons.course import Course, set_up
from explorer.gui.state.state import State
from explorer.gui.widgets.dialogs import ask_where, ask_which
from explorer.lessons import library
from explorer.lessons.loading import LoadedSetup, SetupLoader
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import SUFFIX, Lesson, Setup
from explorer.project import preferences
from explorer.work import Progress, Work, in_background, in_one_go


class Teaching(QObject):
    def __init__(self, window: QWidget, state: State, saving: Saving) -> None:
        super().__init__(window)
        self.window, self._state, self.saving = window, state, saving
        self.course = Course(self, state, saving)
        self._given: Path | None = None
        """The user's file of the lesson that is being given."""
        self._trying = False
        state.class_changed.connect(self._follow_class)

    @property
    def has_lesson(self) -> bool:
        return bool(self.course.lesson or self._state.draft.pages)

    def open(self, path: Path) -> None:
        self._load(path, self._give)

    def edit(self, path: Path) -> None:
        self._load(path, self._edit)

    def edit_given(self) -> None:
        if self._trying and self.course.leave():
            self._state.scene.set(lessons="making")
        elif self._given:
            self.edit(self._given)
        elif self.course.lesson:
            self._edit(self.course.lesson, None)

    def start_draft(self) -> None:
        """An unsaved one is gone on with."""
        if not self._state.draft.unsaved:
            self._state.draft.clear()
        self._state.scene.set(lessons="making")

    def choose_file(self) -> None:
        for path in ask_which(self.window, "Open a lesson")[:1]:
            self.open(path)

    def try_draft(self) -> None:
        with self._state.complaining():
            self._give(self._state.draft.lesson(), None)
            self._trying = True

    def try_edited(self) -> None:
        """Presenting from the editor must show the slides, and not the answers."""
        if self._state.scene.choices.lessons == "making" and self._state.draft.pages:
            self.try_draft()

    def show_setup(self, setup: Setup) -> None:
        """One of the draft's, to be changed and captured again."""
        state = self._state

        def show(loaded: LoadedSetup) -> None:
            if self.saving.may_discard():
                set_up(state, loaded, SceneChoices(), loaded.point)

        state.worker.submit("show a page", SetupLoader(state.draft.lesson()).load(setup), show)

    def export_handout(self, *, answers: bool) -> None:
        """Of the lesson that is being given or, failing that, edited."""
        state = self._state
        with state.complaining():
            lesson = self.course.lesson or state.draft.lesson()
            name = lesson.title + " with answers" * answers
            if not (path := ask_where(self.window, "Save the handout", name, {".pdf": "PDF"})):
                return
            if path.suffix.lower() != ".pdf":
                raise Refusal(f"{path.name} was not written. Give it a name that ends .pdf.")
            news = f"Wrote the handout to {path.name}."
            state.worker.submit(
                "handout", _handout(lesson, path, answers), lambda _: state.tell(news)
            )

    def _load(self, path: Path, then: Callable[[Lesson, Path | None], None]) -> None:
        def take(lesson: Lesson) -> None:
            own = path not in library.bundled()
            if own:
                preferences.remember_lesson(path, lesson.title)
            then(lesson, path.absolute() if own else None)

        work = in_one_go(partial(library.load, path), "Opening the lesson")
        self._state.worker.submit("open a lesson", work, take)

    def _give(self, lesson: Lesson, path: Path | None) -> None:
        self.course.start(lesson)
        if self.course.lesson is lesson:
            self._given, self._trying = path, False

    def _edit(self, lesson: Lesson, path: Path | None) -> None:
        """One with no file of the user's is edited as a copy."""
        draft = self._state.draft
        if not self.course.leave():
            return
        if not (path and path == draft.path and draft.unsaved):
            if not self.saving.may_discard_draft():
                return
            draft.take(lesson if path else lesson.changed(title=f"{lesson.title} (copy)"), path)
        self._state.scene.set(lessons="making")
        self._state.saved_changed.emit()

    def _follow_class(self, change: ClassChange, back: Corpus | None) -> None:
        if self.course.lesson is None:
            self._state.draft.follow(self._state.corpus.name, change, back)


def _handout(lesson: Lesson, path: Path, answers: bool) -> Work[None]:
    """Another process draws it, since a slide's theme would be the whole application's."""
    program = [sys.executable, *["-P", "-m", "explorer"] * (not getattr(sys, "frozen", False))]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, drawn = Path(folder, f"lesson{SUFFIX}"), Path(folder, "handout.pdf")
        library.save(lesson, source)
        words = [*program, "render", str(source), "--out", str(drawn), *["--answers"] * answers]
        process = subprocess.Popen(words, stderr=subprocess.PIPE, text=True, errors="replace")
        try:
            waiting = partial(Progress, "Drawing the slides", 0.5)
            errors = (yield from in_background(process.communicate, waiting))[1]
        finally:
            process.kill()
        if process.returncode:
            raise Refusal(f"The handout was not written. {''.join(errors.splitlines()[-1:])}")
        with replacing(path) as temporary:
            temporary.write_bytes(drawn.read_bytes())
