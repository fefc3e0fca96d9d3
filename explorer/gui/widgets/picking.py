"""Painted lists whose lines can be picked, by the mouse or by the arrow keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.arrays import Floats
from explorer.gui.widgets.basics import ENTER_KEYS, scroller_of
from explorer.gui.widgets.painted import draw_focus

_MOVES = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def arrow_of(event: QKeyEvent) -> tuple[int, int] | None:
    """(across, down), if the key is an arrow."""
    return _MOVES.get(Qt.Key(event.key()))


def next_towards(pixels: Floats, start: QPointF, way: tuple[int, int]) -> int | None:
    """Which of (2, points) comes next from `start`: the nearest, favouring those straight ahead."""
    x, y = pixels[0] - start.x(), pixels[1] - start.y()
    ahead, aside = way[0] * x + way[1] * y, np.abs(way[1] * x - way[0] * y)
    costs = np.where(ahead > 0.01, ahead + 2 * aside, np.inf)
    return int(costs.argmin()) if np.isfinite(costs).any() else None


class Picking(QWidget):
    """Tab gives it the keys. The arrows then move a frame from line to line, and Enter picks."""

    clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._cursor = QPointF()
        """A place, not a line's number, since the lines change as the run plays."""
        self.setMouseTracking(True)

    def targets(self) -> Sequence[tuple[QRectF, Any]]:
        """The lines that can be picked, each with what `clicked` reports for it."""
        raise NotImplementedError

    def paint(self, painter: QPainter, area: QRect) -> None:
        raise NotImplementedError

    def take_keys(self, wanted: bool) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if wanted else Qt.FocusPolicy.NoFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter, event.rect())
            if self.hasFocus() and (target := self._at_cursor()):
                draw_focus(painter, target[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        idle = self._key_at(event.position()) is None
        self.setCursor(Qt.CursorShape.ArrowCursor if idle else Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._key_at(event.position())
        if key is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        target, way = self._at_cursor(), arrow_of(event)
        if target and way:
            boxes = [box for box, _ in self.targets()]
            corners = np.array([[box.left(), box.top()] for box in boxes]).T
            if (place := next_towards(corners, target[0].topLeft(), way)) is not None:
                self._move_to(boxes[place])
        elif target and event.key() in ENTER_KEYS:
            self.clicked.emit(target[1])
        else:
            super().keyPressEvent(event)

    def _key_at(self, place: QPointF) -> Any:
        return next((key for box, key in self.targets() if box.contains(place)), None)

    def _at_cursor(self) -> tuple[QRectF, Any] | None:
        def distance(target: tuple[QRectF, Any]) -> float:
            return (target[0].topLeft() - self._cursor).manhattanLength()

        return min(self.targets(), key=distance, default=None)

    def _move_to(self, box: QRectF) -> None:
        self._cursor = box.topLeft()
        if area := scroller_of(self):
            area.ensureVisible(0, round(box.center().y()), 0, round(2.5 * box.height()))
        self.update()
