"""The base of the sources that the closer looks show."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from PySide6.QtCore import SignalInstance

from explorer.gui.state.state import State
from explorer.gui.widgets.source import Source
from explorer.work import Work

T = TypeVar("T")


class LookSource(Source):
    """Follows the run and the scene. It keeps nothing while its look is out of sight."""

    drops_outdated_jobs = False

    def __init__(self, state: State, *watched: SignalInstance, quiet: bool = False) -> None:
        super().__init__(
            state, state.player.frame_shown, state.scene.changed, *watched, quiet=quiet
        )
        self._refusal = ""

    @property
    def stopped(self) -> str:
        """Why the last answer that was asked for will not come."""
        return self.jobs.stopped or self._refusal

    def newest(self, topic: str, key: Hashable, make: Callable[[], Work[T]]) -> T | None:
        answer = self.jobs.newest(topic, key, make)
        self._refusal = self.jobs.refusal(key, topic)
        return answer

    def clear(self) -> None:
        """Let go of what was found, and of anything that the look has put on the map."""
        raise NotImplementedError

    def pause(self) -> None:
        super().pause()
        self.jobs.clear()
        self.clear()
