"""Typeset formulas. Never put a text or a class's name into the LaTeX: write it beside it."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEngine, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import Painted, width_of
from explorer.markup import spoken
from explorer.typesetting import TYPE_SIZE, Typeset

# These lengths go with TYPE_SIZE.
_LINE, _GAP, _SPACE, _INDENT = 20, 6, 1, 12
_AXIS = 0.28 * TYPE_SIZE
"""How far above the baseline the middle of a line is."""


def write_for_copying(painter: QPainter, formula: Typeset, box: QRectF) -> None:
    """In a PDF, unseen text lies over a formula's outlines, to be copied or read aloud."""
    if painter.paintEngine().type() != QPaintEngine.Type.Pdf:
        return
    text, font = spoken(formula.latex), theme().for_print().font()
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(0, 0, 0, 1))
    scale = box.height() / formula.height
    painter.translate(box.left(), box.top() - scale * formula.top)
    painter.scale(box.width() / max(1, width_of(text, font)), 1)
    painter.drawText(QPointF(), text)
    painter.restore()


class Formula(Painted):
    """Lines of formulas, as large as fits. A line may be in parts, and breaks between them."""

    line_clicked = Signal(int)

    def __init__(self, largest: float = 1.0) -> None:
        super().__init__()
        self.lines: Sequence[Sequence[Typeset]] = ()
        self._largest = largest
        self._renderers: dict[Typeset, QSvgRenderer] = {}
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_lines(self, lines: Sequence[Sequence[Typeset]]) -> None:
        """An empty line leaves a gap."""
        if lines != self.lines:
            self.lines = lines
            self._renderers = {
                part: self._renderers.get(part) or QSvgRenderer(QByteArray(part.drawing))
                for line in lines
                for part in line
            }
            written = (" ".join(part.latex for part in line) for line in lines if line)
            self.setAccessibleDescription("; ".join(written))
            self.update()

    @property
    def type_size(self) -> float:
        """In pixels, as it is drawn."""
        return TYPE_SIZE * self._fitted()[0]

    def box_of(self, line: int) -> QRectF:
        """Where a line is drawn."""
        scale, placed = self._fitted()
        first, box = sum(map(len, self.lines[:line])), QRectF()
        for _, part in placed[first : first + len(self.lines[line])]:
            box = box.united(part)
        return QRectF(QPointF(0, box.top() * scale), QPointF(self.width(), box.bottom() * scale))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        for index, line in enumerate(self.lines):
            if line and self.box_of(index).adjusted(0, -3, 0, 3).contains(event.position()):
                self.line_clicked.emit(index)
                return

    def paint(self, painter: QPainter) -> None:
        if not self._renderers:
            return
        scale, placed = self._fitted()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        for part, box in placed:
            self._renderers[part].render(painter, box)
            write_for_copying(painter, part, box)

    def _fitted(self) -> tuple[float, list[tuple[Typeset, QRectF]]]:
        scale = self._largest * theme().scale
        while True:
            placed = self._placed(self.width() / scale)
            right, bottom = max(b.right() for _, b in placed), max(b.bottom() for _, b in placed)
            if scale < 0.1 or (right * scale <= self.width() and bottom * scale <= self.height()):
                return scale, placed
            scale *= 0.97

    def _placed(self, width: float) -> list[tuple[Typeset, QRectF]]:
        placed, top = [], 0.0
        for line in self.lines:
            fits = sum(part.width + _SPACE for part in line) - _SPACE <= width
            for index, parts in enumerate([line] if fits else [[part] for part in line]):
                if parts:
                    baseline = top + max(_LINE / 2 + _AXIS, *(-part.top for part in parts))
                    left, top = float(_INDENT if index else 0), baseline + _LINE / 2 - _AXIS
                    for part in parts:
                        box = QRectF(left, baseline + part.top, part.width, part.height)
                        placed.append((part, box))
                        left, top = box.right() + _SPACE, max(top, box.bottom())
                top += _GAP
        return placed
