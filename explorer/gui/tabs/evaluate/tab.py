"""The Evaluate tab: how good the model of this step is."""

from PySide6.QtWidgets import QFrame, QWidget

from explorer.experiment.checks import held_out_notes
from explorer.experiment.dataset import Dataset
from explorer.explain.evaluation import Evaluation
from explorer.gui.files.class_matching import MatchDialog
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.listing_card import ListingCard
from explorer.gui.tabs.evaluate.matrix_card import ConfusionCard
from explorer.gui.tabs.evaluate.part_bar import PartBar
from explorer.gui.tabs.evaluate.scores_card import ScoresCard
from explorer.gui.tabs.evaluate.source import EvaluationSource
from explorer.gui.tabs.evaluate.threshold_card import ThresholdCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, fill_room, holder, label, message_label, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Transport
from explorer.gui.widgets.view import View


class Cautions(QFrame):
    """What the reader of the figures must know about the held-out texts."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setProperty("role", "alert")
        self.text = label("", "warning", wrap=True)
        self.match = button("Match classes…", lambda: MatchDialog(parent, state).open(), "link")
        self.setLayout(row((self.text, 1), self.match, margin=(12, 5, 10, 5)))
        self._dataset: Dataset | None = None
        self.hide()

    def show_dataset(self, dataset: Dataset | None) -> None:
        if dataset is not self._dataset:
            self._dataset = dataset
            notes = held_out_notes(dataset) if dataset and dataset.problem else []
            self.text.setText(" ".join(notes))
            self.match.setVisible(bool(dataset and dataset.unknown_test_classes))
            self.setVisible(bool(notes))


class EvaluateTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = EvaluationSource.shown_in(self)
        self.bar = PartBar(state)
        self.scores, self.matrix = ScoresCard(state, style), ConfusionCard(state, style)
        self.threshold, self.listing = ThresholdCard(state, style), ListingCard(state, style)
        fill_room(self.scores, self.matrix, self.threshold, self.listing)
        if style.compact:
            self.scores.setMinimumWidth(theme().px(324))
            figures = row((self.scores, 4), (column((self.matrix, 1), (self.threshold, 1)), 6))
            self.body = holder(row((figures, 8), (self.listing, 3)))
        else:
            upper = row((self.scores, 5), (self.matrix, 6))
            self.body = holder(row((column((upper, 1), (self.threshold, 1)), 7), (self.listing, 3)))
        self.message = message_label()
        transport = Transport(state, style)
        transport.figures.hide()  # It knows neither the part nor the threshold chosen here.
        self.cautions = Cautions(self, state)
        self.setLayout(
            column(self.bar, self.cautions, (self.body, 1), (self.message, 1), transport, margin=8)
        )
        self.body.hide()

    @property
    def evaluation(self) -> Evaluation | None:
        return self.source.evaluation

    def refresh(self) -> None:
        evaluation = self.evaluation
        self.cautions.show_dataset(self.state.dataset)
        self.message.setText(self.source.message)
        self.message.setVisible(evaluation is None)
        self.body.setVisible(evaluation is not None)
        if evaluation:
            self.threshold.setVisible(evaluation.ranking is not None)
