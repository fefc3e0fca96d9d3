"""A word's history: its weight over time, and the pushes and the penalty that add up to it."""

from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from explorer.experiment.snapshot import Snapshot
from explorer.gui.closer.word_plot import WeightPlot
from explorer.gui.marks import Mark, sign_colours
from explorer.gui.phrasing import counted, one_line, term
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.train.weight_model import BIAS_ROW, place_of
from explorer.gui.train.weight_table import WeightTable
from explorer.gui.widgets.asking import AskingView
from explorer.gui.widgets.basics import column, holder, label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.tally import Line, Tally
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
        self._in_sight: OneWeight | None = None
        self._step = 0
        self.word, self.scored = (
            WordBox(state, "Type a word, or “bias”"),
            Dropdown("Class that the weight scores"),
        )
        self.word.named.connect(self._choose_word)
        self.scored.chosen.connect(partial(state.scene.set, "word.class"))
        self.weights = WeightTable(state, "The word's weight for each class")
        self.plot, self.tally = WeightPlot(), Tally()
        self.plot.step_clicked.connect(state.player.seek)
        self.tally.terms.clicked.connect(state.select_row)
        hint = label("Type over a weight to set it by hand.", "note")
        self.controls = holder(row((self.word, 1), self.scored, hint))
        self.setLayout(
            column(self.controls, self.weights, (self.plot, 4), (self.tally, 5), spacing=6)
        )

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self.controls.setEnabled(snapshot is not None)
        self.weights.setVisible(snapshot is not None)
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
