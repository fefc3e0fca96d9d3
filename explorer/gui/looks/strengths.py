"""Named words' weights, the accuracy and the count of zeros, across the penalty's strength."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from explorer.arrays import Floats
from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.sweep import LADDER, Trial, run_at, sweep_key
from explorer.explain.weights.choosing import BIAS, informative_features
from explorer.gui.phrasing import as_caption, brief, number, one_line, percent
from explorer.gui.plots.ladder import LadderPlot
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import draw_line
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.view import AskingView
from explorer.gui.widgets.word_box import WordBox
from explorer.maps.picture import Bounds


class StrengthsPlot(LadderPlot):
    def __init__(self, name: str, write: Callable[[float], str]) -> None:
        super().__init__(name)
        self.lines: Sequence[tuple[str, str, Floats]] = ()
        """Each line's name and colour, and its values for the runs done so far."""
        self._write = write
        self.leave_headroom()

    def show_lines(
        self, lines: Sequence[tuple[str, str, Floats]], holding: Sequence[float] = ()
    ) -> None:
        """The upright axis covers the lines and the values in `holding`."""
        self.lines = lines
        values = np.concatenate([holding, *(values for _, _, values in lines)])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        left, right = self.places[0] - 0.4, self.places[-1] + 0.3
        room = 0.12 * (high - low) or 1.0
        self.show_bounds(Bounds(left, right, low - room, high + room))
        powers = range(math.ceil(left), math.ceil(right))
        self.plotItem.getAxis("bottom").setTicks([[(at, brief(10.0**at)) for at in powers]])
        ends = (
            f"{name} goes from {self._write(own[0])} to {self._write(own[-1])}"
            for name, _, own in lines
            if len(own) and np.isfinite(own[[0, -1]]).all()
        )
        self.setAccessibleDescription(f"As {self.symbol} grows, {'; '.join(ends)}")
        self.redraw()

    def draw_lines(self, painter: QPainter, coords: Coordinates) -> None:
        t = theme()
        painter.setPen(t.pen(t.line))
        painter.drawLine(coords.point(coords.bounds.left, 0), coords.point(coords.bounds.right, 0))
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


class StrengthsLook(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "strengths")
        self.rungs: list[Trial] = []
        self.words: dict[str, int] = {}
        self._sweep: object = None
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
        self.weights = StrengthsPlot("Weights by strength", number)
        self.accuracy = StrengthsPlot("Accuracy by strength", lambda value: percent(value / 100))
        self.zeros = StrengthsPlot("Zero weights by strength", lambda count: f"{count:,.0f}")
        for plot in (self.weights, self.accuracy, self.zeros):
            plot.value_clicked.connect(self._adopt)
        self.legend = Legend()
        self.status, self.resume = Readout(size="small"), button("Go on", self.ask_again, "link")
        self._body = holder(
            column(
                row((self.box, 1), self.which),
                row(*self.chips, None, spacing=0),
                (self.weights, 9),
                self.legend,
                (self.accuracy, 5),
                (self.zeros, 5),
                row(self.status, self.resume),
                spacing=4,
            )
        )
        self.advice = label("", "muted", wrap=True)
        self.offers = [
            button(f"Use {name.upper()}", partial(state.change, penalty=name))
            for name in ("l1", "l2")
        ]
        self._empty = holder(column(self.advice, row(*self.offers, None), None))
        self.setLayout(column(self._body, self._empty))

    def refresh(self) -> None:
        snapshot = self.state.snapshot
        ready = bool(snapshot and any(s.settings.penalty != "none" for s in snapshot.plan.segments))
        self._body.setVisible(ready)
        self._empty.setVisible(not ready)
        if snapshot is None or not ready:
            self.advice.setText(_NO_PENALTY if snapshot else self.state.player.trouble)
            for offer in self.offers:
                offer.setVisible(snapshot is not None)
            self.forget()
            return
        experiment, problem = snapshot.experiment, snapshot.problem
        self._choose_words(problem)
        features = list(self.words.values())
        large = snapshot.weights.size > _MOST_WEIGHTS_KEPT
        sweep = sweep_key(experiment, problem), large and features
        if sweep != self._sweep:
            self._sweep, self.rungs = sweep, []
            self.forget()
        if (done := len(self.rungs)) < len(LADDER):
            kept = np.array(features, np.intp) if large else None
            self.ask(done, run_at(experiment, problem, LADDER[done], kept))
        self._show(snapshot, list(range(len(features))) if large else features)

    def take(self, answer: Trial) -> None:
        self.rungs.append(answer)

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
            chip.setAccessibleName(f"Remove {word}")

    def _show(self, snapshot: Snapshot, places: list[int]) -> None:
        t, rungs, notation = theme(), self.rungs, self.state.notation
        symbol, ladder = notation.plain("λ"), list(map(notation.strength, LADDER))
        for plot in (self.weights, self.accuracy, self.zeros):
            plot.show_ladder(symbol, ladder, notation.strength(snapshot.settings.strength))
        scored = self.which.currentIndex()
        lines = [
            (word, colour, np.array([rung.weights[place, scored] for rung in rungs]))
            for word, place, colour in zip(self.words, places, t.series, strict=False)
        ]
        part = "validation" if len(snapshot.problem.validation) else "training"
        fitted = [np.nan if rung.diverged else rung.measures.training.accuracy for rung in rungs]
        accuracies = [("training accuracy", t.ink, 100 * np.array(fitted))]
        if part == "validation":
            held_out = 100 * np.array([rung.accuracy for rung in rungs])
            accuracies.append(("validation accuracy", t.accent, held_out))
        zeros = np.array([np.nan if rung.diverged else rung.zeros for rung in rungs], float)
        self.weights.name_axes("", f"weight for {one_line(self.which.value, 20)}")
        self.accuracy.name_axes("", "accuracy %")
        self.zeros.name_axes(f"strength {symbol} (a dot is a whole run; dashed: in use)", "zeros")
        self.weights.show_lines(lines, [0])
        self.accuracy.show_lines(accuracies)
        self.legend.show_entries([Entry(t.pen(colour, 2), name) for name, colour, _ in accuracies])
        self.zeros.show_lines([("zero weights", t.ink, zeros)], [0, snapshot.weights.size])
        self.resume.setVisible(bool(self.stopped))
        if len(rungs) < len(LADDER):
            status = self.stopped or f"Training run {len(rungs) + 1} of {len(LADDER)}…"
        elif stops := sum(bool(rung.diverged) for rung in rungs):
            status = f"{stops} of {len(rungs)} runs diverged and are left out. Lower the rate η."
        else:
            best = max(reversed(rungs), key=lambda rung: rung.accuracy)
            status = (
                f"Best {part} accuracy: {percent(best.accuracy)} "
                f"at {symbol} = {brief(notation.strength(best.strength))}. Click a run to use it."
            )
        self.status.show_text(status, t.muted)

    def _add(self, word: str | None) -> None:
        if word == BIAS:
            self.state.complain("The bias is never penalised. Name a word instead.")
        elif word and word not in self.words:
            self.state.scene.set(strengths_words=(*self.words, word)[-MOST_WORDS:])

    def _remove(self, place: int) -> None:
        kept = [word for index, word in enumerate(self.words) if index != place]
        self.state.scene.set(strengths_words=tuple(kept))

    def _adopt(self, rung: int) -> None:
        self.state.change(strength=LADDER[rung])
