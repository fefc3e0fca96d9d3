"""Moving a two-class boundary by hand, when the map's axes are the model's whole input."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from explorer.arrays import Floats
from explorer.engine.plan import SetWeight
from explorer.engine.task import TwoClasses
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import is_exporting
from explorer.gui.plots.map.plot import MapPlot
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.points import nearest
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import draw_box


def can_drag(snapshot: Snapshot | None) -> bool:
    if snapshot is None or snapshot.dataset.input_plane is None:
        return False
    settings = snapshot.settings
    if settings.hidden or settings.average or not settings.bias:
        return False
    task = snapshot.problem.task
    return isinstance(task, TwoClasses) and 0 < task.threshold < 1


class BoundaryDrag(QObject):
    """Three handles: an outer one turns the line about the other, and the middle one shifts it."""

    grabbed = Signal()
    moved = Signal(list)
    released = Signal()

    def __init__(self, plot: MapPlot) -> None:
        super().__init__(plot)
        self._plot = plot
        self._held: int | None = None
        self._ends: Floats = np.zeros((2, 2))
        self._length = 1.0
        plot.viewport().installEventFilter(self)
        plot.overlays.append(self._draw)

    def handles(self, coords: Coordinates) -> Floats | None:
        """(2, 3) pixels. With no boundary in view, they wait upright in the middle of the map."""
        snapshot = self._plot.snapshot
        if snapshot is None or not can_drag(snapshot):
            return None
        ends = self._ends if self._held is not None else _ends_in_view(snapshot, coords)
        return coords.pixels(*np.array([ends[0], ends.mean(axis=0), ends[1]]).T)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        coords, snapshot = self._plot.coords, self._plot.snapshot
        if snapshot is None or (handles := self.handles(coords)) is None:
            if self._held is not None:
                self._held = None
                self.released.emit()
            return False
        if event.type() == QEvent.Type.MouseButtonPress:
            self._ends = _ends_in_view(snapshot, coords)
            self._held = nearest(handles, event.position())
            self._length = float(np.linalg.norm(_line(snapshot)[0])) or 1.0
            if self._held is not None:
                self.grabbed.emit()
        elif self._held is not None and event.type() == QEvent.Type.MouseMove:
            self._drag(snapshot, self._held, np.array(coords.values(event.position())))
        elif self._held is not None and event.type() == QEvent.Type.MouseButtonRelease:
            self._held = None
            self.released.emit()
            self._plot.redraw()
            return True
        return self._held is not None

    def _drag(self, snapshot: Snapshot, handle: int, place: Floats) -> None:
        if handle == 1:
            self._ends = self._ends + place - self._ends.mean(axis=0)
        else:
            self._ends[handle // 2] = place
        along = self._ends[1] - self._ends[0]
        if not (span := np.linalg.norm(along)):
            return
        # The weights keep their length, so the model stays as sure as it was.
        normal = np.array([along[1], -along[0]]) / span * self._length
        cutoff = snapshot.map_layout.axes.cutoff
        values = [*normal.tolist(), cutoff - float(normal @ self._ends[0])]
        problem = snapshot.problem
        shares = [1.0] if len(problem.columns) == 1 else [-0.5, 0.5]
        self.moved.emit(
            [
                SetWeight(feature=feature, column=column, value=share * value)
                for column, share in zip(problem.columns, shares, strict=True)
                for feature, value in zip([*problem.features, None], values, strict=True)
            ]
        )

    def _draw(self, painter: QPainter, coords: Coordinates) -> None:
        """As the grips of a slider, so that none can be taken for a text or a centroid."""
        if (handles := self.handles(coords)) is None or not self._plot.shows_step or is_exporting():
            return
        t, along = theme(), QLineF(*handles[:, ::2].T.ravel().tolist())
        painter.setPen(t.pen(t.faint, 1, dashed=True))
        if self._plot.snapshot and self._plot.snapshot.untrained:
            painter.drawLine(along)
        for x, y in handles.T.tolist():
            painter.save()
            painter.translate(x, y)
            painter.rotate(-along.angle())
            painter.scale(t.scale, t.scale)
            draw_box(painter, QRectF(-11, -4.5, 22, 9), 3, t.card, t.pen(t.ink, 1 / t.scale))
            painter.drawLines([QLineF(at, -2, at, 2) for at in (-4, 0, 4)])
            painter.restore()


def _line(snapshot: Snapshot) -> tuple[Floats, float]:
    """The boundary as w·x + b = 0: the second class against the first, less the threshold."""
    signs = [1.0] if len(snapshot.bias) == 1 else [-1.0, 1.0]
    return snapshot.weights @ signs, float(snapshot.bias @ signs) - snapshot.map_layout.axes.cutoff


def _ends_in_view(snapshot: Snapshot, coords: Coordinates) -> Floats:
    """(2 ends, 2): two places on the boundary, ordered so that the second class is on the right."""
    (normal, offset), corners = _line(snapshot), coords.bounds.corners()
    scores, following = corners @ normal + offset, np.roll(corners, -1, axis=0)
    crossed = np.flatnonzero((scores > 0) != (np.roll(scores, -1) > 0))
    if len(crossed) == 2:
        shares = scores[crossed] / (scores[crossed] - np.roll(scores, -1)[crossed])
        ends = corners[crossed] + shares[:, None] * (following - corners)[crossed]
        ends = ends if (ends[1] - ends[0]) @ [-normal[1], normal[0]] > 0 else ends[::-1]
    else:
        ends = (corners + following)[[0, 2]] / 2
    return np.array([0.8 * ends[0] + 0.2 * ends[1], 0.2 * ends[0] + 0.8 * ends[1]])
