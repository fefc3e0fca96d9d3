"""Noticing that a saved file has been deleted or replaced, so that its work is unsaved again."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

from explorer.document.saved import SavedFile
from explorer.files import stamp_of
from explorer.gui.state.state import State
from explorer.project.storing import digest_of
from explorer.work import Work

_JOB = "check the saved files"
_MILLISECONDS = 1000
_FILES = ("project_file", "draft_file")


class FileWatch(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._last_seen: object = None
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def check_now(self) -> None:
        """Before work is dropped. It reads the files, since a date and a size can deceive."""
        self._state.worker.wait_for("save")
        self._check()
        self._state.worker.wait_for(_JOB)

    def _files(self) -> dict[str, SavedFile]:
        return {name: file for name in _FILES if (file := getattr(self._state.saved, name))}

    def _look(self) -> None:
        seen = [stamp_of(file.path) for file in self._files().values()]
        if seen != self._last_seen and not self._state.worker.is_running("save", _JOB):
            self._last_seen = seen
            self._check()

    def _check(self) -> None:
        if files := self._files():
            self._state.worker.submit(_JOB, _compared(files), self._note, quiet=True)

    def _note(self, found: dict[str, tuple[SavedFile, bool]]) -> None:
        for name, (file, intact) in found.items():
            if getattr(self._state.saved, name) is not file or self._state.worker.is_running(
                "save"
            ):
                self._last_seen = None  # A save began meanwhile, and may fail. Look again after it.
            elif intact != file.intact:
                self._state.mark_saved(**{name: file._replace(intact=intact)})


def _compared(files: dict[str, SavedFile]) -> Work[dict[str, tuple[SavedFile, bool]]]:
    found = {}
    for name, file in files.items():
        digest = None
        with suppress(OSError):
            digest = yield from digest_of(file.path)
        found[name] = file, digest is not None and digest == file.digest
    return found
