"""The threshold of a yes-or-no question, with the ROC or precision-recall curve."""

import math

import numpy as np
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.engine.metrics import ratio
from explorer.explain.evaluation import Evaluation
from explorer.gui.phrasing import as_tooltip
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_dot, draw_line, thinned
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, row
from explorer.gui.widgets.bound import undo_drags_as_one
from explorer.gui.widgets.inputs import Dropdown, StopSlider, Value, ValueBox
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.maps.picture import Bounds
from explorer.wording import number, one_line


class RatePlot(Plot):
    """A curve in the unit square, the dashed line of guessing, and a dot at the threshold."""

    def __init__(self, name: str, across: str, up: str) -> None:
        super().__init__(name)
        self.caption = Readout(size="small")
        self.curve: Floats = np.zeros((2, 0))
        self.dot = (math.nan, math.nan)
        self._guessing = (0.0, 1.0)
        self.name_axes(across, up)
        self.show_bounds(Bounds(-0.04, 1.04, -0.06, 1.08))
        for side in ("left", "bottom"):
            self.set_ticks(side, [(at, f"{at:g}") for at in (0, 0.5, 1)])

    def show_curve(
        self, curve: Floats, guessing: tuple[float, float], dot: Floats, area: float, name: str
    ) -> None:
        self.curve, self._guessing, self.dot = curve, guessing, (dot[0], dot[1])
        caption = f"{self.accessibleName()}: {name} {number(area)}"
        short = f"{self.accessibleName().removesuffix(' curve')} area {number(area)}"
        self.caption.show_text(short if theme().compact else caption, tip=caption)
        self.setAccessibleDescription(f"{caption}. Now at {number(dot[0])}, {number(dot[1])}.")
        lacking = "This curve needs texts both in and out of the class. Hold out more texts."
        self.show_message(lacking if math.isnan(area) else "")
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        t = theme()
        guessing = coords.pixels(np.array([0, 1]), np.array(self._guessing))
        draw_line(painter, guessing, t.pen(t.faint, dashed=True))
        if self.curve.size and not self.message:
            draw_line(painter, thinned(coords.pixels(*self.curve), 0.5), t.pen(t.accent, 2))
        if not any(map(math.isnan, self.dot)):
            draw_dot(painter, coords.point(*self.dot), 5, t.ink)


class ThresholdCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.scene.changed, state.settings_changed)
        self.slider = StopSlider("Threshold", [stop / 100 for stop in range(101)])
        self.box = ValueBox("Threshold")
        for control in (self.slider, self.box):
            control.chosen.connect(self._choose)
        undo_drags_as_one(self.slider, state)
        self.reset = button("Back to 0.5", lambda: self._choose(0.5), "link")
        self.rule, self.key = Readout(), Readout(size="small")
        self.which = Dropdown(
            "Class of the curves", then=lambda name: state.scene.set(evaluate_label=name)
        )
        self.roc = RatePlot("ROC curve", "False positive rate", "Recall")
        self.precision = RatePlot("Precision-recall curve", "Recall", "Precision")
        plots = [
            (column(plot.caption, (plot, 1), spacing=2), 1) for plot in (self.roc, self.precision)
        ]
        controls = row((self.slider, 1), self.box, self.reset, (self.rule, 1))
        self.fill(
            "threshold",
            "Threshold",
            [(controls, 1)],
            (row(*plots, spacing=20), 1),
            row((self.key, 1), self.which),
            spacing=4,
        )
        if theme().compact:
            self.rule.hide()
            self.key.hide()

    def present(self, evaluation: Evaluation) -> None:
        t, ranking = theme(), evaluation.ranking
        threshold = self.state.settings.threshold
        if ranking is None:
            return
        self.slider.show_value(threshold)
        self.box.show_value(threshold)
        self.reset.setEnabled(threshold != 0.5)
        problem, place = evaluation.trained.problem, evaluation.focus_place
        self.which.setVisible(not problem.multi_label)
        self.which.offer({name: f"Curves for “{name}”" for name in problem.classes[:2]})
        self.which.show_value(evaluation.names[place])
        name, about = (one_line(evaluation.names[at], 30) for at in (1, place))
        answer = "a label" if problem.multi_label else f"“{name}”"
        self.rule.show_text(f"Predict {answer} when its p is above this.", t.muted)
        self.key.show_text(
            f"The curves are for “{about}”. The dot is this threshold, and the dashed line is "
            "random guessing.",
            t.muted,
        )
        self.slider.setToolTip(as_tooltip(f"{self.rule.text} {self.key.text}"))
        # Texts of a class that the model lacks are negatives too.
        counts = evaluation.confusion[:, [1 - place, place]]
        true_no, false_yes = counts.sum(axis=0) - counts[place]
        false_no, true_yes = counts[place]
        positives = true_yes + false_no
        false_rate, recall, precision = ratio(
            [false_yes, true_yes, true_yes], [false_yes + true_no, positives, true_yes + false_yes]
        )
        roc = np.array([ranking.false_positive_rate, ranking.recall])
        self.roc.show_curve(roc, (0, 1), np.array([false_rate, recall]), ranking.roc_area, "area")
        # Each precision holds over the recall that it gains, so the area is the average precision.
        steps = np.array([ranking.recall.repeat(2)[1:-1], ranking.precision[1:].repeat(2)])
        share, dot = positives / len(evaluation.rows), np.array([recall, precision])
        area = ranking.average_precision
        self.precision.show_curve(steps, (share, share), dot, area, "area (average precision)")

    def _choose(self, value: Value) -> None:
        if isinstance(value, str) or not 0 <= value <= 1:
            self.state.complain("The threshold is a probability. Give a number from 0 to 1.")
        else:
            self.state.change(threshold=value)
        self.invalidate()
