"""What a widget writes, caught as it is painted; and what of it is too small or cut off."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPaintDevice, QPaintEngine, QPainter
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QLabel, QScrollArea, QWidget

from explorer.gui.export.rendering import paint_clipped
from explorer.gui.widgets.formula import Formula


class Written(NamedTuple):
    text: str
    pixels: float
    box: QRectF


class _Engine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.written = []

    def begin(self, device):
        return True

    def end(self):
        return True

    def type(self):
        return QPaintEngine.Type.User

    def drawTextItem(self, place, item):
        transform, font = self.painter().combinedTransform(), item.font()
        box = QRectF(place.x(), place.y() - item.ascent(), item.width(), item.ascent())
        size = font.pixelSize() if font.pixelSize() > 0 else font.pointSizeF() * 96 / 72
        scale = abs(transform.determinant()) ** 0.5
        self.written.append(Written(item.text(), size * scale, transform.mapRect(box)))

    def _nothing(self, *_):
        pass

    updateState = drawPath = drawPixmap = drawImage = drawPolygon = drawTiledPixmap = _nothing
    drawRects = drawLines = drawPoints = drawEllipse = _nothing


class _Device(QPaintDevice):
    def __init__(self, widget):
        super().__init__()
        self.engine, self._widget = _Engine(), widget

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        return self._widget.metric(metric)


def written_on(widget):
    device = _Device(widget)
    with QPainter(device) as painter:
        paint_clipped(widget, painter)
    written = [own for own in device.engine.written if own.text.strip()]
    for formula in filter(QWidget.isVisible, widget.findChildren(Formula)):
        latex = formula.accessibleDescription().replace("{-}", "−")
        written += [Written(latex, formula.type_size, QRectF(0, 0, 1, 1))] if latex else []
    return written


def cut_off(window):
    """The widgets that lack the room they need, by name."""
    found = []
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        parent = widget.parentWidget()
        scrolls = isinstance(parent.parentWidget(), QAbstractScrollArea)
        if widget.isWindow() or isinstance(parent, QAbstractScrollArea):
            continue
        fits = scrolls or parent.rect().contains(widget.geometry()) or widget.size().isEmpty()
        if isinstance(widget, QLabel) and widget.wordWrap():
            fits &= widget.heightForWidth(widget.width()) <= widget.height() or not widget.text()
        elif isinstance(widget, QLabel | QAbstractButton) and widget.text():
            fits &= widget.sizeHint().width() <= widget.width() + 1
        elif isinstance(widget, QScrollArea):
            fits &= widget.widget().width() <= widget.viewport().width()
        if not fits:
            words = getattr(widget, "text", "")
            words = words() if callable(words) else widget.accessibleName()
            found.append(
                (type(widget).__name__, words[:50], widget.mapTo(window, QPoint()).toTuple())
            )
    return found
