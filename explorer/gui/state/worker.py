"""The worker thread, which computes only in slices that the window asks for.

A Python thread that runs freely starves Qt's painting of the interpreter lock. So the window
pulls: it asks for one short slice of each waiting job, paints, and asks again. With no job waiting,
nothing runs.
"""

import gc
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Lock
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal
from shiboken6 import isValid

from explorer.errors import Refusal
from explorer.work import Progress, Work

T = TypeVar("T")

CANCELLED = "Cancelled."
SLOW_SECONDS = 0.3
_SLICE_SECONDS = 0.012


@dataclass(eq=False)
class Job:
    kind: str
    work: Work[Any]
    on_done: Callable[[Any], object]
    on_stop: Callable[[str], object] | None
    quiet: bool
    """Housekeeping, which shows no progress and cannot be cancelled."""
    started: float = field(default_factory=time.perf_counter)
    progress: Progress | None = None
    finished: bool = False
    result: Any = None
    error: Exception | None = None
    _running: Lock = field(default_factory=Lock)

    @property
    def age(self) -> float:
        return time.perf_counter() - self.started

    def run_slice(self, seconds: float = _SLICE_SECONDS) -> None:
        with self._running:
            deadline = time.perf_counter() + seconds
            try:
                while not self.finished and time.perf_counter() < deadline:
                    self.progress = next(self.work)
            except StopIteration as end:
                self.result, self.finished = end.value, True
            except Exception as error:
                self.error, self.finished = error, True


class _Thread(QThread):
    sliced = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.inbox: SimpleQueue[list[Job] | None] = SimpleQueue()

    def run(self) -> None:
        while (jobs := self.inbox.get()) is not None:
            while jobs:
                jobs.pop().run_slice()
            self.sliced.emit()


class Worker(QObject):
    """Takes jobs on the GUI thread and calls back on the GUI thread."""

    progressed = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: dict[str, Job] = {}
        self._slicing = False
        self._thread = _Thread()
        self._thread.sliced.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread.start()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._ask_for_slice)

    def submit(
        self,
        kind: str,
        work: Work[T],
        on_done: Callable[[T], object],
        on_stop: Callable[[str], object] | None = None,
        *,
        quiet: bool = False,
    ) -> None:
        """Start `work`, in place of any unfinished job of the same kind.

        `on_stop` hears why, if the work is refused, fails, or is cancelled by the user. Without it,
        a refusal goes to `refused`. A method of a widget that is gone by then is not called.
        """
        if self._thread.isRunning():
            self.jobs[kind] = Job(kind, work, on_done, on_stop, quiet)
            self._soon.start()

    def drop(self, kind: str) -> None:
        """Forget a job whose answer is no longer wanted."""
        if self.jobs.pop(kind, None):
            self.progressed.emit()

    def complete(self, kind: str) -> None:
        """Finish a job here and now: a file must not be left half written as the window closes."""
        if job := self.jobs.pop(kind, None):
            job.run_slice(math.inf)
            self.progressed.emit()
            self._answer(job)

    def cancel(self, job: Job) -> None:
        if self.jobs.get(job.kind) is job:
            self.drop(job.kind)
            _call(job.on_stop, CANCELLED)

    def slowest(self) -> Job | None:
        """The job that has kept the user waiting longest, if any has long enough to be shown."""
        slow = [job for job in self.jobs.values() if job.age > SLOW_SECONDS and job.progress]
        return min(
            (job for job in slow if not job.quiet), key=lambda job: job.started, default=None
        )

    def stop(self) -> None:
        self.jobs.clear()
        self._soon.stop()
        self._thread.inbox.put(None)
        self._thread.wait()
        gc.enable()

    def _ask_for_slice(self) -> None:
        if self.jobs and not self._slicing:
            self._slicing = True
            # A collection on the worker thread could destroy Qt objects there, and crash.
            gc.disable()
            self._thread.inbox.put(list(self.jobs.values()))

    def _deliver(self) -> None:
        self._slicing = False
        gc.enable()
        try:
            for job in list(self.jobs.values()):
                if job.finished and self.jobs.get(job.kind) is job:
                    del self.jobs[job.kind]
                    self._answer(job)
        finally:
            self.progressed.emit()
            if self.jobs:
                self._soon.start()

    def _answer(self, job: Job) -> None:
        if job.error is None:
            _call(job.on_done, job.result)
        elif isinstance(job.error, Refusal):
            _call(job.on_stop or self.refused.emit, str(job.error))
        else:
            _call(job.on_stop, "Something unexpected went wrong.")
            raise job.error


def _call(callback: Callable[[Any], object] | None, argument: object) -> None:
    owner = getattr(callback, "__self__", None)
    if callback and (not isinstance(owner, QObject) or isValid(owner)):
        callback(argument)
