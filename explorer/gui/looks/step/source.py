"""Which phase of which step is explained, and the page that explains it."""

from functools import partial

from explorer.engine.settings import TrainSettings
from explorer.experiment.snapshot import Snapshot
from explorer.explain.step.details import PHASES, Phase, phase_near
from explorer.gui.looks.source import LookSource
from explorer.gui.looks.step.page import PageQuiz, StepPage, StepRequest, prepare
from explorer.gui.state.before_update import BeforeUpdate
from explorer.gui.state.pacing import steps_a_second
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme

_READABLE_STEPS_A_SECOND = 2


class StepSource(LookSource):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.changed, quiet=True)
        self.page: StepPage | None = None
        self.quiz = PageQuiz()
        self._map = BeforeUpdate(self, state)
        self._request: StepRequest | None = None

    @property
    def phase(self) -> Phase:
        return phase_near(self.state.scene.choices.step_phase, self.settings)

    @property
    def settings(self) -> TrainSettings:
        """Those of the step that is explained."""
        snapshot = self.state.snapshot
        return (
            snapshot.record.step.settings if snapshot and snapshot.record else self.state.settings
        )

    def update(self) -> None:
        player, snapshot = self.state.player, self.state.snapshot
        if snapshot is None:
            self.clear()
            return
        # Otherwise the chosen phase belongs to a step that is still on its way.
        is_current = (
            player.playing or player.step == snapshot.step or player.catching_up is not None
        )
        if is_current:
            self._request = self._request_for(snapshot)
        if self._request:
            # The formulas are typeset in the theme's colours.
            key = self._request, theme()
            self.page = self.newest(theme().ink, key, partial(prepare, self._request))
        if self.page:
            self.quiz.follow(
                self.page.request.snapshot,
                on=self.page.request.quiz,
                locked=self.state.document.asks_for_marks,
            )
        if is_current:
            self._map.follow(updated=self.shows_update)

    @property
    def shows_update(self) -> bool:
        """Whether the map is drawn after the update, which would give a quiz's answer away."""
        is_asking = (
            self.quiz.next_question(self.page) if self.page else self.state.scene.choices.quiz
        )
        return self.phase == PHASES[-1] and not is_asking

    def clear(self) -> None:
        self.page = self._request = None
        self._map.release()

    def _request_for(self, snapshot: Snapshot) -> StepRequest:
        player, choices = self.state.player, self.state.scene.choices
        if player.playing:
            pace = steps_a_second(player.speed, snapshot.step, snapshot.plan.last_step)
            worked = pace <= _READABLE_STEPS_A_SECOND
        else:
            worked = player.catching_up is None
        return StepRequest(
            snapshot,
            self.phase,
            choices.step_text,
            choices.step_column,
            choices.step_word,
            choices.step_unit,
            choices.step_table,
            worked,
            choices.notation,
            choices.quiz,
        )
