"""A class's mark: one colour and one shape, the same everywhere."""

import math
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from explorer.corpus.corpus import LabelClass
from explorer.experiment.map_data import MapData
from explorer.gui.theme.theme import theme, translucent

# After the circle: corners, turn in degrees, radius, and the radius of every other corner as a
# share of that. Nine shapes and ten colours give ninety classes a mark of their own.
_POLYGONS = (
    (4, 45, 1.25, 1),
    (3, 0, 1.35, 1),
    (4, 0, 1.3, 1),
    (3, 180, 1.35, 1),
    (10, 0, 1.45, 0.5),
    (5, 0, 1.15, 1),
    (8, 0, 1.5, 0.42),
    (3, 90, 1.35, 1),
)


class Mark(NamedTuple):
    label_class: LabelClass | None
    """None is a text with no class: a grey dot."""
    hollow: bool = False
    """A validation text."""
    crossed: bool = False
    """The model is wrong about it."""


@cache
def _shape(number: int) -> QPainterPath:
    path = QPainterPath()
    if number == 0:
        path.addEllipse(QPointF(), 1, 1)
        return path
    corners, turn, radius, dent = _POLYGONS[number - 1]
    places = []
    for corner in range(corners):
        angle = math.radians(turn + 360 * corner / corners)
        reach = radius * (dent if corner % 2 else 1)
        places.append(QPointF(reach * math.sin(angle), -reach * math.cos(angle)))
    path.addPolygon(QPolygonF(places))
    path.closeSubpath()
    return path


def paint_mark(
    painter: QPainter, centre: QPointF, radius: float, mark: Mark, cross_opacity: float = 1.0
) -> None:
    t, style = theme(), mark.label_class
    colour = t.class_colour(style)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.scale(radius, radius)
    if mark.hollow:
        painter.scale(0.9, 0.9)
        pen = QPen(QColor(colour), 0.42)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.setBrush(QColor(t.card))
    else:
        painter.setPen(QPen(translucent(t.card, 0.7), 0.16))
        painter.setBrush(translucent(colour, 0.88))
    painter.drawPath(_shape(style.slot % (len(_POLYGONS) + 1) if style else 0))
    if mark.crossed:
        painter.setPen(QPen(translucent(t.ink, cross_opacity), 0.3, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QPointF(-1, -1), QPointF(1, 1))
        painter.drawLine(QPointF(-1, 1), QPointF(1, -1))
    painter.restore()


def without_label() -> LabelClass:
    """With several labels a text, the look of a labelled text that lacks the one in focus."""
    return LabelClass("without that label", 3, theme().muted)


def mark_icon(label_class: LabelClass | None) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_mark(painter, QPointF(24, 24), 15, Mark(label_class))
    return QIcon(pixmap)


def sign_colours(data: MapData, scored: int) -> tuple[str, str]:
    """The colours of what lowers and of what raises the score of a column."""
    t, styles = theme(), data.dataset.styles
    if data.problem.shares_a_column:
        return t.class_colour(styles[0]), t.class_colour(styles[1])
    return t.class_colour(None), t.class_colour(styles[scored])
