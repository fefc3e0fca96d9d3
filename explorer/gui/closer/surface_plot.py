"""The loss surface from above, with the path of SGD and the gradients on it."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from explorer.arrays import Floats
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_dot, draw_line, draw_rings, polygon
from explorer.gui.theme import blend, theme, translucent
from explorer.gui.widgets.legend import Entry, Ring
from explorer.insight.landscape import Landscape

MOST_ARROWS = 40
_SHAPES = {"l1": "L1 diamond", "l2": "L2 circle"}


def pens() -> dict[str, QPen]:
    t = theme()
    return {
        "path": t.pen(t.ink, 1.3),
        "full gradient": t.pen(t.series[2], 3),
        "batches": t.pen(t.series[3], 1.2),
        "minimum": t.pen(t.accent, 2.5),
        "penalty": t.pen(t.series[1], 1.8, dashed=True),
    }


def legend_of(land: Landscape) -> list[Entry]:
    pen = pens()
    entries = [Entry(pen[name], name) for name in ("path", "full gradient", "batches")]
    if land.minimum is not None:
        entries.append(Entry(Ring(pen["minimum"]), "minimum"))
    if land.outline is not None:
        entries.append(Entry(pen["penalty"], _SHAPES[land.snapshot.settings.penalty]))
    return entries


class SurfacePlot(Plot):
    def __init__(self) -> None:
        super().__init__("The loss surface")
        self.land: Landscape | None = None
        self.leave_headroom()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if (land := self.land) is None:
            return
        t, pen, (left, right, bottom, top) = theme(), pens(), lens.bounds
        _draw_heights(painter, lens, land.heights)
        # Any other cap would overlap the next segment, and dot the line.
        painter.setPen(QPen(translucent(t.accent, 0.4), t.scale, c=Qt.PenCapStyle.FlatCap))
        painter.drawLines(polygon(lens.pixels(*land.contours)).toList())
        painter.setPen(t.pen(t.faint))
        painter.drawLine(lens.point(left, 0), lens.point(right, 0))
        painter.drawLine(lens.point(0, bottom), lens.point(0, top))
        if land.outline is not None:
            draw_line(painter, lens.pixels(*land.outline), pen["penalty"])
        draw_line(painter, lens.pixels(*land.path), pen["path"])

        now, fan = land.path[:, -1], land.batch_gradients[:, :MOST_ARROWS]
        here, gradients = lens.point(*now), np.column_stack([fan, land.gradient])
        if (longest := np.hypot(*gradients).max()) > 1e-12:
            moves = -gradients * (0.3 * min(right - left, top - bottom) / longest)
            room = np.where(moves > 0, [[right], [top]], [[left], [bottom]]) - now[:, None]
            ends = now[:, None] + moves / max(1, 1.05 * (moves / room).max())
            *batches, full = (lens.point(*end) for end in ends.T)
            for end in batches:
                _draw_arrow(painter, QLineF(here, end), pen["batches"])
            # Near the minimum the full gradient is too short to see, so a ray shows its direction.
            if size := math.hypot(*land.gradient):
                painter.setPen(t.pen(pen["full gradient"].color(), 1.2, dashed=True))
                painter.drawLine(here, lens.point(*now - land.gradient * (top - bottom) / size / 4))
            _draw_arrow(painter, QLineF(here, full), pen["full gradient"])
        draw_dot(painter, here, 5, t.ink)
        if land.minimum is not None:
            draw_rings(painter, lens.pixels(*land.minimum), t.px(8), pen["minimum"])


def _draw_heights(painter: QPainter, lens: Lens, heights: Floats) -> None:
    """The higher, the deeper the tint."""
    t = theme()
    shares = np.sqrt((heights[::-1] - heights.min()) / (np.ptp(heights) or 1))
    tints = np.array([blend(t.card, t.accent, 0.3 * k / 63).rgb() for k in range(64)], np.uint32)
    colours = tints[(63 * shares).astype(np.intp)]
    side = len(colours)
    # A pixel's centre is a grid point, so the picture overhangs the box by half a pixel.
    across, down = lens.box.width() / (side - 1) / 2, lens.box.height() / (side - 1) / 2
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(
        lens.box.adjusted(-across, -down, across, down),
        QImage(colours.data, side, side, QImage.Format.Format_RGB32),
    )


def _draw_arrow(painter: QPainter, shaft: QLineF, pen: QPen) -> None:
    painter.setPen(pen)
    painter.drawLine(shaft)
    head = min(shaft.length() / 2, theme().px(5) + 2 * pen.widthF())
    for turn in (155, -155):
        barb: QPointF = QLineF.fromPolar(head, shaft.angle() + turn).p2()
        painter.drawLine(shaft.p2(), shaft.p2() + barb)
