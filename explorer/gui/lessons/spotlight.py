"""A ring around the one thing that a page points at."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.panels import visible_targets

_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Hide, QEvent.Type.Show)


class Spotlight(QWidget):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner.window())
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.target: QWidget | None = None
        self._name = ""
        # Layouts settle a moment after the page has set the app up.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._place)
        owner.destroyed.connect(self.deleteLater)

    def point_at(self, name: str) -> None:
        self._name = name
        self._soon.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES:
            self._soon.start()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = theme().pen(theme().series[2])
            pen.setWidthF(3)
            painter.setPen(pen)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), 9, 9)

    def _place(self) -> None:
        self.target = target = visible_targets(self.window()).get(self._name)
        self.setVisible(target is not None)
        if target is not None:
            target.installEventFilter(self)
            box = QRect(target.mapTo(self.window(), QPoint()), target.size())
            self.setGeometry(box.adjusted(-6, -6, 6, 6))
            # Covering only its rim, it adds nothing to the painting of what it surrounds.
            self.setMask(
                QRegion(self.rect()).subtracted(QRegion(self.rect().adjusted(8, 8, -8, -8)))
            )
            self.raise_()
