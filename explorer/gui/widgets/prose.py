"""A lesson's words: plain text, with formulas between dollar signs."""

import math
import re
from collections.abc import Iterator

from PySide6.QtCore import QByteArray, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPalette,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.formula import TYPE_SIZE, Typeset, typeset
from explorer.gui.widgets.painted import Painted, width_of

_FORMULA = re.compile(r"\\\$|\$(?!\s)((?:\\[^\n]|[^$\\\n]){1,400})(?<!\s)\$(?!\d)")
"""As in Pandoc, a formula hugs its signs and no digit follows it, so "$5 or $10" is none."""
_LARGEST = QSizeF(3000, 300)
_SHARPNESS = 4


def pieces(text: str, colour: str) -> Iterator[str | Typeset]:
    """What cannot be typeset stays as it was typed, and so does a sign after a backslash."""
    end = 0
    for found in _FORMULA.finditer(text):
        yield text[end : found.start()]
        yield (_drawn(found[1], colour) or found[0]) if found[1] else "$"
        end = found.end()
    yield text[end:]


def _drawn(latex: str, colour: str) -> Typeset | None:
    try:
        formula = typeset(latex, colour, inline=True)
    except Exception:  # The typesetter has no one error for what it cannot read.
        return None
    fits = 0 < formula.width < _LARGEST.width() and 0 < formula.height < _LARGEST.height()
    return formula if fits else None


def _unbroken(text: str) -> str:
    """A line must not end beside an operator, or after ln."""
    text = text.replace("|", "|\N{WORD JOINER}")
    return re.sub(r"(?<=[=−←÷×\u2060]) | (?=[=←|÷×]|− )|(?<=\bln) ", "\N{NO-BREAK SPACE}", text)


class Prose(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.formulas: list[Typeset] = []
        self._font, self._colour = theme().font(), theme().ink
        self._document = QTextDocument(self, documentMargin=0)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_text(self, text: str, font: QFont, colour: str) -> None:
        if (text, font, colour) == (self.text, self._font, self._colour):
            return
        self.text, self._font, self._colour, self.formulas = text, font, colour, []
        self.setAccessibleName(text)
        self._document.clear()
        self._document.setDefaultFont(font)
        cursor = QTextCursor(self._document)
        for piece in pieces(text, colour):
            if isinstance(piece, str):
                cursor.insertText(_unbroken(piece), QTextCharFormat())
            else:
                cursor.insertImage(self._image_of(piece))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        self._document.setTextWidth(width)
        return math.ceil(self._document.size().height())

    @property
    def longest_word(self) -> float:
        """The width below which a line would break inside a word."""
        words = _unbroken(_FORMULA.sub(" ", self.text)).replace("\n", " ").split(" ")
        return max(width_of(word, self._font) for word in words)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(100), self._font.pixelSize())

    def paint(self, painter: QPainter) -> None:
        self._document.setTextWidth(self.width())
        # A formula cannot break, so one that is too long makes all the words smaller.
        scale = min(1.0, self.width() / max(1.0, self._document.idealWidth()))
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(self._colour))
        self._document.documentLayout().draw(painter, context)

    def _image_of(self, formula: Typeset) -> QTextImageFormat:
        """Qt centres it on the line, so it is padded until its baseline is the text's."""
        scale = 1.08 * self._font.pixelSize() / TYPE_SIZE
        middle = QFontMetricsF(self._font).xHeight() / 2
        top, width, height = (
            scale * formula.top + middle,
            scale * formula.width,
            scale * formula.height,
        )
        half = max(-top, top + height)
        size = QSize(math.ceil(width), math.ceil(2 * half))
        image = QImage(size * _SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(_SHARPNESS)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            box = QRectF(0, half + top, width, height)
            QSvgRenderer(QByteArray(formula.drawing)).render(painter, box)
        self.formulas.append(formula)
        shown = QTextImageFormat()
        shown.setName(f"formula-{len(self.formulas)}")
        self._document.addResource(QTextDocument.ResourceType.ImageResource, shown.name(), image)
        shown.setWidth(size.width())
        shown.setHeight(size.height())
        shown.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        return shown
