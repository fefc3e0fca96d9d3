"""Loss or accuracy over the epochs."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.engine.curves import Samples
from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import number, percent
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.strokes import draw_callout, draw_dots, draw_line, thinned
from explorer.gui.theme import blend, theme
from explorer.maps.picture import Bounds


class Series(NamedTuple):
    field: str
    name: str
    pen: QPen
    main: bool = True
    """Whether it has a ghost, and sets the height of the plot."""

    def written(self, sample: np.void) -> str:
        value = float(sample[self.field])
        return percent(value) if self.field.endswith("accuracy") else number(value)


def series_of(measure: str, snapshot: Snapshot) -> list[Series]:
    t = theme()
    series = [Series(f"training_{measure}", "training", t.pen(t.ink, 2))]
    if snapshot.measures.validation:
        series.append(Series(f"validation_{measure}", "validation", t.pen(t.accent, 2)))
    if measure == "loss":
        dots = t.pen(t.faint, 2)
        dots.setStyle(Qt.PenStyle.DotLine)
        series.append(Series("batch_loss", "batch", dots, main=False))
        if snapshot.settings.penalty != "none":
            pen = t.pen(t.muted, 1, dashed=True)
            series.append(Series("penalty", "penalty", pen, main=False))
    return series


def faded(pen: QPen) -> QPen:
    return theme().pen(blend(theme().card, pen.color().name(), 0.45), 1)


class CurvesPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Curves")
        self.snapshot: Snapshot | None = None
        self.ghost: Samples | None = None
        self.measure = "loss"

    def show_run(self, snapshot: Snapshot | None, ghost: Samples | None, measure: str) -> None:
        self.snapshot, self.ghost, self.measure = snapshot, ghost, measure
        self.show_message("" if snapshot else "The curves appear once there is something to learn.")
        if snapshot:
            self.name_axes("epoch", "")
            top = 1.0 if measure == "accuracy" else self._height(snapshot)
            epochs = snapshot.plan.settings.epochs
            self.show_bounds(Bounds(-0.025 * epochs, 1.03 * epochs, -0.04 * top, 1.06 * top))
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if (snapshot := self.snapshot) is None:
            return
        reached = int(snapshot.samples["step"].searchsorted(snapshot.step))
        so_far = np.concatenate([snapshot.samples[:reached], snapshot.now])
        series = series_of(self.measure, snapshot)

        def line(samples: Samples, one: Series, pen: QPen) -> None:
            draw_line(painter, thinned(lens.pixels(samples["epochs"], samples[one.field])), pen)

        for one in reversed(series):
            if one.main and self.ghost is not None:
                line(self.ghost, one, faded(one.pen))
            if one.field == "batch_loss":
                draw_dots(painter, lens.pixels(so_far["epochs"], so_far[one.field]), one.pen)
            else:
                line(so_far, one, one.pen)
        self._draw_heads(painter, lens, series, snapshot.now[0])
        if self.pointer:
            self._draw_values(painter, lens, series, so_far, self.pointer)

    def _draw_heads(self, painter: QPainter, lens: Lens, series: list[Series], at: np.void) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for one in reversed(series):
            if one.main:
                painter.setBrush(one.pen.color())
                reach = 3.5 * theme().scale
                painter.drawEllipse(lens.point(at["epochs"], at[one.field]), reach, reach)

    def _draw_values(
        self, painter: QPainter, lens: Lens, series: list[Series], samples: Samples, near: QPointF
    ) -> None:
        t = theme()
        at = samples[np.abs(samples["epochs"] - lens.values(near)[0]).argmin()]
        x = lens.point(at["epochs"], 0).x()
        painter.fillRect(QRectF(x, lens.box.top(), 1, lens.box.height()), QColor(t.faint))
        self._draw_heads(painter, lens, series, at)
        lines = [(f"step {int(at['step']):,} · epoch {at['epochs']:.2f}", t.muted)]
        for one in series:
            colour = one.pen.color().name() if one.main else t.muted
            lines.append((f"{one.name} {one.written(at)}", colour))
        draw_callout(painter, lens.box, QPointF(x, near.y()), lines)

    def _height(self, snapshot: Snapshot) -> float:
        """A round number above the curves, so that the axis seldom changes."""
        runs = [snapshot.samples, snapshot.now, *([] if self.ghost is None else [self.ghost])]
        fields = ("training_loss", "validation_loss", "penalty")
        highest = max(np.fmax.reduce(run[field], initial=1e-3) for run in runs for field in fields)
        power = 10.0 ** math.floor(math.log10(highest))
        return next(
            step * power for step in (1, 1.5, 2, 3, 4, 6, 8, 10.1) if step * power >= highest
        )
