"""The confusion matrix, and the choice of what it shows."""

import numpy as np

from explorer.arrays import Indices
from explorer.explain.evaluation import Cell, Evaluation, most_confused
from explorer.explain.hints import hint
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard, styles_of
from explorer.gui.tabs.evaluate.matrix_grid import MOST_NAMED, MatrixGrid
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle


class ConfusionCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self._shown: Indices = np.zeros(0, np.intp)
        self.label = Dropdown(
            "Label of the matrix", then=lambda name: state.scene.set(evaluate_label=name)
        )
        self.classes = Dropdown(
            "Classes in the matrix", then=lambda choice: state.scene.set(evaluate_classes=choice)
        )
        self.grid = MatrixGrid()
        self.grid.chosen.connect(self._choose)
        self.note = Readout(size="small")
        self.fill_body(
            "confusion",
            "Confusion matrix",
            [None, self.label, self.classes],
            (self.grid, 1),
            self.note,
        )

    def present(self, evaluation: Evaluation) -> None:
        problem, names = evaluation.trained.problem, evaluation.names
        self.label.setVisible(problem.multi_label)
        if problem.multi_label:
            self.label.offer({name: name for name in problem.classes})
            self.label.show_value(names[1])
        self.classes.setVisible(len(names) > MOST_NAMED)
        self._shown = shown = self._classes_shown(evaluation)
        places, styles = shown.tolist(), styles_of(evaluation)
        cell = self.chosen_cell(evaluation)
        self.grid.show_counts(
            evaluation.confusion[np.ix_(shown, shown)],
            evaluation.confusion.sum(axis=1)[shown],
            [names[at] for at in places],
            [styles[at] for at in places],
            (places.index(cell[0]), places.index(cell[1]))
            if cell and set(cell) <= set(places)
            else None,
        )
        some = (
            f"Showing {len(shown)} of {len(names):,} classes. " if len(shown) < len(names) else ""
        )
        advice = hint(
            "Point at a cell to see its classes. Click it to list its texts."
            if len(shown) > MOST_NAMED
            else "Click a cell to list its texts."
        )
        self.note.show_text(some + advice, theme().muted)

    def _classes_shown(self, evaluation: Evaluation) -> Indices:
        names, choice = evaluation.names, self.state.scene.choices.evaluate_classes
        if len(names) <= MOST_NAMED:
            return np.arange(len(names))
        around = names.index(choice) if choice in names else None
        views = {None: "Most often confused", True: f"All {len(names):,} classes"}
        self.classes.offer({**views, **{name: name for name in names}})
        self.classes.show_value(choice if choice is True or around is not None else None)
        if choice is True:
            return np.arange(len(names))
        return most_confused(evaluation.confusion, MOST_NAMED - 2, around)

    def _choose(self, cell: Cell) -> None:
        if self.evaluation:
            actual, predicted = (self.evaluation.names[self._shown[at]] for at in cell)
            self.state.scene.set(evaluate_cell=(actual, predicted), evaluate_list="mistakes")
