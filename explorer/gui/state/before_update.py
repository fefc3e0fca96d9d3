"""Holding the map and the weights at the start of a step, until its update is shown."""

from PySide6.QtCore import QObject

from explorer.experiment.snapshot import SMALL_MAP, Snapshot
from explorer.gui.state.state import State
from explorer.work import in_one_go


class BeforeUpdate(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._held: Snapshot | None = None
        self._shown: Snapshot | None = None
        self._job = f"map before the update, for {type(parent).__name__}"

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
                worker.drop(self._job)
                self._show(snapshot.before_update())
            else:
                work = in_one_go(snapshot.before_update, "Drawing")
                worker.submit(self._job, work, self._show, quiet=True)

    def release(self) -> None:
        if self._held is not None:
            self._held = None
            self._state.worker.drop(self._job)
            # Another panel may have taken the map over already.
            if self._state.scene.preview is self._shown:
                self._show(None)

    def _show(self, preview: Snapshot | None) -> None:
        self._shown = preview
        self._state.scene.show_preview(preview)
