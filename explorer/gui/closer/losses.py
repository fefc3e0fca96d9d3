"""The loss functions: their plot, which margins it is of, and what they mean."""

from functools import partial

from PySide6.QtCore import QPointF

from explorer.engine.losses import by_column, calibrated
from explorer.engine.settings import LossName
from explorer.gui.closer.losses_plot import MarginPlot, curve_pen
from explorer.gui.phrasing import as_tooltip, from_log, number, one_line
from explorer.gui.state import State
from explorer.gui.widgets.asking import AskingView
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import Readout
from explorer.insight.margins import MARGIN_LOSSES, Margins, curves_beside, margins_of
from explorer.insight.notation import Notation
from explorer.work import in_one_go

_ACROSS = {"margin": "Against the margin", "probability": "Against p: the likelihood"}
_MOST_FACTORS = 10


class LossesLook(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "margins", state.selection_changed)
        self.plot, self.legend, self.count = MarginPlot(), Legend(), Readout(bold=True)
        self.meaning = label("", "note", wrap=True)
        self.which = Dropdown("Class of the sigmoid")
        self.which.chosen.connect(partial(state.scene.set, "losses.class"))
        self.across = Choices(_ACROSS)
        self.across.chosen.connect(partial(state.scene.set, "losses.across"))
        self.plot.clicked.connect(self._clicked)
        below = row((self.meaning, 1), self.which)
        self.setLayout(
            column(row(self.across, None), self.count, (self.plot, 1), self.legend, below)
        )

    def take(self, answer: tuple[Margins, bool]) -> None:
        found, over_p = answer
        self.plot.show_margins(found, over_p)
        (self._tell_likelihood if over_p else self._tell_margins)(found)
        self.plot.setAccessibleDescription(f"{self.count.text}. {self.meaning.text()}")

    def _tell_likelihood(self, found: Margins) -> None:
        log = found.log_likelihood
        self.count.show_text(f"Likelihood of the {len(found.losses):,} labels: {from_log(log)}")
        self.count.setToolTip(as_tooltip(f"{from_log(log, 10)}, whose log is {number(log, 10)}"))
        self.meaning.setText(_working(found, self.state.notation))

    def _tell_margins(self, found: Margins) -> None:
        loss = found.loss
        summary = (
            f"{found.idle.sum():,} of {len(found.idle):,} training texts "
            f"{MARGIN_LOSSES[loss].idle_means} · {found.wrong.sum():,} wrong"
        )
        self.count.show_text(summary)
        self.count.setToolTip("")
        self.meaning.setText(_meaning(found, self.state.notation))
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
        over_p = state.scene.get("losses.across") == "probability"
        self.across.show_value("probability" if over_p else "margin")
        loss: LossName = "cross-entropy" if over_p or not snapshot else snapshot.settings.loss
        each_alone = snapshot and by_column(snapshot.problem.output, loss)
        self.which.setVisible(bool(snapshot and each_alone and len(snapshot.bias) > 1))
        self.legend.setVisible(snapshot is not None and not over_p)
        for part in (self.across, self.count, self.meaning):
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
        work = in_one_go(
            lambda: (margins_of(snapshot, chosen, loss), over_p), "Finding the margins"
        )
        self.ask((snapshot, chosen, over_p, state.notation), work)

    def _clicked(self, pixel: QPointF) -> None:
        self.state.select_row(self.plot.row_at(pixel))


def _working(found: Margins, notation: Notation) -> str:
    """From the texts' probabilities to the likelihood, and from that to the training loss."""
    problem, in_use = found.snapshot.problem, found.snapshot.settings.loss
    texts, log = len(found.losses), found.log_likelihood
    factors = [from_log(-loss, 3) for loss in found.losses[:_MOST_FACTORS].tolist()]
    if texts > _MOST_FACTORS:
        factors[3:] = ["…"]
    product = f"Every training text's p, multiplied:\n{' × '.join(factors)} = {from_log(log)}."
    total = f"−ln of that is {number(-log, 3 if log > -10 else 1)}, the sum of the losses"
    if not notation.summed:
        total += f"; ÷ {texts:,} = {number(-log / texts)}, their mean"
    said = [product, f"{total}."]
    if found.column is not None:
        name = one_line(problem.columns[found.column], 30)
        said.append(f"This is one sigmoid of {len(problem.columns)}: “{name}” or not.")
    if not calibrated(in_use, len(problem.classes)):
        said.append(f"This run lowers the {in_use} loss instead, so its p's are not calibrated.")
    return "\n".join(said)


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
