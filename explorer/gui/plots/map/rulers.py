"""The map's scales, painted directly because pyqtgraph's axes would slow every frame."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from explorer.charts import round_ticks
from explorer.gui.plots.plot import Coordinates
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.painted import CENTRE, RIGHT, width_of, write, write_upwards
from explorer.maps.picture import Picture
from explorer.wording import brief, one_line

_PROBABILITIES = (0.9, 0.1, 0.99, 0.01, 0.75, 0.25, 0.999, 0.001, 0.98, 0.02, 0.9999, 0.0001)
"""Where two labels would touch, the earlier is kept."""


def margins_for(picture: Picture) -> QMarginsF:
    """The room around the map. It does not depend on the loss, so that no text shifts with it."""
    t = theme()
    if picture.is_round:
        return QMarginsF()
    ticks = max(t.px(26), width_of("−0.5", t.font("small")))
    left = t.px(20) + ticks if picture.shape == "plane" else t.px(18)
    return QMarginsF(left, t.px(19) * picture.texts_move, 0, t.px(34))


def look_of(picture: Picture) -> object:
    """All that its rulers depend on."""
    return picture.shape, picture.texts_move, picture.axis_names, picture.shaded, _counts(picture)


def _counts(picture: Picture) -> bool:
    """Whether the axes hold whole numbers."""
    return picture.shape == "plane" and not np.any(picture.points[:, :200] % 1)


def draw_rulers(painter: QPainter, coords: Coordinates, picture: Picture, positive: str) -> None:
    """`positive` is the class whose probability rises to the right."""
    if picture.is_round:
        return
    assert picture.axis_names is not None
    t, box, (left, right, bottom, top) = theme(), coords.box, coords.bounds
    font, line = t.font("small"), t.px(15)
    whole = _counts(picture)
    for value in round_ticks(left, right, box.width() / t.px(62), whole):
        _mark(painter, coords.point(value, bottom), brief(value), 1)
    if picture.shape == "plane":
        for value in round_ticks(bottom, top, box.height() / t.px(36), whole):
            y = coords.point(left, value).y()
            painter.setPen(t.pen(t.faint))
            painter.drawLine(QLineF(box.left() - 3, y, box.left(), y))
            room = QRectF(line, y - line / 2, box.left() - line - 5, line)
            write(painter, room, brief(value, 3), t.muted, font, RIGHT)
    elif picture.texts_move and picture.shaded:
        _draw_probabilities(painter, coords, positive)

    across, up = (one_line(name, 80) for name in picture.axis_names)
    room = QRectF(box.left(), box.bottom() + t.px(18), box.width(), line)
    write(painter, room, across, t.ink, font, CENTRE)
    colour = t.ink if picture.shape == "plane" else t.muted
    if picture.shape == "plane" or width_of(up, font) <= box.height():
        write_upwards(painter, QRectF(0, box.top(), line, box.height()), up, colour)


def draw_circles(painter: QPainter, coords: Coordinates) -> None:
    """A round map's scale: circles about the centre, each with its radius."""
    t, centre, font = theme(), coords.point(0, 0), theme().font("small")
    half = (coords.bounds.top - coords.bounds.bottom) / 2
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for radius in round_ticks(half / 100, half, 2.2, whole=False):
        corner = coords.point(radius, radius)
        down = centre.y() - corner.y()
        painter.setPen(t.pen(translucent(t.ink, 0.16), 1 / t.scale / t.weight))
        painter.drawEllipse(centre, corner.x() - centre.x(), down)
        room = QRectF(centre.x() + t.px(5), centre.y() - down + 1, t.px(50), t.px(15))
        write(painter, room, brief(radius), t.muted, font)


def _draw_probabilities(painter: QPainter, coords: Coordinates, positive: str) -> None:
    t, taken = theme(), list[tuple[float, float]]()
    labels = {0.5: f"p({one_line(positive, 16)}) = 0.5"} | {p: brief(p) for p in _PROBABILITIES}
    for probability, text in labels.items():
        place = coords.point(math.log(probability / (1 - probability)), coords.bounds.top)
        x, half = place.x(), width_of(text, t.font("small")) / 2 + t.px(4)
        inside = coords.box.left() <= x - half and x + half <= coords.box.right()
        if inside and all(abs(x - other) > half + reach for other, reach in taken):
            taken.append((x, half))
            _mark(painter, place, text, -1)


def _mark(painter: QPainter, place: QPointF, text: str, down: int) -> None:
    """A tick on the lower (1) or upper (−1) edge, with its label."""
    t = theme()
    painter.setPen(t.pen(t.faint))
    painter.drawLine(place, place + QPointF(0, 3 * down))
    room = QRectF(0, 0, t.px(240), t.px(15))
    room.moveCenter(place + QPointF(0, t.px(11) * down))
    write(painter, room, text, t.muted, t.font("small"), CENTRE)
