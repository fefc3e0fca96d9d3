"""The label keys, as buttons beside the text."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from explorer.corpus.corpus import LabelClass, Labels
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.labelling import answer_name
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import CENTRE, draw_box, width_of, write

MOST_KEYS = 10


class LabelKey(NamedTuple):
    cap: str
    answer: Labels
    label_class: LabelClass | None
    held: bool
    """The text has this answer already."""


def paint_cap(painter: QPainter, left: float, middle: float, key: str) -> float:
    """A key as on a keyboard. Returns its right edge."""
    t, font = theme(), theme().font("small", bold=True)
    width = max(t.px(21), round(width_of(key, font)) + t.px(12))
    cap = QRectF(left + 0.5, round(middle - t.px(21) / 2) + 0.5, width, t.px(21))
    if key:
        draw_box(painter, cap, 5, t.card, t.pen(t.faint))
        write(painter, cap, key, t.ink, font, CENTRE)
    return cap.right()


class _KeyButton(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.key = LabelKey("", None, None, False)
        self.setFixedHeight(theme().px(44))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        t, key, box = theme(), self.key, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        ground = t.accent_wash if key.held else t.sunken if self.underMouse() else t.card
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, box, 9, ground, t.pen(t.accent if key.held else t.line))
            left = paint_cap(painter, t.px(11), box.center().y(), key.cap) + t.px(10)
            if key.label_class:
                centre = QPointF(left + t.px(7), box.center().y())
                paint_mark(painter, centre, t.px(6), Mark(key.label_class))
                left += t.px(23)
            room = box.adjusted(left, 0, -t.px(8), 0)
            write(painter, room, answer_name(key.answer), t.ink, t.font("large"))


class KeyPad(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.keys: list[LabelKey] = []
        self.buttons = [_KeyButton() for _ in range(MOST_KEYS)]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(theme().px(8))
        for place, each in enumerate(self.buttons):
            each.clicked.connect(partial(self._clicked, place))
            each.setParent(self)

    def show_keys(self, keys: list[LabelKey], room_for: int) -> None:
        """`room_for` keys fix the pad's shape, so that it stays still while a name is typed."""
        across = max(1, room_for) if room_for <= 4 else 3 if room_for <= 9 else 4
        down, gap = -(-room_for // across), self._grid.spacing()
        self.setFixedHeight(max(0, down * (self.buttons[0].height() + gap) - gap))
        self.keys = keys[:room_for]
        for place, each in enumerate(self.buttons):
            self._grid.removeWidget(each)
            self._grid.setColumnStretch(place, int(place < across))
            self._grid.setRowStretch(place, int(place < down))
            if place < len(self.keys):
                each.key = keys[place]
                each.setAccessibleName(answer_name(each.key.answer))
                each.setToolTip(as_tooltip(each.accessibleName()))
                self._grid.addWidget(each, *divmod(place, across))
                each.update()
            each.setVisible(place < len(self.keys))

    def _clicked(self, place: int) -> None:
        self.chosen.emit(self.keys[place].answer)
