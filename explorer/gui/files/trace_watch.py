"""Reading the open trace again whenever its file changes."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from explorer.experiment.experiment import Experiment
from explorer.experiment.replay import TraceReplay
from explorer.files import stamp_of
from explorer.gui.state.state import State
from explorer.project.loading import load_trace

_JOB = "reload the trace"
_MILLISECONDS = 400


class TraceWatch(QObject):
    """A file that is missing or cannot be read leaves the run as it is."""

    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._last_seen: object = None
        self._refused: object = None
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self) -> None:
        replay, worker = self._state.experiment.replay, self._state.worker
        if replay is None or worker.waiting or worker.is_running(_JOB):
            return
        stamp, before = stamp_of(replay.path), self._last_seen
        self._last_seen = stamp
        # A file that has changed since the last look may still be being written.
        if stamp == before and stamp not in (replay.stamp, self._refused):
            done, failed = partial(self._take, replay), partial(self._failed, replay, stamp)
            worker.submit(_JOB, load_trace(replay.path), done, failed, quiet=True)

    def _take(self, old: TraceReplay, experiment: Experiment) -> None:
        if self._state.experiment.replay is old:
            self._state.reload_trace(experiment)
            self._state.tell(f"Read {old.path.name} again, because it changed.")

    def _failed(self, old: TraceReplay, stamp: object, reason: str) -> None:
        self._refused = stamp
        if self._state.experiment.replay is old:
            self._state.tell(f"The window still shows the earlier run. {reason}")
