"""The quiz on the numbers of the step strip."""

from explorer.explain.step.quiz import Quiz
from explorer.gui.state.before_update import BeforeUpdate
from explorer.gui.state.state import State
from explorer.gui.widgets.source import Source

SCORE, LOSS, UPDATE = 1, 3, 5
"""Places in the chain. What comes before the score is given."""


class StepQuizSource(Source):
    """Which numbers of the step are revealed. The map shows the update only once that is."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.player.changed, state.scene.changed)
        self.quiz = Quiz()
        self._before_update = BeforeUpdate(self, state)

    def update(self) -> None:
        self.quiz.follow(
            self.state.snapshot,
            on=self.state.scene.choices.quiz,
            locked=self.state.document.asks_for_marks,
        )
        # Inside this step has a quiz of its own.
        is_asking = self.state.scene.choices.look != "step" and self.quiz.hides(UPDATE)
        self._before_update.follow(updated=not is_asking)

    def reveal(self, link: int) -> None:
        self.quiz.reveal(link)
        self.invalidate()

    def pause(self) -> None:
        super().pause()
        self._before_update.release()
