"""The curves, the choice of what they show, and advice when the run has gone wrong."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from explorer.engine.measures import Samples
from explorer.experiment.advice import Advice, advise, symptom_of
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.settings import SHAPE_THE_RUN
from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import as_caption, as_tooltip
from explorer.gui.plots.curves import CurvesFigure
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.model_words import metric_title
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.view import Card, View
from explorer.wording import brief
from explorer.work import Work

_TRIAL_EPOCHS = 20
"""A longer run is tried only this far, or as far as the user has gone."""
_HEADLINES = {
    "unstable": "This run is unstable.",
    "one class": "The model predicts one class for nearly all texts.",
}
_SYMBOLS = {"learning_rate": "η", "strength": "λ"}
_PHRASES = {
    "scale": "scaled features",
    "shuffle": "shuffling",
    "values": "word presence",
    "batch_size": "a batch size of 1",
    "class_weight": "class weights",
}


class AdviceSource(Source):
    """Checks the model once an epoch. Only if that looks wrong does the worker try other runs."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed, quiet=True)
        self.advice: Advice | None = None
        """What to show now."""
        self.tried_epochs = 0
        self._checked_epoch = 0
        self._experiment: Experiment | None = None
        self._trial: Callable[[], Work[Advice | None]] | None = None

    def update(self) -> None:
        snapshot, choices = self.state.snapshot, self.state.scene.choices
        experiment = snapshot.experiment if snapshot else None
        if experiment is not self._experiment and not _same_run(experiment, self._experiment):
            self.jobs.pause()
            self._trial, self._checked_epoch, self.tried_epochs = None, 0, 0
        self._experiment, self.advice = experiment, None
        advice = self.jobs.get(self._trial, self._trial) if self._trial else None
        # Every page of a lesson lists what it hides. There, as in a quiz, students find the fault.
        if snapshot is None or choices.quiz or choices.hidden is not None:
            return
        if snapshot.experiment.replay:
            return
        epoch = snapshot.plan.seen(snapshot.step) // snapshot.plan.texts
        if snapshot.stop and snapshot.stop.diverged and snapshot.step == snapshot.stop.step:
            epoch += 1
        if epoch and advice:
            self.advice = advice
        elif epoch not in (0, self._checked_epoch) and self.state.player.is_turn_of(AdviceBar.turn):
            self._checked_epoch = epoch
            if epoch > self.tried_epochs and not self.jobs.waiting:
                self._check(snapshot, epoch)

    def _check(self, snapshot: Snapshot, epoch: int) -> None:
        if symptom_of(snapshot.problem, snapshot.settings, snapshot.model, snapshot.measures):
            settings = snapshot.experiment.settings
            self.tried_epochs = min(settings.epochs, max(_TRIAL_EPOCHS, 2 * epoch))
            shortened = settings.changed(epochs=self.tried_epochs, learner="sgd")
            experiment = replace(snapshot.experiment, settings=shortened)
            self._trial = partial(advise, experiment, snapshot.problem)
            self.jobs.get(self._trial, self._trial)


class AdviceBar(View):
    turn = 1

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.source = AdviceSource.shown_in(self)
        self.text = label("", "warning", wrap=True)
        self.cure = button("", self._apply, "link")
        self.box = holder(row((self.text, 1), self.cure, spacing=4, margin=(10, 3, 4, 3)), "alert")
        self.box.hide()
        self.setLayout(column(self.box))

    def refresh(self) -> None:
        advice = self.source.advice
        if advice:
            self._write(advice)
        self.box.setVisible(advice is not None)

    def _write(self, advice: Advice) -> None:
        tried = self.source.tried_epochs
        shortened = tried < self.state.settings.epochs
        short = f"The app tested only the first {tried:,} epochs. " if shortened else ""
        self.text.setText(_HEADLINES[advice.symptom.kind])
        self.text.setToolTip(as_tooltip(short + advice.symptom.text))
        caption = " and ".join(self._phrase(*change) for change in advice.changes.items())
        self.cure.setText(as_caption(f"Use {caption}"))
        self.cure.setToolTip(as_tooltip(f"{short}A trial run with this change gave {advice.gain}."))
        self.cure.setVisible(bool(advice.changes))

    def _phrase(self, name: str, value: Any) -> str:
        if name in _PHRASES:
            return _PHRASES[name]
        notation = self.state.notation
        return f"{notation.plain(_SYMBOLS[name])} = {brief(notation.setting(name, value))}"

    def _apply(self) -> None:
        state, advice = self.state, self.source.advice
        if advice:
            cured = for_whole_run(state.experiment, advice.changes)
            given = cured.given.union(advice.changes)
            state.revise("the settings", lambda _: replace(cured, given=given))


def _same_run(one: Experiment | None, other: Experiment | None) -> bool:
    if one is None or other is None:
        return False
    same_texts = one.corpus is other.corpus and one.interventions == other.interventions
    shaping = one.settings.differences(other.settings) & SHAPE_THE_RUN
    return same_texts and not shaping and not one.settings.train_on_axes


class CorrectRunSource(Source):
    """The curves that a correct loop would have, in place of the open trace's."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, quiet=True)
        self.curves: Samples | None = None

    def update(self) -> None:
        snapshot, self.curves = self.state.snapshot, None
        if snapshot and (replay := snapshot.experiment.replay):
            work = partial(replay.correct_curves, snapshot.problem, snapshot.plan)
            self.curves = self.jobs.get((replay, snapshot.problem), work)


class CurvesCard(Card):
    turn = 1

    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.scene.changed)
        self.correct_run = CorrectRunSource.shown_in(self)
        self.measure = Choices(
            {"loss": "Loss", "accuracy": "Accuracy"},
            lambda measure: state.scene.set(curves=measure),
        )
        self.figure = CurvesFigure(style)
        self.plot = self.figure.plot
        self.plot.step_clicked.connect(state.player.seek)
        menu = QMenu(self)
        self.extras = {
            "batch": menu.addAction("Show the loss of each batch as a dot"),
            "penalty": menu.addAction("Show the penalty"),
        }
        self.extras["batch"].triggered.connect(lambda on: state.scene.set(curves_batch=on))
        self.extras["penalty"].triggered.connect(lambda on: state.scene.set(curves_penalty=on))
        for action in self.extras.values():
            action.setCheckable(True)
        self.add = button(
            "More curves",
            role="link",
            tip="Add the loss of each batch, or the penalty, to the plot.",
        )
        self.add.setMenu(menu)
        self.advice = AdviceBar(state)
        self.fill(
            "curves",
            "Curves",
            [None, self.add, self.measure],
            (self.figure, 1),
            self.advice,
            spacing=2,
            on_slide="nothing",
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.add.setText("More curves" if self.width() >= theme().px(350) else "More")

    def refresh(self) -> None:
        state, scene = self.state, self.state.scene
        measure = scene.choices.curves
        self.measure.show_value(measure)
        if state.snapshot:
            self.measure.buttons["accuracy"].setText(metric_title(state.snapshot.metric))
        wanted = {"batch": scene.choices.curves_batch, "penalty": scene.choices.curves_penalty}
        extras = [name for name in wanted if wanted[name]]
        for name, action in self.extras.items():
            action.setChecked(name in extras)
        self.extras["batch"].setEnabled(not scene.choices.quiz)
        self.extras["penalty"].setEnabled(state.settings_now.penalty != "none")
        self.add.setVisible(measure == "loss")
        is_trace = state.experiment.replay is not None
        self.figure.show_run(
            state.snapshot,
            measure,
            state.notation,
            self.correct_run.curves if is_trace else state.player.ghost,
            quiz=scene.choices.quiz,
            extras=extras,
        )
