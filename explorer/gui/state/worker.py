"""The worker thread, which computes only in slices that the window asks for.

A Python thread that runs freely starves Qt's painting of the interpreter lock. So the window
pulls: it asks for one short slice of each waiting job, paints, and asks again. With no job waiting,
nothing runs.
"""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QThread, QTimer, Signal
from shiboken6 import isValid

from explorer.errors import Refusal
from explorer.work import Progress, Work

T = TypeVar("T")

CANCELLED = "Cancelled."
SLOW_SECONDS = 0.3
_SLICE_SECONDS = 0.012
_LONG_SECONDS = 1.0
"""A job that has the worker to itself for so long gets longer slices, and so ends sooner."""
_WITHOUT_INPUT = (
    QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents
    | QEventLoop.ProcessEventsFlag.WaitForMoreEvents
)


@dataclass(eq=False)
class _Job:
    kind: str
    work: Work[Any]
    on_done: Callable[[Any], object]
    on_stop: Callable[[str], object] | None
    quiet: bool
    """Housekeeping, which shows no progress and cannot be cancelled."""
    paints: bool
    """It builds or paints widgets, so its slices run on the window's thread."""
    started: float = field(default_factory=time.perf_counter)
    progress: Progress | None = None
    finished: bool = False
    dropped: bool = False
    result: Any = None
    error: Exception | None = None

    def run_slice(self, alone: bool) -> None:
        now = time.perf_counter()
        awaited = now - self.started > _LONG_SECONDS and not self.quiet and alone
        deadline = now + _SLICE_SECONDS * (4 if awaited else 1)
        try:
            while not (self.finished or self.dropped) and time.perf_counter() < deadline:
                self.progress = next(self.work)
        except StopIteration as end:
            self.result, self.finished = end.value, True
        except Exception as error:
            self.error, self.finished = error, True


class _Thread(QThread):
    sliced = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.inbox: SimpleQueue[list[_Job] | None] = SimpleQueue()

    def run(self) -> None:
        while (jobs := self.inbox.get()) is not None:
            alone = len(jobs) == 1
            while jobs:
                jobs.pop().run_slice(alone)
            self.sliced.emit()


class Worker(QObject):
    """Takes jobs on the GUI thread and calls back on the GUI thread."""

    progressed = Signal()
    refused = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: dict[str, _Job] = {}
        self._awaited: list[_Job] = []
        self._slicing = False
        self._thread = _Thread()
        self._thread.sliced.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread.start()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._ask_for_slice)

    @property
    def idle(self) -> bool:
        return not self._jobs

    @property
    def waiting(self) -> bool:
        """Whether a call of `wait_for` is under way."""
        return bool(self._awaited)

    def is_running(self, *kinds: str) -> bool:
        return any(kind in self._jobs for kind in kinds)

    def submit(
        self,
        kind: str,
        work: Work[T],
        on_done: Callable[[T], object],
        on_stop: Callable[[str], object] | None = None,
        *,
        quiet: bool = False,
        paints: bool = False,
    ) -> None:
        """Start `work`, in place of any unfinished job of the same kind.

        `on_stop` hears why, if the work is refused, fails, or is cancelled by the user. Without it,
        a refusal goes to `refused`. A method of a widget that is gone by then is not called.
        """
        if self._thread.isRunning():
            self._jobs[kind] = _Job(kind, work, on_done, on_stop, quiet, paints)
            self._soon.start()

    def drop(self, kind: str) -> None:
        """Forget a job whose answer is no longer wanted."""
        if job := self._jobs.pop(kind, None):
            job.dropped = True  # Else a slice that is under way might still write its file.
            self.progressed.emit()

    def wait_for(self, kind: str) -> None:
        """Return once a job is answered, as when a file must be whole before the window closes.

        The window paints meanwhile. Input and all other jobs wait, so nothing re-enters the caller.
        """
        if job := self._jobs.get(kind):
            self._awaited.append(job)
            self._soon.start()
            try:
                while not job.finished and self._jobs.get(kind) is job:
                    QCoreApplication.processEvents(_WITHOUT_INPUT)
            finally:
                self._awaited.pop()
                self._soon.start()
            self._answer(job)
            self.progressed.emit()

    def run_here(self) -> None:
        """One slice of each job, in the caller's thread. From now on, no job runs in another way.

        This is for widgets that are never on the screen, and so must not act between two calls.
        """
        self._soon.blockSignals(True)
        for job in list(self._jobs.values()):
            job.run_slice(alone=False)
        self._deliver()

    def cancel(self, kind: str) -> None:
        if job := self._jobs.get(kind):
            self.drop(kind)
            _call(job.on_stop, CANCELLED)

    def slowest(self) -> _Job | None:
        """The job that has kept the user waiting longest, if any has long enough to be shown."""
        for job in sorted(self._jobs.values(), key=lambda job: job.started):
            if job.progress and not job.quiet and time.perf_counter() - job.started > SLOW_SECONDS:
                return job
        return None

    def stop(self) -> None:
        self._jobs.clear()
        self._soon.stop()
        self._thread.inbox.put(None)
        self._thread.wait()
        gc.enable()

    def _ask_for_slice(self) -> None:
        if self._jobs and not self._slicing:
            jobs = self._awaited[-1:] or list(self._jobs.values())
            self._slicing = True
            for job in jobs:
                if job.paints:
                    job.run_slice(alone=False)
            # A collection on the worker thread could destroy Qt objects there, and crash.
            gc.disable()
            self._thread.inbox.put([job for job in jobs if not job.paints])

    def _deliver(self) -> None:
        self._slicing = False
        gc.enable()
        try:
            for job in list(self._jobs.values()):
                if job.finished and not self._awaited:
                    self._answer(job)
        finally:
            self.progressed.emit()
            if self._jobs:
                self._soon.start()

    def _answer(self, job: _Job) -> None:
        if self._jobs.get(job.kind) is not job:
            return
        del self._jobs[job.kind]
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
