"""Accuracy across one setting's values and, across λ, the weights' paths and their zeros."""

import math
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap

from explorer.charts import Tooltip
from explorer.engine.problem import Problem
from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.experiment.assessment import Assessment
from explorer.explain.comparison.sweep_charts import (
    SweepFigure,
    SweptSetting,
    score_figure,
    weights_figure,
    zeros_figure,
)
from explorer.explain.hints import hint
from explorer.explain.scores import score_text
from explorer.explain.weights.choosing import BIAS
from explorer.gui.phrasing import as_caption
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.sweep_source import MOST_WORDS, SweepSource
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Legend
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import RuledTable
from explorer.gui.widgets.view import View, make_panel
from explorer.gui.widgets.word_box import WordBox
from explorer.wording import brief, counted, one_line, whole


class SweepPlot(ChartPlot):
    """Pointing reads the runs at a value, and a click picks that value."""

    value_picked = Signal(int)

    def __init__(self, name: str, legend: Legend | None = None) -> None:
        super().__init__(name, self._tooltip, legend)
        self.figure: SweepFigure | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.leave_headroom()
        self.view.sigResized.connect(self._fit_width)
        self.picked.connect(self._pick_value)

    def show_figure(self, figure: SweepFigure) -> None:
        self.figure = figure
        self._fit_width()

    def _fit_width(self) -> None:
        if self.figure:
            self.show_chart(self.figure.chart(self.coords.box.width() / theme().scale))

    def _tooltip(self, x: float, y: float) -> Tooltip | None:
        return self.figure.tooltip_at(x) if self.figure else None

    def _pick_value(self, x: float, y: float) -> None:
        if self.figure:
            self.value_picked.emit(self.figure.nearest(x))


_NO_PENALTY = (
    "The model has no penalty, so the penalty strength has no effect. Choose a penalty to see "
    "what its strength does."
)


_SETTINGS = {
    "strength": ("λ", "penalty strength λ"),
    "learning_rate": ("η", "learning rate η"),
    "batch_size": ("batch size", "batch size"),
    "training_share": ("share", "share of the training set that is used"),
}


class SweepCard(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.panel_style = style
        self.source = source = SweepSource.shown_in(self)
        make_panel(self, "sweep", "Sweep")
        self.box, self.which = (
            WordBox(state, "Add a word to plot its weight"),
            Dropdown("Class of the weights"),
        )
        self.box.named.connect(self._add)
        self.which.chosen.connect(lambda value: state.scene.set(strengths_class=value))
        self.chips = [
            button("", partial(self._remove, place), "quiet", tip="Remove this word")
            for place in range(MOST_WORDS)
        ]
        for chip, colour in zip(self.chips, theme().series, strict=False):
            swatch = QPixmap(theme().px(10), theme().px(10))
            swatch.fill(QColor(colour))
            chip.setIcon(QIcon(swatch))
            chip.setMinimumWidth(theme().px(40))
        self.legend = Legend()
        self.weights = SweepPlot("Weights by strength")
        self.accuracy = SweepPlot("Score by value", self.legend)
        self.zeros = SweepPlot("Zero weights by strength")
        for plot in (self.weights, self.accuracy, self.zeros):
            plot.value_picked.connect(self._use_value)
        self.status, self.resume = label(wrap=True), button("Continue", source.jobs.resume, "link")
        self.cancel = button("Cancel", source.jobs.cancel, "link")
        self.table = RuledTable("Sweep")
        words = style.off_slide(row((self.box, 1), self.which)), row(*self.chips, None, spacing=0)
        self._paths = holder(column(*words, (self.weights, 2), (self.zeros, 1), spacing=4))
        self._accuracy = holder(column(self.legend, (self.accuracy, 1)))
        self._figures = scrolling(holder(column(self.table, None)))
        self._body = holder(
            column(
                row((self.status, 1), self.cancel, self.resume),
                (
                    row(
                        (self._accuracy, 1),
                        (self._paths, 1),
                        (self._figures, 1),
                        spacing=20,
                    ),
                    1,
                ),
            )
        )
        self.advice = label("", "muted", wrap=True)
        self.offers = [
            button(f"Use {name.upper()}", partial(state.change, penalty=name))
            for name in ("l1", "l2")
        ]
        self._empty = holder(column(self.advice, row(*self.offers, None), None))
        self.setLayout(column(self._body, self._empty, margin=12))

    def refresh(self) -> None:
        source, state = self.source, self.state
        snapshot = source.snapshot
        self._body.setVisible(snapshot is not None)
        self._empty.setVisible(snapshot is None)
        if snapshot is None:
            self.advice.setText(_NO_PENALTY if state.snapshot else state.player.trouble)
            for offer in self.offers:
                offer.setVisible(state.snapshot is not None)
            return
        self._choose_pictures()
        setting, trials = self._written_setting(), source.trials
        texts = len(snapshot.problem.validation)
        self.accuracy.show_figure(score_figure(setting, trials, snapshot.metric, texts))
        if source.has_paths:
            self._show_words(snapshot.problem)
            figure = weights_figure(setting, trials, source.words, source.column, self.which.value)
            self.weights.show_figure(figure)
            self.zeros.show_figure(zeros_figure(setting, trials, snapshot.model.size))
        self._show_table(setting, snapshot.metric)
        busy, stopped, runs = bool(source.jobs.waiting), source.jobs.stopped, len(source.values)
        self.resume.setVisible(busy and bool(stopped))
        self.cancel.setVisible(busy and not stopped)
        progress = stopped or f"Training run {min(len(trials) + 1, runs)} of {runs}…"
        self.status.setText(progress if busy else self._summary(setting.symbol, snapshot.metric))

    def _choose_pictures(self) -> None:
        """A slide has room for one picture: the words' weights, if the page names words."""
        slide, has_paths = self.panel_style.slide, self.source.has_paths
        only_paths = slide and has_paths and bool(self.state.scene.choices.strengths_words)
        self._paths.setVisible(only_paths if slide else has_paths)
        self._accuracy.setVisible(not only_paths)
        self.status.setVisible(not only_paths)
        self._figures.setVisible(not (has_paths or slide))

    def _written_setting(self) -> SweptSetting:
        name, notation = self.source.setting, self.state.notation
        symbol, title = map(notation.plain, _SETTINGS[name])
        values = [notation.setting(name, value) for value in self.source.values]
        in_use = notation.setting(name, getattr(self.state.settings_now, name))
        return SweptSetting(symbol, title, values, values[-1] if in_use == "all" else in_use)

    def _show_words(self, problem: Problem) -> None:
        self.which.offer({name: name for name in problem.columns})
        self.which.show_value(problem.columns[self.source.column])
        self.which.setVisible(len(problem.columns) > 1)
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(self.source.words))
        for chip, word in zip(self.chips, self.source.words, strict=False):
            chip.setText(as_caption(f"{one_line(word, 14)} ×"))
            chip.setProperty("legend", one_line(word, 14))
            chip.setAccessibleName(f"Remove {word}")

    def _show_table(self, setting: SweptSetting, metric: Metric) -> None:
        def written(found: Assessment | None) -> str:
            return score_text(found.by(metric) if found else math.nan, metric)

        rows = [(setting.symbol, "Training texts", "Training", "Validation", "95% interval")]
        for value, trial in zip(setting.values, self.source.trials, strict=False):
            score = "diverged" if trial.diverged else written(trial.validation)
            interval = " to ".join(score_text(end, metric) for end in trial.interval or ()) or "–"
            trained_on = whole(len(trial.training)) if trial.training else "–"
            rows.append((brief(value, 6), trained_on, written(trial.training), score, interval))
        self.table.show_rows(rows)

    def _summary(self, symbol: str, metric: Metric) -> str:
        source, said = self.source, []
        if not self.panel_style.slide:
            said.append("Each dot is one complete training run.")
            said.append(hint("Click a dot to use its value."))
        best, level = source.best or (None, 0)
        if best and best.validation:
            value = brief(self.state.notation.setting(source.setting, best.value), 6)
            peak = score_text(best.validation.by(metric), metric)
            baseline = score_text(best.validation.baseline.by(metric), metric)
            said.append(
                f"The best validation {METRIC_NAMES[metric]} is {peak}, with {symbol} = {value}."
            )
            if level:
                others = counted(level, "other value")
                said.append(
                    f"This value is not clearly better than {others} of {symbol}, because the "
                    "gap could be due to chance."
                )
            said.append(f"The baseline scores {baseline}.")
        if stops := sum(trial.diverged for trial in source.trials):
            said.append(
                f"{stops} of {len(source.values)} runs diverged, so the chart leaves them "
                "out. Lower the learning rate to avoid this."
            )
        return " ".join(said)

    def _add(self, word: str | None) -> None:
        if word == BIAS:
            self.state.complain("The penalty does not apply to the bias. Enter a word instead.")
        elif word and word not in self.source.words:
            self.state.scene.set(strengths_words=(*self.source.words, word)[-MOST_WORDS:])

    def _remove(self, place: int) -> None:
        kept = [word for index, word in enumerate(self.source.words) if index != place]
        self.state.scene.set(strengths_words=tuple(kept))

    def _use_value(self, place: int) -> None:
        self.state.change(**{self.source.setting: self.source.values[place]})
