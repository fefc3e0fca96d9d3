"""The probability that smoothing moves from the seen words to the unseen."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.gui.phrasing import percent
from explorer.gui.theme import theme
from explorer.gui.widgets.painted import LEFT, RIGHT, width_of, write
from explorer.insight.next_word import NextWord


def unseen_colour() -> str:
    return theme().series[2]


class MassStrips(QWidget):
    """All the probability after a context as a strip, before and after smoothing."""

    def __init__(self) -> None:
        super().__init__()
        self._found: NextWord | None = None
        self.setFixedHeight(theme().px(62))

    def show_mass(self, found: NextWord) -> None:
        self._found = found
        self.setAccessibleDescription(f"The unseen words get {percent(found.moved)}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (found := self._found):
            return
        t = theme()
        left, font = t.px(58), t.font(bold=True)
        strips = (
            ("Before", found.counts / max(1, found.total), t.muted),
            ("After", found.smoothed, t.accent),
        )
        with QPainter(self) as painter:
            for place, (name, mass, colour) in enumerate(strips):
                box = QRectF(left, place * t.px(32), self.width() - left, t.px(28))
                write(painter, QRectF(t.px(8), box.top(), left, box.height()), name, t.muted)
                painter.fillRect(box, QColor(t.sunken))
                seen, unseen = mass[found.counts > 0].sum(), mass[found.counts == 0].sum()
                cut = box.width() * seen
                for part, ink, text, side in (
                    (box.adjusted(0, 0, cut - box.width(), 0), colour, f"seen {seen:.1%}", LEFT),
                    (box.adjusted(cut, 0, 0, 0), unseen_colour(), f"unseen {unseen:.1%}", RIGHT),
                ):
                    if side == LEFT or unseen:
                        painter.fillRect(part, QColor(ink))
                        if width_of(text, font) + t.px(12) < part.width():
                            room = part.adjusted(t.px(6), 0, -t.px(6), 0)
                            write(painter, room, text, t.on_accent, font, side)
