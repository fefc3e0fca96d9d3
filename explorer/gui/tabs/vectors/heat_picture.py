"""Painting the part of the document-term matrix that is in sight."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from explorer.explain.vectors.term_matrix import Raster, TermMatrix, VisibleRange
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.painted import CENTRE, RIGHT, width_of, write
from explorer.wording import brief, one_line


def image_of(raster: Raster) -> QImage:
    """A pixel a block, in its class's colour. The faintest non-zero is still far from blank."""
    terms = raster.terms
    t, groups = theme(), range(len(terms.dataset.classes) + 2)
    styles = map(terms.style_of, groups)
    colours = np.array(
        [QColor(t.class_colour(s) if s else t.muted).rgb() & 0xFFFFFF for s in styles]
    )
    filled = raster.values > 0
    opacity = 255 * (0.4 + 0.6 * np.sqrt(raster.values[filled] / terms.largest))
    pixels = np.zeros(filled.shape, np.uint32)
    pixels[filled] = opacity.astype(np.int64) << 24 | colours[raster.groups[filled]]
    height, width = len(raster.lines), len(raster.columns)
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy()


class HeatPicture(NamedTuple):
    terms: TermMatrix
    box: QRectF
    across: VisibleRange
    down: VisibleRange

    def area(self, line: float, column: float, lines: float = 1, columns: float = 1) -> QRectF:
        """The pixels of some cells."""
        _, box, across, down = self
        return QRectF(
            box.left() + box.width() * across.share(column),
            box.top() + box.height() * down.share(line),
            box.width() * columns / across.length,
            box.height() * lines / down.length,
        )

    def paint(
        self,
        painter: QPainter,
        drawn: tuple[Raster, QImage] | None,
        selected: tuple[int | None, int | None],
        hovered: tuple[int, int] | None,
    ) -> None:
        t, cell = theme(), self.area(0, 0)
        self._name_lines(painter, selected[0])
        self._name_columns(painter, selected[1])
        painter.fillRect(self.box, QColor(t.card))
        painter.setPen(QColor(t.line))
        painter.drawRect(self.box.adjusted(-1, -1, 0, 0))
        # The last block may hold only a sliver of the matrix, and is let overhang to stay visible.
        painter.setClipRect(self.box.adjusted(0, 0, 1, 1))
        self._mark_selection(painter, *selected)
        readable = cell.width() >= t.px(28) and cell.height() >= t.px(14)
        if drawn:
            raster, image = drawn
            lines, columns = raster.lines, raster.columns
            size = (len(lines) * lines.step, len(columns) * columns.step)
            # Paler cells keep the figures on them legible.
            painter.setOpacity(0.6 if readable else 1)
            painter.drawImage(self.area(lines.start, columns.start, *size), image)
            painter.setOpacity(1)
        if min(cell.width(), cell.height()) >= t.px(8):
            self._rule(painter)
        if readable:
            self._write_values(painter)
        for place, colour in ((selected, t.accent), (hovered, t.ink)):
            if place and place[0] is not None and place[1] is not None:
                grow = 0 if readable else t.px(3)
                painter.setPen(t.pen(colour, 2))
                painter.drawRect(self.area(place[0], place[1]).adjusted(-grow, -grow, grow, grow))

    def _mark_selection(self, painter: QPainter, line: int | None, column: int | None) -> None:
        wash = translucent(theme().accent, 0.13)
        if line is not None:
            band = self.area(line, self.across.start, 1, self.across.length)
            painter.fillRect(band.adjusted(0, -1, 0, 1), wash)
        if column is not None:
            band = self.area(self.down.start, column, self.down.length, 1)
            painter.fillRect(band.adjusted(-1, 0, 1, 0), wash)

    def _rule(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme().sunken))
        for line in _in_sight(self.down):
            painter.drawRect(self.area(line, self.across.start, 1, self.across.length))
        for column in _in_sight(self.across):
            painter.drawRect(self.area(self.down.start, column, self.down.length, 1))

    def _write_values(self, painter: QPainter) -> None:
        t, lines, columns = theme(), _in_sight(self.down), _in_sight(self.across)
        block = self.terms.matrix[lines.start : lines.stop, columns.start : columns.stop].toarray()
        font = t.font("body" if self.area(0, 0).height() > t.px(24) else "small")
        for line, values in zip(lines, block.tolist(), strict=True):
            for column, value in zip(columns, values, strict=True):
                area = self.area(line, column)
                figure = brief(value, 6) if value.is_integer() else f"{value:.2f}"
                if figure in ("0.00", "-0.00"):
                    figure = "<.01" if value > 0 else ">−.01"
                write(painter, area, figure, t.ink if value else t.faint, font, CENTRE)

    def _name_lines(self, painter: QPainter, selected: int | None) -> None:
        """A band of colour for each class, beside its texts or, zoomed out, its name."""
        t, terms, box = theme(), self.terms, self.box
        font, room = t.font("small"), box.left() - t.px(14)
        each_text = self.area(0, 0).height() >= t.px(14)
        painter.save()
        painter.setClipRect(QRectF(0, box.top(), box.left(), box.height()))
        free_from = box.top()
        edges = np.searchsorted(terms.groups, np.arange(terms.groups[-1] + 2)).tolist()
        for group in np.flatnonzero(np.diff(edges)).tolist():
            lines = edges[group + 1] - edges[group]
            area = self.area(edges[group], self.across.start, lines).intersected(box)
            band = QRectF(box.left() - t.px(9), area.top(), t.px(6), area.height())
            painter.fillRect(band, QColor(t.class_colour(terms.style_of(group))))
            # Among many thin bands, a class is named if the last name has left room.
            place = QRectF(0, area.center().y() - t.px(8), room, t.px(16))
            if (
                not each_text
                and area.height()
                and free_from <= place.top() <= box.bottom() - t.px(16)
            ):
                free_from = place.bottom()
                name = one_line(terms.name_of(group), 60)
                write(painter, place, name, t.ink, font, RIGHT)
        for line in _in_sight(self.down) if each_text else ():
            area, text = self.area(line, 0), terms.dataset.corpus.texts[terms.rows[line]]
            place = QRectF(0, area.top(), room, area.height())
            ink = t.accent if line == selected else t.ink
            write(painter, place, one_line(text, 80), ink, font, RIGHT)
        painter.restore()

    def _name_columns(self, painter: QPainter, selected: int | None) -> None:
        """Every word if there is room, or else evenly spaced ones, like a thumb index."""
        t, box, width = theme(), self.box, self.area(0, 0).width()
        step = 1 if width >= t.px(22) else math.ceil(t.px(44) / width)
        seen, font = _in_sight(self.across), t.font("small")
        for column in range(seen.start - seen.start % step, seen.stop, step):
            area, word = self.area(0, column), one_line(self.terms.features[column], 40)
            x = area.center().x()
            reach = min(t.px(62), (box.right() + t.px(20) - x) * 1.2)
            # An index can do without a word that would be cut short.
            if not box.left() <= x <= box.right() or (step > 1 and width_of(word, font) > reach):
                continue
            ink = t.accent if column == selected else t.ink if step == 1 else t.muted
            painter.save()
            painter.setPen(QColor(t.faint))
            painter.drawLine(QLineF(x, box.top() - 4, x, box.top() - 1))
            painter.translate(x, box.top() - t.px(8))
            if width >= t.px(56):
                place = QRectF(2 - width / 2, -t.px(14), width - 4, t.px(16))
                write(painter, place, word, ink, font, CENTRE)
            else:
                painter.rotate(-35)
                write(painter, QRectF(0, -t.px(9), reach, t.px(16)), word, ink, font)
            painter.restore()


def _in_sight(extent: VisibleRange) -> range:
    return extent.blocks(extent.length)
