"""Holding the map and the weights at the start of a step, until its update is shown."""

from PySide6.QtCore import QObject

from explorer.experiment.snapshot import SMALL_MAP, Snapshot
from explorer.gui.state.state import State
from explorer.work import in_one_go

_JOB = "map inside a step"


class BeforeUpdate(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._held: Snapshot | None = None

    def follow(self, *, updated: bool) -> None:
        """While the run moves, or if weights were just set by hand, the map is left to itself."""
        player, snapshot = self._state.player, self._state.snapshot
        paused = not player.playing and player.catching_up is None
        if updated or not (paused and snapshot and snapshot.record) or snapshot.set_by_hand:
            self.release()
        elif snapshot is not self._held:
            self._held, worker = snapshot, self._state.worker
            if snapshot.multiplications <= SMALL_MAP:
                # Cheap enough to do at once, so that the new map never flashes up first.
                worker.drop(_JOB)
                self._state.scene.show_preview(snapshot.before_update())
            else:
                work = in_one_go(snapshot.before_update, "Drawing")
                worker.submit(_JOB, work, self._state.scene.show_preview, quiet=True)

    def release(self) -> None:
        if self._held is not None:
            self._held = None
            self._state.worker.drop(_JOB)
            self._state.scene.show_preview(None)
