"""The threshold of a yes-or-no question, with the ROC or precision-recall curve."""

import math

from PySide6.QtWidgets import QWidget

from explorer.charts import Chart
from explorer.explain.evaluation import Evaluation
from explorer.explain.threshold import (
    precision_recall_caption,
    precision_recall_chart,
    rates_at_threshold,
    roc_caption,
    roc_chart,
)
from explorer.gui.phrasing import as_tooltip
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, row
from explorer.gui.widgets.bound import undo_drags_as_one
from explorer.gui.widgets.inputs import Dropdown, StopSlider, Value, ValueBox
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.wording import number, one_line

_ONE_CLASS = (
    "This curve needs some texts that have the class and some that do not. Put more texts in "
    "this set."
)


class CaptionedPlot(QWidget):
    """A curve, with its area written above it."""

    def __init__(self, name: str, *, short: bool) -> None:
        super().__init__()
        self._name, self._short = name, short
        self.caption, self.plot = Readout(size="small"), ChartPlot(f"{name} curve")
        self.setLayout(column(self.caption, (self.plot, 1), spacing=2))

    def show_curve(self, chart: Chart, area: float, caption: str) -> None:
        short = f"{self._name} area: {number(area)}"
        self.caption.show_text(short if self._short else caption, tip=caption)
        self.plot.show_chart(chart)
        if math.isnan(area):
            self.plot.show_message(_ONE_CLASS)


class ThresholdCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.slider = StopSlider("Threshold", [stop / 100 for stop in range(101)])
        self.box = ValueBox("Threshold")
        for control in (self.slider, self.box):
            control.chosen.connect(self._choose)
        undo_drags_as_one(self.slider, state)
        self.reset = button("Reset to 0.5", lambda: self._choose(0.5), "link")
        self.rule, self.key = Readout(), Readout(size="small")
        self.which = Dropdown(
            "Class of the curves", then=lambda name: state.scene.set(evaluate_label=name)
        )
        self.roc = CaptionedPlot("ROC", short=style.compact)
        self.precision = CaptionedPlot("Precision-recall", short=style.compact)
        controls = row((self.slider, 2), self.box, self.reset, (self.rule, 5))
        self.fill_body(
            "threshold",
            "Threshold",
            [(controls, 1)],
            (row((self.roc, 1), (self.precision, 1), spacing=20), 1),
            row((self.key, 1), self.which),
            spacing=4,
        )
        if style.compact:
            self.rule.hide()
            self.key.hide()

    def present(self, evaluation: Evaluation) -> None:
        t, ranking = theme(), evaluation.ranking
        threshold = self.state.settings.threshold
        if ranking is None:
            self.show_message(
                "A threshold applies only with two classes, or with several labels per text."
            )
            return
        self.slider.show_value(threshold)
        self.box.show_value(threshold)
        self.reset.setEnabled(threshold != 0.5)
        problem, place = evaluation.trained.problem, evaluation.focus_place
        self.which.setVisible(not problem.multi_label)
        self.which.offer({name: f"Curves for “{name}”" for name in problem.classes[:2]})
        self.which.show_value(evaluation.names[place])
        name, about = (one_line(evaluation.names[at], 30) for at in (1, place))
        if problem.multi_label:
            rule = "A label is predicted when its probability is above the threshold."
        else:
            rule = f"“{name}” is predicted when its probability is above the threshold."
        self.rule.show_text(rule, t.muted)
        self.key.show_text(
            f"The curves are for “{about}”. The dot marks the current threshold, and the dashed "
            "line shows random guessing.",
            t.muted,
        )
        self.slider.setToolTip(as_tooltip(f"{self.rule.text} {self.key.text}"))
        now = rates_at_threshold(evaluation)
        self.roc.show_curve(roc_chart(ranking, now), ranking.roc_area, roc_caption(ranking))
        self.precision.show_curve(
            precision_recall_chart(ranking, now),
            ranking.average_precision,
            precision_recall_caption(ranking),
        )

    def _choose(self, value: Value) -> None:
        if isinstance(value, str) or not 0 <= value <= 1:
            self.state.complain("The threshold is a probability. Give a number from 0 to 1.")
        else:
            self.state.change(threshold=value)
        self.invalidate()
