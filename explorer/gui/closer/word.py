"""A word's history: its weight over time, and the pushes and the penalty that add up to it."""

from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from explorer.arrays import largest
from explorer.engine.plan import LARGEST_WEIGHT, SetWeight
from explorer.experiment.snapshot import Snapshot
from explorer.gui.closer.word_plot import WeightPlot
from explorer.gui.marks import Mark, sign_colours
from explorer.gui.phrasing import counted, number, one_line, term
from explorer.gui.state import State
from explorer.gui.widgets.asking import AskingView
from explorer.gui.widgets.basics import column, holder, label, row
from explorer.gui.widgets.inputs import Dropdown, ValueBox
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.tally import Line, Tally
from explorer.gui.widgets.values import Value
from explorer.gui.widgets.word_box import WordBox
from explorer.insight.notation import Notation
from explorer.insight.one_weight import BIAS, OneWeight
from explorer.insight.telling import strongest_word
from explorer.insight.word_history import Replay, WordHistory


class WordLook(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "word history", state.selection_changed)
        self.history: WordHistory | None = None
        self._replay: Replay | None = None
        self._step = 0
        self.word, self.scored = (
            WordBox(state, "Type a word, or “bias”"),
            Dropdown("Class that the weight scores"),
        )
        self.word.named.connect(self._choose_word)
        self.scored.chosen.connect(partial(state.scene.set, "word.class"))
        self.weight = ValueBox("Weight, to set by hand", 84)
        self.weight.setToolTip("Type a weight and press Enter. SGD goes on from there.")
        self.weight.chosen.connect(self._set_weight)
        self.plot, self.tally, self.each_class = WeightPlot(), Tally(), Legend()
        self.plot.step_clicked.connect(state.player.seek)
        self.tally.terms.clicked.connect(state.select_row)
        self.controls = holder(
            row((self.word, 1), self.scored, label("Set it by hand:", "muted"), self.weight)
        )
        self.setLayout(
            column(self.controls, self.each_class, (self.plot, 4), (self.tally, 5), spacing=6)
        )

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self.controls.setEnabled(snapshot is not None)
        self.each_class.setVisible(snapshot is not None and len(snapshot.problem.columns) > 1)
        if snapshot is None:
            self._replay = None
            self.forget()
            self._show_nothing(state.player.trouble)
            return
        problem, subject = snapshot.problem, self._subject(snapshot)
        feature, scored = subject.names(problem)
        self.word.show_value(BIAS if feature is None else feature)
        self.scored.offer({name: f"for {name}" for name in problem.columns})
        self.scored.show_value(scored)
        self.scored.setVisible(len(problem.columns) > 1)
        self.each_class.show_entries(_for_each_class(snapshot, subject))
        if not self.weight.hasFocus():
            self.weight.show_value(float(f"{subject.read(snapshot.weights, snapshot.bias):.4g}"))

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

    def _subject(self, snapshot: Snapshot) -> OneWeight:
        """What the user has not chosen stays as it is, so that it holds still while playing."""
        state, problem, replay = self.state, snapshot.problem, self._replay
        before = replay.subject if replay and replay.problem is problem else None
        word = _place_of(state.selected_feature, snapshot)
        if word is None and state.scene.get("word.bias") is not True:
            word = before.feature if before else None
            word = strongest_word(snapshot) if word is None else word
        if (name := state.scene.get("word.class")) in problem.columns:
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
        self.tally.show_sum(Line(""), [])

    def _choose_word(self, name: str | None) -> None:
        if name:
            self.state.select_feature(None if name == BIAS else name)
            self.state.scene.set("word.bias", name == BIAS or None)

    def _set_weight(self, value: Value) -> None:
        if isinstance(value, str) or not abs(value) <= LARGEST_WEIGHT:
            self.state.complain(
                f"A weight is a number between −{LARGEST_WEIGHT:,.0f} and {LARGEST_WEIGHT:,.0f}. "
                "Type one such as −1.5."
            )
        elif snapshot := self.state.snapshot:
            feature, scored = self._subject(snapshot).names(snapshot.problem)
            self.state.set_weights([SetWeight(feature=feature, column=scored, value=value)])
        self.weight.clearFocus()
        self.invalidate()


def _place_of(feature: str | None, snapshot: Snapshot) -> int | None:
    if feature is None:
        return None
    if plane := snapshot.dataset.input_plane:
        return plane.names.index(feature) if feature in plane.names else None
    return snapshot.dataset.vectors.vocabulary.column_of.get(feature)


def _for_each_class(snapshot: Snapshot, subject: OneWeight) -> list[Entry]:
    """The word's weights, the highest first."""
    weights = snapshot.bias if subject.feature is None else snapshot.weights[subject.feature]
    styles = snapshot.dataset.styles
    return [
        Entry(
            Mark(styles[at]),
            f"{one_line(styles[at].name, 20)} {number(weights[at], 2, signed=True)}",
        )
        for at in (largest(weights, len(weights)) if len(weights) > 1 else ())
    ]


def _sum_of(
    history: WordHistory, selected: int | None, notation: Notation
) -> tuple[Line, list[Line], list[Line]]:
    snapshot, subject = history.snapshot, history.subject
    corpus, colours = snapshot.dataset.corpus, sign_colours(snapshot, subject.column)
    longest = float(np.abs(history.amounts).max(initial=0)) or 1.0
    terms = []
    for text, amount, times in zip(
        history.rows.tolist(), history.amounts.tolist(), history.times.tolist(), strict=True
    ):
        labels = corpus.labels[text]
        terms.append(
            Line(
                one_line(corpus.texts[text]),
                (f"{times:,}", term(amount)),
                abs(amount) / longest,
                colours[amount > 0],
                Mark(corpus.class_named[labels[0]] if labels else None),
                key=text,
                strong=text == selected,
            )
        )
    if others := history.texts - len(terms):
        rest = history.pushes - float(history.amounts.sum())
        terms.append(Line(counted(others, "other text"), (term(rest),)))
    if not terms:
        terms.append(Line("No text has pushed it yet. Press Space to play."))

    penalty = (
        "The penalty, which leaves the bias alone" if subject.feature is None else "The penalty"
    )
    totals = [
        Line(f"The pushes of {counted(history.texts, 'text')}", (term(history.pushes),)),
        Line(f"+ {penalty}", (term(history.penalty),)),
    ]
    if history.by_hand is not None:
        totals.append(Line("+ Changes by hand", (term(history.by_hand),)))
    scored = one_line(snapshot.problem.columns[subject.column], 30)
    name = f"= The {'bias' if subject.feature is None else 'weight'} for {scored}"
    totals.append(Line(f"{name} at step {snapshot.step:,}", (term(history.weight),), strong=True))
    push = f"−η × {'m × ' if notation.summed else ''}value × slope / n"
    heading = Line(f"Text (a push is {push})", ("times", "in all"))
    return heading, terms, totals
