"""A row or a column of figures, with arrows between them."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from explorer.explain.step.quiz import HIDDEN
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import CENTRE, RIGHT, Painted, width_of, write


class ValueChain(Painted):
    """Named figures from left to right or `downwards`, each leading to the next."""

    link_clicked = Signal(int)

    def __init__(self, *, downwards: bool = False) -> None:
        super().__init__()
        self.links: list[tuple[str, str]] = []
        self._unrounded: Sequence[str] = ()
        self._downwards = downwards
        if not downwards:
            self.setFixedHeight(theme().px(42))

    def show_links(self, links: list[tuple[str, str]], unrounded: Sequence[str] = ()) -> None:
        """`unrounded` has each link's figure as it is shown on hover."""
        self.links, self._unrounded = links, unrounded
        self.setAccessibleName("; ".join(f"{name}: {figure}" for name, figure in links))
        self.update()

    def boxes(self) -> list[QRectF]:
        t = theme()
        small, arrow = t.font("small"), _arrow_width()
        if self._downwards:
            pitch = self.height() / max(1, len(self.links) - 0.3)
            tops = (at * pitch for at in range(len(self.links)))
            return [QRectF(0, top, self.width(), 0.7 * pitch) for top in tops]
        # Widths go by the names and by a typical figure, so that the boxes hold still in play.
        needs = [max(width_of(name, small), t.px(76)) + t.px(12) for name, _ in self.links]
        if needs:
            needs[-1] = max(needs[-1], t.px(200))
        share = (self.width() - arrow * (len(needs) - 1)) / max(1.0, sum(needs))
        return [
            QRectF(sum(needs[:at]) * share + at * arrow, 0, need * share, self.height())
            for at, need in enumerate(needs)
        ]

    def tip_at(self, place: QPointF) -> str:
        links = zip(self.links, self._unrounded, self.boxes(), strict=False)
        for (name, figure), unrounded, box in links:
            if box.contains(place) and figure != HIDDEN:
                return f"{name}: {unrounded}"
        return ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        for at, box in enumerate(self.boxes()):
            if box.contains(event.position()):
                self.link_clicked.emit(at)

    def paint(self, painter: QPainter) -> None:
        t, height = theme(), self.height()
        small, bold, arrow = t.font("small"), t.font(bold=True), _arrow_width()
        for (name, figure), box in zip(self.links, self.boxes(), strict=True):
            painter.fillRect(box, QColor(t.accent_wash if figure == HIDDEN else t.sunken))
            if self._downwards:
                inside = box.adjusted(arrow, 0, -arrow, 0)
                write(painter, inside, name, t.muted)
                write(painter, inside, figure, t.ink, bold, RIGHT)
                below = QRectF(0, box.bottom(), box.width(), 0.4 * box.height())
                write(painter, below, "↓", t.muted, small, CENTRE)
                continue
            write(painter, box.adjusted(4, 3, -4, -height / 2), name, t.muted, small, CENTRE)
            write(painter, box.adjusted(4, height / 2, -4, -3), figure, t.ink, bold, CENTRE)
            write(painter, QRectF(box.right(), 0, arrow, height), "→", t.muted, align=CENTRE)


def _arrow_width() -> int:
    return theme().px(17)
