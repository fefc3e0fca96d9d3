"""Saving and exporting, and never dropping work unasked."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLineEdit, QMessageBox, QWidget

from explorer.document.document import Document
from explorer.document.history import History
from explorer.document.saved import DRAFT, Saved, SavedFile
from explorer.gui.files.recovery import Recovery, project_file
from explorer.gui.files.watching import FileWatch
from explorer.gui.state.state import Notice, State
from explorer.gui.widgets.dialogs import ask_to_save, ask_where
from explorer.lessons import library
from explorer.lessons.draft import Draft
from explorer.lessons.schema import SUFFIX as LESSON_SUFFIX
from explorer.project import preferences, storing
from explorer.project.project import Project
from explorer.project.schema import SUFFIX
from explorer.work import finish, in_one_go


class Saving(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.recovery = Recovery(self, state)
        self._files = FileWatch(self, state)

    def save(self) -> None:
        """All that is unsaved. A lesson has a file of its own."""
        _finish_typing(self._window)
        state = self._state
        if state.unsaved != [DRAFT]:
            self._save_project()
        if DRAFT in state.unsaved:
            self.save_draft()

    def save_draft(self, *, elsewhere: bool = False) -> None:
        """It asks where, too, if another window or program has changed the lesson's file."""
        self._files.check_now()
        state, file = self._state, self._state.saved.draft_file
        with state.complaining():
            draft, path = state.document.draft, file.path if file else None
            draft.check_pages()
            if elsewhere or not (file and file.intact):
                changed = file and not file.intact
                title = (
                    "The lesson's file has changed. Save it as" if changed else "Save the lesson as"
                )
                name = draft.title or Draft.title
                path = ask_where(self._window, title, name, {LESSON_SUFFIX: "Lesson"})
            if path:
                work = in_one_go(partial(_write_draft, draft, path), "Saving the lesson")
                state.worker.submit("save lesson", work, partial(self._draft_saved, path))
                state.worker.wait_for("save lesson")

    def _draft_saved(self, path: Path, title: str) -> None:
        preferences.remember_lesson(path, title)
        self.mark_draft_saved(path)
        self._state.tell(f"Saved {path.name}. That one file holds the whole lesson.")

    def mark_draft_saved(self, path: Path | None) -> None:
        file = None
        if path:
            with suppress(OSError):
                file = SavedFile(path.absolute(), finish(storing.digest_of(path)))
        self._state.mark_saved(draft=self._state.document.draft, draft_file=file)

    def may_discard_draft(self) -> bool:
        return self._may_lose(Saved.unsaved_in_draft, self.save_draft)

    def save_as(self) -> None:
        _finish_typing(self._window)
        if not self._refuses_trace():
            self._save_to(self._ask("Save the project as"))

    def may_discard(self) -> bool:
        """Whether the open texts may go: the work on them is saved, or the user says so."""
        return self._may_lose(Saved.unsaved_in_project, self._save_project)

    def may_close(self) -> bool:
        return self._may_lose(Saved.unsaved, self.save)

    def _ask(self, title: str) -> Path | None:
        project, path = self._state.document.project, self._state.path
        assignments = [name for name, work in project.lessons.items() if work.assignment]
        name = path.stem if path else assignments[-1] if assignments else project.corpus.name
        return ask_where(self._window, title, name, {SUFFIX: "Project"})

    def _may_lose(
        self, at_stake: Callable[[Saved, Document], list[str]], save: Callable[[], None]
    ) -> bool:
        def unsaved() -> list[str]:
            return at_stake(self._state.saved, self._state.document)

        worker, choice = self._state.worker, QMessageBox.StandardButton
        _finish_typing(self._window)
        self._files.check_now()
        if not unsaved():
            return True
        answer = ask_to_save(self._window, f"Not saved yet: {'; '.join(unsaved())}.\nSave first?")
        if answer == choice.Save:
            save()
            worker.wait_for("save")
        return answer == choice.Discard or not unsaved()

    def _save_project(self) -> None:
        self._state.worker.wait_for("save")
        if not self._refuses_trace():
            self._save_to(self._state.path or self._ask("Save the project"))

    def _refuses_trace(self) -> bool:
        if replay := self._state.document.project.experiment.replay:
            text = (
                f"Nothing was saved, because a project cannot hold your own run. It stays in "
                f"{replay.path.name}. Leave the trace to save these texts with the app's run."
            )
            offers = (("Leave the trace", self._state.leave_trace),)
            self._state.noticed.emit(Notice(text, "problem", offers=offers))
        return replay is not None

    def _save_to(self, path: Path | None, *, check: bool = True) -> None:
        if path:
            state = self._state
            state.worker.wait_for("save")
            file, content = state.saved.project_file, project_file(state)
            same = file is not None and os.path.realpath(file.path) == os.path.realpath(path)
            work = storing.save(content, path, file.digest if file and check and same else None)
            done = partial(self._saved, state.history, content.project, path)
            state.worker.submit("save", work, done)

    def _saved(self, history: History, project: Project, path: Path, digest: bytes | None) -> None:
        if digest is None:
            self._ask_about_changed(path)
            return
        if history is self._state.history:  # Otherwise another project has been opened since.
            self._state.mark_saved(project=project, project_file=SavedFile(path, digest))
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
            f"“Keep both” leaves that file as it is, and saves your work as {beside.name}."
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


def _write_draft(draft: Draft, path: Path) -> str:
    """Returns the lesson's title."""
    library.save(lesson := draft.lesson(), path)
    return lesson.title


def _finish_typing(window: QWidget) -> None:
    """A box hands over what is typed in it when it loses the keyboard."""
    if isinstance(box := window.focusWidget(), QLineEdit) and box.isModified():
        box.clearFocus()
        box.setFocus()
