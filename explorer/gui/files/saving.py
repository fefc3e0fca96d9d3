"""Saving and exporting, and never dropping work unasked."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.corpus.history import History
from explorer.gui.files.notes import NotesDialog
from explorer.gui.files.recovery import Recovery
from explorer.gui.state.state import Saved, SetAside, State, UndoStep
from explorer.gui.state.user_work import DRAFT, UserWork
from explorer.gui.widgets.dialogs import ask_to_save, ask_where
from explorer.lessons import library
from explorer.lessons.schema import SUFFIX as LESSON_SUFFIX
from explorer.project import preferences, storing
from explorer.project.schema import SUFFIX


class Saving(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.recovery = Recovery(self, state)
        self._aside: list[SetAside] = []

    def save(self) -> None:
        """All that is unsaved. A lesson has a file of its own."""
        state = self._state
        if state.unsaved != [DRAFT]:
            self._save_project()
        if state.draft.unsaved:
            self.save_draft()

    def save_draft(self, *, elsewhere: bool = False) -> None:
        """It asks where, too, if another window or program has changed the lesson's file."""
        state, draft = self._state, self._state.draft
        with state.complaining():
            lesson, path = draft.lesson(), draft.path
            if elsewhere or path is None or draft.changed_elsewhere:
                title = "The lesson's file has changed. Save" if draft.changed_elsewhere else "Save"
                formats = {LESSON_SUFFIX: "Lesson"}
                path = ask_where(self._window, f"{title} the lesson as", lesson.title, formats)
            if path:
                library.save(lesson, path)
                preferences.remember_lesson(path, lesson.title)
                draft.mark_saved(path)
                state.tell(f"Saved {path.name}. That one file holds the whole lesson.")

    def may_discard_draft(self) -> bool:
        return self._may_lose(lambda: [DRAFT] * self._state.draft.unsaved, self.save_draft)

    def save_as(self) -> None:
        self._save_to(self._ask("Save the project as"))

    def edit_notes(self) -> None:
        dialog = self._window.findChild(NotesDialog) or NotesDialog(
            self._window, self._state, self.save
        )
        dialog.show()
        dialog.activateWindow()

    def may_discard(self) -> bool:
        """Whether the open texts may go: the work on them is saved, or the user says so."""
        return self._may_lose(lambda: self._state.unsaved_in_project, self._save_project)

    def may_close(self) -> bool:
        return self._may_lose(lambda: self._state.unsaved, self.save)

    def set_aside(self) -> None:
        """Keep what is open, saved or not, until `take_back`."""
        self._state.worker.wait_for("save")
        self.recovery.hold()
        self._aside.append(self._state.set_aside())

    def take_back(self) -> None:
        self.recovery.release()
        self._state.restore(self._aside.pop())

    def _ask(self, title: str) -> Path | None:
        name = self._state.path.stem if self._state.path else self._state.corpus.name
        return ask_where(self._window, title, name, {SUFFIX: "Project"})

    def _may_lose(self, unsaved: Callable[[], list[str]], save: Callable[[], None]) -> bool:
        worker, choice = self._state.worker, QMessageBox.StandardButton
        worker.wait_for("save")
        if not unsaved():
            return True
        answer = ask_to_save(self._window, f"Not saved yet: {'; '.join(unsaved())}.\nSave first?")
        if answer == choice.Save:
            save()
            worker.wait_for("save")
        return answer == choice.Discard or not unsaved()

    def _save_project(self) -> None:
        self._state.worker.wait_for("save")
        self._save_to(self._state.path or self._ask("Save the project"))

    def _save_to(self, path: Path | None, *, check: bool = True) -> None:
        if path:
            state = self._state
            state.worker.wait_for("save")
            own = state.path and os.path.realpath(state.path) == os.path.realpath(path)
            work = storing.save(state.project, path, state.saved.digest if check and own else None)
            done = partial(self._saved, state.history, state.work, path)
            state.worker.submit("save", work, done)

    def _saved(
        self, history: History[UndoStep], work: UserWork, path: Path, digest: bytes | None
    ) -> None:
        if digest is None:
            self._ask_about_changed(path)
        else:
            self._state.mark_saved(history, Saved(work, path, digest))
            self._state.tell(f"Saved {path.name}.")
            preferences.remember_files([path])

    def _ask_about_changed(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
        box, role = QMessageBox(self._window), QMessageBox.ButtonRole
        box.setWindowTitle("The file has changed")
        box.setTextFormat(Qt.TextFormat.PlainText)
        free = (name for name in names if not os.path.lexists(name))
        beside = next(free)
        box.setText(
            f"Another window or program has changed {path.name}.\n"
            f"Keep both leaves it as it is, and saves your work as {beside.name}."
        )
        both = box.addButton("Keep both", role.AcceptRole)
        replace = box.addButton("Replace it", role.DestructiveRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(both)
        box.exec()
        if box.clickedButton() is both:
            self._save_to(next(free) if os.path.lexists(beside) else beside)
        elif box.clickedButton() is replace:
            self._save_to(path, check=False)
        box.deleteLater()
        self._state.worker.wait_for("save")
