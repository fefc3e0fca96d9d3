"""A word's history: its weight over time, and the pushes and the penalty that add up to it."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Signal
from PySide6.QtGui import QHideEvent, QPainter

from explorer.arrays import Floats
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.explain.notation import Notation
from explorer.explain.weights.choosing import BIAS, OneWeight, strongest_word
from explorer.explain.weights.history import Replay, WordHistory
from explorer.gui.looks.opening import linear_run
from explorer.gui.plots.plot import Coordinates, Plot, round_top
from explorer.gui.plots.strokes import draw_callout, draw_dot, draw_line, thinned
from explorer.gui.plots.weights.table import WeightTable
from explorer.gui.plots.weights.table_model import BIAS_ROW, place_of
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, sign_colours
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import column, holder, label, off_slide, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import TableLine, Tally
from explorer.gui.widgets.view import AskingView
from explorer.gui.widgets.word_box import WordBox
from explorer.maps.picture import Bounds
from explorer.wording import counted, one_line, term, whole


class WeightPlot(Plot):
    step_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__("A weight over time")
        self.history: WordHistory | None = None
        self._curve: Floats = np.zeros((3, 0))
        self._now = 0
        self.name_axes("epoch" + hint(" (click to go there)"), "weight")
        self.clicked.connect(self._clicked)

    def show_history(self, history: WordHistory) -> None:
        snapshot, self.history = history.snapshot, history
        steps, step = history.curve[0], snapshot.step
        now = np.array([[step], [float(snapshot.plan.epochs_at(step))], [history.weight]])
        before = history.curve[:, steps < step]
        ahead = history.curve[:, (steps > step) & (steps <= snapshot.last_step)]
        self._curve, self._now = np.hstack([before, now, ahead]), before.shape[1]
        weights, epochs = self._curve[2], snapshot.plan.settings.epochs
        top = round_top(weights) if weights.max() > 0 else 0.0
        bottom = -round_top(-weights) if weights.min() < 0 else 0.0
        if top == bottom:
            top, bottom = 1.0, -1.0
        spare = 0.06 * (top - bottom)
        self.show_bounds(Bounds(-0.025 * epochs, 1.03 * epochs, bottom - spare, top + spare))
        self.setAccessibleDescription(
            f"The weight goes from {term(weights[0])} to {term(history.weight)} by step {step:,}."
        )
        self.show_message("")
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if (history := self.history) is None:
            return
        t, snapshot, box = theme(), history.snapshot, coords.box
        zero = coords.point(0, 0).y()
        painter.setPen(t.pen(t.line))
        painter.drawLine(QLineF(box.left(), zero, box.right(), zero))
        painter.setPen(t.pen(t.faint, dashed=True))
        for change in snapshot.plan.interventions:
            across = coords.point(float(snapshot.plan.epochs_at(change.step)), 0).x()
            painter.drawLine(QLineF(across, box.top(), across, box.bottom()))

        pixels = coords.pixels(*self._curve[1:])
        draw_line(painter, thinned(pixels[:, self._now :]), t.pen(blend(t.card, t.ink, 0.18), 2))
        draw_line(painter, thinned(pixels[:, : self._now + 1]), t.pen(t.ink, 2))
        colours = sign_colours(snapshot, history.subject.column)
        colour = colours[history.weight > 0] if history.weight else t.ink
        draw_dot(painter, QPointF(*pixels[:, self._now]), 5.5, colour)
        if self.pointer and self.pointer.x() <= pixels[0, -1] + t.px(8):
            nearest = int(np.abs(pixels[0] - self.pointer.x()).argmin())
            step, _, weight = self._curve[:, nearest].tolist()
            place = QPointF(*pixels[:, nearest])
            draw_dot(painter, place, 4, t.ink)
            lines = [(f"step {step:,.0f}", t.muted), (f"weight {term(weight)}", t.ink)]
            draw_callout(painter, box, place, lines)

    def _clicked(self, pixel: QPointF) -> None:
        if self.history and self.coords.box.contains(pixel):
            self.step_clicked.emit(self.history.snapshot.step_near(self.coords.values(pixel)[0]))


class WordLook(AskingView):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, "word history", state.selection_changed)
        self.history: WordHistory | None = None
        self._replay: Replay | None = None
        self._in_sight: OneWeight | None = None
        self._step = 0
        self.word = WordBox(state, "Type a word, or “bias”")
        self.scored = Dropdown("Class that the weight scores")
        self.word.named.connect(self._choose_word)
        self.scored.chosen.connect(lambda value: state.scene.set(word_class=value))
        self.weights = WeightTable(state, "The word's weight for each class")
        self.plot, self.tally = WeightPlot(), Tally("What moved the weight")
        self.plot.step_clicked.connect(state.player.seek)
        self.tally.terms.picked.connect(state.select_row)
        advice = label(hint("Type over a weight to set it by hand."), "note")
        self.controls = holder(row((self.word, 1), self.scored, advice))
        self.setLayout(
            column(
                off_slide(self.controls),
                self.weights,
                (self.plot, 4),
                (off_slide(self.tally), 5),
                spacing=6,
            )
        )

    def refresh(self) -> None:
        state, (snapshot, why_not) = self.state, linear_run(self.state)
        self.controls.setEnabled(snapshot is not None)
        self.weights.setVisible(snapshot is not None)
        if snapshot is None:
            self._replay = None
            self.forget()
            self._show_nothing(why_not)
            return
        problem, subject = snapshot.problem, self._subject(snapshot)
        feature, scored = subject.names(problem)
        self.word.show_value(BIAS if feature is None else feature)
        self.scored.offer({name: f"for {name}" for name in problem.columns})
        self.scored.show_value(scored)
        self.scored.setVisible(len(problem.columns) > 1)
        self._show_weights(snapshot, subject)

        if self._replay is None or not self._replay.follows(snapshot, subject):
            self.forget()
            self._replay = Replay(problem, snapshot.plan, subject)
        # A replay on its way to an earlier step may finish, so that the picture keeps up in play.
        if snapshot.step < self._step:
            self.forget()
        self._step = snapshot.step
        self.ask(snapshot, self._replay.history(snapshot))
        shown = self.history
        if self.stopped:
            self._show_nothing(f"{self.stopped} Take a step, or pick a word, to try again.")
        elif shown and shown.subject.names(shown.snapshot.problem) == (feature, scored):
            self.tally.show_sum(*_sum_of(shown, state.selected_row, state.notation))
        else:
            self._show_nothing("Replaying the run…")

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.history = self._replay = None
        self.ask_again()

    def _show_weights(self, snapshot: Snapshot, subject: OneWeight) -> None:
        table, feature = self.weights, BIAS_ROW if subject.feature is None else subject.feature
        table.show_weights(snapshot, np.array([feature]))
        # A heading, a row, and room for a scroll bar.
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + theme().px(20) + 12)
        if subject != self._in_sight:
            self._in_sight = subject
            table.scrollTo(table.cells.index(0, subject.column))

    def _subject(self, snapshot: Snapshot) -> OneWeight:
        """What the user has not chosen stays as it is, so that it holds still while playing."""
        state, problem, replay = self.state, snapshot.problem, self._replay
        before = replay.subject if replay and replay.problem is problem else None
        word = place_of(state.selected_feature, snapshot)
        if word is None and not state.scene.choices.word_bias:
            word = before.feature if before else None
            word = strongest_word(snapshot) if word is None else word
        if (name := state.scene.choices.word_class) in problem.columns:
            return OneWeight(word, problem.columns.index(name))
        if before and before.feature == word:
            return before
        return OneWeight(
            word, int(np.argmax(snapshot.bias if word is None else snapshot.weights[word]))
        )

    def take(self, answer: WordHistory) -> None:
        self.history = answer
        self.plot.show_history(answer)

    def _show_nothing(self, message: str) -> None:
        self.history = None
        self.plot.show_message(message)
        self.tally.show_sum(TableLine(""), [])

    def _choose_word(self, name: str | None) -> None:
        if name:
            self.state.select_feature(None if name == BIAS else name)
            self.state.scene.set(word_bias=name == BIAS)


def _sum_of(
    history: WordHistory, selected: int | None, notation: Notation
) -> tuple[TableLine, list[TableLine], list[TableLine]]:
    snapshot, subject = history.snapshot, history.subject
    scored = one_line(snapshot.problem.columns[subject.column], 30)
    name = (
        f"{'bias' if subject.feature is None else 'weight'} for {scored} at step {snapshot.step:,}"
    )
    if snapshot.settings.average or not snapshot.experiment.plain:
        why = TableLine("Only plain SGD with no averaging is a sum of pushes by text.")
        return (
            TableLine("", ("",)),
            [why],
            [TableLine(f"The {name}", (term(history.weight),), strong=True)],
        )
    if subject.feature is None and not snapshot.settings.bias:
        return TableLine(""), [TableLine("The bias is turned off, so it stays at 0.")], []
    corpus, colours = snapshot.dataset.corpus, sign_colours(snapshot, subject.column)
    longest = float(np.abs(history.amounts).max(initial=0)) or 1.0
    terms = []
    for text, amount, times in zip(
        history.rows.tolist(), history.amounts.tolist(), history.times.tolist(), strict=True
    ):
        labels = corpus.labels[text]
        terms.append(
            TableLine(
                one_line(corpus.texts[text]),
                (whole(times), term(amount)),
                abs(amount) / longest,
                colours[amount > 0],
                Mark(corpus.class_named[labels[0]] if labels else None),
                key=text,
                strong=text == selected,
            )
        )
    if others := history.texts - len(terms):
        rest = history.pushes - float(history.amounts.sum())
        terms.append(TableLine(counted(others, "other text"), (term(rest),)))
    if not terms:
        terms.append(TableLine("No text has pushed it yet." + hint(" Press Space to play.")))

    penalty = (
        "The penalty, which leaves the bias alone" if subject.feature is None else "The penalty"
    )
    totals = [
        TableLine(f"The pushes of {counted(history.texts, 'text')}", (term(history.pushes),)),
        TableLine(f"+ {penalty}", (term(history.penalty),)),
    ]
    if history.by_hand is not None:
        totals.append(TableLine("+ Changes by hand", (term(history.by_hand),)))
    totals.append(TableLine(f"= The {name}", (term(history.weight),), strong=True))
    push = f"−η × {'m × ' if notation.summed else ''}value × slope / n"
    heading = TableLine(f"Text (a push is {push})", ("times", "in all"))
    return heading, terms, totals
