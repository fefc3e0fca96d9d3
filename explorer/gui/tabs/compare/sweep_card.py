"""Accuracy across one setting's values and, across λ, the weights' paths and their zeros."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QHideEvent, QIcon, QPainter, QPixmap

from explorer.arrays import Floats
from explorer.engine.problem import Problem
from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.experiment.assessment import Assessment
from explorer.experiment.preparing import Preparer
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.sweep import Trial, best_of, ladder_of, run_at, sweep_key
from explorer.explain.hints import hint
from explorer.explain.weights.choosing import BIAS, informative_features
from explorer.gui.phrasing import as_caption
from explorer.gui.plots.ladder import LadderPlot
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import draw_line
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.basics import button, column, holder, label, off_slide, row, scrolling
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.model_words import score_text
from explorer.gui.widgets.table import RuledTable
from explorer.gui.widgets.view import View, make_panel
from explorer.gui.widgets.word_box import WordBox
from explorer.maps.picture import Bounds
from explorer.wording import brief, counted, number, one_line, whole


class SweepPlot(LadderPlot):
    def __init__(self, name: str, write: Callable[[float], str]) -> None:
        super().__init__(name)
        self.lines: Sequence[tuple[str, str, Floats]] = ()
        """Each line's name and colour, and its values for the runs done so far."""
        self.whiskers: Sequence[tuple[float, float, float]] = ()
        """Each one's place, foot and head."""
        self._write = write
        self.leave_headroom()
        self.view.sigResized.connect(self._name_rungs)

    def show_lines(
        self, lines: Sequence[tuple[str, str, Floats]], holding: Sequence[float] = ()
    ) -> None:
        """The upright axis covers the lines and the values in `holding`."""
        self.lines = lines
        values = np.concatenate([holding, *(values for _, _, values in lines)])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        left, right = self.places[0] - 0.15, self.places[-1] + 0.15
        room = 0.12 * (high - low) or 1.0
        self.show_bounds(Bounds(left, right, low - room, high + room))
        self._name_rungs()
        ends = (
            f"{name} goes from {self._write(own[0])} to {self._write(own[-1])}"
            for name, _, own in lines
            if len(own) and np.isfinite(own[[0, -1]]).all()
        )
        self.setAccessibleDescription(f"As {self.symbol} grows, {'; '.join(ends)}")
        self.redraw()

    def _name_rungs(self) -> None:
        room = self.coords.box.width() / max(1, len(self.places))
        ticks = self.places[:: math.ceil(theme().px(48) / room)]
        self.set_ticks("bottom", [(at, brief(10.0**at, 6)) for at in ticks])

    def draw_lines(self, painter: QPainter, coords: Coordinates) -> None:
        t = theme()
        painter.setPen(t.pen(t.line))
        painter.drawLine(coords.point(coords.bounds.left, 0), coords.point(coords.bounds.right, 0))
        painter.setPen(t.pen(translucent(t.accent, 0.4), 2))
        for place, low, high in self.whiskers:
            painter.drawLine(coords.point(place, low), coords.point(place, high))
        for _, colour, values in self.lines:
            pixels = coords.pixels(self.places[: len(values)], values)
            draw_line(painter, pixels, t.pen(colour, 2))
            painter.setBrush(QColor(colour))
            for x, y in pixels.T[np.isfinite(values)].tolist():
                painter.drawEllipse(QPointF(x, y), t.px(2), t.px(2))

    def figures_at(self, rung: int) -> list[tuple[str, str]]:
        return [
            (f"{name}: {'diverged' if math.isnan(own[rung]) else self._write(own[rung])}", colour)
            for name, colour, own in self.lines
            if rung < len(own)
        ]


MOST_WORDS = 6
_MOST_WEIGHTS_KEPT = 500_000
"""Beyond this a run keeps only the named words' weights, and naming another runs it again."""
_NO_PENALTY = (
    "There is no penalty, so its strength changes nothing. Choose one to see what it does."
)


_SETTINGS = {
    "strength": ("λ", "strength λ"),
    "learning_rate": ("η", "learning rate η"),
    "batch_size": ("batch size", "batch size"),
    "training_share": ("share", "share of the training texts"),
}


class SweepCard(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.jobs, self._preparer = state.jobs("sweep", self.invalidate), Preparer()
        self.ranked_by: Metric = "accuracy"
        self._best: tuple[Trial, int] | None = None
        make_panel(self, "sweep", "Sweep")
        self.setting = "strength"
        self.rungs: list[Trial] = []
        self.ladder: list[float] = []
        """The values to try, less any that proved to leave too few texts."""
        self.words: dict[str, int] = {}
        self._words_from: object = None
        self.box, self.which = WordBox(state, "Add a word"), Dropdown("Class of the weights")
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
        self.weights = SweepPlot("Weights by strength", number)
        self.accuracy = SweepPlot("Score by value", self._written)
        self.zeros = SweepPlot("Zero weights by strength", lambda count: f"{count:,.0f}")
        for plot in (self.weights, self.accuracy, self.zeros):
            plot.value_clicked.connect(self._adopt)
        self.legend = Legend()
        self.status, self.resume = label(wrap=True), button("Go on", self.jobs.resume, "link")
        self.cancel = button("Cancel", self.jobs.cancel, "link")
        self.table = RuledTable("Sweep")
        words = off_slide(row((self.box, 1), self.which)), row(*self.chips, None, spacing=0)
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
        snapshot, setting = self.state.snapshot, self.state.scene.choices.compare_view
        if setting == "models":
            return
        # In a network a word has no one weight, and so no path.
        self.setting, paths = setting, setting == "strength" and not (snapshot and snapshot.network)
        penalised = snapshot and any(s.settings.penalty != "none" for s in snapshot.plan.segments)
        ready = bool(penalised or setting != "strength") and snapshot is not None
        # A slide has room for one picture: the words' paths, if the page names words.
        slide, named = theme().slide, paths and bool(self.state.scene.choices.strengths_words)
        self._paths.setVisible(named if slide else paths)
        self._accuracy.setVisible(not (slide and named))
        self.status.setVisible(not (slide and named))
        self._figures.setVisible(not (paths or slide))
        self._body.setVisible(ready)
        self._empty.setVisible(not ready)
        if snapshot is None or not ready:
            self.advice.setText(_NO_PENALTY if snapshot else self.state.player.trouble)
            for offer in self.offers:
                offer.setVisible(snapshot is not None)
            self.jobs.pause()
            return
        experiment, problem = snapshot.experiment, snapshot.problem
        self._choose_words(problem)
        features = list(self.words.values())
        large = snapshot.model.size > _MOST_WEIGHTS_KEPT
        kept = tuple(features if paths else ()) if large or not paths else None
        places = None if kept is None else np.array(kept, np.intp)
        self.ranked_by, self.rungs, self.ladder, self._best = snapshot.metric, [], [], None
        sweep = sweep_key(experiment, setting), self.ranked_by, kept
        with self.jobs.asking():
            for value in ladder_of(setting, len(problem.training)):
                work = partial(
                    run_at, experiment, setting, value, self.ranked_by, places, self._preparer
                )
                if trial := self.jobs.get((sweep, value), work):
                    self.rungs.append(trial)
                if not self.jobs.refusal((sweep, value)):
                    self.ladder.append(value)
            if not self.jobs.waiting:
                self._best = self.jobs.get(sweep, partial(best_of, self.rungs, self.ranked_by))
        self.jobs.drop_if_unwanted()
        self._show(snapshot, list(range(len(features))) if large else features)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not self.has_enlarged_panel:
            self.jobs.pause()
            self.invalidate()

    @property
    def _unit(self) -> int:
        """Accuracy is drawn as a percentage."""
        return 100 if self.ranked_by == "accuracy" else 1

    def _written(self, height: float) -> str:
        return score_text(height / self._unit, self.ranked_by)

    def _scores(self, found: Sequence[Assessment | None]) -> Floats:
        return np.array([self._unit * one.by(self.ranked_by) if one else np.nan for one in found])

    def _choose_words(self, problem: Problem) -> None:
        scene = self.state.scene
        wanted, scored = scene.choices.strengths_words, scene.choices.strengths_class
        if (problem, wanted, scored) == self._words_from:
            return
        self._words_from, names = (problem, wanted, scored), problem.features
        self.which.offer({name: name for name in problem.columns})
        self.which.show_value(scored)
        self.which.setVisible(len(problem.columns) > 1)
        known = [names.index(n) for n in wanted if n in names]
        features = known or informative_features(problem, self.which.currentIndex(), 4).tolist()
        self.words = {names[feature]: feature for feature in features[-MOST_WORDS:]}
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(self.words))
        for chip, word in zip(self.chips, self.words, strict=False):
            chip.setText(as_caption(f"{one_line(word, 14)} ×"))
            chip.setProperty("legend", one_line(word, 14))
            chip.setAccessibleName(f"Remove {word}")

    def _show(self, snapshot: Snapshot, places: list[int]) -> None:
        t, rungs, notation = theme(), self.rungs, self.state.notation
        symbol, across = map(notation.plain, _SETTINGS[self.setting])
        ladder = [notation.setting(self.setting, value) for value in self.ladder]
        in_use = notation.setting(self.setting, getattr(self.state.settings_now, self.setting))
        for plot in (self.weights, self.accuracy, self.zeros):
            plot.show_ladder(symbol, ladder, ladder[-1] if in_use == "all" else in_use)
        name, unit = METRIC_NAMES[self.ranked_by], self._unit
        fitted = self._scores([rung.training for rung in rungs])
        held_out = self._scores([rung.validation for rung in rungs])
        lines, entries = [(f"training {name}", t.ink, fitted)], [Entry(t.pen(t.ink, 2), "training")]
        if texts := len(snapshot.problem.validation):
            lines.append((f"validation {name}", t.accent, held_out))
            entries.append(Entry(t.pen(t.accent, 2), f"validation ({texts:,} texts, 95% interval)"))
        self.accuracy.whiskers = [
            (place, unit * rung.interval[0], unit * rung.interval[1])
            for place, rung in zip(self.accuracy.places, rungs, strict=False)
            if rung.interval
        ]
        self.accuracy.name_axes(f"{across} (dashed: in use)", name + " %" * (unit == 100))
        ends = [end for _, *both in self.accuracy.whiskers for end in both]
        self.accuracy.show_lines(lines, ends)
        self.legend.show_entries(entries)
        if self.setting == "strength" and not snapshot.network:
            self._show_paths(snapshot, places, across)
        rows = [(symbol, "Trained on", "Training", "Validation", "95% interval")]
        for value, rung, training, validation in zip(ladder, rungs, fitted, held_out, strict=False):
            score = "diverged" if rung.diverged else self._written(validation)
            within = (
                " to ".join(score_text(end, self.ranked_by) for end in rung.interval or ()) or "–"
            )
            trained_on = whole(len(rung.training)) if rung.training else "–"
            rows.append((brief(value, 6), trained_on, self._written(training), score, within))
        self.table.show_rows(rows)
        busy, stopped = bool(self.jobs.waiting), self.jobs.stopped
        self.resume.setVisible(busy and bool(stopped))
        self.cancel.setVisible(busy and not stopped)
        progress = stopped or f"Training run {min(len(rungs) + 1, len(ladder))} of {len(ladder)}…"
        self.status.setText(progress if busy else self._summary(symbol))

    def _show_paths(self, snapshot: Snapshot, places: list[int], across: str) -> None:
        t, rungs, scored = theme(), self.rungs, self.which.currentIndex()
        kept = [rung.weights for rung in rungs]
        lines = [
            (word, colour, np.array([np.nan if w is None else w[place, scored] for w in kept]))
            for word, place, colour in zip(self.words, places, t.series, strict=False)
        ]
        zeros = np.array([rung.zeros for rung in rungs], float)
        self.weights.name_axes("", f"weight for {one_line(self.which.value, 20)}")
        self.zeros.name_axes(across, "zeros")
        self.weights.show_lines(lines, [0])
        self.zeros.show_lines([("zero weights", t.ink, zeros)], [0, snapshot.model.size])

    def _summary(self, symbol: str) -> str:
        said = ["Each dot is a whole run. " + hint("Click one to use its value.")] * (
            not theme().slide
        )
        if self._best and (top := self._best[0].validation):
            (best, level), metric = self._best, self.ranked_by
            value = brief(self.state.notation.setting(self.setting, best.value), 6)
            said.append(
                f"Validation {METRIC_NAMES[metric]} peaks at {score_text(top.by(metric), metric)}, "
                f"at {symbol} = {value}."
            )
            if level:
                said.append(f"Its lead over {counted(level, 'other value')} could be chance.")
            said.append(f"The baseline has {score_text(top.baseline.by(metric), metric)}.")
        if stops := sum(bool(rung.diverged) for rung in self.rungs):
            said.append(f"{stops} of {len(self.ladder)} runs diverged and are left out. Lower η.")
        return " ".join(said)

    def _add(self, word: str | None) -> None:
        if word == BIAS:
            self.state.complain("The bias is never penalised. Name a word instead.")
        elif word and word not in self.words:
            self.state.scene.set(strengths_words=(*self.words, word)[-MOST_WORDS:])

    def _remove(self, place: int) -> None:
        kept = [word for index, word in enumerate(self.words) if index != place]
        self.state.scene.set(strengths_words=tuple(kept))

    def _adopt(self, rung: int) -> None:
        self.state.change(**{self.setting: self.ladder[rung]})
