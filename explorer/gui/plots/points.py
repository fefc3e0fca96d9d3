"""Many marks at once: stamped from one sheet of sprites or, when too many to tell apart, binned."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPixmap

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import LabelClass
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme

MOST_MARKS = 5000
FIRST_CLASS_CODE = 4
"""The codes below this are those of texts with no class."""
_CELL = 3
_SPRITES_A_ROW = 64
_FEW_CROSSES = 30


def mark_codes(
    classes: Indices, hollow: Flags | bool = False, crossed: Flags | bool = False
) -> Indices:
    """One number for each point's mark. A class of −1 is no class."""
    return np.asarray(FIRST_CLASS_CODE * (classes + 1) + 2 * hollow + crossed, np.intp)


def nearest(pixels: Floats, place: QPointF, reach: float = 12) -> int | None:
    """Which of (2, points) is nearest to `place`, if any is within reach."""
    distances = np.square(pixels[0] - place.x()) + np.square(pixels[1] - place.y())
    best = int(distances.argmin()) if len(distances) else None
    return best if best is not None and distances[best] <= reach**2 else None


def covers(box: QRectF, marks: Floats) -> bool:
    """Whether the box would lie over any of the (2, marks) pixels."""
    across, down = np.abs(marks[0] - box.center().x()), np.abs(marks[1] - box.center().y())
    reach = theme().px(6)
    return bool(np.any((across < box.width() / 2 + reach) & (down < box.height() / 2 + reach)))


def _cross_opacity(codes: Indices) -> float:
    """Crosses pick out mistakes. While much is wrong, dark ones would only hide the classes."""
    crosses = np.count_nonzero(codes & 1)
    if crosses <= _FEW_CROSSES or crosses <= 0.15 * len(codes):
        return 1.0
    return 0.5 if crosses <= 0.3 * len(codes) else 0.2


class MarkPainter:
    def __init__(self, classes: Sequence[LabelClass]) -> None:
        self.classes = classes
        self.binned, self.radius = False, 0.0
        """How the marks were last painted."""
        self.marks = [
            Mark(style, hollow, crossed)
            for style in (None, *classes)
            for hollow in (False, True)
            for crossed in (False, True)
        ]
        colours = [QColor(theme().class_colour(mark.label_class)) for mark in self.marks]
        self._channels = np.array([(c.red(), c.green(), c.blue()) for c in colours], float).T
        self._sheet_size = (0.0, 0.0)
        self._sheets: dict[float, QPixmap] = {}
        """For each opacity of the crosses, at the radius and pixel ratio in `_sheet_size`."""
        self._fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)

    def draw(
        self, painter: QPainter, box: QRectF, pixels: Floats, codes: Indices, crowd: int = 0
    ) -> None:
        """Paint (2, points) with their `mark_codes`, sized for a `crowd` if it is not just them."""
        x, y = pixels
        others = max(0, min(crowd - len(x), 400))
        inside = (x >= box.left()) & (x < box.right()) & (y >= box.top()) & (y < box.bottom())
        if not inside.all():
            x, y, codes = x[inside], y[inside], codes[inside]
        # Marks shrink as they get crowded, in steps, so that their sheet is seldom made anew.
        room = math.sqrt(box.width() * box.height() / max(1, len(x) + others))
        size = theme().scale * math.sqrt(theme().weight) * min(7.5, max(2.5, 0.85 * room**0.5))
        self.radius = radius = round(2 * size) / 2
        self.binned = len(x) > MOST_MARKS
        if self.binned:
            self._draw_binned(painter, box, x, y, codes)
        elif painter.paintEngine().type() != QPaintEngine.Type.Raster:
            opacity = _cross_opacity(codes)
            for across, down, code in zip(x.tolist(), y.tolist(), codes.tolist(), strict=True):
                paint_mark(painter, QPointF(across, down), radius, self.marks[code], opacity)
        elif len(x):
            self._stamp(painter, x, y, codes, radius)

    def draw_glows(self, painter: QPainter, pixels: Floats, strengths: Floats) -> None:
        """A disc behind each of (2, points), as opaque as its strength."""
        radius, colour = 2.1 * max(self.radius, 3.0), QColor(theme().glow)
        painter.setPen(Qt.PenStyle.NoPen)
        for x, y, strength in zip(*pixels.tolist(), strengths.tolist(), strict=True):
            colour.setAlphaF(strength)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _stamp(
        self, painter: QPainter, x: Floats, y: Floats, codes: Indices, radius: float
    ) -> None:
        ratio = painter.deviceTransform().m11()
        opacity = _cross_opacity(codes)
        sheet, side = self._sprites(radius, ratio, opacity)
        # Mistakes go on top, where they can be seen, unless they would bury everything else.
        order: Indices | slice = slice(None)
        if opacity == 1:
            order = (codes & 1).astype(np.uint8).argsort(kind="stable")
        down, across = np.divmod(codes[order], _SPRITES_A_ROW)
        self._fragments.resize(len(x))
        fragments = self._fragments.ndarray()
        fragments[:, 0], fragments[:, 1] = x[order], y[order]
        fragments[:, 2], fragments[:, 3] = across * side, down * side
        fragments[:, 4:] = side, side, 1 / ratio, 1 / ratio, 0, 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*self._fragments.drawargs(), sheet)  # type: ignore[call-arg]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _sprites(self, radius: float, ratio: float, cross_opacity: float) -> tuple[QPixmap, int]:
        side = 2 * math.ceil(1.5 * radius * ratio)
        if self._sheet_size != (radius, ratio):
            self._sheet_size, self._sheets = (radius, ratio), {}
        if cross_opacity not in self._sheets:
            rows = math.ceil(len(self.marks) / _SPRITES_A_ROW)
            sheet = QPixmap(side * min(len(self.marks), _SPRITES_A_ROW), side * rows)
            sheet.fill(Qt.GlobalColor.transparent)
            with QPainter(sheet) as painter:
                for code, mark in enumerate(self.marks):
                    down, across = divmod(code, _SPRITES_A_ROW)
                    centre = QPointF((across + 0.5) * side, (down + 0.5) * side)
                    paint_mark(painter, centre, radius * ratio, mark, cross_opacity)
            self._sheets[cross_opacity] = sheet
        return self._sheets[cross_opacity], side

    def _draw_binned(
        self, painter: QPainter, box: QRectF, x: Floats, y: Floats, codes: Indices
    ) -> None:
        """A cell has the mean colour of its texts, the more opaque the more there are."""
        width, height = int(box.width() // _CELL) + 1, int(box.height() // _CELL) + 1
        cells = ((y - box.top()) * (1 / _CELL)).astype(np.intp)
        cells *= width
        cells += ((x - box.left()) * (1 / _CELL)).astype(np.intp)
        counts = np.bincount(cells, minlength=width * height)
        used = np.flatnonzero(counts > 0)
        counts, colours = counts[used], np.zeros((width * height, 4), np.uint8)
        for channel, levels in enumerate(self._channels):
            colours[used, channel] = np.bincount(cells, levels.take(codes))[used] / counts
        colours[used, 3] = np.minimum(255, 150 + 26 * np.log2(counts))
        image = QImage(colours.data, width, height, QImage.Format.Format_RGBA8888)
        image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(box.left(), box.top(), width * _CELL, height * _CELL), image)
