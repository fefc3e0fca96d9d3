"""A pyqtgraph plot in the theme, with a layer that is painted in pixels, and its easing."""

import html
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import (
    QAbstractAnimation,
    QEasingCurve,
    QEvent,
    QMarginsF,
    QPointF,
    QRectF,
    Qt,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from explorer.arrays import Floats
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import fill_room
from explorer.gui.widgets.painted import write_message
from explorer.maps.picture import Bounds
from explorer.wording import one_line


class Coordinates(NamedTuple):
    """From a plot's values to its pixels."""

    bounds: Bounds
    box: QRectF

    def pixels(self, x: Any, y: Any) -> Floats:
        """Values, or arrays of values, as (2, ...) pixels."""
        (left, right, bottom, top), box = self
        across, down = box.width() / (right - left), box.height() / (top - bottom)
        return np.array([(x - left) * across + box.left(), (top - y) * down + box.top()])

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(x, y).clip(-1e6, 1e6).tolist())

    def values(self, pixel: QPointF) -> tuple[float, float]:
        (left, right, bottom, top), box = self
        across = (pixel.x() - box.left()) / box.width()
        down = (pixel.y() - box.top()) / box.height()
        return left + across * (right - left), top - down * (top - bottom)


class _Layer(pg.GraphicsObject):
    def __init__(self, plot: "Plot") -> None:
        super().__init__(plot.view)
        self._paint: Callable[[QPainter], None] = plot.paint_layer
        self.setZValue(100)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.save()
        painter.translate(-self.scenePos())
        try:
            self._paint(painter)
        finally:
            painter.restore()


class Plot(pg.PlotWidget):
    """pyqtgraph gives the axes, zooming and panning, and any of its items can be added.

    What changes every frame is quicker painted by `draw` than kept in items.
    """

    clicked = Signal(QPointF)

    def __init__(self, name: str, *, zoom: bool = False) -> None:
        t = theme().for_print()
        super().__init__(background=t.card, enableMenu=False)
        self.pointer: QPointF | None = None
        """Where the mouse is, in pixels."""
        self.message = ""
        """Shown in place of the plot: an empty panel says what to do next."""
        self._pressed_at = QPointF()
        self.axis_names = ("", "")
        self._bare = False
        """With no axes, there is nothing for pyqtgraph to paint."""
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        fill_room(self)
        self.setMinimumSize(t.px(90), t.px(45))
        self.plotItem.hideButtons()
        self._headroom = 0
        self.view: pg.ViewBox = self.plotItem.vb
        self.view.disableAutoRange()
        self.view.setMouseEnabled(zoom, zoom)
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(t.pen(t.line))
            axis.setTextPen(t.pen(t.muted))
            axis.setStyle(tickFont=t.font("small"), tickLength=3, maxTickLevel=0, maxTextLevel=0)
            axis.enableAutoSIPrefix(False)
            axis.label.setFont(t.font("small"))
            axis.setTickDensity(1.3)
        self._size_axes()
        self._layer = _Layer(self)

    @property
    def coords(self) -> Coordinates:
        (left, right), (bottom, top) = self.view.viewRange()
        box = self.view.mapRectToScene(self.view.rect())
        box.setSize(box.size().expandedTo(QRectF(0, 0, 1, 1).size()))
        return Coordinates(Bounds(left, right, bottom, top), box)

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        """Paint over the items, in pixels."""

    def redraw(self) -> None:
        self.viewport().update()

    def show_bounds(self, bounds: Bounds) -> None:
        if [list(bounds[:2]), list(bounds[2:])] != self.view.viewRange():
            # Hidden axes need not hear of it.
            self.view.blockSignals(self._bare)
            self.view.setRange(xRange=bounds[:2], yRange=bounds[2:], padding=0)
            self.view.blockSignals(False)

    def show_message(self, message: str) -> None:
        if message != self.message:
            self.message = message
            self.plotItem.setVisible(not message)
            self.redraw()

    def name_axes(self, across: str, up: str) -> None:
        if (across, up) != self.axis_names:
            self.axis_names = (across, up)
            for side, title in (("bottom", across), ("left", up)):
                # pyqtgraph reads a title as HTML.
                self.plotItem.getAxis(side).setLabel(
                    html.escape(one_line(title, 60)), color=theme().muted
                )
            self._size_axes()

    def set_ticks(self, side: str, ticks: list[tuple[Any, str]]) -> None:
        self.plotItem.getAxis(side).setTicks([ticks])

    def leave_headroom(self) -> None:
        """For the label of a tick at the very top."""
        self._headroom = theme().px(7)
        self._size_axes()

    def leave_margins(self, margins: QMarginsF) -> None:
        """For a plot that paints its own scales."""
        sides = margins.left(), margins.top(), margins.right(), margins.bottom()
        self.plotItem.layout.setContentsMargins(*sides)
        self.plotItem.layout.activate()

    def hide_axes(self) -> None:
        self._bare = True
        for side in ("bottom", "left"):
            self.plotItem.hideAxis(side)

    def paint_layer(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, self.coords)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._bare and not self.message:
            with QPainter(self.viewport()) as painter:
                self.paint_layer(painter)
            return
        super().paintEvent(event)
        if self.message:
            with QPainter(self.viewport()) as painter:
                write_message(painter, self.rect(), self.message)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position() - self._pressed_at).manhattanLength() < 5
        if still and event.button() == Qt.MouseButton.LeftButton and not self.message:
            self.clicked.emit(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(event.position() if self.coords.box.contains(event.position()) else None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(None)

    def _point_at(self, pixel: QPointF | None) -> None:
        self.pointer = pixel
        self.redraw()

    def _size_axes(self) -> None:
        """Fixed sizes keep the picture from shifting as the tick labels change."""
        across, up = self.axis_names
        self.plotItem.getAxis("left").setWidth(theme().px(56 if up else 40))
        self.plotItem.getAxis("bottom").setHeight(theme().px(36 if across else 22))
        # pyqtgraph lets a title's descenders hang below its axis.
        self.plotItem.layout.setContentsMargins(
            0, self._headroom, 0, theme().px(2) if across else 0
        )
        self.plotItem.layout.activate()  # A handout has no event loop to do this later.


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
