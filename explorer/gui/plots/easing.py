"""Easing from what was drawn to what is to be drawn."""

from typing import Generic, TypeVar

from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QVariantAnimation

from explorer.arrays import Floats
from explorer.gui.plots.plot import Plot

T = TypeVar("T")

_CURVE = QEasingCurve(QEasingCurve.Type.OutCubic)


class Easing(QVariantAnimation, Generic[T]):
    """Repaints a plot while it runs. Once it has stopped, only the new picture is left."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._origin: T | None = None
        self._wait = 0.0
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.valueChanged.connect(plot.redraw)
        self.stateChanged.connect(plot.redraw)

    def begin(self, origin: T, seconds: float, wait: float = 0.0) -> None:
        """Stay at `origin` for `wait` seconds, then leave it."""
        self.stop()
        self._origin, self._wait = origin, wait / (wait + seconds)
        self.setDuration(round(1000 * (wait + seconds)))
        self.start()

    @property
    def origin(self) -> T | None:
        return self._origin if self.state() == QAbstractAnimation.State.Running else None

    @property
    def share(self) -> float:
        """How much of the way is done."""
        if self.origin is None:
            return 1.0
        elapsed = self.currentTime() / self.duration()
        return _CURVE.valueForProgress(max(0.0, elapsed - self._wait) / (1 - self._wait))

    def between(self, start: Floats, end: Floats) -> Floats:
        return start + self.share * (end - start)
