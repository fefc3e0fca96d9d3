"""Keeping a run as a row of Compare, and training a row again."""

from explorer.explain.comparison.pins import Candidate, train_row
from explorer.gui.state import pinning
from explorer.gui.tabs.compare.standings import model_in_use
from explorer.work import finish


def pin_run(state):
    """Add the model in use as a row, trained as far as it is now."""
    pinning.add(state, model_in_use(state, state.snapshot).pinned())


def outcome_of(pin, experiment):
    """The row's model and figures, on the experiment's texts."""
    return finish(train_row(Candidate.of(pin, experiment)))
