"""Between lessons and the window: the course being given, and trying out the draft."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.gui.files.saving import Saving
from explorer.gui.lessons.course import Course
from explorer.gui.state.state import State
from explorer.gui.widgets.dialogs import ask_which
from explorer.lessons import library
from explorer.work import in_one_go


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
        try:
            self.course.start(self._state.draft.lesson())
        except Refusal as refusal:
            self._state.complain(str(refusal))

    def _follow_class(self, change: ClassChange, back: Corpus | None) -> None:
        if self.course.lesson is None:
            self._state.draft.follow(self._state.corpus.name, change, back)
