"""A word's history: its weight over time, and the pushes and the penalty that add up to it."""

import re
from functools import partial

import numpy as np

from explorer.charts import Tooltip
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.explain.notation import Notation
from explorer.explain.weights.choosing import BIAS, OneWeight, strongest_word
from explorer.explain.weights.history import Replay, WordHistory
from explorer.explain.weights.history_chart import history_chart, history_tooltip
from explorer.gui.looks.opening import linear_run
from explorer.gui.looks.source import LookSource
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.plots.weights.table import WeightTable
from explorer.gui.plots.weights.table_model import BIAS_ROW, place_of
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, sign_colours
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import TableLine, Tally
from explorer.gui.widgets.view import View
from explorer.gui.widgets.word_box import WordBox
from explorer.wording import counted, one_line, term, whole

_LEAD_IN = 20


class HistorySource(LookSource):
    """Chooses the weight to follow, and replays the run for it."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self.subject: OneWeight | None = None
        self.history: WordHistory | None = None
        self._replay: Replay | None = None
        self._step = 0

    def update(self) -> None:
        snapshot, _ = linear_run(self.state)
        if snapshot is None:
            self.clear()
            return
        self.subject = subject = self._subject(snapshot)
        if self._replay is None or not self._replay.follows(snapshot, subject):
            self.jobs.pause()
            self._replay = Replay(snapshot.problem, snapshot.plan, subject)
        # Only a replay on its way to an earlier step may finish, so that it keeps up in play.
        if snapshot.step < self._step:
            self.jobs.pause()
        self._step = snapshot.step
        topic = str(subject.names(snapshot.problem))
        self.history = self.newest(topic, snapshot, partial(self._replay.history, snapshot))

    def clear(self) -> None:
        self.subject = self.history = self._replay = None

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


class WordLook(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = HistorySource.shown_in(self)
        self.history: WordHistory | None = None
        self._in_sight: OneWeight | None = None
        self.word = WordBox(state, "Type a word, or “bias”")
        self.scored = Dropdown("Class that the weight belongs to")
        self.word.named.connect(self._choose_word)
        self.scored.chosen.connect(lambda value: state.scene.set(word_class=value))
        self.weights = WeightTable(state, "The word's weight for each class")
        self.plot = ChartPlot("A weight over time", self._tooltip_at)
        self.plot.picked.connect(self._go_to)
        self.tally = Tally("What moved the weight")
        self.tally.terms.picked.connect(state.select_row)
        advice = label(hint("Click a weight and type to change it."), "note")
        self.note = label("", "note", wrap=True)
        self.controls = holder(row((self.word, 1), self.scored, advice))
        self.setLayout(
            column(
                style.off_slide(self.controls),
                self.weights,
                (self.plot, 4),
                style.off_slide(self.note),
                (style.off_slide(self.tally), 5),
                spacing=6,
            )
        )

    def refresh(self) -> None:
        snapshot, why_not = linear_run(self.state)
        source, subject = self.source, self.source.subject
        self.controls.setEnabled(snapshot is not None)
        self.weights.setVisible(snapshot is not None)
        if snapshot is None or subject is None:
            self._show_nothing(why_not)
            return
        problem = snapshot.problem
        feature, scored = subject.names(problem)
        self.word.show_value(BIAS if feature is None else feature)
        self.scored.offer({name: f"for {name}" for name in problem.columns})
        self.scored.show_value(scored)
        self.scored.setVisible(len(problem.columns) > 1)
        self._show_weights(snapshot, subject)
        if source.stopped:
            self._show_nothing(f"{source.stopped} Take a step, or pick a word, to try again.")
        elif source.history:
            self._show_history(source.history)
        else:
            self._show_nothing("Replaying the run…")

    def _show_history(self, history: WordHistory) -> None:
        if history is not self.history:
            self.history = history
            colours = sign_colours(history.snapshot, history.subject.column)
            self.plot.show_chart(history_chart(history, *colours))
        self.tally.show_sum(*_sum_of(history, self.state.selected_row))
        self.note.setText(_note(history, self.state.notation))

    def _show_weights(self, snapshot: Snapshot, subject: OneWeight) -> None:
        table, feature = self.weights, BIAS_ROW if subject.feature is None else subject.feature
        table.show_weights(snapshot, np.array([feature]))
        # A heading, a row, and room for a scroll bar.
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + theme().px(20) + 12)
        if subject != self._in_sight:
            self._in_sight = subject
            table.scrollTo(table.cells.index(0, subject.column))

    def _tooltip_at(self, epochs: float, weight: float) -> Tooltip | None:
        return history_tooltip(self.history, epochs) if self.history else None

    def _go_to(self, epochs: float, weight: float) -> None:
        if self.history:
            self.state.player.seek(self.history.snapshot.step_near(epochs))

    def _show_nothing(self, message: str) -> None:
        self.history = None
        self.plot.show_message(message)
        self.note.setText("")
        self.tally.show_sum(TableLine(""), [])

    def _choose_word(self, name: str | None) -> None:
        if name:
            self.state.select_feature(None if name == BIAS else name)
            self.state.scene.set(word_bias=name == BIAS)


def _is_sum_over_texts(snapshot: Snapshot) -> bool:
    run = snapshot.experiment
    return run.plain and not (snapshot.settings.average or run.replay)


def _note(history: WordHistory, notation: Notation) -> str:
    if history.snapshot.experiment.replay:
        return "This is the weight that your own loop recorded."
    if not _is_sum_over_texts(history.snapshot):
        return (
            "A weight can be split into the changes made by each text only under plain SGD "
            "without averaging."
        )
    if notation.summed:
        return (
            "In each step, a text changes the weight by −η·m·x·(∂loss/∂z) / B. Here η is the "
            "learning rate, m is the number of training texts, x is the feature's value, z is the "
            "score, and B is the batch size."
        )
    return (
        "In each step, a text changes the weight by −η·x·(∂loss/∂z) / B. Here η is the learning "
        "rate, x is the feature's value, z is the score, and B is the batch size."
    )


def _around(text: str, feature: str | None) -> str:
    """The text from just before the feature, so that a narrow row still shows the feature."""
    found = feature and re.search(rf"(?<!\w){re.escape(feature)}(?!\w)", text, re.IGNORECASE)
    if not found or found.start() <= _LEAD_IN:
        return one_line(text)
    space = text.find(" ", found.start() - _LEAD_IN, found.start())
    return "…" + one_line(text[found.start() if space < 0 else space + 1 :])


def _sum_of(
    history: WordHistory, selected: int | None
) -> tuple[TableLine, list[TableLine], list[TableLine]]:
    snapshot, subject = history.snapshot, history.subject
    scored = one_line(snapshot.problem.columns[subject.column], 30)
    kind = "bias" if subject.feature is None else "weight"
    name = f"The {kind} for “{scored}” at step {snapshot.step:,}"
    if not _is_sum_over_texts(snapshot):
        return TableLine("", ("",)), [], [TableLine(name, (term(history.weight),), strong=True)]
    if subject.feature is None and not snapshot.settings.bias:
        return TableLine(""), [TableLine("The bias is turned off, so it stays at 0.")], []
    corpus, feature = snapshot.dataset.corpus, subject.names(snapshot.problem)[0]
    lowering, raising = sign_colours(snapshot, subject.column)
    longest = float(np.abs(history.amounts).max(initial=0)) or 1.0
    terms = []
    for text, amount, times in zip(
        history.rows.tolist(), history.amounts.tolist(), history.times.tolist(), strict=True
    ):
        labels = corpus.labels[text]
        terms.append(
            TableLine(
                _around(corpus.texts[text], feature),
                (whole(times), term(amount)),
                abs(amount) / longest,
                raising if amount > 0 else lowering,
                Mark(corpus.class_named[labels[0]] if labels else None),
                key=text,
                strong=text == selected,
            )
        )
    if others := history.texts - len(terms):
        rest = history.pushes - float(history.amounts.sum())
        terms.append(TableLine(counted(others, "other text"), (term(rest),)))
    if not terms:
        terms.append(TableLine("No text has changed it yet." + hint(" Press Space to play.")))

    by_texts = f"The changes made by {counted(history.texts, 'text')}"
    totals = [TableLine(by_texts, (term(history.pushes),))]
    if any(segment.settings.penalty != "none" for segment in snapshot.plan.segments):
        penalty = "+ The changes made by the penalty"
        if subject.feature is None:
            penalty = "+ The penalty, which never changes the bias"
        totals.append(TableLine(penalty, (term(history.penalty),)))
    if history.by_hand is not None:
        totals.append(TableLine("+ Changes by hand", (term(history.by_hand),)))
    totals.append(TableLine(f"= {name}", (term(history.weight),), strong=True))
    return TableLine("Training text", ("times used", "total change")), terms, totals
