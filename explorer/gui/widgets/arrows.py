"""Moving among painted things by the arrow keys."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from explorer.arrays import Floats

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
