"""The loss surface from above, with SGD's path and the gradients, or the penalty's shape."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen

from explorer.arrays import Floats
from explorer.engine.optimisers import OPTIMISERS
from explorer.engine.settings import OptimiserName
from explorer.explain.surface.contours import Touch
from explorer.explain.surface.figure import Figure
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_arrow, draw_dot, draw_line, draw_rings, polygon
from explorer.gui.theme.theme import blend, theme, translucent
from explorer.gui.widgets.legend import Entry, Ring
from explorer.gui.widgets.painted import CENTRE, draw_box, move_inside, width_of, write

MOST_ARROWS = 40
SHAPES = {"l1": "L1 diamond", "l2": "L2 circle"}
_DOTTED_UNTIL = 60
"""A path of up to this many steps has a dot at each step."""


def pens() -> dict[str, QPen]:
    t = theme()
    return {
        "path of the weights": t.pen(t.ink, 1.3),
        "downhill (−gradient)": t.pen(t.series[2], 3),
        "downhill for one batch": t.pen(t.series[3], 1.2),
        "minimum": t.pen(t.accent, 2.5),
        "penalty": t.pen(t.series[1], 2.5),
        "optimum": t.pen(t.series[2], 2.5),
    }


def _racers() -> dict[OptimiserName, QPen]:
    t = theme()
    colours = (t.ink, t.series[2], t.series[3], t.series[1])
    return {name: t.pen(colour, 2) for name, colour in zip(OPTIMISERS, colours, strict=True)}


def legend_of(figure: Figure) -> list[Entry]:
    pen, levels = pens(), figure.levels
    if figure.lasso:
        if not levels.touch:
            return []
        shape = SHAPES[figure.snapshot.settings.penalty]
        return [
            Entry(pen["minimum"], "line of equal loss"),
            Entry(pen["penalty"], f"line of equal penalty ({shape})"),
            Entry(Ring(pen["optimum"]), "optimum"),
        ]
    names = ["path of the weights", "downhill (−gradient)"]
    if figure.batches > 1:
        names.append("downhill for one batch")
    entries = [Entry(pen[name], name) for name in names]
    if figure.race:
        entries = [Entry(racer, OPTIMISERS[name].title) for name, racer in _racers().items()]
    if levels.minimum is not None:
        entries.append(Entry(Ring(pen["minimum"]), "minimum"))
    return entries


class SurfacePlot(Plot):
    def __init__(self) -> None:
        super().__init__("The loss surface")
        self.figure: Figure | None = None
        self.leave_headroom()

    @property
    def aspect(self) -> float:
        """Its width over its height."""
        box = self.coords.box
        return min(10.0, max(0.1, round(box.width() / box.height(), 2)))

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if (figure := self.figure) is None:
            return
        t, levels, (left, right, bottom, top) = theme(), figure.levels, coords.bounds
        painter.setClipRect(coords.box)
        _draw_heights(painter, coords, levels.heights)
        # Any other cap would overlap the next segment, and dot the line.
        painter.setPen(QPen(translucent(t.accent, 0.4), t.scale, c=Qt.PenCapStyle.FlatCap))
        painter.drawLines(polygon(coords.pixels(*levels.contours)).toList())
        painter.setPen(t.pen(t.faint))
        painter.drawLine(coords.point(left, 0), coords.point(right, 0))
        painter.drawLine(coords.point(0, bottom), coords.point(0, top))
        if figure.lasso:
            _draw_lasso(painter, coords, figure)
        elif figure.race:
            _draw_race(painter, coords, figure)
        else:
            _draw_descent(painter, coords, figure)


def _draw_race(painter: QPainter, coords: Coordinates, figure: Figure) -> None:
    t, racers, taken = theme(), _racers(), list[QRectF]()
    for name, path in figure.race.items():
        draw_line(painter, coords.pixels(*path), racers[name])
    if figure.levels.minimum is not None:
        draw_rings(painter, coords.pixels(*figure.levels.minimum), t.px(10), pens()["minimum"])
    for name, path in figure.race.items():
        draw_dot(painter, coords.point(*path[:, -1]), 5.5, racers[name].color())
    for name, path in figure.race.items():
        end, title = coords.point(*path[:, -1]), OPTIMISERS[name].title
        font = t.font("small", bold=True)
        box = QRectF(
            end.x() + t.px(13), end.y() - t.px(8), width_of(title, font) + t.px(8), t.px(16)
        )
        move_inside(box, coords.box)
        # Those that have come to the same place are listed there.
        while any(map(box.intersects, taken)):
            box.translate(0, t.px(4 if end.y() < coords.box.center().y() else -4))
        if coords.box.contains(end):
            taken.append(box)
            draw_box(painter, box, 4, translucent(t.card, 0.85))
            write(painter, box, title, racers[name].color().name(), font, CENTRE)


def _draw_lasso(painter: QPainter, coords: Coordinates, figure: Figure) -> None:
    t, levels = theme(), figure.levels
    if levels.touch:
        _draw_touch(painter, coords, levels.touch)
    here, origin = coords.point(*figure.path[:, -1]), coords.point(0, 0)
    if levels.least_loss is not None:
        centre = coords.point(*levels.least_loss)
        draw_dot(painter, centre, 4, t.accent)
        _name(painter, coords, QLineF(origin, centre), "lowest loss", t.accent)
    # On the side of the origin, the name is clear of the place where the two touch.
    beyond = coords.point(*2 * (figure.path[:, -1] if levels.minimum is None else levels.minimum))
    _name(painter, coords, QLineF(here + beyond - origin, here), "current weights", t.ink)
    draw_dot(painter, here, 4, t.ink)
    if levels.touch and levels.minimum is not None:
        draw_rings(painter, coords.pixels(*levels.minimum), t.px(8), pens()["optimum"])


def _draw_touch(painter: QPainter, coords: Coordinates, touch: Touch) -> None:
    """The shape at a third and two thirds of its size too, as it grows to meet the contour."""
    pen, inside = pens(), QPainterPath()
    colour = pen["penalty"].color().name()
    inside.addPolygon(polygon(coords.pixels(*touch.outline)))
    painter.fillPath(inside, translucent(colour, 0.2))
    for share in (1 / 3, 2 / 3):
        draw_line(painter, coords.pixels(*share * touch.outline), theme().pen(colour, dashed=True))
    draw_line(painter, coords.pixels(*touch.outline), pen["penalty"])
    painter.setPen(pen["minimum"])
    painter.drawLines(polygon(coords.pixels(*touch.contour)).toList())


def _draw_descent(painter: QPainter, coords: Coordinates, figure: Figure) -> None:
    t, pen, path = theme(), pens(), coords.pixels(*figure.path)
    draw_line(painter, path, pen["path of the weights"])
    if path.shape[1] <= _DOTTED_UNTIL:
        for x, y in path.T.tolist():
            draw_dot(painter, QPointF(x, y), 3, t.ink)
    _draw_gradients(painter, coords, figure)
    draw_dot(painter, coords.point(*figure.path[:, -1]), 5, t.ink)
    if figure.levels.minimum is not None:
        draw_rings(painter, coords.pixels(*figure.levels.minimum), t.px(8), pen["minimum"])


def _draw_gradients(painter: QPainter, coords: Coordinates, figure: Figure) -> None:
    """Arrows downhill, to one scale. With all the texts in one batch, the scale is η."""
    t, pen, (left, right, bottom, top) = theme(), pens(), coords.bounds
    arrows = MOST_ARROWS if figure.batches > 1 else 0
    now, fan = figure.path[:, -1], figure.batch_gradients[:, :arrows]
    here, gradients = coords.point(*now), np.column_stack([fan, figure.gradient])
    if (longest := np.hypot(*gradients).max()) < 1e-12:
        return
    if figure.batches > 1:
        moves = -gradients * (0.3 * min(right - left, top - bottom) / longest)
        room = np.where(moves > 0, [[right], [top]], [[left], [bottom]]) - now[:, None]
        ends = now[:, None] + moves / max(1, 1.05 * (moves / room).max())
    else:
        plan, step = figure.snapshot.plan, figure.snapshot.step
        rate = next(plan.segment(step).rates(int(plan.epochs_at(step)), step + 1))
        ends = now[:, None] - rate * gradients
    *batches, full = (coords.point(*end) for end in ends.T)
    for end in batches:
        draw_arrow(painter, here, end, pen["downhill for one batch"])
    arrow, colour = QLineF(here, full), pen["downhill (−gradient)"].color().name()
    draw_arrow(painter, here, full, pen["downhill (−gradient)"])
    if arrow.length() < t.px(24):
        minimum, size = figure.levels.minimum, math.hypot(*figure.gradient)
        arrived = minimum is not None and QLineF(here, coords.point(*minimum)).length() < t.px(24)
        if arrived or not size:
            return
        # It is too short to read, so a ray shows its direction.
        arrow.setP2(coords.point(*now - figure.gradient * (top - bottom) / size * 0.12))
        painter.setPen(t.pen(colour, 1.2, dashed=True))
        painter.drawLine(arrow)
    _name(painter, coords, arrow, "−gradient", colour)


def _name(painter: QPainter, coords: Coordinates, towards: QLineF, text: str, colour: str) -> None:
    """A label just beyond the end of `towards`, if that is in view."""
    t, end, within = theme(), towards.p2(), coords.box
    if not within.contains(end):
        return
    font, away = t.font("small", bold=True), QLineF.fromPolar(1, towards.angle()).p2()
    box = QRectF(0, 0, width_of(text, font) + t.px(8), t.px(16))
    across, down = box.width() / 2, box.height() / 2
    x, y = end.x() + away.x() * (across + t.px(11)), end.y() + away.y() * (down + t.px(11))
    box.moveCenter(QPointF(x, y))
    move_inside(box, within)
    draw_box(painter, box, 4, translucent(t.card, 0.75))
    write(painter, box, text, colour, font, CENTRE)


def _draw_heights(painter: QPainter, coords: Coordinates, heights: Floats) -> None:
    """The higher, the deeper the tint."""
    t = theme()
    shares = np.sqrt((heights[::-1] - heights.min()) / (np.ptp(heights) or 1))
    tints = np.array([blend(t.card, t.accent, 0.3 * k / 63).rgb() for k in range(64)], np.uint32)
    colours = tints[(63 * shares).astype(np.intp)]
    side = len(colours)
    # A pixel's centre is a grid point, so the picture overhangs the box by half a pixel.
    across, down = coords.box.width() / (side - 1) / 2, coords.box.height() / (side - 1) / 2
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(
        coords.box.adjusted(-across, -down, across, down),
        QImage(colours.data, side, side, QImage.Format.Format_RGB32),
    )
