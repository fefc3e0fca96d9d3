"""Where in the run the window is, in words."""

import math

from explorer.experiment.snapshot import Snapshot
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import row
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.view import View


class Position(View):
    """Where the run is, for when the timeline is out of sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown)
        self.words = Readout()
        self.setLayout(row(self.words, margin=4))

    def refresh(self) -> None:
        snapshot = self.state.snapshot
        self.words.show_text(place_in_run(snapshot) if snapshot else "", theme().muted)


def place_in_run(snapshot: Snapshot) -> str:
    epoch = max(1, math.ceil(snapshot.plan.epochs_at(snapshot.step)))
    return f"step {snapshot.step:,} of {snapshot.plan.last_step:,} · epoch {epoch:,}"
