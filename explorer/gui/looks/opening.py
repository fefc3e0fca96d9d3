"""What the closer looks share."""

from explorer.experiment.snapshot import Snapshot
from explorer.gui.state.state import State


def open_look(state: State, name: str) -> None:
    state.scene.set(look=name)
    state.scene.set(tab="train")


def linear_run(state: State) -> tuple[Snapshot | None, str]:
    """For a look that follows a word's weight: the snapshot, or why there is none for it."""
    if state.snapshot and state.snapshot.network:
        return None, (
            "This view needs a linear model. In a network with a hidden layer, a word does not "
            "have a single weight for each class."
        )
    return state.snapshot, state.player.trouble
