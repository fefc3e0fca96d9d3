"""The curves, with the choice of loss or accuracy."""

from explorer.gui.state import State
from explorer.gui.train.curves_figure import CurvesFigure
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.view import Card


class CurvesCard(Card):
    turn = 1

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.measure = Choices({"loss": "Loss", "accuracy": "Accuracy"})
        self.measure.chosen.connect(lambda measure: state.scene.set("curves", measure))
        self.figure = CurvesFigure()
        self.plot = self.figure.plot
        self.plot.step_clicked.connect(state.player.seek)
        self.fill("Curves", [None, self.measure], (self.figure, 1), spacing=2)

    def refresh(self) -> None:
        state, scene = self.state, self.state.scene
        measure = "accuracy" if scene.get("curves") == "accuracy" else "loss"
        self.measure.show_value(measure)
        self.figure.show_run(
            state.snapshot,
            measure,
            state.notation,
            state.player.ghost,
            quiz=bool(scene.get("quiz")),
        )
