"""Text that changes every frame. A label would have the whole window laid out again each time."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.explain import hints
from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.theme import Size, theme
from explorer.gui.widgets import terms

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    font: QFont | None = None,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """One line of plain text, cut short with an ellipsis if `box` is too narrow."""
    painter.setFont(font or theme().font())
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(
        hints.shown(text), Qt.TextElideMode.ElideRight, int(box.width()) + 2
    )
    painter.drawText(box, int(align) | int(Qt.TextFlag.TextDontClip), fitted)
    for written in terms.recordings:
        place = painter.transform().mapRect(box)
        written.append(terms.WrittenText(fitted, painter.font(), place, align))


def write_message(painter: QPainter, within: QRect, text: str) -> None:
    """What an empty picture says in its place."""
    painter.setFont(theme().font())
    painter.setPen(QColor(theme().muted))
    flags = int(CENTRE) | int(Qt.TextFlag.TextWordWrap)
    painter.drawText(within.adjusted(20, 0, -20, 0), flags, hints.shown(text))


def write_upwards(
    painter: QPainter, box: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    painter.save()
    painter.translate(box.bottomLeft())
    painter.rotate(-90)
    turned = QRectF(0, 0, box.height(), box.width())
    write(painter, turned, text, colour, theme().font("small"), align)
    painter.restore()


def draw_box(
    painter: QPainter, box: QRectF, radius: float, fill: str | QColor, pen: QPen | None = None
) -> None:
    painter.setPen(pen or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, radius, radius)


def move_inside(box: QRectF, within: QRectF) -> None:
    box.moveLeft(max(within.left(), min(box.left(), within.right() - box.width())))
    box.moveTop(max(within.top(), min(box.top(), within.bottom() - box.height())))


def draw_focus(painter: QPainter, box: QRectF) -> None:
    """A frame around what has the keyboard."""
    pen = theme().pen(theme().accent, 2)
    inset = pen.widthF() / 2
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(inset, inset, -inset, -inset))


def width_of(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


class Painted(QWidget):
    """A widget that paints itself, and may have a tooltip for each of its parts."""

    exposed = QRect()
    """The part that is being painted."""

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tip_at(self, place: QPointF) -> str:
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        self.exposed = event.rect()
        with QPainter(self) as painter:
            self.paint(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tip = as_tooltip(self.tip_at(QPointF(event.pos()))) or self.toolTip()
            if tip:
                terms.show_tooltip(event, self, tip, terms.term_at(self, event.pos()))
                return True
        return super().event(event)


class Readout(Painted):
    """One line. It takes the width of `sample` or, with none, whatever room it is given."""

    def __init__(
        self,
        sample: str = "",
        size: Size = "body",
        align: Qt.AlignmentFlag = LEFT,
        *,
        bold: bool = False,
    ) -> None:
        super().__init__()
        self.text, self._colour, self._align = "", theme().ink, align
        self._size, self._bold, self.tip = size, bold, ""
        self.setFont(theme().font(size, bold=bold))
        self._width = round(width_of(sample, self.font())) + 2
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Fixed if sample else policy.Expanding, policy.Fixed)

    def show_text(self, text: str, colour: str | None = None, tip: str = "") -> None:
        self.tip = tip
        shown = (text, colour or theme().ink)
        if shown != (self.text, self._colour):
            self.text, self._colour = shown
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._width, self.fontMetrics().height())

    def tip_at(self, place: QPointF) -> str:
        return self.tip or self.text * (width_of(self.text, self.font()) > self.width())

    def paint(self, painter: QPainter) -> None:
        font = theme().font(self._size, bold=self._bold)
        write(painter, QRectF(self.rect()), self.text, self._colour, font, self._align)
