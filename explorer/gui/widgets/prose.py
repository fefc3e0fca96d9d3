"""A lesson's words, as they are drawn in the window and on paper."""

import math
import re
from collections.abc import Iterator

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPalette,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from explorer import markup
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.formula import write_for_copying
from explorer.gui.widgets.painted import Painted
from explorer.typesetting import TYPE_SIZE, Typeset, drawn

_BESIDE_TEXT, _ALONE = 1.08, 1.2
"""The size of a formula's type, as a multiple of the text's."""


def _unbroken(html: str) -> str:
    """A line must not end beside an operator, after ln, or between a formula and its comma."""

    def joined(found: re.Match[str]) -> str:
        text = found[0].replace("|", "|\N{WORD JOINER}")
        spaces = r"(?<=[=−←÷×\u2060]) | (?=[=←|÷×]|− )|(?<=\bln) "
        return re.sub(spaces, "\N{NO-BREAK SPACE}", text)

    html = re.sub(r'(?<=middle">)(?=[.,;:?!)])|(?<=\()(?=<img)', "\N{WORD JOINER}", html)
    return re.sub(r"(?<=>)[^<]+", joined, html)


class Prose(Painted):
    """A formula that is wider than the widget is made smaller. The words keep their size."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.formulas: list[Typeset] = []
        self.unreadable: list[str] = []
        """The formulas that could not be typeset, and so are shown as they were typed."""
        self._font, self._colour = theme().font(), theme().ink
        self._shown_blocks: int | None = None
        self._scales: list[float] = []
        self._laid_out_for = 0
        self._document = QTextDocument(self, documentMargin=0)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_text(self, text: str, font: QFont, colour: str, blocks: int | None = None) -> None:
        """`blocks` says how many paragraphs and formulas to show, if not all."""
        shown = text, font, colour, blocks
        if shown == (self.text, self._font, self._colour, self._shown_blocks):
            return
        self.text, self._font, self._colour, self._shown_blocks = shown
        self._laid_out_for = 0
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        self._lay_out(width)
        return math.ceil(self._document.size().height()) if self.text else 0

    def smallest_formula(self, width: int) -> float:
        """The size of its type, as a share of the text's."""
        self._lay_out(width)
        return min(self._scales, default=math.inf) * TYPE_SIZE / self._font.pixelSize()

    def sizeHint(self) -> QSize:
        return QSize(theme().px(100), self._font.pixelSize())

    def paint(self, painter: QPainter) -> None:
        self._lay_out(self.width())
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(self._colour))
        self._document.documentLayout().draw(painter, context)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for formula, box in self._places():
            QSvgRenderer(QByteArray(formula.drawing)).render(painter, box)
            write_for_copying(painter, formula, box)

    def _lay_out(self, width: int) -> None:
        if (width := max(1, width)) == self._laid_out_for:
            return
        self._laid_out_for, self.formulas, self._scales, self.unreadable = width, [], [], []
        document, size = self._document, self._font.pixelSize()
        document.clear()
        document.setDefaultFont(self._font)
        document.setIndentWidth(1.4 * size)
        gap = round(0.55 * size)
        document.setDefaultStyleSheet(
            f"p, ul, ol, table, pre, blockquote, h1, h2, h3 {{ margin: {gap}px 0 0 0 }}"
            f"h1, h2, h3 {{ font-size: medium }} li {{ margin-top: {gap // 2}px }}"
            f"p.formula {{ margin-left: {size}px }} td, th {{ padding: 2px {gap}px }}"
            "th { text-align: left }"
        )
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        blocks = markup.blocks(self.text, self._room_for)[: self._shown_blocks]
        document.setHtml(_unbroken("".join(blocks)))
        for number in range(len(self.formulas)):
            document.addResource(QTextDocument.ResourceType.ImageResource, str(number), blank)
        document.setTextWidth(width)

    def _room_for(self, latex: str, is_alone: bool) -> str | None:
        """An empty image, over which the formula is drawn as outlines."""
        if (formula := drawn(latex, self._colour, is_alone)) is None:
            self.unreadable.append(latex)
            return None
        size = self._font.pixelSize()
        wanted = (_ALONE if is_alone else _BESIDE_TEXT) * size / TYPE_SIZE
        scale = min(wanted, max(1, self._laid_out_for - 1.5 * size) / formula.width)
        # Qt centres an image on the line, so it reaches equally far above and below the middle.
        top = scale * formula.top + QFontMetricsF(self._font).xHeight() / 2
        height = math.ceil(2 * max(-top, top + scale * formula.height))
        self.formulas.append(formula)
        self._scales.append(scale)
        return (
            f'<img src="{len(self.formulas) - 1}" width="{math.ceil(scale * formula.width)}" '
            f'height="{height}" style="vertical-align: middle">'
        )

    def _places(self) -> Iterator[tuple[Typeset, QRectF]]:
        block = self._document.begin()
        while block.isValid():
            corner = self._document.documentLayout().blockBoundingRect(block).topLeft()
            for span in block.textFormats():
                if span.format.isImageFormat():
                    number = int(span.format.toImageFormat().name())
                    formula, scale = self.formulas[number], self._scales[number]
                    line = block.layout().lineForTextPosition(span.start)
                    left = min(line.cursorToX(span.start + side)[0] for side in (0, 1))  # type: ignore[index]
                    top = line.y() + line.ascent() + scale * formula.top
                    box = QRectF(left, top, scale * formula.width, scale * formula.height)
                    yield formula, box.translated(corner)
            block = block.next()
