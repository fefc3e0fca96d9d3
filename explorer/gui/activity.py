"""The progress of slow work."""

from PySide6.QtWidgets import QFrame, QProgressBar

from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, row
from explorer.gui.widgets.painted import RIGHT, Readout


class Activity(QFrame):
    """Whatever has kept the user waiting, with a way to cancel it."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.doing = Readout("Choosing the vocabulary…", "small", RIGHT)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(theme().px(70))
        self.cancel = button("Cancel", self._cancel, "link")
        self.setLayout(row(self.doing, self.bar, self.cancel, spacing=6))
        state.worker.progressed.connect(self._refresh)
        state.player.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        job, behind = self._state.worker.slowest(), self._state.player.catching_up
        progress = ("Catching up", behind) if behind is not None else job and job.progress
        if progress:
            self.doing.show_text(f"{progress[0]}…", theme().muted)
            self.bar.setValue(round(100 * progress[1]))
        if self.isHidden() == bool(progress):
            self.setVisible(bool(progress))

    def _cancel(self) -> None:
        if self._state.player.catching_up is not None:
            self._state.player.stop_catching_up()
        elif job := self._state.worker.slowest():
            self._state.worker.cancel(job)
