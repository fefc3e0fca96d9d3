"""The Evaluate tab: how good the model of this step is."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from explorer.experiment.checks import held_out_notes
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import for_whole_run
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.training import Trained, fit, with_threshold_and_metric
from explorer.explain.comparison.pins import Candidate
from explorer.explain.evaluation import Evaluation, evaluate
from explorer.gui.files.class_matching import MatchDialog
from explorer.gui.phrasing import naming_controls
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.listing_card import ListingCard
from explorer.gui.tabs.evaluate.matrix_card import ConfusionCard
from explorer.gui.tabs.evaluate.part_bar import PartBar
from explorer.gui.tabs.evaluate.scores_card import ScoresCard
from explorer.gui.tabs.evaluate.threshold_card import ThresholdCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, fill_room, holder, label, message, row
from explorer.gui.widgets.model_words import model_title
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Transport
from explorer.gui.widgets.view import View

_TOPIC = "evaluation"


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
        watched = state.player.frame_shown, state.scene.changed, state.settings_changed
        super().__init__(state, *watched)
        self.jobs = state.jobs("evaluation", self.invalidate)
        self.evaluation: Evaluation | None = None
        self._base: tuple[Hashable, Trained] | None = None
        """The run where it was last paused, and all that its weights depend on."""
        self._judged: tuple[object, Trained] | None = None
        self.bar = PartBar(state)
        self.bar.part_changed.connect(self.invalidate)
        self.scores, self.matrix = ScoresCard(state, style), ConfusionCard(state, style)
        self.threshold, self.listing = ThresholdCard(state, style), ListingCard(state, style)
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
            self.jobs.pause()
            self.bar.use(None)
            self._show_nothing(state.player.trouble)
            return
        with self.jobs.asking():
            trained = self._model_in_use(snapshot)
            self.bar.use(trained)
            if trained:
                question = trained, self.bar.part(trained), state.scene.choices.evaluate_label
                answer = self.jobs.newest(_TOPIC, question, partial(evaluate, *question))
                self._show(answer, self.jobs.refusal(question, _TOPIC))
        if not state.player.playing:
            self.jobs.drop_if_unwanted()
        if self.jobs.stopped:
            cure = "Take a step, or choose other texts above, to evaluate again."
            self._show_nothing(f"{self.jobs.stopped} {cure}")

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not self.has_enlarged_panel:
            self.jobs.pause()
            self.invalidate()

    def _model_in_use(self, snapshot: Snapshot) -> Trained | None:
        """The threshold changes no weight, so it is applied at once, without training again."""
        state = self.state
        wanted = Candidate(for_whole_run(state.experiment, {"threshold": 0.5}), state.player.point)
        if not wanted.learner.has_steps:
            found = self.jobs.get(wanted.key, partial(fit, wanted.experiment))
            if found is None:
                reason = naming_controls(self.jobs.refusal(wanted.key)) or "Training…"
                self._show_nothing(f"{model_title(state)}: {reason}")
            return self._adjusted(found) if found else None
        if self._base is None or self._base[0] != wanted.key:
            if not state.player.settled:
                return snapshot.trained
            self._base = wanted.key, snapshot.trained
        return self._adjusted(self._base[1])

    def _adjusted(self, trained: Trained) -> Trained:
        """The same object while nothing changes, since answers are kept by it."""
        settings = self.state.settings
        question = trained, settings.threshold, settings.metric
        if self._judged is None or self._judged[0] != question:
            self._judged = question, with_threshold_and_metric(*question)
        return self._judged[1]

    def _show(self, answer: Evaluation | None, refusal: str) -> None:
        if refusal:
            self._show_nothing(refusal)
        if answer is None or answer is self.evaluation:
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
