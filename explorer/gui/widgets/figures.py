"""A small table of figures that may change every frame."""

from collections.abc import Container, Sequence
from itertools import accumulate

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import LEFT, RIGHT, width_of, write


class Figures(QWidget):
    """The first row is the heading, and the first column names the rows."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Sequence[str]] = ()
        self._strong: Container[int] = ()
        self._names = 0.0

    @property
    def pitch(self) -> int:
        return theme().px(22)

    def show_rows(
        self, rows: Sequence[Sequence[str]], strong: Container[int] = (), names: float = 0.45
    ) -> None:
        """The rows whose numbers are in `strong` are picked out. `names` is their most room."""
        self._names = names
        if (rows, strong) != (self.rows, self._strong):
            self.rows, self._strong = rows, strong
            self.setMinimumHeight(len(rows) * self.pitch)
            self.setAccessibleName("; ".join(", ".join(row) for row in rows[:30]))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        t, pitch, columns = theme(), self.pitch, max(1, len(self.rows[0]) - 1)
        names = max(width_of(row[0], t.font(bold=True)) for row in self.rows) + t.px(16)
        # Figures must be read whole, so they get their room before the names do.
        needs = [
            max(width_of(row[place], t.font(bold=True)) for row in self.rows[:3]) + t.px(12)
            for place in range(1, len(self.rows[0]))
        ]
        names = min(names, self.width() * self._names, max(self.width() - sum(needs), t.px(70)))
        spare = min((self.width() - names - sum(needs)) / columns, t.px(80))
        edges = list(accumulate((need + spare for need in needs), initial=names))
        first, last = event.rect().top() // pitch, event.rect().bottom() // pitch
        with QPainter(self) as painter:
            for index, row in enumerate(self.rows[first : last + 1], first):
                line, strong = (
                    QRectF(0, index * pitch, edges[-1], pitch),
                    index in self._strong,
                )
                if strong:
                    painter.fillRect(line, QColor(t.accent_wash))
                painter.fillRect(QRectF(0, line.bottom() - 1, line.width(), 1), QColor(t.line))
                font, colour = t.font(bold=strong), t.ink if index else t.muted
                write(painter, QRectF(4, line.top(), names - 8, pitch), row[0], colour, font, LEFT)
                for place, cell in enumerate(row[1:]):
                    box = QRectF(
                        edges[place], line.top(), edges[place + 1] - edges[place] - 4, pitch
                    )
                    write(painter, box, cell, colour, font, RIGHT)
