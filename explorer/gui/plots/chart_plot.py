"""The one place where a `Chart` is drawn."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.charts import Axis, Bars, Chart, Curve, Element, Points, Rule, Stroke, Text, Tooltip
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_callout, draw_line, thinned
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import blend, theme, translucent
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import CENTRE, move_inside, width_of, write
from explorer.maps.picture import Bounds

_SHARE_LEFT_OF_X = {"left": 0.0, "centre": 0.5, "right": 1.0}


class ChartPlot(Plot):
    picked = Signal(float, float)
    """The user has clicked at this x and y."""

    def __init__(
        self,
        name: str,
        tooltip_at: Callable[[float, float], Tooltip | None] | None = None,
        legend: Legend | None = None,
    ) -> None:
        """The chart's legend is shown in `legend`, which the caller puts wherever there is room."""
        super().__init__(name)
        self.chart: Chart | None = None
        self._tooltip_at, self._legend = tooltip_at, legend
        self.leave_headroom()
        self.clicked.connect(self._pick)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.show_message("")
        self.name_axes(chart.x.title, chart.y.title)
        self._show_axis("bottom", chart.x)
        self._show_axis("left", chart.y)
        self.plotItem.layout.activate()
        self.show_bounds(Bounds(chart.x.low, chart.x.high, chart.y.low, chart.y.high))
        self.setAccessibleDescription(chart.caption)
        if self._legend is not None:
            self._legend.show_entries(
                [
                    Entry(pen_of(sign) if isinstance(sign, Stroke) else Mark(sign), text)
                    for sign, text in chart.legend
                ]
            )
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if self.chart is None:
            return
        draw_elements(painter, coords, self.chart.elements)
        if self.pointer and self._tooltip_at:
            tooltip = self._tooltip_at(*coords.values(self.pointer))
            if tooltip:
                draw_elements(painter, coords, tooltip.elements)
                lines = [(text, theme().colour(colour)) for text, colour in tooltip.lines]
                draw_callout(painter, coords.box, self.pointer, lines)

    def _show_axis(self, side: str, axis: Axis) -> None:
        item = self.plotItem.getAxis(side)
        self.plotItem.showAxis(side, bool(axis.ticks is None or axis.ticks or axis.title))
        item.setTicks(None if axis.ticks is None else [[*axis.ticks]])
        if side == "left":
            t = theme()
            decimals = 1 if axis.high - axis.low < 10 else 0
            labels = [text for _, text in axis.ticks or ()] or [f"{axis.high:.{decimals}f}"]
            needed = max(width_of(text, t.font("small")) for text in labels) + t.px(10)
            item.setWidth(max(t.px(40), needed) + t.px(16 if axis.title else 0))

    def _pick(self, pixel: QPointF) -> None:
        if self.chart and self.coords.box.contains(pixel):
            self.picked.emit(*self.coords.values(pixel))


def pen_of(stroke: Stroke) -> QPen:
    """A pale line is given an opaque colour, which is many times quicker to paint."""
    t = theme()
    colour = blend(t.card, t.colour(stroke.colour), stroke.opacity)
    return t.pen(colour, stroke.width, dashed=stroke.dashed)


def draw_elements(painter: QPainter, coords: Coordinates, elements: Sequence[Element]) -> None:
    covered: list[QRectF] = []
    for element in elements:
        match element:
            case Curve(x, y, stroke):
                _draw_curve(painter, coords.pixels(_floats(x), _floats(y)), stroke)
            case Rule(x, y, stroke):
                across = [-np.inf, np.inf] if x is None else [x, x]
                up = [-np.inf, np.inf] if y is None else [y, y]
                draw_line(painter, _pixels(coords, across, up), pen_of(stroke))
            case Points():
                _draw_points(painter, coords, element)
            case Bars():
                _draw_bars(painter, coords, element)
            case Text():
                _draw_text(painter, coords, element, covered)


def _floats(values: ArrayLike) -> Floats:
    return np.atleast_1d(np.asarray(values, float))


def _pixels(coords: Coordinates, x: ArrayLike, y: ArrayLike) -> Floats:
    """(2, points), with an infinite value at the edge of the chart."""
    left, right, bottom, top = coords.bounds
    across = np.nan_to_num(_floats(x), nan=np.nan, neginf=left, posinf=right)
    up = np.nan_to_num(_floats(y), nan=np.nan, neginf=bottom, posinf=top)
    return coords.pixels(*np.broadcast_arrays(across, up))


def _draw_curve(painter: QPainter, pixels: Floats, stroke: Stroke) -> None:
    pixels = pixels[:, np.isfinite(pixels).all(axis=0)]
    runs_left_to_right = pixels.size and bool(np.all(np.diff(pixels[0]) >= 0))
    draw_line(painter, thinned(pixels, 1.0) if runs_left_to_right else pixels, pen_of(stroke))


def _draw_points(painter: QPainter, coords: Coordinates, points: Points) -> None:
    t = theme()
    colour, radius = translucent(t.colour(points.colour), points.opacity), points.radius * t.scale
    if points.ring:
        painter.setPen(t.pen(colour, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        # A large dot has a rim, so that it stands clear of the line that it is on.
        painter.setPen(t.pen(t.card, 1.5) if points.radius >= 4 else t.pen(colour))
        painter.setBrush(colour)
    pixels = coords.pixels(*np.broadcast_arrays(_floats(points.x), _floats(points.y)))
    for x, y in pixels[:, np.isfinite(pixels).all(axis=0)].clip(-1e6, 1e6).T.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _draw_bars(painter: QPainter, coords: Coordinates, bars: Bars) -> None:
    colour = translucent(theme().colour(bars.colour), bars.opacity)
    corners = _pixels(coords, bars.left, bars.top), _pixels(coords, bars.right, bars.bottom)
    for left, top, right, bottom in np.vstack(np.broadcast_arrays(*corners)).T.tolist():
        box = QRectF(QPointF(left, top), QPointF(right, bottom)).normalized()
        painter.fillRect(box.intersected(coords.box), colour)


def _draw_text(painter: QPainter, coords: Coordinates, text: Text, covered: list[QRectF]) -> None:
    t = theme()
    font = t.font("small" if text.small else "body", bold=text.bold)
    (x,), (y,) = _pixels(coords, text.x, text.y).tolist()
    width = min(width_of(text.text, font) + t.px(2), coords.box.width() - t.px(text.spare))
    box = QRectF(0, 0, width, font.pixelSize() + t.px(2))
    box.moveCenter(QPointF(x + t.px(text.offset[0]), y - t.px(text.offset[1])))
    box.translate((0.5 - _SHARE_LEFT_OF_X[text.align]) * width, 0)
    move_inside(box, coords.box)
    if not (text.optional and any(map(box.intersects, covered))):
        covered.append(box.adjusted(-t.px(4), 0, t.px(4), 0))
        write(painter, box, text.text, t.colour(text.colour), font, CENTRE)
