"""A view whose picture is worked out on the worker."""

from typing import Any

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QHideEvent

from explorer.gui.state import State
from explorer.gui.widgets.view import View
from explorer.work import Work


class AskingView(View):
    """Lets a running job finish before it asks again, so that playing never starves it."""

    quiet = False
    """Whether its jobs are too short to need a progress bar."""

    def __init__(self, state: State, job: str, *watched: SignalInstance) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed, *watched)
        self.job = job
        self.stopped = ""
        """Why the last question went unanswered."""
        self._asked: object = None

    def ask(self, question: object, work: Work[Any]) -> None:
        """Start `work`, unless `question` is the one that was last asked."""
        if question != self._asked and self.job not in self.state.worker.jobs:
            self._asked, self.stopped = question, ""
            self.state.worker.submit(
                self.job, work, self._answered, self._gave_up, quiet=self.quiet
            )

    def take(self, answer: Any) -> None:
        """Keep an answer. A refresh follows."""

    def forget(self) -> None:
        self._asked, self.stopped = None, ""
        self.state.worker.drop(self.job)

    def ask_again(self) -> None:
        self.forget()
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.job in self.state.worker.jobs:
            self.ask_again()

    def _answered(self, answer: Any) -> None:
        self.take(answer)
        self.invalidate()

    def _gave_up(self, reason: str) -> None:
        self.stopped = reason
        self.invalidate()
