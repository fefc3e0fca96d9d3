"""Saving and exporting, and never dropping work unasked."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.gui.recovery import Recovery
from explorer.gui.state import Desk, State, Version
from explorer.gui.widgets.dialogs import ask_to_save, ask_where
from explorer.project import recent, storing
from explorer.project.schema import SUFFIX


class Saving(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.recovery = Recovery(self, state)
        self._aside: list[Desk] = []

    def save(self) -> None:
        self._save_to(self._state.path or self._ask("Save the project", {SUFFIX: "Project"}))

    def save_as(self) -> None:
        self._save_to(self._ask("Save the project as", {SUFFIX: "Project"}))

    def may_discard(self) -> bool:
        """Whether what is open may go: it is saved, or the user says so."""
        worker = self._state.worker
        worker.complete("save")
        if not self._state.unsaved:
            return True
        choice = QMessageBox.StandardButton
        answer = ask_to_save(self._window, "Your changes are not saved. Save them as a project?")
        if answer == choice.Save:
            self.save()
            worker.complete("save")
        return answer == choice.Discard or not self._state.unsaved

    def may_close(self) -> bool:
        """Texts that are typed but not yet added are work too."""
        if self._state.new_texts.strip() and not self._state.add_new_texts():
            return False
        return self.may_discard()

    def set_aside(self) -> None:
        """Keep what is open, saved or not, until `take_back`."""
        self._state.worker.complete("save")
        self.recovery.hold()
        self._aside.append(self._state.desk())

    def take_back(self) -> None:
        self.recovery.release()
        self._state.restore(self._aside.pop())

    def _ask(self, title: str, formats: Mapping[str, str]) -> Path | None:
        path = self._state.path
        return ask_where(
            self._window, title, path.stem if path else self._state.corpus.name, formats
        )

    def _save_to(self, path: Path | None) -> None:
        if path:
            state = self._state
            state.worker.complete("save")
            saved = partial(self._saved, state.version, path)
            state.worker.submit("save", storing.save(state.project, path), saved)

    def _saved(self, version: Version, path: Path, _: None) -> None:
        self._state.mark_saved(version, path)
        self._state.tell(f"Saved {path.name}.")
        recent.remember([path])
