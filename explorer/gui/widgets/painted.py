"""Text that changes every frame. A label would have the whole window laid out again each time."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.theme import Size, theme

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
        text, Qt.TextElideMode.ElideRight, int(box.width()) + 2
    )
    painter.drawText(box, int(align) | int(Qt.TextFlag.TextDontClip), fitted)


def write_message(painter: QPainter, within: QRect, text: str) -> None:
    """What an empty picture says in its place."""
    painter.setFont(theme().font())
    painter.setPen(QColor(theme().muted))
    painter.drawText(
        within.adjusted(20, 0, -20, 0), int(CENTRE) | int(Qt.TextFlag.TextWordWrap), text
    )


def draw_focus(painter: QPainter, box: QRectF) -> None:
    """A frame around what has the keyboard."""
    pen = theme().pen(theme().accent, 2)
    inset = pen.widthF() / 2
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(inset, inset, -inset, -inset))


def width_of(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


class Readout(QWidget):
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

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (
            self.tip or width_of(self.text, self.font()) > self.width()
        ):
            QToolTip.showText(event.globalPos(), as_tooltip(self.tip or self.text), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = theme().font(self._size, bold=self._bold)
        with QPainter(self) as painter:
            write(painter, QRectF(self.rect()), self.text, self._colour, font, self._align)
