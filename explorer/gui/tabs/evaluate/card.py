"""The base of the tab's cards."""

from PySide6.QtCore import SignalInstance

from explorer.corpus.corpus import LabelClass
from explorer.explain.evaluation import Cell, Evaluation
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.source import EvaluationSource
from explorer.gui.widgets.basics import Item, column, holder, message_label
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.lessons.scene import Panel


class EvaluationCard(Card):
    def __init__(self, state: State, style: PanelStyle, *watched: SignalInstance) -> None:
        super().__init__(state, style, *watched)
        self.source = EvaluationSource.shown_in(self)
        self.message = message_label()

    @property
    def evaluation(self) -> Evaluation | None:
        return self.source.evaluation

    def fill_body(
        self, panel: Panel, title: str, controls: list[Item], *body: Item, spacing: int = 6
    ) -> None:
        """As `fill`, but a message takes the body's place while there is nothing to show."""
        self._body = holder(column(*body, spacing=spacing))
        self.fill(panel, title, controls, (self._body, 1), (self.message, 1), spacing=spacing)
        self.message.hide()

    def refresh(self) -> None:
        self.show_message("" if self.evaluation else self.source.message)
        if self.evaluation:
            self.present(self.evaluation)

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))
        self._body.setVisible(not text)

    def present(self, evaluation: Evaluation) -> None:
        raise NotImplementedError

    def chosen_cell(self, evaluation: Evaluation) -> Cell | None:
        match self.state.scene.choices.evaluate_cell:
            case [actual, predicted] if (
                actual in evaluation.names and predicted in evaluation.names
            ):
                return evaluation.names.index(actual), evaluation.names.index(predicted)
        return None


def styles_of(evaluation: Evaluation) -> tuple[LabelClass | None, ...]:
    """The marks of the matrix's rows. The absence of a label is grey."""
    dataset = evaluation.trained.dataset
    if dataset.corpus.multi_label:
        return None, dataset.styles[evaluation.focus or 0]
    return tuple(dataset.corpus.class_named[name] for name in evaluation.names)
