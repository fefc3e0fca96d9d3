"""The model in use, evaluated on the texts that the user has chosen."""

from collections.abc import Hashable
from functools import partial

from explorer.corpus.corpus import Part
from explorer.experiment.experiment import for_whole_run
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.training import Trained, fit, with_threshold_and_metric
from explorer.explain.comparison.pins import Candidate
from explorer.explain.evaluation import Evaluation, evaluate
from explorer.gui.phrasing import naming_controls
from explorer.gui.state.state import State
from explorer.gui.widgets.model_words import model_title
from explorer.gui.widgets.source import Source

_TOPIC = "evaluation"


class EvaluationSource(Source):
    def __init__(self, state: State) -> None:
        watched = state.player.frame_shown, state.scene.changed, state.settings_changed
        super().__init__(state, *watched)
        self.trained: Trained | None = None
        """The model in use, once it is trained."""
        self.evaluation: Evaluation | None = None
        self.message = "Evaluating…"
        """Why there is no evaluation."""
        self._on_test = state.unsealed
        self._paused_run: tuple[Hashable, Trained] | None = None
        """All that the run's weights depend on, and its model where it was last paused."""
        self._thresholded: tuple[object, Trained] | None = None
        state.seal_changed.connect(self._follow_seal)

    def part(self, trained: Trained) -> Part:
        if self._on_test and trained.problem.test:
            return Part.TEST
        held_out = self.state.scene.choices.evaluate_part == "validation"
        return Part.VALIDATION if held_out and trained.problem.validation else Part.TRAINING

    def choose_part(self, part: Part) -> None:
        self._on_test = part == Part.TEST
        if not self._on_test:
            self.state.scene.set(
                evaluate_part="training" if part == Part.TRAINING else "validation"
            )
        self.invalidate()

    def update(self) -> None:
        state = self.state
        if state.snapshot is None:
            self.jobs.keep_answers()
            self.trained = None
            self._have_nothing(state.player.trouble)
            return
        self.trained = trained = self._model_in_use(state.snapshot)
        if trained:
            question = trained, self.part(trained), state.scene.choices.evaluate_label
            if answer := self.jobs.newest(_TOPIC, question, partial(evaluate, *question)):
                self.evaluation = answer
            if refusal := self.jobs.refusal(question, _TOPIC):
                self._have_nothing(refusal)
        if self.jobs.is_stopped:
            cure = "To evaluate again, take a step or choose another set above."
            self._have_nothing(f"{self.jobs.stopped} {cure}")

    def _model_in_use(self, snapshot: Snapshot) -> Trained | None:
        """The threshold changes no weight, so it is applied at once, without training again."""
        state = self.state
        wanted = Candidate(for_whole_run(state.experiment, {"threshold": 0.5}), state.player.point)
        if not wanted.learner.has_steps:
            if trained := self.jobs.get(wanted.key, partial(fit, wanted.experiment)):
                return self._with_threshold(trained)
            reason = naming_controls(self.jobs.refusal(wanted.key)) or "Training…"
            self._have_nothing(f"{model_title(state)}: {reason}")
            return None
        if self._paused_run is None or self._paused_run[0] != wanted.key:
            if not state.player.settled:
                return snapshot.trained
            self._paused_run = wanted.key, snapshot.trained
        return self._with_threshold(self._paused_run[1])

    def _with_threshold(self, trained: Trained) -> Trained:
        """Returns the same object while nothing changes, because it is part of a job's key."""
        settings = self.state.settings
        question = trained, settings.threshold, settings.metric
        if self._thresholded is None or self._thresholded[0] != question:
            self._thresholded = question, with_threshold_and_metric(*question)
        return self._thresholded[1]

    def _have_nothing(self, reason: str) -> None:
        self.evaluation, self.message = None, reason

    def _follow_seal(self) -> None:
        self._on_test = self.state.unsealed
        self.invalidate()
