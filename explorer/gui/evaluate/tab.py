"""The Evaluate tab: how good the model of this step is."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from explorer.corpus.corpus import Part
from explorer.experiment.snapshot import Snapshot
from explorer.gui.evaluate.listing_card import ListingCard
from explorer.gui.evaluate.matrix_card import LABEL, MatrixCard
from explorer.gui.evaluate.part_bar import PartBar
from explorer.gui.evaluate.scores_card import ScoresCard
from explorer.gui.evaluate.threshold_card import ThresholdCard, threshold_of
from explorer.gui.state import State
from explorer.gui.train.transport import Transport
from explorer.gui.widgets.basics import column, holder, label, row
from explorer.gui.widgets.view import View
from explorer.insight.evaluation import Evaluation, evaluate

_JOB = "evaluation"


class EvaluateTab(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.evaluation: Evaluation | None = None
        self._asked: tuple[Snapshot, Part, float, str | None] | None = None
        self.bar = PartBar(state)
        self.bar.part_changed.connect(self.invalidate)
        self.scores, self.matrix = ScoresCard(state), MatrixCard(state)
        self.threshold, self.listing = ThresholdCard(state), ListingCard(state)
        self._cards = (self.scores, self.matrix, self.threshold, self.listing)
        for card in self._cards:
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        figures = column((row((self.scores, 5), (self.matrix, 6)), 1), (self.threshold, 1))
        self.body = holder(row((figures, 7), (self.listing, 3)))
        self.message = label("", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        transport = Transport(state)
        transport.accuracy.hide()  # It knows neither the part nor the threshold chosen here.
        self.setLayout(column(self.bar, (self.body, 1), (self.message, 1), transport, margin=8))
        self._show_nothing("Evaluating…")

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        if snapshot is None:
            state.worker.drop(_JOB)
            self._asked = None
            self._show_nothing(state.player.trouble or "Preparing the texts…")
            return
        question = (snapshot, self.bar.part(snapshot), threshold_of(state), state.scene.get(LABEL))
        # A running job is left to finish, or none ever would while the run plays.
        if question != self._asked and _JOB not in state.worker.jobs:
            self._asked = question
            state.worker.submit(_JOB, evaluate(*question), self._show, self._stopped)

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.message.hide()
        self.body.show()
        self.threshold.setVisible(evaluation.ranking is not None)
        for card in self._cards:
            card.show_evaluation(evaluation)
        self.invalidate()

    def _stopped(self, reason: str) -> None:
        self._show_nothing(f"{reason} Take a step, or choose other texts above, to evaluate again.")

    def _show_nothing(self, reason: str) -> None:
        self.evaluation = None
        self.body.hide()
        self.message.setText(reason)
        self.message.show()
