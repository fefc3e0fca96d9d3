"""All that lessons keep between them and the window: the course being given, and the draft."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.errors import Refusal
from explorer.gui.lessons.course import Course
from explorer.gui.lessons.draft import Draft
from explorer.gui.saving import Saving
from explorer.gui.state import State
from explorer.gui.widgets.dialogs import ask_to_save, ask_where, ask_which
from explorer.lessons import library
from explorer.lessons.schema import SUFFIX
from explorer.work import in_one_go


class Teaching(QObject):
    def __init__(self, window: QWidget, state: State, saving: Saving) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.course = Course(self, state, saving)
        self.draft = Draft()

    def open(self, path: Path) -> None:
        work = in_one_go(lambda: library.load(path), "Opening the lesson")
        self._state.worker.submit("open a lesson", work, self.course.start)

    def choose_file(self) -> None:
        for path in ask_which(self._window, "Open a lesson")[:1]:
            self.open(path)

    def try_draft(self) -> None:
        try:
            self.course.start(self.draft.lesson())
        except Refusal as refusal:
            self._state.complain(str(refusal))

    def save_draft(self) -> None:
        try:
            lesson = self.draft.lesson()
            if path := ask_where(self._window, "Save the lesson", lesson.title, {SUFFIX: "Lesson"}):
                library.save(lesson, path)
                self.draft.unsaved = False
                self._state.tell(f"Saved {path.name}. That one file holds the whole lesson.")
        except Refusal as refusal:
            self._state.complain(str(refusal))

    def may_close(self) -> bool:
        """Ends the lesson, and asks about a draft that is not saved."""
        if self.draft.unsaved:
            answer = ask_to_save(self._window, "The lesson that you are making is not saved.")
            if answer == QMessageBox.StandardButton.Save:
                self.save_draft()
            if self.draft.unsaved and answer != QMessageBox.StandardButton.Discard:
                return False
        return self.course.leave()
