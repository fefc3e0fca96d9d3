"""A running copy of unsaved work, offered back after a crash.

Each window writes its own copy and holds a lock beside it. A copy whose lock can be taken has
outlived its window.
"""

import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from explorer.gui.state import State
from explorer.project import storing
from explorer.project.folders import own_folder
from explorer.project.schema import SUFFIX

_JOB = "recovery"
_DELAY_MILLISECONDS = 300


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Only the end of its process frees a lock, never its age.
    return lock


def _abandoned(copy: Path) -> bool:
    lock = _lock_of(copy)
    taken = lock.tryLock(0)
    lock.unlock()
    return taken


class Recovery(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._folder = own_folder() / "recovery"
        self._copy, self._lock = self._new_copy()
        self._held: list[tuple[Path, QLockFile]] = []
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._write)
        state.saved_changed.connect(self._changed)

    def leftovers(self) -> list[tuple[Path, str]]:
        """The copies of windows that crashed, newest first, each with when it was written."""
        found = []
        for copy in self._folder.glob(f"[!.]*{SUFFIX}"):
            with suppress(OSError):
                if _abandoned(copy):
                    found.append((datetime.fromtimestamp(copy.stat().st_mtime), copy))
        return [(copy, f"{when:%d %B, %H:%M}") for when, copy in sorted(found, reverse=True)]

    def adopt(self, leftover: Path) -> None:
        """Its work is open here now, so it becomes this window's copy without ever being gone."""
        self._state.worker.complete(_JOB)
        with suppress(OSError):
            self._lock.tryLock(0)
            leftover.replace(self._copy)

    def hold(self) -> None:
        """The work is being set aside: keep its copy as it is, and start another."""
        self._state.worker.complete(_JOB)
        if self._state.unsaved:
            self._write()
            self._state.worker.complete(_JOB)
        self._timer.stop()
        self._held.append((self._copy, self._lock))
        self._copy, self._lock = self._new_copy()

    def release(self) -> None:
        self.forget()
        self._copy, self._lock = self._held.pop()

    def forget(self) -> None:
        """The work is saved, or the user has let it go."""
        self._timer.stop()
        if self._lock.isLocked() or _JOB in self._state.worker.jobs:
            self._state.worker.complete(_JOB)
            with suppress(OSError):
                self._copy.unlink()
            self._lock.unlock()

    def _new_copy(self) -> tuple[Path, QLockFile]:
        copy = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        return copy, _lock_of(copy)

    def _changed(self) -> None:
        if not self._state.unsaved:
            self.forget()
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        state = self._state
        if _JOB in state.worker.jobs:
            self._timer.start()
            return
        with suppress(OSError):  # Saving into a folder that is not there says so.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        work = storing.save(state.project, self._copy)
        state.worker.submit(_JOB, work, lambda _: None, self._failed, quiet=True)

    def _failed(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self._state.complain(f"Unsaved work cannot be kept safe from a crash. {reason}")
