"""The curves, the choice of what they show, and advice when the run has gone wrong."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QMenu

from explorer.experiment.advice import Advice, advise, symptom_of
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.settings import SHAPE_THE_RUN
from explorer.experiment.snapshot import Snapshot
from explorer.explain.notation import Notation
from explorer.gui.phrasing import as_caption, as_tooltip
from explorer.gui.plots.curves import CurvesFigure
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.model_words import metric_title
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card, View
from explorer.wording import brief

_JOB = "advice"
_TRIAL_EPOCHS = 20
"""A longer run is tried only this far, or as far as the user has gone."""
_HEADLINES = {
    "unstable": "This run is unstable.",
    "one class": "Nearly all texts end up in one class.",
}
_SYMBOLS = {"learning_rate": "η", "strength": "λ"}
_PHRASES = {
    "scale": "scaled features",
    "shuffle": "shuffling",
    "values": "presence",
    "batch_size": "batch size 1",
    "class_weight": "class weights",
}


class AdviceBar(View):
    """Looks at the model once an epoch. Only if that looks wrong does the worker try other runs."""

    turn = 1

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.text = label("", "warning", wrap=True)
        self.cure = button("", self._apply, "link")
        self.box = holder(row((self.text, 1), self.cure, spacing=4, margin=(10, 3, 4, 3)), "alert")
        self.box.hide()
        self.setLayout(column(self.box))
        self.advice: Advice | None = None
        self._experiment: Experiment | None = None
        self._written: Notation | None = None
        self._epoch = 0
        """The last one looked at."""
        self._tried = 0
        """How many epochs the worker was asked to try."""

    def refresh(self) -> None:
        snapshot, scene = self.state.snapshot, self.state.scene
        experiment = snapshot.experiment if snapshot else None
        if experiment is not self._experiment:
            if not _same_run(experiment, self._experiment):
                self.state.worker.drop(_JOB)
                self.advice, self._epoch, self._tried = None, 0, 0
            self._experiment = experiment
        # Every page of a lesson lists what it hides. There, as in a quiz, the room finds the fault.
        if snapshot is None or scene.choices.quiz or scene.choices.hidden is not None:
            self.box.hide()
            return
        epoch = snapshot.plan.seen(snapshot.step) // snapshot.plan.texts
        if snapshot.stop and snapshot.stop.diverged and snapshot.step == snapshot.stop.step:
            epoch += 1
        if epoch and epoch != self._epoch and not self.advice:
            self._epoch = epoch
            self._look(snapshot)
        if self.advice and self._written != (notation := self.state.notation):
            self._written = notation
            self._write(self.advice, snapshot.experiment.settings.epochs)
        self.box.setVisible(bool(self.advice and epoch))

    def _look(self, snapshot: Snapshot) -> None:
        experiment = snapshot.experiment
        if self._epoch <= self._tried or self.state.worker.is_running(_JOB):
            return
        if symptom_of(snapshot.problem, snapshot.settings, snapshot.model, snapshot.measures):
            self._tried = min(experiment.settings.epochs, max(_TRIAL_EPOCHS, 2 * self._epoch))
            trial = replace(
                experiment, settings=experiment.settings.changed(epochs=self._tried, learner="sgd")
            )
            work = advise(trial, snapshot.problem)
            self.state.worker.submit(_JOB, work, self._take, quiet=True)

    def _take(self, advice: Advice | None) -> None:
        self.advice, self._written = advice, None
        self.invalidate()

    def _write(self, advice: Advice, epochs: int) -> None:
        short = f"Tried for {self._tried:,} epochs" if self._tried < epochs else ""
        self.text.setText(_HEADLINES[advice.symptom.kind])
        self.text.setToolTip(as_tooltip(f"{short}. {advice.symptom.text}".removeprefix(". ")))
        caption = " and ".join(self._phrase(*change) for change in advice.changes.items())
        self.cure.setText(as_caption(f"Use {caption}"))
        self.cure.setToolTip(as_tooltip(f"{short or 'Tried'}: {advice.gain}."))
        self.cure.setVisible(bool(advice.changes))

    def _phrase(self, name: str, value: Any) -> str:
        if name in _PHRASES:
            return _PHRASES[name]
        notation = self.state.notation
        return f"{notation.plain(_SYMBOLS[name])} = {brief(notation.setting(name, value))}"

    def _apply(self) -> None:
        state = self.state
        if self.advice:
            cured = for_whole_run(state.experiment, self.advice.changes)
            given = cured.given.union(self.advice.changes)
            state.revise("the settings", lambda _: replace(cured, given=given))


def _same_run(one: Experiment | None, other: Experiment | None) -> bool:
    if one is None or other is None:
        return False
    same_texts = one.corpus is other.corpus and one.interventions == other.interventions
    shaping = one.settings.differences(other.settings) & SHAPE_THE_RUN
    return same_texts and not shaping and not one.settings.train_on_axes


class CurvesCard(Card):
    turn = 1

    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.player.frame_shown, state.scene.changed)
        self.measure = Choices(
            {"loss": "Loss", "accuracy": "Accuracy"},
            lambda measure: state.scene.set(curves=measure),
        )
        self.figure = CurvesFigure(style)
        self.plot = self.figure.plot
        self.plot.step_clicked.connect(state.player.seek)
        menu = QMenu(self)
        self.extras = {
            "batch": menu.addAction("Each batch's loss, as dots"),
            "penalty": menu.addAction("The penalty"),
        }
        self.extras["batch"].triggered.connect(lambda on: state.scene.set(curves_batch=on))
        self.extras["penalty"].triggered.connect(lambda on: state.scene.set(curves_penalty=on))
        for action in self.extras.values():
            action.setCheckable(True)
        self.add = button("Add…", role="link", tip="Draw the batches' losses, or the penalty")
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

    def refresh(self) -> None:
        state, scene = self.state, self.state.scene
        measure = scene.choices.curves
        self.measure.show_value(measure)
        if state.snapshot:
            self.measure.buttons["accuracy"].setText(metric_title(state.snapshot.metric))
        extras = ["batch"] * scene.choices.curves_batch + ["penalty"] * scene.choices.curves_penalty
        for name, action in self.extras.items():
            action.setChecked(name in extras)
        self.extras["batch"].setEnabled(not scene.choices.quiz)
        self.extras["penalty"].setEnabled(state.settings_now.penalty != "none")
        self.add.setVisible(measure == "loss")
        self.figure.show_run(
            state.snapshot,
            measure,
            state.notation,
            state.player.ghost,
            quiz=scene.choices.quiz,
            extras=extras,
        )
