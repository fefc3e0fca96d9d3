"""The curves, with the choice of loss or accuracy."""

from functools import partial

from PySide6.QtWidgets import QMenu

from explorer.gui.state import State
from explorer.gui.train.advice_bar import AdviceBar
from explorer.gui.train.curves_figure import CurvesFigure
from explorer.gui.widgets.basics import add_action, button
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.view import Card

_EXTRAS = {"batch": "Each batch's loss, as dots", "penalty": "The penalty"}


class CurvesCard(Card):
    turn = 1

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.measure = Choices({"loss": "Loss", "accuracy": "Accuracy"})
        self.measure.chosen.connect(lambda measure: state.scene.set("curves", measure))
        self.figure = CurvesFigure()
        self.plot = self.figure.plot
        self.plot.step_clicked.connect(state.player.seek)
        menu = QMenu(self)
        self.extras = {
            name: add_action(menu, text, partial(state.scene.toggle, f"curves.{name}"))
            for name, text in _EXTRAS.items()
        }
        for action in self.extras.values():
            action.setCheckable(True)
        self.add = button("Add…", role="link", tip="Draw the batches' losses, or the penalty")
        self.add.setMenu(menu)
        self.advice = AdviceBar(state)
        self.fill(
            "Curves", [None, self.add, self.measure], (self.figure, 1), self.advice, spacing=2
        )

    def refresh(self) -> None:
        state, scene = self.state, self.state.scene
        measure = "accuracy" if scene.get("curves") == "accuracy" else "loss"
        self.measure.show_value(measure)
        extras = [name for name in _EXTRAS if scene.get(f"curves.{name}")]
        for name, action in self.extras.items():
            action.setChecked(name in extras)
        self.extras["batch"].setEnabled(not scene.get("quiz"))
        self.extras["penalty"].setEnabled(state.settings_now.penalty != "none")
        self.add.setVisible(measure == "loss")
        self.figure.show_run(
            state.snapshot,
            measure,
            state.notation,
            state.player.ghost,
            quiz=bool(scene.get("quiz")),
            extras=extras,
        )
