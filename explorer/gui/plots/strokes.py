"""Lines, polygons and call-outs, painted in pixels."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from explorer.arrays import Floats
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.painted import CENTRE, draw_box, move_inside, width_of, write


def polygon(pixels: Floats) -> QPolygonF:
    """From (2, corners)."""
    shape: QPolygonF = pg.functions.create_qpolygonf(pixels.shape[1])
    if pixels.size:
        pg.functions.ndarray_from_qpolygonf(shape)[:] = pixels.T.clip(-1e9, 1e9)
    return shape


def draw_line(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """A line through (2, points), leaving out any that is not a number."""
    pixels = pixels[:, np.isfinite(pixels).all(axis=0)]
    if pixels.shape[1] < 2:
        return
    painter.setPen(pen)
    if pen.widthF() <= 1 or pen.style() != Qt.PenStyle.SolidLine or pen.color().alpha() < 255:
        painter.drawPolyline(polygon(pixels))
    else:
        # Qt fills a wide polyline as one outline, which takes many times as long as its segments.
        painter.drawLines(polygon(pixels.repeat(2, axis=1)[:, 1:-1]).toList())


def draw_dots(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """A dot as wide as the pen at each of (2, points)."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(pen.color(), pen.widthF()))
    painter.drawPoints(polygon(pixels[:, np.isfinite(pixels).all(axis=0)]))
    painter.restore()


def draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: str | QColor) -> None:
    """With a rim of the card's colour, so that it stands clear of the line that it is on."""
    t = theme()
    painter.setPen(t.pen(t.card, 1.5))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius * t.scale, radius * t.scale)


def draw_rings(painter: QPainter, pixels: Floats, radius: float, pen: QPen) -> None:
    """Around each of (2, points). `radius` is in pixels."""
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for x, y in pixels.reshape(2, -1).T.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def draw_arrow(painter: QPainter, start: QPointF, end: QPointF, pen: QPen) -> None:
    if length := QLineF(start, end).length():
        along = (end - start) * (min(length, 2.2 * pen.widthF() + theme().px(4)) / length)
        side, neck = QPointF(-along.y(), along.x()) * 0.5, end - along
        painter.setPen(pen)
        painter.drawLine(start, neck)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        painter.drawPolygon([end, neck + side, neck - side])


def draw_chevrons(painter: QPainter, pixels: Floats, ways: Floats, gap: float) -> None:
    """A small arrowhead `gap` away from each of (2, points), pointing its way."""
    # Of those that would fall on each other, one will do.
    across, down = (pixels / 7).astype(np.int32)
    t, kept = theme(), np.unique(across * 10_000 + down, return_index=True)[1]
    units, size = ways[:, kept] / np.maximum(np.hypot(*ways[:, kept]), 1e-12), t.px(3)
    tips, sides = pixels[:, kept] + units * (gap + size), size * np.array([-units[1], units[0]])
    corners = [tips - size * units + sides, tips, tips, tips - size * units - sides]
    painter.setPen(t.pen(t.ink))
    painter.drawLines(polygon(np.stack(corners, axis=-1).reshape(2, -1)).toList())


def draw_tag(painter: QPainter, within: QRectF, above: QPointF, text: str, colour: str) -> QRectF:
    """A few words on a card of their own, just above a place and inside `within`."""
    t = theme()
    font = t.font("small", bold=True)
    box = QRectF(0, 0, width_of(text, font) + t.px(12), t.px(19))
    box.moveCenter(above - QPointF(0, t.px(13)))
    move_inside(box, within.adjusted(2, 2, -2, -2))
    draw_box(painter, box, t.px(5), translucent(t.card, 0.92), t.pen(colour))
    write(painter, box, text, colour, font, CENTRE)
    return box


def thinned(pixels: Floats, spacing: float = 2.0) -> Floats:
    """A curve that runs left to right, with only its lowest and highest point in each strip."""
    strips = pixels[0] // spacing
    starts = np.flatnonzero(np.diff(strips, prepend=-np.inf))
    if pixels.shape[1] <= 2 * len(starts) + 2:
        return pixels
    ends = np.append(starts[1:], len(strips)) - 1
    low, high = np.fmin.reduceat(pixels[1], starts), np.fmax.reduceat(pixels[1], starts)
    rising = pixels[1, starts] <= pixels[1, ends]
    heights = np.where(rising, [low, high], [high, low]).T.ravel()
    return np.array([pixels[0, np.array([starts, ends]).T.ravel()], heights])


def draw_callout(
    painter: QPainter, within: QRectF, near: QPointF, lines: Sequence[tuple[str, str]]
) -> QRectF:
    """A small card of (text, colour) lines beside `near`, kept inside `within`."""
    t = theme()
    font, pad = t.font(), t.px(8)
    flags = int(Qt.TextFlag.TextWordWrap)
    room = QRectF(0, 0, min(t.px(340), within.width() - 3 * pad), 1e4)
    sizes = [QFontMetricsF(font).boundingRect(room, flags, text).size() for text, _ in lines]
    width = min(room.width(), max(size.width() for size in sizes)) + 2 * pad + 1
    box = QRectF(0, 0, width, sum(size.height() for size in sizes) + 2 * pad)
    box.moveTopLeft(near + QPointF(14, 14))
    if box.right() > within.right():
        box.moveLeft(max(within.left() + 1, near.x() - 14 - width))
    if box.bottom() > within.bottom():
        box.moveTop(max(within.top() + 1, near.y() - 14 - box.height()))
    draw_box(painter, box, 7, t.card, t.pen(t.faint))
    painter.setFont(font)
    rest = box.adjusted(pad, pad, -pad, 0)
    for (text, colour), size in zip(lines, sizes, strict=True):
        painter.setPen(QColor(colour))
        painter.drawText(rest, flags, text)
        rest.setTop(rest.top() + size.height())
    return box


MOST_NAMED = 12
"""So few places, and each is named."""


def draw_names(
    painter: QPainter,
    within: QRectF,
    pixels: Floats,
    names: Sequence[str],
    radii: Floats,
    covered: Sequence[QRectF] = (),
) -> None:
    """Beside each of (2, points), clear of the other points and names, and of what is `covered`."""
    t, font = theme(), theme().font("small")
    centres = [QPointF(x, y) for x, y in pixels.T.tolist()]
    marks = [
        QRectF(at.x() - r, at.y() - r, 2 * r, 2 * r)
        for at, r in zip(centres, radii.tolist(), strict=True)
    ]
    taken = [*marks, *covered]
    for name, centre, radius in zip(names, centres, radii.tolist(), strict=True):
        box = QRectF(0, 0, width_of(name, font) + t.px(4), font.pixelSize() + t.px(2))
        across, down = radius + t.px(2) + box.width() / 2, radius + t.px(1) + box.height() / 2
        for x, y in ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)):
            box.moveCenter(centre + QPointF(x * across, y * down))
            if within.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                draw_box(painter, box, 4, translucent(t.card, 0.55))
                write(painter, box, name, t.ink, font, CENTRE)
                break
