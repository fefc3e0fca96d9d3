"""The heat map's zooming, panning and pointing."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)

from explorer.explain.vectors.term_matrix import Raster, TermMatrix, VisibleRange
from explorer.gui.tabs.vectors.heat_picture import HeatPicture, image_of
from explorer.gui.tabs.vectors.source import MatrixSource
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.arrows import arrow_of
from explorer.gui.widgets.painted import Painted, draw_focus, write_message

_CELL = (40, 20)
"""The width and height at which a cell is easy to read. Zooming stops there."""
_SMALLEST_BLOCK = 2


class HeatMap(Painted):
    pointed = Signal()
    cell_clicked = Signal(int, int)

    def __init__(self, source: MatrixSource) -> None:
        super().__init__()
        self._source = source
        self.terms: TermMatrix | None = None
        self.message = ""
        self.hovered: tuple[int, int] | None = None
        """A line and a column."""
        self.selected: tuple[int | None, int | None] = (None, None)
        self._drawn: tuple[Raster, QImage] | None = None
        self._grip: tuple[QPointF, float, float] | None = None
        self._dragged = False
        self._word_came_last = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Document-term matrix. Zoom with + and −. Move with the arrow keys.")

    @property
    def across(self) -> VisibleRange:
        return self._source.across

    @property
    def down(self) -> VisibleRange:
        return self._source.down

    @property
    def box(self) -> QRectF:
        """Where the cells are. The names of the texts and words lie to the left and above."""
        px = theme().px
        left = max(px(110), self.width() // 5)
        return QRectF(
            left, px(46), max(self.width() - left - px(24), 1), max(self.height() - px(47), 1)
        )

    @property
    def picture(self) -> HeatPicture | None:
        return HeatPicture(self.terms, self.box, self.across, self.down) if self.terms else None

    def follow_source(self) -> None:
        """The last image is stretched to fit until the worker has made the next."""
        terms, raster = self._source.terms, self._source.raster
        if terms is not self.terms:
            self.hovered = None
            if not (terms and self.terms and terms.matrix.shape == self.terms.matrix.shape):
                self.selected = (None, None)
        self.terms, self.message = terms, self._source.trouble
        if raster is None:
            self._drawn = None
        elif self._drawn is None or self._drawn[0] is not raster:
            self._drawn = raster, image_of(raster)
        self.update()

    def show_selected(self, line: int | None, column: int | None) -> None:
        before, self.selected = self.selected, (line, column)
        if before == self.selected:
            return
        self._word_came_last = column not in (None, before[1])
        self._source.look_at(
            self.across if column is None or column == before[1] else self.across.showing(column),
            self.down if line is None or line == before[0] else self.down.showing(line),
        )

    def show_all(self) -> None:
        self._source.look_at(
            VisibleRange.whole(self.across.size), VisibleRange.whole(self.down.size)
        )

    def show_cells(self) -> None:
        """Zoom all the way in: on the selection, and on a cell of it that is not zero."""
        if self.terms:
            line, column = self.selected
            if line is not None and column is not None and not self.terms.matrix[line, column]:
                line, column = (None, column) if self._word_came_last else (line, None)
            lines = range(self.down.size) if line is None else range(line, line + 1)
            columns = range(self.across.size) if column is None else range(column, column + 1)
            line, column = self.terms.peak(lines, columns) or (lines[0], columns[0])
            wide, high = self._fewest()
            self._source.look_at(
                self.across.placed(column, wide // 2 / wide, wide),
                self.down.placed(line, high // 2 / high, high),
            )

    def zoom(self, factor: float, x: float = 0.5, y: float = 0.5) -> None:
        """Keep still the place that is these shares of the way across and down."""
        (wide, high), across, down = self._fewest(), self.across, self.down
        self._source.look_at(
            across.placed(across.at(x), x, max(across.length / factor, wide)),
            down.placed(down.at(y), y, max(down.length / factor, high)),
        )

    def paint(self, painter: QPainter) -> None:
        if picture := self.picture:
            picture.paint(painter, self._drawn, self.selected, self.hovered)
            if self.hasFocus():
                draw_focus(painter, self.box)
        else:
            write_message(painter, self.rect(), self.message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._report_room()

    def showEvent(self, event: QShowEvent) -> None:
        self._report_room()

    def wheelEvent(self, event: QWheelEvent) -> None:
        x, y = (min(max(share, 0), 1) for share in self._shares(event.position()))
        self.zoom(1.4 ** (event.angleDelta().y() / 120), x, y)
        self._point_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := arrow_of(event):
            self._pan(self.across.at(way[0] / 4), self.down.at(way[1] / 4), 0, 0)
        elif event.text() in ("+", "=", "-"):
            self.zoom(0.5 if event.text() == "-" else 2)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            x, y = self._shares(event.position())
            self._grip = event.position(), self.across.at(x), self.down.at(y)
            self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            pressed, column, line = self._grip
            self._dragged |= (event.position() - pressed).manhattanLength() >= 5
            if self._dragged:
                self._pan(column, line, *self._shares(event.position()))
        self._point_at(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._grip = self._grip and not self._dragged, None
        self._point_at(event.position())
        if clicked and self.hovered:
            self.cell_clicked.emit(*self.hovered)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _pan(self, column: float, line: float, x: float, y: float) -> None:
        across, down = self.across, self.down
        self._source.look_at(
            across.placed(column, x, across.length), down.placed(line, y, down.length)
        )

    def _fewest(self) -> tuple[int, int]:
        wide, high = map(theme().px, _CELL)
        return max(int(self.box.width() / wide), 1), max(int(self.box.height() / high), 1)

    def _shares(self, pixel: QPointF) -> tuple[float, float]:
        box = self.box
        return (pixel.x() - box.left()) / box.width(), (pixel.y() - box.top()) / box.height()

    def _report_room(self) -> None:
        room = self.box.size() / theme().px(_SMALLEST_BLOCK)
        self._source.most_blocks = room.height(), room.width()
        self._source.invalidate()

    def _point_at(self, pixel: QPointF | None) -> None:
        self.hovered = None
        x, y = self._shares(pixel) if pixel is not None else (-1, -1)
        if self.terms and 0 <= x < 1 and 0 <= y < 1:
            cell = (int(self.down.at(y)), int(self.across.at(x)))
            # Zoomed out, a dot stands for the largest value of its block, so that one is read.
            lines, columns = (
                range(at - at % blocks.step, at - at % blocks.step + blocks.step)
                for at, blocks in zip(cell, self._source.blocks(), strict=True)
            )
            self.hovered = self.terms.peak(lines, columns) or cell
        self.pointed.emit()
        self.update()
