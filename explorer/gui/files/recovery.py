"""A running copy of unsaved work, offered back after a crash.

Each window writes its own copy and holds a lock beside it. A copy whose lock can be taken has
outlived its window. A process id cannot always tell: it may be another computer's, or reused. So a
window also touches its lock, and one left untouched is stale. Qt never takes a lock, however old,
that the operating system still holds for a living process.
"""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QApplication

from explorer.gui.state.lesson_draft import Draft
from explorer.gui.state.state import Notice, State
from explorer.project import storing
from explorer.project.preferences import own_folder
from explorer.project.schema import SUFFIX
from explorer.project.storing import Project
from explorer.work import Progress, Work

_JOB = "recovery"
_DELAY_MILLISECONDS = 300
_TOUCH_MILLISECONDS = 3000
STALE_MILLISECONDS = 30_000


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(STALE_MILLISECONDS)
    return lock


def _abandoned(copy: Path) -> bool:
    lock = _lock_of(copy)
    taken = lock.tryLock(0)
    lock.unlock()
    return taken


class _Copy:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self.lock = _lock_of(self.path)
        self.content: tuple[Project, Draft | None] | None = None
        self.writing = False

    def claim(self) -> None:
        with suppress(OSError):  # Saving into a folder that is not there says so.
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.lock.isLocked():
            self.lock.tryLock(0)

    def discard(self) -> None:
        """If it is being written, this is called again when that ends."""
        if not self.writing and (self.lock.isLocked() or self.content):
            with suppress(OSError):
                self.path.unlink()
            self.lock.unlock()
        self.content = None


def _save(path: Path, project: Project, draft: Draft | None) -> Work[None]:
    yield Progress("Saving", 0.0)
    lesson = draft.lesson().model_dump(exclude_unset=True) if draft else None
    yield from storing.save(project._replace(draft=lesson), path)


class Recovery(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._folder = own_folder() / "recovery"
        self._copy = _Copy(self._folder)
        self._held: list[_Copy] = []
        self._touching = QTimer(self, interval=_TOUCH_MILLISECONDS)
        self._touching.timeout.connect(self._touch)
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
        self._state.worker.wait_for(_JOB)
        self._copy.claim()
        with suppress(OSError):
            leftover.replace(self._copy.path)

    def hold(self) -> None:
        """The work is being set aside: keep its copy as it is, and start another."""
        self._state.worker.wait_for(_JOB)
        if self._wanted:
            self._write()
            self._state.worker.wait_for(_JOB)
        self._timer.stop()
        self._held.append(self._copy)
        self._copy = _Copy(self._folder)

    def release(self) -> None:
        self.forget()
        self._copy = self._held.pop()

    def forget(self) -> None:
        """The work is saved, or the user has let it go."""
        self._timer.stop()
        self._copy.discard()
        if not self._held:
            self._touching.stop()

    def close(self) -> None:
        self._state.worker.wait_for(_JOB)
        self.forget()

    @property
    def _wanted(self) -> bool:
        """During a lesson, the draft is in the copy that is held."""
        return bool(self._state.unsaved_in_project if self._held else self._state.unsaved)

    def _changed(self) -> None:
        if not self._wanted:
            self.forget()
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        state = self._state
        if state.worker.is_running(_JOB):
            self._timer.start()
            return
        draft = state.draft.copy() if state.draft.unsaved and not self._held else None
        self._copy.content = state.project, draft
        self._submit(self._copy)
        if not self._touching.isActive():
            self._touching.start()

    def _submit(self, copy: _Copy) -> None:
        if copy.content:
            copy.claim()
            copy.writing, ended = True, partial(self._write_ended, copy)
            self._state.worker.submit(
                _JOB, _save(copy.path, *copy.content), ended, ended, quiet=True
            )

    def _touch(self) -> None:
        """If this computer slept, another may have taken the copy, which is then made again."""
        for copy in (*self._held, self._copy):
            try:
                os.utime(copy.lock.fileName())
                copy.path.stat()
            except OSError:
                if not self._state.worker.is_running(_JOB):
                    copy.lock.unlock()
                    self._submit(copy)

    def _write_ended(self, copy: _Copy, outcome: object) -> None:
        copy.writing = False
        if copy.content is None:
            copy.discard()
        if isinstance(outcome, str) and not self._warned:
            self._warned = True
            self._state.complain(f"Unsaved work cannot be kept safe from a crash. {outcome}")


class RecoveryOffer(QObject):
    def __init__(
        self,
        state: State,
        copies: Recovery,
        offer: Callable[[tuple[str, ...]], None],
        notice_in_sight: Callable[[], bool],
    ) -> None:
        super().__init__(state)
        self._state, self._copies = state, copies
        self._offer, self._notice_in_sight = offer, notice_in_sight
        self._notice = Notice("")
        self._offered: set[Path] = set()
        self._once_stale = QTimer(self, singleShot=True, interval=STALE_MILLISECONDS + 1000)
        self._once_stale.timeout.connect(self._look)
        state.noticed.connect(self._note)

    def start(self) -> None:
        """Look now, and again once the lock of a window that has only just died is stale."""
        self._look()
        self._once_stale.start()

    def _note(self, notice: Notice) -> None:
        self._notice = notice

    def _look(self) -> None:
        found = {copy for copy, _ in self._copies.leftovers()}
        if found <= self._offered:
            return
        shown = self._notice if self._notice_in_sight() else None
        opening = self._state.worker.is_running("open", "open a lesson", "lesson")
        if opening or QApplication.activeModalWidget() or (shown and shown.kind != "news"):
            QTimer.singleShot(250, self, self._look)
        else:
            self._offered = found
            self._offer((shown.text, *shown.details) if shown else ())
