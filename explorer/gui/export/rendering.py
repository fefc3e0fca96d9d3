"""Any widget as a picture: an image, a PNG file or a vector PDF."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from PySide6.QtCore import (
    QBuffer,
    QMarginsF,
    QPoint,
    QRect,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QRegion,
)
from PySide6.QtWidgets import QWidget

from explorer.explain.hints import exporting
from explorer.files import replacing
from explorer.gui.export.posing import LOSSLESS, posing
from explorer.gui.export.titles import Title
from explorer.gui.theme.theme import theme, using

_POINTS_AN_INCH = 72
_TITLE_MARGIN = 12
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


def picture_of(widget: QWidget, title: Title, scale: float = 2.0) -> QImage:
    """The widget under its title, without the interface."""
    image = QImage(_size_of(widget, title) * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(theme().card))
    with QPainter(image) as painter:
        _paint_title(painter, title, widget.width())
    below = QPoint(0, title_height(title, widget.width()))
    with exporting(), posing(widget, title.heading):
        # A plot has a `render` of its own, which would draw only its scene.
        QWidget.render(widget, image, below, QRegion(), QWidget.RenderFlag.DrawChildren)
    return image


def write_picture(widget: QWidget, title: Title, path: Path) -> None:
    """PDF if `path` ends so, and otherwise PNG."""
    if path.suffix.lower() == ".pdf":
        with exporting(), pdf_pages(widget, path, title) as add_page:
            add_page()
    else:
        with buffered(path) as buffer:
            picture_of(widget, title).save(buffer, "PNG")  # type: ignore[call-overload]


def title_height(title: Title, width: int) -> int:
    return _title_lines(title, width)[-1][2].bottom() + theme().px(4)


def _title_lines(title: Title, width: int) -> list[tuple[str, QFont, QRect]]:
    t, lines = theme().for_print(), []
    top = margin = t.px(_TITLE_MARGIN)
    for text, font in zip(title, (t.font("large", bold=True), t.font()), strict=True):
        box = QRect(margin, top, width - 2 * margin, 0)
        # Measured a little narrow, since a PDF spaces its letters differently.
        needed = QFontMetrics(font).boundingRect(box.adjusted(0, 0, -margin, 0), _WRAPPED, text)
        box.setHeight(needed.height() + t.px(2))
        lines.append((text, font, box))
        top = box.bottom()
    return lines


def _paint_title(painter: QPainter, title: Title, width: int) -> None:
    painter.setPen(QColor(theme().ink))
    for text, font, box in _title_lines(title, width):
        painter.setFont(font)
        painter.drawText(box, _WRAPPED, text)


def _size_of(widget: QWidget, title: Title | None) -> QSize:
    return widget.size() + QSize(0, title_height(title, widget.width()) if title else 0)


@contextmanager
def buffered(path: Path) -> Iterator[QBuffer]:
    """Qt's writers do not say why a file failed, or in the case of PDF that it did."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    yield buffer
    with replacing(path) as temporary:
        temporary.write_bytes(buffer.data().data())


@contextmanager
def pdf_pages(
    widget: QWidget, path: Path, title: Title | None = None
) -> Iterator[Callable[[], None]]:
    """Gives a function that adds the widget, as it then stands, as a page of a PDF."""
    with buffered(path) as buffer:
        writer = QPdfWriter(buffer)
        writer.setCreator("SGD Explorer")
        writer.setTitle(". ".join(title) if title else widget.accessibleName())
        # At the screen's resolution, text takes the room that the layout gave it.
        writer.setResolution(widget.logicalDpiX())
        page = QRect(QPoint(), _size_of(widget, title))
        size = QSizeF(page.size()) * (_POINTS_AN_INCH / widget.logicalDpiX())
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
        writer.setPageMargins(QMarginsF())
        pages_added = count()

        def add_page() -> None:
            if next(pages_added):
                writer.newPage()
            with posing(widget, title.heading if title else ""), using(theme().for_print()):
                painter.fillRect(page.adjusted(0, 0, 1, 1), QColor(theme().card))
                if title:
                    _paint_title(painter, title, page.width())
                    painter.translate(0, page.height() - widget.height())
                paint_clipped(widget, painter)

        with QPainter(writer) as painter:
            painter.setRenderHint(LOSSLESS)
            yield add_page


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
