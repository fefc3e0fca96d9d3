"""Softmax worked out as bars, on which a score can be dragged."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from explorer.arrays import Floats
from explorer.charts import round_top
from explorer.explain.prediction.squashing import softmax_working
from explorer.gui.looks.squash.sigmoid_curve import Named
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.painted import RIGHT, Painted, write
from explorer.wording import number, one_line


class SoftmaxBars(Painted):
    """A row for each score: z, exp z and its share of the sum, each as a figure and a bar."""

    dragged = Signal(int, float)

    def __init__(self) -> None:
        super().__init__()
        self.scores: Floats = np.zeros(1)
        self.rows: list[tuple[str, str, str, str]] = []
        """The heading, the scores' rows and the sums, as they are written."""
        self._named: Named = ()
        self._held: int | None = None
        self._reach = 1.0
        self._shares: Floats = np.ones(1)
        self.setAccessibleName("Softmax bars")

    @property
    def pitch(self) -> float:
        return min(theme().px(64), self.height() / max(1, len(self.rows)))

    def show_scores(self, scores: Floats, named: Named) -> None:
        self.scores, self._named = scores, named
        shift, powers, self._shares = softmax_working(scores)
        if self._held is None:
            self._reach = round_top(np.abs(scores), np.array([4.0]))
        figures = zip(named, scores, powers, self._shares, strict=True)
        self.rows = [
            ("", "score z", "exp(z − highest z)" if shift else "exp(z)", "divided by the sum"),
            *((one_line(n, 40), number(z), number(e), number(p, 4)) for (n, _), z, e, p in figures),
            ("sum", "", number(powers.sum()), number(self._shares.sum(), 4)),
        ]
        self.setMinimumHeight(len(self.rows) * theme().px(36))
        self.setAccessibleDescription("; ".join(", ".join(row) for row in self.rows[:30]))
        self.update()

    def cell(self, line: int, place: int) -> QRectF:
        """Place 0 holds the name."""
        names = 0.19 * self.width()
        width, gap = (self.width() - names) / 3, theme().px(14)
        left = names + (place - 1) * width + gap if place else 0
        return QRectF(left, line * self.pitch, width - gap - 2 if place else names, self.pitch)

    def paint(self, painter: QPainter) -> None:
        t, last = theme(), len(self.rows) - 1
        for line, texts in enumerate(self.rows):
            if not self.cell(line, 0).top() - self.pitch < self.exposed.bottom():
                break
            for place, text in enumerate(texts):
                box = self.cell(line, place)
                if place and 0 < line < last:
                    box.adjust(0, 0, 0, -0.5 * self.pitch)
                    bed = QRectF(box.left(), box.bottom(), box.width(), 0.38 * self.pitch)
                    self._draw_bar(painter, bed, line - 1, place)
                font, colour = t.font(bold=line == last), t.ink if line else t.muted
                write(painter, box, text, colour, font, RIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = int(event.position().y() // self.pitch)
        if 0 < line <= len(self.scores) and self.cell(line, 1).contains(event.position()):
            self._held = line - 1
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            box = self.cell(0, 1)
            share = np.clip(2 * (event.position().x() - box.center().x()) / box.width(), -1, 1)
            self.dragged.emit(self._held, round(float(share) * self._reach, 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def _draw_bar(self, painter: QPainter, bed: QRectF, index: int, place: int) -> None:
        t, share = theme(), self._shares[index]
        start, length = {
            1: (0.5, 0.5 * self.scores[index] / self._reach),
            2: (0.0, share / self._shares.max()),
            3: (0.0, share),
        }[place]
        painter.fillRect(bed, QColor(t.sunken))
        bar = QRectF(
            bed.left() + start * bed.width(), bed.top(), length * bed.width(), bed.height()
        )
        colour = blend(t.card, self._named[index][1], 1 if place == 3 else 0.55)
        painter.fillRect(bar.normalized(), colour)
        if place == 1:
            painter.setPen(t.pen(t.ink, 2))
            painter.drawLine(QLineF(bar.topRight(), bar.bottomRight()))
