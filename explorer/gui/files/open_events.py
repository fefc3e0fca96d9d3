"""Files that are double-clicked on macOS, which sends an event where others pass an argument."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from explorer.desktop.identity import PROGRAM

if TYPE_CHECKING:
    from explorer.gui.files.opening import Opening
    from explorer.gui.state.state import State

_WAIT_MILLISECONDS = 100


class Application(QApplication):
    """An event filter would also do, but it would run Python for every event of every widget."""

    file_requested = Signal()

    def __init__(self) -> None:
        self.requested_files: list[Path] = []
        """They wait here, because the event may come before the window exists."""
        # macOS also sends an event for each argument. Qt drops those that it finds in this list.
        super().__init__([PROGRAM, *(sys.orig_argv[1:] if sys.platform == "darwin" else [])])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.requested_files.append(Path(event.file()))
            self.file_requested.emit()
            return True
        return super().event(event)


class OpenRequests(QObject):
    """Opens the requested files as if they were dropped on the window, once it takes input."""

    def __init__(
        self, app: Application, window: QWidget, state: "State", opening: "Opening"
    ) -> None:
        super().__init__(window)
        self._app, self._state, self._opening = app, state, opening
        # Files that are opened together come as separate events, which the short wait gathers.
        self._timer = QTimer(self, singleShot=True, interval=_WAIT_MILLISECONDS)
        self._timer.timeout.connect(self._open)
        app.file_requested.connect(self._timer.start)
        if app.requested_files:
            self._timer.start()

    def _open(self) -> None:
        from explorer.project.loading import LoadRequest  # The application starts without it.

        if self._state.worker.waiting or self._app.activeModalWidget():
            self._timer.start()
            return
        paths, self._app.requested_files = self._app.requested_files, []
        self._opening.open(LoadRequest(paths))
