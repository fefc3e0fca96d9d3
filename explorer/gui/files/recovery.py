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
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QApplication

from explorer.document.saved import DRAFT
from explorer.gui.state.state import Notice, State
from explorer.lessons.draft import Draft
from explorer.project import storing
from explorer.project.preferences import own_folder
from explorer.project.schema import SUFFIX
from explorer.project.storing import ProjectFile
from explorer.work import Progress, Work

_JOB = "recovery"
_DELAY_MILLISECONDS = 300
_RETRY_MILLISECONDS = 1000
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


def project_file(state: State) -> ProjectFile:
    """The user's own project and their place in its run, also while a lesson's page is shown."""
    page = state.document.page
    return ProjectFile(state.document.project, page.way_back.point if page else state.player.point)


def _save(path: Path, content: ProjectFile, draft: Draft | None) -> Work[None]:
    yield Progress("Saving", 0.0)
    lesson = draft.lesson().model_dump(exclude_unset=True) if draft else None
    yield from storing.save(content._replace(draft=lesson), path)


class Recovery(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._folder = own_folder() / "recovery"
        self._path = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_of(self._path)
        self._claimed = False
        self._failure = ""
        """Why the last attempt to write the copy failed, if it did."""
        self._touching = QTimer(self, interval=_TOUCH_MILLISECONDS)
        self._touching.timeout.connect(self._touch)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        state.document_changed.connect(self._changed)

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
        self._claim()
        with suppress(OSError):
            leftover.replace(self._path)
        self._changed()  # The window may also hold a lesson that the leftover lacks.

    def close(self) -> None:
        """The work is saved, or the user has let it go."""
        self._state.worker.wait_for(_JOB)
        self._forget()

    def _claim(self) -> None:
        with suppress(OSError):  # Saving into a folder that is not there says so.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        if not self._claimed:
            self._claimed = True
            self._touching.start()

    def _forget(self) -> None:
        """If the copy is being written, this is called again when that ends."""
        self._timer.stop()
        if self._claimed and not self._state.worker.is_running(_JOB):
            with suppress(OSError):
                self._path.unlink()
            self._lock.unlock()
            self._touching.stop()
            self._claimed, self._failure = False, ""

    def _changed(self) -> None:
        if not self._state.unsaved:
            self._forget()
        elif not self._timer.isActive():
            self._timer.start(_DELAY_MILLISECONDS)

    def _write(self) -> None:
        state = self._state
        if state.worker.is_running(_JOB):
            self._timer.start(_DELAY_MILLISECONDS)
            return
        self._claim()
        draft = state.document.draft if DRAFT in state.unsaved else None
        work = _save(self._path, project_file(state), draft)
        state.worker.submit(_JOB, work, self._write_ended, self._write_ended, quiet=True)

    def _write_ended(self, failure: str | None) -> None:
        """A write that failed is tried again until it works. Each run of failures is told once."""
        if failure and not self._failure:
            self._state.complain(
                f"The app cannot keep a backup of your unsaved work in case it crashes. {failure}"
            )
        elif self._failure and not failure:
            self._state.tell("The app is keeping a backup of your unsaved work again.")
        self._failure = failure or ""
        if not self._state.unsaved:
            self._forget()
        elif failure and not self._timer.isActive():
            self._timer.start(_RETRY_MILLISECONDS)

    def _touch(self) -> None:
        """If this computer slept, another may have taken the copy, which is then made again."""
        lock = Path(self._lock.fileName())
        with suppress(OSError):  # Windows does not let the date of a held lock be changed.
            os.utime(lock)
        lock_taken = self._lock.isLocked() and not os.path.lexists(lock)
        taken = lock_taken or not os.path.lexists(self._path)
        if taken and not (self._failure or self._state.worker.is_running(_JOB)):
            self._lock.unlock()
            self._changed()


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
