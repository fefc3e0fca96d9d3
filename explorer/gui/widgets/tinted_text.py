"""A text whose words are tinted by what they add to a score."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QSizePolicy

from explorer.experiment.tinting import Piece
from explorer.explain import hints
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.painted import Painted
from explorer.wording import number

_MOST_PIECES = 400


class TintedText(Painted):
    """A word that the model does not know is grey, with a dotted line under it."""

    word_clicked = Signal(str)

    def __init__(self, lines: int = 1, most_lines: int = 1) -> None:
        """It grows from `lines` to `most_lines` for a long text."""
        super().__init__()
        self.pieces: Sequence[Piece] = ()
        self._colours = ("", "")
        self._font, self._lines = theme().for_print().font("large"), lines
        self._line_range = lines, most_lines
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_pieces(self, pieces: Sequence[Piece], against: str = "", towards: str = "") -> None:
        """`against` and `towards` are the colours of negative and of positive amounts."""
        self.pieces, self._colours = pieces[:_MOST_PIECES], (against, towards)
        self._count_lines()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._count_lines()

    def sizeHint(self) -> QSize:
        return QSize(0, self._line_height() * self._lines)

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme().ink))
        self._laid_out().draw(painter, QPointF())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        piece = self._piece_at(event.position())
        if piece and piece.token and piece.amount is not None:
            self.word_clicked.emit(piece.token)

    def tip_at(self, place: QPointF) -> str:
        piece = self._piece_at(place)
        if piece and piece.amount is not None:
            return f"“{piece.token}” adds {number(piece.amount, signed=True)} to the score."
        return f"“{piece.token}” is not in the vocabulary." if piece and piece.token else ""

    def _line_height(self) -> int:
        return QFontMetrics(self._font).height() + 3

    def _text(self) -> str:
        text = hints.shown("".join(piece.text for piece in self.pieces))[:2000]
        return text.translate(dict.fromkeys(map(ord, "\r\n\t\u2028\u2029"), " "))

    def _room(self, lines: int) -> float:
        """Wrapped lines end short, so they hold less than their width."""
        return self.width() * (1 + 0.85 * (lines - 1))

    def _count_lines(self) -> None:
        fewest, most = self._line_range
        if fewest < most:
            width = QFontMetrics(self._font).horizontalAdvance(self._text())
            lines = next((n for n in range(fewest, most) if width < self._room(n)), most)
            if lines != self._lines:
                self._lines = lines
                self.updateGeometry()

    def _laid_out(self) -> QTextLayout:
        metrics, text, room = QFontMetrics(self._font), self._text(), self._room(self._lines)
        layout = QTextLayout(metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room)))
        layout.setFont(self._font)
        layout.setFormats(self._formats())
        layout.beginLayout()
        for index in range(self._lines):
            if not (line := layout.createLine()).isValid():
                break
            line.setLineWidth(self.width() + 4 * (index + 1 == self._lines))
            line.setPosition(QPointF(0, 1 + index * self._line_height()))
        layout.endLayout()
        return layout

    def _formats(self) -> list[QTextLayout.FormatRange]:
        t, ranges, start = theme(), [], 0
        for piece in self.pieces:
            length = _qt_length(piece.text)
            if piece.token and piece.amount != 0:
                style, span = QTextCharFormat(), QTextLayout.FormatRange()
                if piece.amount is None:
                    style.setForeground(QColor(t.muted))
                    style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
                else:
                    depth = 0.06 + 0.5 * math.tanh(abs(piece.amount))
                    style.setBackground(blend(t.card, self._colours[piece.amount > 0], depth))
                span.start, span.length, span.format = start, length, style
                ranges.append(span)
            start += length
        return ranges

    def _piece_at(self, place: QPointF) -> Piece | None:
        layout, index = self._laid_out(), int(place.y() // self._line_height())
        if not 0 <= index < layout.lineCount():
            return None
        line = layout.lineAt(index)
        cursor = line.xToCursor(place.x(), line.CursorPosition.CursorOnCharacter)
        for piece in self.pieces:
            if (cursor := cursor - _qt_length(piece.text)) < 0:
                return piece
        return None


def _qt_length(text: str) -> int:
    """Qt counts UTF-16 units, of which an emoji has two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
