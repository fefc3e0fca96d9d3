"""Texts that share a place, drawn as a pie of their classes with their number."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Floats, Indices
from explorer.corpus.corpus import LabelClass
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import CENTRE, draw_box, width_of, write
from explorer.maps.picture import Piles

_WHOLE_TURN = 360 * 16
_MOST_COUNTS = 60


class Pies:
    def __init__(self, piles: Piles, classes: Indices, styles: Sequence[LabelClass]) -> None:
        """`classes` has each text's place in `styles`, or −1."""
        self.piles, self._styles = piles, (None, *styles)
        self.alone = np.flatnonzero(piles.of_text < 0)
        self.radii: Floats = np.zeros(len(piles.first))
        """As they were last painted."""
        kinds = len(self._styles)
        cells = (piles.of_text * kinds + classes + 1)[piles.of_text >= 0]
        self._counts = np.bincount(cells, minlength=kinds * len(piles.first)).reshape(-1, kinds)

    def members(self, pile: int) -> list[tuple[LabelClass | None, int]]:
        counts = self._counts[pile]
        return [(self._styles[kind], int(counts[kind])) for kind in np.flatnonzero(counts).tolist()]

    def at(self, pixels: Floats, place: QPointF) -> int | None:
        """The pile that covers `place`, given every text's pixels."""
        x, y = pixels[:, self.piles.first]
        over = np.flatnonzero(np.hypot(x - place.x(), y - place.y()) <= self.radii)
        return int(over[-1]) if len(over) else None

    def draw(self, painter: QPainter, box: QRectF, pixels: Floats, least: float) -> None:
        """Area grows with the number, from that of a mark of radius `least`."""
        t, centres, totals = theme(), pixels[:, self.piles.first], self._counts.sum(axis=1)
        gaps = np.hypot(*(centres[:, 1:] - centres[:, :1]))
        largest = min(max(0.6 * gaps.min(initial=np.inf), t.px(14)), t.px(30))
        growth = min(least**2, max(0.0, largest**2 - least**2) / totals[0])
        self.radii = np.sqrt(least**2 + growth * totals)
        for pile, radius in enumerate(self.radii.tolist()):
            disc, start = _square(centres[:, pile], radius), _WHOLE_TURN // 4
            painter.setPen(Qt.PenStyle.NoPen)
            for style, count in self.members(pile):
                span = -round(_WHOLE_TURN * count / totals[pile])
                painter.setBrush(QColor(t.class_colour(style)))
                painter.drawPie(disc, start, span)
                start += span
            painter.setPen(t.pen(t.card, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(disc)
        self._draw_counts(painter, box, centres, totals)

    def _draw_counts(
        self, painter: QPainter, box: QRectF, centres: Floats, totals: Indices
    ) -> None:
        """In a hole in the middle of a pie, or just above one that is too small for that."""
        t, taken = theme(), list[QRectF]()
        font, height = t.font("small"), t.px(14)
        for pile, total in enumerate(totals[:_MOST_COUNTS].tolist()):
            text, radius = f"{total:,}", float(self.radii[pile])
            room = QRectF(0, 0, max(height, width_of(text, font) + t.px(4)), height)
            room.moveCenter(QPointF(*centres[:, pile].tolist()))
            if room.width() + t.px(8) <= 2 * radius:
                draw_box(painter, room, height / 2, t.card)
            else:
                room.translate(0, -radius - height / 2)
            if box.contains(room) and not any(map(room.intersects, taken)):
                taken.append(room)
                write(painter, room, text, t.ink, font, CENTRE)


def _square(centre: Floats, radius: float) -> QRectF:
    return QRectF(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius)
