"""Loss or accuracy over the epochs, with the present values as the legend."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from explorer.charts import round_top
from explorer.engine.measures import Samples
from explorer.engine.plan import Intervention
from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.experiment.snapshot import Snapshot
from explorer.explain.notation import USUAL, Notation
from explorer.explain.scores import score_text
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_callout, draw_dots, draw_line, thinned
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import column
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import LEFT, RIGHT, write
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.maps.picture import Bounds
from explorer.wording import figure, in_full, setting_value

_FEWEST_STEPS_SHOWN = 10


class Series(NamedTuple):
    field: str
    name: str
    pen: QPen
    main: bool = True
    """Whether it ends in a dot, and is drawn for the previous run too."""
    scale: int = 1
    """What the samples, which are means, are multiplied by."""

    @property
    def metric(self) -> Metric | None:
        """None for a loss."""
        return next((name for name in METRIC_NAMES if self.field.endswith(_ending(name))), None)

    def written(self, sample: np.void) -> str:
        value = self.scale * float(sample[self.field])
        return score_text(value, self.metric) if self.metric else figure(value)

    def unrounded(self, sample: np.void) -> str:
        value = self.scale * float(sample[self.field])
        return "–" if np.isnan(value) else in_full(value)


def _ending(metric: Metric) -> str:
    return metric.replace("-", "_")


def series_of(
    measure: str, snapshot: Snapshot, notation: Notation, quiz: bool, extras: Container[str] = ()
) -> list[Series]:
    """The measure "accuracy" stands for the metric in use. `extras` may be "batch", "penalty".

    A quiz leaves out the batch's loss, which is one of its answers.
    """
    t = theme()
    if measure == "accuracy":
        measure = _ending(snapshot.metric)
    series = [Series(f"training_{measure}", "training", t.pen(t.ink, 2))]
    if snapshot.measures.validation:
        series.append(Series(f"validation_{measure}", "validation", t.pen(t.accent, 2)))
    if measure == "loss":
        dots = t.pen(t.faint, 2, dashed=True)
        dots.setDashPattern([1, 3])
        if "batch" in extras and not quiz:
            series.append(Series("batch_loss", "batch", dots, main=False))
        if "penalty" in extras and snapshot.settings.penalty != "none":
            pen = t.pen(t.muted, 1, dashed=True)
            series.append(Series("penalty", "penalty", pen, main=False))
        if notation.summed:
            # Sums over different numbers of texts cannot be compared, so all are brought to m.
            m = notation.scale
            scaled = {name: f"{name} (mean × {m:,})" for name in ("validation", "batch")}
            names = {"training": "training (sum)", **scaled}
            return [
                curve._replace(name=names.get(curve.name, curve.name), scale=m) for curve in series
            ]
    return series


def ghost_pen(pen: QPen, snapshot: Snapshot) -> QPen:
    """For the previous run or, behind a student's run, for the correct one."""
    if snapshot.experiment.replay:
        return theme().pen(theme().accent, 1, dashed=True)
    return theme().pen(blend(theme().card, pen.color().name(), 0.45), 1)


class CurvesPlot(Plot):
    step_clicked = Signal(object)

    def __init__(self, style: PanelStyle) -> None:
        super().__init__("Curves")
        self.panel_style = style
        self.snapshot: Snapshot | None = None
        self.ghost: Samples | None = None
        self.notation = USUAL
        self.series: list[Series] = []
        self.clicked.connect(self._clicked)

    def show_run(
        self,
        snapshot: Snapshot | None,
        series: list[Series],
        notation: Notation,
        ghost: Samples | None,
    ) -> None:
        self.snapshot, self.series, self.notation, self.ghost = snapshot, series, notation, ghost
        self.show_message(
            "" if snapshot else "The curves will appear when there are labelled texts to train on."
        )
        if snapshot:
            # On a slide no button says which of the two it is.
            measure = METRIC_NAMES[series[0].metric] if series[0].metric else "loss"
            style = self.panel_style
            self.name_axes("" if style.compact else "epoch", measure if style.slide else "")
            top = 1.0 if series[0].metric else self._height(snapshot, notation.scale)
            epochs = self._width(snapshot)
            self.show_bounds(Bounds(-0.025 * epochs, 1.045 * epochs, -0.04 * top, 1.06 * top))
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if (snapshot := self.snapshot) is None:
            return
        self._draw_events(painter, coords, snapshot)
        if self.panel_style.compact:
            t = theme()
            corner = coords.box.adjusted(0, coords.box.height() - t.px(16), -2, 0)
            write(painter, corner, "epoch", t.muted, t.font("small"), RIGHT)
        so_far = snapshot.curves_so_far()
        # What the user has stepped back from stays in sight, to be clicked on.
        ahead = snapshot.samples[snapshot.samples["step"] >= snapshot.step]

        def line(samples: Samples, curve: Series, pen: QPen) -> None:
            heights = curve.scale * samples[curve.field]
            draw_line(painter, thinned(coords.pixels(samples["epochs"], heights)), pen)

        for curve in reversed(self.series):
            if curve.main and self.ghost is not None:
                line(self.ghost, curve, ghost_pen(curve.pen, snapshot))
            if curve.main and len(ahead) > 1:
                line(
                    ahead,
                    curve,
                    theme().pen(blend(theme().card, curve.pen.color().name(), 0.18), 2),
                )
            if curve.field == "batch_loss":
                heights = curve.scale * so_far[curve.field]
                draw_dots(painter, coords.pixels(so_far["epochs"], heights), curve.pen)
            else:
                line(so_far, curve, curve.pen)
        self._draw_heads(painter, coords, snapshot.now[0])
        if self.pointer:
            self._draw_values(painter, coords, np.concatenate([so_far, ahead]), self.pointer)

    def _draw_heads(self, painter: QPainter, coords: Coordinates, at: np.void) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for curve in reversed(self.series):
            if curve.main:
                painter.setBrush(curve.pen.color())
                reach = 3.5 * theme().scale
                head = coords.point(at["epochs"], curve.scale * at[curve.field])
                painter.drawEllipse(head, reach, reach)

    def _draw_values(
        self, painter: QPainter, coords: Coordinates, samples: Samples, near: QPointF
    ) -> None:
        t = theme()
        at = samples[np.abs(samples["epochs"] - coords.values(near)[0]).argmin()]
        x = coords.point(at["epochs"], 0).x()
        painter.fillRect(QRectF(x, coords.box.top(), 1, coords.box.height()), QColor(t.faint))
        self._draw_heads(painter, coords, at)
        lines = [(f"step {int(at['step']):,}, after {at['epochs']:.2f} epochs", t.muted)]
        for curve in self.series:
            colour = curve.pen.color().name() if curve.main else t.muted
            lines.append((f"{curve.name} {curve.written(at)}", colour))
        draw_callout(painter, coords.box, QPointF(x, near.y()), lines)

    def _draw_events(self, painter: QPainter, coords: Coordinates, snapshot: Snapshot) -> None:
        """A line and a few words at each mid-run change, at an early stop, and on the best step."""
        t, box = theme(), coords.box
        changes = snapshot.plan.interventions
        events = [(change.step, _describe_change(change, self.notation)) for change in changes]
        events += [(snapshot.stop.step, "stopped")] if snapshot.stop else []
        if (replay := snapshot.experiment.replay) and replay.result.first_wrong_step:
            events.append((replay.result.first_wrong_step, "first wrong step"))
        reached = snapshot.samples[snapshot.samples["step"] <= snapshot.last_step]
        if snapshot.measures.validation and snapshot.step < reached["step"][-1]:
            best = reached["step"][reached["validation_loss"].argmin()]
            events += [(snapshot.step, "best validation loss")] if best == snapshot.step else []
        for index, (step, words) in enumerate(events):
            x = coords.point(float(snapshot.plan.epochs_at(step)), 0).x()
            if x > box.right():
                continue
            painter.setPen(t.pen(t.series[1], 1, dashed=True))
            painter.drawLine(QPointF(x, box.top()), QPointF(x, box.bottom()))
            line = QRectF(x + 4, box.top() + index % 3 * t.px(14), box.right() - x - 4, t.px(14))
            if x > box.center().x():
                line.setLeft(box.left())
                line.setRight(x - 4)
            side = RIGHT if x > box.center().x() else LEFT
            write(painter, line, words, t.series[1], t.font("small"), side)

    def _clicked(self, pixel: QPointF) -> None:
        if self.snapshot and self.coords.box.contains(pixel):
            self.step_clicked.emit(self.snapshot.step_near(self.coords.values(pixel)[0]))

    def _width(self, snapshot: Snapshot) -> float:
        """The epochs in view. They grow in round jumps, because new axes are slow to draw."""
        plan = snapshot.plan
        reached = max(run["epochs"].max(initial=0) for run in self._runs(snapshot))
        if not reached:
            return plan.settings.epochs
        least = float(plan.epochs_at(min(_FEWEST_STEPS_SHOWN, plan.last_step)))
        return min(plan.settings.epochs, round_top(np.array([reached, least])))

    def _runs(self, snapshot: Snapshot) -> list[Samples]:
        return [snapshot.samples, snapshot.now, *([] if self.ghost is None else [self.ghost])]

    def _height(self, snapshot: Snapshot, scale: int) -> float:
        runs = self._runs(snapshot)
        # One text's loss can be many times the mean, and would flatten the curves.
        fields = [curve.field for curve in self.series if curve.field != "batch_loss"]
        return round_top(*(scale * run[field] for run in runs for field in fields))


def _describe_change(change: Intervention, notation: Notation) -> str:
    symbols = {"learning_rate": "η", "strength": notation.plain("λ")}
    words = []
    for name, value in change.settings.items():
        title = symbols.get(name, name.replace("_", " "))
        words.append(f"{title} = {setting_value(notation.setting(name, value))}")
    if change.weights:
        words.append("weights set by hand")
    return ", ".join(words)


class CurvesFigure(QWidget):
    def __init__(self, style: PanelStyle | None = None) -> None:
        super().__init__()
        style = style or PanelStyle()
        self._one_legend_line = style.slide or style.compact
        self.plot, self.values, self.others = CurvesPlot(style), Legend(), Legend()
        self.setLayout(column((self.plot, 1), self.values, self.others, spacing=2))

    def show_run(
        self,
        snapshot: Snapshot | None,
        measure: str,
        notation: Notation,
        ghost: Samples | None = None,
        *,
        quiz: bool = False,
        extras: Container[str] = (),
    ) -> None:
        series = series_of(measure, snapshot, notation, quiz, extras) if snapshot else []
        self.plot.show_run(snapshot, series, notation, ghost)
        values: list[Entry] = []
        others: list[Entry] = []
        if snapshot:
            at = snapshot.now[0]
            for curve in series:
                text, tip = (
                    f"{curve.name} {curve.written(at)}",
                    f"{curve.name} {curve.unrounded(at)}",
                )
                entry = Entry(curve.pen, text, tip)
                (values if curve.main else others).append(entry)
            now = ", ".join(entry.text for entry in (*values, *others))
            self.plot.setAccessibleDescription(
                f"The {measure} for each epoch. The current values are: {now}"
            )
            if ghost is not None:
                name = "correct run" if snapshot.experiment.replay else "previous run"
                others.append(Entry(ghost_pen(series[0].pen, snapshot), name))
        # A second line would take height from the curves, so only long legends have one.
        is_long = notation.summed or not all(curve.main for curve in series)
        if self._one_legend_line or not is_long:
            values, others = values + others, []
        self.others.setVisible(bool(others))
        self.values.show_entries(values)
        self.others.show_entries(others)
