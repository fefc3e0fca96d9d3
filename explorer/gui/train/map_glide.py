"""The map during a step: the old boundary until the update, then a glide to the new one."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from explorer.experiment.snapshot import Snapshot
from explorer.gui.state import State
from explorer.work import in_one_go

_JOB = "map inside a step"
_GLIDE_MILLISECONDS = 700
_SMALL_MAP = 200_000
"""Multiplications. So few are done at once, and the new boundary never flashes before the old."""


def _between(snapshot: Snapshot, share: float) -> Snapshot:
    assert snapshot.record is not None
    before, after = snapshot.record.before, snapshot.record.after
    return snapshot.redrawn(
        (1 - share) * before.matrix() + share * after.matrix(),
        (1 - share) * before.biases() + share * after.biases(),
    )


class MapGlide(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self._state = state
        self._snapshot: Snapshot | None = None
        self._updated = False
        self.glide = QVariantAnimation(self)
        self.glide.setStartValue(0.0)
        self.glide.setEndValue(1.0)
        self.glide.setDuration(_GLIDE_MILLISECONDS)
        self.glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.glide.valueChanged.connect(self._glided)
        self.glide.finished.connect(self._let_go)

    def follow(self, *, updated: bool) -> None:
        """While the run moves, or if weights were just set by hand, the map is left to itself."""
        player, snapshot = self._state.player, self._state.snapshot
        still = not player.playing and player.catching_up is None
        own = snapshot and snapshot.record and not snapshot.set_by_hand
        self._show(snapshot if still and own else None, updated)

    def release(self) -> None:
        self._show(None, updated=False)

    def _show(self, snapshot: Snapshot | None, updated: bool) -> None:
        old = self._snapshot
        if snapshot is old and updated == self._updated:
            return
        self._snapshot, self._updated = snapshot, updated
        self.glide.stop()
        if snapshot is None:
            if old is not None:
                self._let_go()
        elif not updated:
            self._draw(snapshot, 0.0)
        elif old and old.plan is snapshot.plan and snapshot.step - old.step in (0, 1):
            self._draw(snapshot, 0.0)
            self.glide.start()
        else:
            self._let_go()

    def _glided(self, share: float) -> None:
        if self._snapshot and _JOB not in self._state.worker.jobs:
            self._draw(self._snapshot, share)

    def _draw(self, snapshot: Snapshot, share: float) -> None:
        worker, work = self._state.worker, in_one_go(lambda: _between(snapshot, share), "Drawing")
        worker.submit(_JOB, work, self._state.scene.show_preview, quiet=True)
        if snapshot.atlas.inputs.nnz * len(snapshot.bias) + snapshot.weights.size < _SMALL_MAP:
            worker.complete(_JOB)

    def _let_go(self) -> None:
        self._state.worker.drop(_JOB)
        self._state.scene.show_preview(None)
