"""The pseudocode of SGD, with the line that is being carried out picked out."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.theme import theme
from explorer.gui.widgets.painted import write
from explorer.insight.notation import USUAL, Notation
from explorer.insight.step_account import PHASES, Phase

_OPENING = ("w ← 0,  b ← 0", "repeat")
_LINES = len(_OPENING) + len(PHASES)


class Pseudocode(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lines: Mapping[Phase, str] = {}
        self.phase: Phase | None = None
        self._notation = USUAL
        self.setAccessibleName("Pseudocode")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_code(
        self, lines: Mapping[Phase, str], phase: Phase | None, notation: Notation
    ) -> None:
        """With no phase, the run is at its start."""
        if (lines, phase) != (self.lines, self.phase):
            self.lines, self.phase, self._notation = lines, phase, notation
            self.setAccessibleDescription(lines[phase] if phase else notation.plain(_OPENING[0]))
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(172), theme().px(18) * _LINES)

    def box_of(self, phase: Phase) -> QRectF:
        return self._box(len(_OPENING) + PHASES.index(phase))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for phase in self.lines:
            if self.box_of(phase).contains(event.position()):
                self.chosen.emit(phase)

    def paintEvent(self, event: QPaintEvent) -> None:
        t = theme()
        current = len(_OPENING) + PHASES.index(self.phase) if self.phase else 0
        roomy = self.width() > t.px(220) and self.height() > t.px(25) * _LINES
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(t.sunken))
            painter.drawRoundedRect(self.rect(), 8, 8)
            painter.setBrush(QColor(t.accent))
            painter.drawRoundedRect(self._box(current), 6, 6)
            for index, line in enumerate((*_OPENING, *self.lines.values())):
                colour = t.on_accent if index == current else t.ink if index < current else t.muted
                box = self._box(index).adjusted(t.px(7 if index < len(_OPENING) else 19), 0, 0, 0)
                font = t.font("large" if roomy else "body", bold=index == current)
                write(painter, box, self._notation.plain(line), colour, font)

    def _box(self, line: int) -> QRectF:
        margin = theme().px(4)
        pitch = (self.height() - 2 * margin) / _LINES
        return QRectF(margin, margin + line * pitch, self.width() - 2 * margin, pitch)
