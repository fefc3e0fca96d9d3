"""What several panels show, worked out once for all of them."""

from typing import Self

from PySide6.QtCore import QEvent, QObject, Qt, Signal, SignalInstance
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from explorer.gui.state.job_cache import JobCache
from explorer.gui.state.state import State
from explorer.gui.widgets.view import View


class Source(QObject):
    """There is one of each kind for a state. It works only while one of its views is in sight.

    So a panel needs no tab around it, and can be built by itself for a slide. A subclass takes
    only the state as its argument, and keeps what `update` finds in attributes for views to read.
    """

    changed = Signal()
    drops_outdated_jobs = True
    """If False they finish, so that a picture of short jobs keeps up with a dragged slider."""

    def __init__(self, state: State, *watched: SignalInstance, quiet: bool = False) -> None:
        super().__init__(state)
        self.state = state
        self.jobs = JobCache(state.worker, type(self).__name__, self.invalidate, quiet=quiet)
        self._views: list[QWidget] = []
        self._stale = True
        for signal in watched:
            signal.connect(self.invalidate)

    @classmethod
    def of(cls, state: State) -> Self:
        """For code that reads or commands the source, but gives it no reason to work."""
        found = state.findChild(cls, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return found or cls(state)

    @classmethod
    def needed_by(cls, view: View) -> Self:
        """The source for the view's state, which now works while that view is in sight."""
        source = cls.of(view.state)
        source._views = [*filter(isValid, source._views), view]
        view.installEventFilter(source)
        return source

    @classmethod
    def shown_in(cls, view: View) -> Self:
        """Like `needed_by`, but the view is also refreshed whenever the source changes."""
        source = cls.needed_by(view)
        source.changed.connect(view.invalidate)
        return source

    def update(self) -> None:
        """Ask `jobs` for everything that the views need now."""
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self._in_sight()
        if not self._stale:
            with self.jobs.asking():
                self.update()
            self.changed.emit()
            if self.drops_outdated_jobs and not self.state.player.playing:
                self.jobs.drop_if_unwanted()

    def pause(self) -> None:
        """No view is in sight any more."""
        self.jobs.pause()
        self._stale = True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self._stale:
            self.invalidate()
        elif event.type() == QEvent.Type.Hide and not self._in_sight():
            self.pause()
        return False

    def _in_sight(self) -> bool:
        return any(isValid(view) and view.isVisible() for view in self._views)
