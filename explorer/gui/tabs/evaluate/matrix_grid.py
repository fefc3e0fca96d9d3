"""A confusion matrix that fits its room, however many classes it has."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QImage, QKeyEvent, QKeySequence, QMouseEvent, QPainter

from explorer.arrays import Indices
from explorer.corpus.corpus import LabelClass
from explorer.explain.evaluation import Cell
from explorer.explain.hints import is_exporting
from explorer.export.cells import Cells
from explorer.gui.plots.strokes import draw_callout
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.arrows import arrow_of
from explorer.gui.widgets.painted import (
    CENTRE,
    LEFT,
    RIGHT,
    Painted,
    draw_focus,
    width_of,
    write,
    write_upwards,
)
from explorer.gui.widgets.table_view import MenuButton, copy_cells
from explorer.wording import counted, one_line

MOST_NAMED = 14
"""With more rows than this, cells are too small for names and counts: hovering gives them."""


class MatrixGrid(Painted):
    """Its cells count the rows and columns shown, from 0."""

    chosen = Signal(tuple)

    def __init__(self) -> None:
        super().__init__()
        self.counts: Indices = np.zeros((0, 0), np.intp)
        self.names: Sequence[str] = ()
        self.cell: Cell | None = None
        self._totals: Indices = np.zeros(0, np.intp)
        self._styles: Sequence[LabelClass | None] = ()
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Confusion matrix")
        self._whole_names: Sequence[str] = ()
        self.more = MenuButton(self)

    def show_counts(
        self,
        counts: Indices,
        totals: Indices,
        names: Sequence[str],
        styles: Sequence[LabelClass | None],
        cell: Cell | None,
    ) -> None:
        """`totals` is the size of each row's class, with any columns that are not shown."""
        self.counts, self._totals, self._styles, self.cell = counts, totals, styles, cell
        self.names = [one_line(name, 60) for name in names]
        self._whole_names = names
        right = int(counts.trace())
        self.setAccessibleDescription(
            f"The matrix has {len(names)} classes. Correct predictions: {right:,}. "
            f"Mistakes: {counts.sum() - right:,}."
        )
        self.update()

    def as_cells(self) -> Cells:
        names = self._whole_names
        lines = ([name, *line] for name, line in zip(names, self.counts.tolist(), strict=True))
        return [["true", *(f"predicted {name}" for name in names)], *lines]

    def enterEvent(self, event: QEnterEvent) -> None:
        self.more.appear()

    def box_of(self, cell: Cell) -> QRectF:
        area, size = self._arranged()[0], len(self.names)
        width, height = area.width() / size, area.height() / size
        return QRectF(area.left() + cell[1] * width, area.top() + cell[0] * height, width, height)

    def paint(self, painter: QPainter) -> None:
        if not self.names:
            return
        t, (area, upright) = theme(), self._arranged()
        painter.drawImage(area, self._shades())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        edge, small = t.px(16), t.font("small")
        write(
            painter,
            QRectF(area.left(), 0, area.width(), edge),
            "Predicted class",
            t.muted,
            small,
            CENTRE,
        )
        write_upwards(painter, QRectF(0, area.top(), edge, area.height()), "True class", t.muted)
        if len(self.names) <= MOST_NAMED:
            self._paint_counts(painter)
            self._paint_names(painter, area, upright)
        if self.hasFocus():
            draw_focus(painter, area)
        if is_exporting():
            return  # A figure shows neither the pointer nor the chosen cell.
        hovered = self._cell_at(self._pointer)
        for cell, colour in ((hovered, t.muted), (self.cell, t.ink)):
            if cell:
                painter.setPen(t.pen(colour, 2))
                painter.drawRoundedRect(self.box_of(cell).adjusted(1, 1, -1, -1), 2, 2)
        if hovered and self._pointer:
            row, column = hovered
            texts = counted(self._totals[row], "text")
            share = f"{self.counts[hovered]:,} of the {texts} in this row"
            lines = [f"True: {self.names[row]}", f"Predicted: {self.names[column]}", share]
            coloured = list(zip(lines, (t.ink, t.ink, t.muted), strict=True))
            draw_callout(painter, QRectF(self.rect()), self._pointer, coloured)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.more.hide()
        self._pointer = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            cell := self._cell_at(event.position())
        ):
            self.chosen.emit(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            copy_cells(self.as_cells())
        elif (move := arrow_of(event)) and self.names:
            moved = np.add(self.cell, move[::-1]) if self.cell else np.zeros(2, int)
            self.chosen.emit(tuple(moved.clip(0, len(self.names) - 1).tolist()))
        else:
            super().keyPressEvent(event)

    def _arranged(self) -> tuple[QRectF, bool]:
        """Where the cells go, and whether the columns' names have to stand upright."""
        t, size = theme(), len(self.names)
        left = top = float(t.px(18))
        upright = False
        if size <= MOST_NAMED:
            longest = max(width_of(name, t.font("small")) for name in self.names) + t.px(26)
            left += min(longest, 0.32 * self.width())
            upright = (self.width() - left) / size < min(longest, t.px(90))
            top += min(longest, 0.27 * self.height()) if upright else t.px(20)
        width, height = max(1, self.width() - left - 2), max(1, self.height() - top - 2)
        return QRectF(left, top, width, min(height, width)), upright

    def _cell_at(self, point: QPointF | None) -> Cell | None:
        if point is None or not self.names or not self._arranged()[0].contains(point):
            return None
        first, last = self.box_of((0, 0)), len(self.names) - 1
        row = int((point.y() - first.top()) / first.height())
        return min(row, last), min(int((point.x() - first.left()) / first.width()), last)

    def _shades(self) -> QImage:
        """A pixel a cell, deeper with its share of the row. Even one text leaves a mark."""
        t, size = theme(), len(self.names)
        shares = self.counts / np.maximum(self._totals, 1)[:, None]
        levels = np.where(self.counts > 0, 1 + np.rint(shares * 30), 0).astype(np.intp)
        floor, reach = (0.1, 0.42) if size <= MOST_NAMED else (0.35, 0.65)
        ramps = [
            [blend(t.card, t.sunken, 0.7).rgb()]
            + [blend(t.card, colour, floor + reach * level / 30).rgb() for level in range(31)]
            for colour in (t.danger, t.accent)
        ]
        pixels = np.array(ramps, np.uint32)[np.eye(size, dtype=np.intp), levels]
        return QImage(pixels.tobytes(), size, size, QImage.Format.Format_RGB32).copy()

    def _paint_counts(self, painter: QPainter) -> None:
        t, first = theme(), self.box_of((0, 0))
        font = t.font("large" if first.width() > t.px(70) else "small", bold=True)
        for (row, column), count in np.ndenumerate(self.counts):
            box = first.translated(column * first.width(), row * first.height())
            painter.setPen(t.pen(t.card, 2))
            painter.drawRect(box)
            if count or len(self.names) <= 4:
                write(painter, box, f"{count:,}", t.ink if count else t.muted, font, CENTRE)

    def _paint_names(self, painter: QPainter, area: QRectF, upright: bool) -> None:
        t, first = theme(), self.box_of((0, 0))
        font, edge, gap = t.font("small"), t.px(18), t.px(20)
        for at, (name, style) in enumerate(zip(self.names, self._styles, strict=True)):
            box = first.translated(at * first.width(), at * first.height())
            beside = QRectF(edge, box.top(), area.left() - edge - gap, box.height())
            write(painter, beside, name, t.ink, font, RIGHT)
            paint_mark(
                painter, QPointF(area.left() - gap / 2, box.center().y()), t.px(4), Mark(style)
            )
            above = QRectF(box.left(), edge, box.width(), area.top() - edge)
            if upright:
                write_upwards(painter, above.adjusted(0, 0, 0, -t.px(5)), name, t.ink, LEFT)
            else:
                write(painter, above.adjusted(2, 0, -2, 0), name, t.ink, font, CENTRE)
