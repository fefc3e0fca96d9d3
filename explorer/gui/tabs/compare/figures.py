"""The figures under the results: scores with intervals, curves, and a test of two rows."""

from PySide6.QtCore import QMarginsF

from explorer.explain.comparison.row_charts import (
    curve_titles,
    curves_chart,
    interval_chart,
    run_stroke,
    runs_among,
)
from explorer.explain.hints import hint
from explorer.gui.plots.chart_plot import ChartPlot, pen_of
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.source import ComparisonSource
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import Item, label
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.model_words import metric_title
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import LineTable, TableLine
from explorer.gui.widgets.view import Card
from explorer.wording import one_line

_NO_VALIDATION = (
    "There is no validation set to score the models on. Click Cross-validate, or set a "
    "validation share on the Train tab."
)
_MOST_TEXTS = 200


class IntervalsCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = ComparisonSource.shown_in(self)
        self.plot, self.note = ChartPlot("Score of each row"), label("", "note", wrap=True)
        self.fill("intervals", "Accuracy", [None], (self.plot, 1), self.note)
        self.plot.view.sigResized.connect(self.invalidate)

    def refresh(self) -> None:
        standings = self.source.standings
        scores = standings.rivals if standings else []
        metric = standings.metric if standings else "accuracy"
        self.title.setText(metric_title(metric))
        note = "Each line shows the 95% interval of a score."
        if any(score.row.folded for score in scores):
            note += " Each pale dot is the score on one fold."
        self.note.setText(note)
        if scores:
            height = self.plot.coords.box.height() / theme().scale
            self.plot.show_chart(interval_chart(scores, metric, height))
            self.plot.leave_margins(QMarginsF(4, 0, 4, 2))
        else:
            self.plot.show_message(self.state.player.trouble or _NO_VALIDATION)


class ComparedCurvesCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = ComparisonSource.shown_in(self)
        self.which = Dropdown("Curve", then=lambda value: state.scene.set(compare_curve=value))
        self.which.setMinimumWidth(theme().px(90))
        self.plot, self.legend = ChartPlot("Compared runs"), Legend()
        self.fill("compared_curves", "Curves", [None, self.which], (self.plot, 1), self.legend)

    def refresh(self) -> None:
        choices, runs = self.state.scene.choices, runs_among(self.source.rows)
        validated = any(row.outcome and row.outcome.validation for row in runs)
        self.which.offer(curve_titles(choices.notation))
        self.which.show_value(choices.compare_curve or (None if validated else "training_loss"))
        if chart := curves_chart(runs, self.which.value, choices.notation):
            self.plot.show_chart(chart)
        else:
            self.plot.show_message("Models that are trained by SGD show their curves here.")
        entries = [Entry(pen_of(run_stroke(row)), row.title) for row in runs]
        if not self.legend.holds(entries):
            entries = [Entry(pen_of(run_stroke(row)), row.key, row.title) for row in runs]
        self.legend.show_entries(entries)


class DifferenceCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = ComparisonSource.shown_in(self)
        self.one, self.other = Dropdown("One row"), Dropdown("The other row")
        for which in (self.one, self.other):
            which.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
            which.chosen.connect(self._chosen)
        self.verdict = label("", "heading" if style.slide else "", wrap=True)
        self.texts = LineTable("Texts that only one of the models gets right", scrolls=True)
        self.texts.picked.connect(state.select_row)
        controls: list[Item] = [None, self.one, self.other]
        self.fill("difference", "Do they differ?", controls, self.verdict, (self.texts, 1))

    def refresh(self) -> None:
        source, lines = self.source, []
        for which, key in zip((self.one, self.other), source.pair, strict=True):
            which.offer({name: name for name in source.rivals})
            which.show_value(key)
        self.verdict.setText(
            source.verdict
            or hint("Choose two different rows to test whether one model is really better.")
        )
        if source.verdict:
            one, other = source.pair
            lines = self._only_right_in(one, other) + self._only_right_in(other, one)
        self.texts.show_lines(TableLine("Texts that only one model gets right", ("Model",)), lines)

    def _only_right_in(self, key: str, other_key: str) -> list[TableLine]:
        one, other = self.source.rivals[key].assessment, self.source.rivals[other_key].assessment
        texts, selected = self.state.corpus.texts, self.state.selected_row
        rows = one.rows[one.right & ~other.right].tolist()
        lines = [
            TableLine(one_line(texts[row]), (key,), key=row, strong=row == selected)
            for row in rows[:_MOST_TEXTS]
        ]
        if len(rows) > _MOST_TEXTS:
            lines.append(TableLine(f"and {len(rows) - _MOST_TEXTS:,} more", (key,)))
        return lines

    def _chosen(self) -> None:
        self.state.scene.set(compare_pair=(self.one.value, self.other.value))
