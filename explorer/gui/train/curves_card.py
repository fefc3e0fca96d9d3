"""The curves, with their present values as the legend."""

from explorer.gui.state import State
from explorer.gui.train.curves_plot import CurvesPlot, faded
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.view import Card
from explorer.insight.notation import notation_of


class CurvesCard(Card):
    turn = 1

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.measure = Choices({"loss": "Loss", "accuracy": "Accuracy"})
        self.measure.chosen.connect(lambda measure: state.scene.set("curves", measure))
        self.plot = CurvesPlot()
        self.plot.step_clicked.connect(state.player.seek)
        self.values, self.others = Legend(), Legend()
        self.fill(
            "Curves", [None, self.measure], (self.plot, 1), self.values, self.others, spacing=2
        )

    def refresh(self) -> None:
        snapshot, ghost = self.state.snapshot, self.state.player.ghost
        scene = self.state.scene
        self.measure.show_value("accuracy" if scene.get("curves") == "accuracy" else "loss")
        notation = notation_of(scene.get("notation"), snapshot.plan.texts if snapshot else 1)
        quiz = bool(scene.get("quiz"))
        self.plot.show_run(snapshot, ghost, self.measure.value, notation, quiz=quiz)
        values: list[Entry] = []
        others: list[Entry] = []
        if snapshot:
            series = self.plot.series
            for one in series:
                entry = Entry(one.pen, f"{one.name} {one.written(snapshot.now[0])}")
                (values if one.main else others).append(entry)
            if ghost is not None:
                others.append(Entry(faded(series[0].pen), "previous run"))
        self.values.show_entries(values)
        self.others.show_entries(others)
