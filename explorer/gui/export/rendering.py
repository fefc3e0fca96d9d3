"""Any widget as a picture: an image, a PNG file or a vector PDF."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import (
    QBuffer,
    QEvent,
    QMarginsF,
    QObject,
    QPoint,
    QSizeF,
    Qt,
    QVariantAnimation,
)
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QRegion
from PySide6.QtWidgets import QGraphicsView, QPushButton, QWidget

from explorer.files import replacing
from explorer.gui.plots.plot import Plot
from explorer.gui.theme.theme import theme, use

_POINTS_AN_INCH = 72
_LOSSLESS = QPainter.RenderHint.LosslessImageRendering
"""Without it, a PDF holds a heat map as a JPEG, in the wrong colours."""


def picture_of(widget: QWidget, scale: float = 2.0) -> QImage:
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(theme().card))
    with _posing(widget):
        # A plot has a `render` of its own, which would draw only its scene.
        QWidget.render(widget, image, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return image


def write_picture(widget: QWidget, path: Path) -> None:
    """PDF if `path` ends so, and otherwise PNG."""
    if path.suffix.lower() == ".pdf":
        write_pdf(widget, path, [None])
    else:
        with _buffered(path) as buffer:
            picture_of(widget).save(buffer, "PNG")  # type: ignore[call-overload]


def write_pdf(widget: QWidget, path: Path, pages: Iterable[None]) -> None:
    """The widget as it stands each time that `pages` yields."""
    with _buffered(path) as buffer:
        _paint_pdf(widget, buffer, pages)


@contextmanager
def _buffered(path: Path) -> Iterator[QBuffer]:
    """Qt's writers do not say why a file failed, or in the case of PDF that it did."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    yield buffer
    with replacing(path) as temporary:
        temporary.write_bytes(buffer.data().data())


def _paint_pdf(widget: QWidget, buffer: QBuffer, pages: Iterable[None]) -> None:
    writer = QPdfWriter(buffer)
    writer.setCreator("SGD Explorer")
    writer.setTitle(widget.accessibleName())
    # At the screen's resolution, text takes the room that the layout gave it.
    writer.setResolution(widget.logicalDpiX())
    size = QSizeF(widget.size()) * (_POINTS_AN_INCH / widget.logicalDpiX())
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(_LOSSLESS)
        for number, _ in enumerate(pages):
            if number:
                writer.newPage()
            with _posing(widget), _printing():
                painter.fillRect(widget.rect().adjusted(0, 0, 1, 1), QColor(theme().card))
                paint_clipped(widget, painter)


def paint_clipped(widget: QWidget, painter: QPainter) -> None:
    """In a PDF, Qt would let a widget paint past its edges, so each gets a clip of its own."""
    painter.setClipRect(widget.rect(), Qt.ClipOperation.IntersectClip)
    QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    for child in widget.children():
        if isinstance(child, QWidget) and not (child.isHidden() or child.isWindow()):
            painter.save()
            painter.translate(QWidget.pos(child))
            paint_clipped(child, painter)
            painter.restore()


@contextmanager
def _printing() -> Iterator[None]:
    on_screen = theme()
    use(on_screen.for_print())
    try:
        yield
    finally:
        use(on_screen)


class _Unpainted(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.Paint


@contextmanager
def _posing(widget: QWidget) -> Iterator[None]:
    """No buttons and nothing that follows the mouse. Choices stay: they say what is shown."""
    for easing in widget.findChildren(QVariantAnimation):
        easing.stop()
    for plot in [widget, *widget.findChildren(Plot)]:
        if isinstance(plot, Plot):
            plot.pointer = None
            # A cached background would go into a PDF as a bitmap.
            plot.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
            plot.setRenderHint(_LOSSLESS)
    # Hiding the buttons would move the layout and the keyboard's focus.
    unpainted = _Unpainted()
    buttons = [each for each in widget.findChildren(QPushButton) if not each.isCheckable()]
    for button in buttons:
        button.installEventFilter(unpainted)
    try:
        yield
    finally:
        for button in buttons:
            button.removeEventFilter(unpainted)
