"""The base of the tab's cards."""

from collections.abc import Iterable

from PySide6.QtCore import SignalInstance

from explorer.corpus.corpus import LabelClass
from explorer.explain.evaluation import Cell, Evaluation
from explorer.gui.state.state import State
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card


class EvaluationCard(Card):
    def __init__(self, state: State, style: PanelStyle, *watched: SignalInstance) -> None:
        super().__init__(state, style, *watched)
        self.evaluation: Evaluation | None = None

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.invalidate()

    def refresh(self) -> None:
        if self.evaluation:
            self.present(self.evaluation)

    def present(self, evaluation: Evaluation) -> None:
        raise NotImplementedError

    def chosen_cell(self, evaluation: Evaluation) -> Cell | None:
        match self.state.scene.choices.evaluate_cell:
            case [actual, predicted] if (
                actual in evaluation.names and predicted in evaluation.names
            ):
                return evaluation.names.index(actual), evaluation.names.index(predicted)
        return None


def has_long_names(names: Iterable[str]) -> bool:
    return any(len(name) > 14 for name in names)


def styles_of(evaluation: Evaluation) -> tuple[LabelClass | None, ...]:
    """The marks of the matrix's rows. The absence of a label is grey."""
    dataset = evaluation.trained.dataset
    if dataset.corpus.multi_label:
        return None, dataset.styles[evaluation.focus or 0]
    return tuple(dataset.corpus.class_named[name] for name in evaluation.names)
