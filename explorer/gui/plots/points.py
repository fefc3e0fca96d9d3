"""Many marks at once: stamped from one sheet of sprites or, when too many to tell apart, binned."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPixmap

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import LabelClass
from explorer.gui.marks import Mark, paint_mark
from explorer.gui.theme import theme
from explorer.gui.widgets.painted import width_of, write

MOST_MARKS = 5000
FIRST_CLASS_CODE = 4
"""The codes below this are those of texts with no class."""
_CELL = 3
_SPRITES_A_ROW = 64


def mark_codes(classes: Indices, hollow: Flags, crossed: Flags) -> Indices:
    """One number for each point's mark. A class of −1 is no class."""
    return FIRST_CLASS_CODE * (classes + 1) + 2 * hollow + crossed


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


class Points:
    def __init__(self, classes: Sequence[LabelClass]) -> None:
        self.classes = classes
        self.binned, self.radius = False, 0.0
        """How the marks were last painted."""
        self._marks = [
            Mark(style, hollow, crossed)
            for style in (None, *classes)
            for hollow in (False, True)
            for crossed in (False, True)
        ]
        colours = [QColor(theme().class_colour(mark.label_class)) for mark in self._marks]
        self._channels = np.array([(c.red(), c.green(), c.blue()) for c in colours], float).T
        self._sheet: tuple[tuple[float, float], QPixmap, int] | None = None
        self._fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)

    def draw(self, painter: QPainter, box: QRectF, pixels: Floats, codes: Indices) -> None:
        """Paint (2, points) with their `mark_codes`."""
        x, y = pixels
        inside = (x >= box.left()) & (x < box.right()) & (y >= box.top()) & (y < box.bottom())
        if not inside.all():
            x, y, codes = x[inside], y[inside], codes[inside]
        # Marks shrink as they get crowded, in steps, so that their sheet is seldom made anew.
        room = math.sqrt(box.width() * box.height() / max(1, len(x)))
        size = theme().scale * math.sqrt(theme().weight) * min(7.5, max(2.5, 0.85 * room**0.5))
        self.radius = radius = round(2 * size) / 2
        self.binned = len(x) > MOST_MARKS
        if self.binned:
            self._draw_binned(painter, box, x, y, codes)
        elif painter.paintEngine().type() != QPaintEngine.Type.Raster:
            for across, down, code in zip(x.tolist(), y.tolist(), codes.tolist(), strict=True):
                paint_mark(painter, QPointF(across, down), radius, self._marks[code])
        elif len(x):
            self._stamp(painter, x, y, codes, radius)

    def count_piles(
        self, painter: QPainter, within: QRectF, pixels: Floats, codes: Indices
    ) -> None:
        """Marks that share a place hide each other: say how many, and if mixed, which."""
        t, taken = theme(), list[QRectF]()
        font, side, reach = t.font("small"), t.px(13), self.radius + 2
        places, piles, counts = np.unique(
            (pixels / 6).round() * 6, axis=1, return_inverse=True, return_counts=True
        )
        for pile in np.flatnonzero(counts > 1).tolist():
            (x, y), text = places[:, pile].tolist(), f"×{counts[pile]}"
            kinds = np.unique(codes[piles == pile] // FIRST_CLASS_CODE * FIRST_CLASS_CODE).tolist()
            kinds = kinds[:4] if len(kinds) > 1 else []
            width = width_of(text, font) + 3 + side * len(kinds)
            corners = product((x + reach, x - reach - width), (y - reach - side, y + reach))
            boxes = (QRectF(left, top, width, side + 2) for left, top in corners)
            free = [b for b in boxes if within.contains(b) and not any(map(b.intersects, taken))]
            if free:
                taken.append(box := min(free, key=partial(covers, marks=pixels[:, piles != pile])))
                write(painter, box, text, t.ink, font)
                for back, code in enumerate(kinds):
                    centre = QPointF(box.right() - (back + 0.5) * side, box.center().y())
                    paint_mark(painter, centre, t.px(5), self._marks[code])

    def _stamp(
        self, painter: QPainter, x: Floats, y: Floats, codes: Indices, radius: float
    ) -> None:
        ratio = painter.deviceTransform().m11()
        sheet, side = self._sprites(radius, ratio)
        # Mistakes go on top, where they can be seen.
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

    def _sprites(self, radius: float, ratio: float) -> tuple[QPixmap, int]:
        if self._sheet is None or self._sheet[0] != (radius, ratio):
            side = 2 * math.ceil(1.5 * radius * ratio)
            rows = math.ceil(len(self._marks) / _SPRITES_A_ROW)
            sheet = QPixmap(side * min(len(self._marks), _SPRITES_A_ROW), side * rows)
            sheet.fill(Qt.GlobalColor.transparent)
            with QPainter(sheet) as painter:
                for code, mark in enumerate(self._marks):
                    down, across = divmod(code, _SPRITES_A_ROW)
                    centre = QPointF((across + 0.5) * side, (down + 0.5) * side)
                    paint_mark(painter, centre, radius * ratio, mark)
            self._sheet = (radius, ratio), sheet, side
        return self._sheet[1:]

    def _draw_binned(
        self, painter: QPainter, box: QRectF, x: Floats, y: Floats, codes: Indices
    ) -> None:
        """A cell has the mean colour of its texts, the more opaque the more there are."""
        width, height = int(box.width() // _CELL) + 1, int(box.height() // _CELL) + 1
        cells = ((y - box.top()) / _CELL).astype(np.intp) * width
        cells += ((x - box.left()) / _CELL).astype(np.intp)
        counts = np.bincount(cells, minlength=width * height)
        used = np.flatnonzero(counts)
        colours = np.zeros((width * height, 4), np.uint8)
        for channel, levels in enumerate(self._channels):
            colours[used, channel] = np.bincount(cells, levels.take(codes))[used] / counts[used]
        colours[used, 3] = np.minimum(255, 150 + 26 * np.log2(counts[used]))
        image = QImage(colours.data, width, height, QImage.Format.Format_RGBA8888)
        image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(box.left(), box.top(), width * _CELL, height * _CELL), image)
