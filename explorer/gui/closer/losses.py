"""The loss functions: their plot, which margins it is of, and what they mean."""

from functools import partial

from PySide6.QtCore import QPointF

from explorer.engine.losses import by_column
from explorer.gui.closer.losses_plot import MarginPlot, curve_pen
from explorer.gui.phrasing import one_line
from explorer.gui.state import State
from explorer.gui.widgets.asking import AskingView
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import Readout
from explorer.insight.margins import MARGIN_LOSSES, Margins, curves_beside, margins_of
from explorer.insight.notation import Notation
from explorer.work import in_one_go


class LossesLook(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "margins", state.selection_changed)
        self.plot, self.legend, self.count = MarginPlot(), Legend(), Readout(bold=True)
        self.meaning = label("", "note", wrap=True)
        self.which = Dropdown("Class of the sigmoid")
        self.which.chosen.connect(partial(state.scene.set, "losses.class"))
        self.plot.clicked.connect(self._clicked)
        self.setLayout(
            column(self.count, (self.plot, 1), self.legend, row((self.meaning, 1), self.which))
        )

    def take(self, answer: Margins) -> None:
        found, loss = answer, answer.snapshot.settings.loss
        self.plot.show_margins(found)
        summary = (
            f"{found.idle.sum():,} of {len(found.idle):,} training texts "
            f"{MARGIN_LOSSES[loss].idle_means} · {found.wrong.sum():,} wrong"
        )
        self.count.show_text(summary)
        self.meaning.setText(_meaning(found, self.state.notation))
        self.plot.setAccessibleDescription(f"{summary}. {self.meaning.text()}")
        shown = curves_beside(loss)
        names = {name: f"{name}: {shape.formula}" for name, shape in shown.items()}
        if len(shown) > 2:  # There is room for one formula.
            names = {name: name for name in shown} | {loss: names[loss]}
        self.legend.show_entries(
            [Entry(curve_pen(name, loss), text) for name, text in {**names, "": "0/1"}.items()]
        )

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self.plot.show_message(self.stopped if snapshot else state.player.trouble)
        each_alone = snapshot and by_column(snapshot.problem.output, snapshot.settings.loss)
        self.which.setVisible(bool(snapshot and each_alone and len(snapshot.bias) > 1))
        for part in (self.count, self.legend, self.meaning):
            part.setVisible(snapshot is not None)
        if snapshot is None:
            self.plot.found = None
            self.forget()
            return
        self.which.offer({name: name for name in snapshot.problem.columns})
        self.which.show_value(str(state.scene.get("losses.class")))
        self.plot.selected_row = state.selected_row
        self.plot.redraw()
        chosen = self.which.currentIndex()
        work = in_one_go(partial(margins_of, snapshot, chosen), "Finding the margins")
        self.ask((snapshot, chosen, state.notation), work)

    def _clicked(self, pixel: QPointF) -> None:
        self.state.select_row(self.plot.row_at(pixel))


def _meaning(found: Margins, notation: Notation) -> str:
    problem = found.snapshot.problem
    if not by_column(problem.output, found.snapshot.settings.loss):
        meaning = "m is the score of the text's own class less that of the best wrong class."
        above = " The other wrong classes add to this loss, so texts lie on or above its curve."
        return meaning if found.on_curve else meaning + above
    name = one_line(problem.columns[found.column or 0], 30)
    meaning = f"m = yz: the score z, with y = +1 for “{name}” and −1 for any other text."
    if notation.summed:
        meaning = f"m = (2y − 1)z: the score z, with y = 1 for “{name}” and 0 for any other text."
    if found.column is None:
        return meaning
    one = "sigmoid" if problem.output == "sigmoid" else "score"
    return f"{meaning} This is one {one} of {len(problem.columns)}: a text's loss is their sum."
