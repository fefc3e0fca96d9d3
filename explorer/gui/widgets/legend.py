"""A row of marks or line samples with their names."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import Painted, width_of, write
from explorer.wording import one_line

_GAP = 11
_SMALLEST_GAP = 5
_LENGTHS = range(160, 39, -5)
"""A name is cut to the first of these lengths at which every entry fits, or else to the last."""


class Ring(NamedTuple):
    pen: QPen


class Entry(NamedTuple):
    sign: Mark | Ring | QPen
    text: str
    tip: str = ""
    """What the tooltip says in place of `text`."""


class Legend(Painted):
    """Entries that do not fit are counted at the end, and named in the tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.setFixedHeight(theme().px(18))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            names = ", ".join(entry.text for entry in entries)
            tips = ", ".join(entry.tip or entry.text for entry in entries)
            self.setToolTip(as_tooltip(one_line(tips, 1500)))
            self.setAccessibleName(f"Legend: {names}")
            self.update()

    def holds(self, entries: Sequence[Entry]) -> bool:
        return self._fits(entries, _LENGTHS[-1])

    def _fits(self, entries: Sequence[Entry], longest: int) -> bool:
        return self._gap([_width(entry, longest) for entry in entries]) >= theme().px(_SMALLEST_GAP)

    def _gap(self, widths: Sequence[float]) -> float:
        """The widest gap that the entries leave room for."""
        return (self.width() - sum(widths)) / max(len(widths) - 1, 1)

    def _longest(self) -> int:
        if not self.holds(self.entries):
            return _LENGTHS[-1]
        return next(length for length in _LENGTHS if self._fits(self.entries, length))

    def paint(self, painter: QPainter) -> None:
        t, height = theme(), self.height()
        font, left, longest = t.font("small"), 0.0, self._longest()
        widths = [_width(entry, longest) for entry in self.entries]
        if (widest_gap := self._gap(widths)) >= t.px(_SMALLEST_GAP):
            room, gap = math.inf, min(widest_gap, t.px(_GAP))
        else:
            room, gap = self.width() - t.px(60), t.px(_GAP)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, (entry, width) in enumerate(zip(self.entries, widths, strict=True)):
            if left + width > room:
                box = QRectF(left, 0, self.width() - left, height)
                more = f"+{len(self.entries) - index} more" if index else ""
                write(painter, box, more, t.muted, font)
                return
            _paint_sign(painter, QPointF(left + t.px(7), height / 2), entry.sign)
            box = QRectF(left + _indent(entry), 0, width, height)
            write(painter, box, one_line(entry.text, longest), t.ink, font)
            left += width + gap


def _indent(entry: Entry) -> int:
    return theme().px(18 if isinstance(entry.sign, QPen) else 16)


def _width(entry: Entry, longest: int) -> float:
    return _indent(entry) + width_of(one_line(entry.text, longest), theme().font("small"))


def _paint_sign(painter: QPainter, centre: QPointF, sign: Mark | Ring | QPen) -> None:
    reach = theme().px(6)
    if isinstance(sign, Mark):
        paint_mark(painter, centre, 0.7 * reach, sign)
    elif isinstance(sign, Ring):
        painter.setPen(sign.pen)
        painter.drawEllipse(centre, reach - 0.5, reach - 0.5)
    else:
        painter.setPen(sign)
        painter.drawLine(QLineF(centre - QPointF(reach, 0), centre + QPointF(reach, 0)))
