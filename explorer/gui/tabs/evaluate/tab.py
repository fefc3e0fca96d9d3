"""The Evaluate tab: how good the model of this step is."""

from PySide6.QtWidgets import QFrame, QWidget

from explorer.experiment.checks import held_out_notes
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.training import Fitting, fit_learner
from explorer.explain.evaluation import Evaluation, evaluate
from explorer.gui.files.class_matching import MatchDialog
from explorer.gui.phrasing import naming_controls
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.listing_card import ListingCard
from explorer.gui.tabs.evaluate.matrix_card import MatrixCard
from explorer.gui.tabs.evaluate.part_bar import PartBar
from explorer.gui.tabs.evaluate.scores_card import ScoresCard
from explorer.gui.tabs.evaluate.threshold_card import ThresholdCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, fill_room, holder, label, message, row
from explorer.gui.widgets.model_words import learner_title
from explorer.gui.widgets.transport import Transport
from explorer.gui.widgets.view import AskingView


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


class EvaluateTab(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "evaluation", state.settings_changed)
        self.evaluation: Evaluation | None = None
        self._fitting_of: Experiment | None = None
        """What the bar's fitting is of, or will be."""
        self.bar = PartBar(state)
        self.bar.part_changed.connect(self.invalidate)
        self.scores, self.matrix = ScoresCard(state), MatrixCard(state)
        self.threshold, self.listing = ThresholdCard(state), ListingCard(state)
        self._cards = (self.scores, self.matrix, self.threshold, self.listing)
        fill_room(*self._cards)
        if theme().compact:
            self.scores.setMinimumWidth(theme().px(324))
            figures = row((self.scores, 4), (column((self.matrix, 1), (self.threshold, 1)), 6))
            self.body = holder(row((figures, 8), (self.listing, 3)))
        else:
            upper = row((self.scores, 5), (self.matrix, 6))
            self.body = holder(row((column((upper, 1), (self.threshold, 1)), 7), (self.listing, 3)))
        self.message = message()
        transport = Transport(state)
        transport.figures.hide()  # It knows neither the part nor the threshold chosen here.
        self.cautions = Cautions(self, state)
        self.setLayout(
            column(self.bar, self.cautions, (self.body, 1), (self.message, 1), transport, margin=8)
        )
        self._show_nothing("Evaluating…")

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self.cautions.show_dataset(state.dataset)
        if snapshot is None:
            self.forget()
            self._show_nothing(state.player.trouble)
            return
        wanted = None if state.settings.learner == "sgd" else state.experiment
        if wanted != self._fitting_of:
            self._fitting_of = wanted
            self.forget()
            self.bar.use(None)
        fitting = self.bar.fitting
        if wanted and not fitting:
            self.ask(wanted, fit_learner(wanted))
            title = learner_title(wanted.settings.learner)
            self._show_nothing(f"{title}: {naming_controls(self.stopped) or 'fitting…'}")
            return
        if wanted and snapshot.experiment != wanted:
            return  # The snapshot of these texts and settings is on its way.
        choices, part = state.scene.choices, self.bar.part(snapshot)
        question = (snapshot, part, choices.evaluate_threshold, choices.evaluate_label, fitting)
        self.ask(question, evaluate(*question))
        if self.stopped:
            cure = "Take a step, or choose other texts above, to evaluate again."
            self._show_nothing(f"{self.stopped} {cure}")

    def take(self, answer: Evaluation | Fitting) -> None:
        if isinstance(answer, Fitting):
            self.bar.use(answer)
            return
        self.evaluation = answer
        self.message.hide()
        self.body.show()
        self.threshold.setVisible(answer.ranking is not None)
        for card in self._cards:
            card.show_evaluation(answer)

    def _show_nothing(self, reason: str) -> None:
        self.evaluation = None
        self.body.hide()
        self.message.setText(reason)
        self.message.show()
