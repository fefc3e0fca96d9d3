"""Making a run's GIF while the window stays in use: the worker trains, and this thread paints."""

from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from explorer.errors import Refusal
from explorer.experiment.snapshot import Snapshot
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.work import Progress, Work

if TYPE_CHECKING:
    from PIL.Image import Image

FILMING = "animation"


class Filming(QObject):
    """One job from start to end, so that it has one progress bar and one Cancel."""

    def __init__(self, state: State, snapshot: Snapshot, path: Path) -> None:
        from explorer.export.film import write_gif
        from explorer.gui.export.poster import Poster

        super().__init__(state)
        self._state, self._path, self._theme = state, path, theme()
        self._poster = Poster(None, state.notation)
        self.destroyed.connect(self._poster.deleteLater)
        self._waiting: Snapshot | None = None
        self._picture: Image | None = None
        self._painted = Event()
        state.worker.progressed.connect(self._paint)
        work = write_gif(snapshot.experiment, snapshot.last_step, path, self._have_painted)
        state.worker.submit(FILMING, work, self._done, self._stopped)

    def _have_painted(self, snapshot: Snapshot) -> "Work[Image]":
        """Runs on the worker, which may touch no widget."""
        self._painted.clear()
        self._waiting = snapshot
        while not self._painted.wait(0.004):
            yield Progress("Painting", 0.0)
        if self._picture is None:
            raise Refusal("The theme changed meanwhile. Export the animation again.")
        return self._picture

    def _paint(self) -> None:
        if snapshot := self._waiting:
            self._waiting = None
            self._picture = self._poster.frame(snapshot) if theme() == self._theme else None
            self._painted.set()

    def _done(self, _: None) -> None:
        self._end()
        self._state.tell(f"Wrote the run to {self._path.name}.")

    def _stopped(self, reason: str) -> None:
        self._end()
        self._state.complain(f"{self._path.name} was not written. {reason}")

    def _end(self) -> None:
        self._state.worker.progressed.disconnect(self._paint)
        self.deleteLater()
