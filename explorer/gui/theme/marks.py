"""A class's mark: one colour and one shape, the same everywhere."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from explorer.corpus.corpus import LabelClass
from explorer.experiment.map_data import MapData
from explorer.explain.class_styles import sign_styles
from explorer.gui.theme.theme import theme, translucent
from explorer.palette import SHAPES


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
    places = map(QPointF, SHAPES[number][::2], SHAPES[number][1::2])
    path.addPolygon(QPolygonF([*places]))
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
    painter.drawPath(_shape(style.slot % len(SHAPES) if style else 0))
    if mark.crossed:
        painter.setPen(QPen(translucent(t.ink, cross_opacity), 0.3, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QPointF(-1, -1), QPointF(1, 1))
        painter.drawLine(QPointF(-1, 1), QPointF(1, -1))
    painter.restore()


def mark_icon(label_class: LabelClass | None) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_mark(painter, QPointF(24, 24), 15, Mark(label_class))
    return QIcon(pixmap)


def sign_colours(data: MapData, scored: int) -> tuple[str, str]:
    """The colours of what lowers and of what raises the score of a column."""
    lowering, raising = map(theme().class_colour, sign_styles(data, scored))
    return lowering, raising
