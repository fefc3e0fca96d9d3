"""What may change while a student's trace is shown."""

from explorer.document.document import Document
from explorer.errors import Refusal
from explorer.experiment.settings import FIXED_BY_A_TRACE

SET_BY_THE_TRACE = (
    "Your own code made this run, so the app cannot change it or add to it. Edit your code and "
    "save the trace again, or press “Leave the trace” on the Train tab."
)


def check_trace_is_kept(before: Document, after: Document) -> None:
    """Refuse a command that would seem to change the trace's data, settings or weights."""
    if before.shown.experiment.replay is None or after.page:
        return
    old, new = (
        (shown.corpus, shown.experiment.interventions, shown.pins, shown.cross_validated)
        for shown in (before.shown, after.shown)
    )
    differing = before.shown.experiment.settings.differences(after.shown.experiment.settings)
    if old != new or differing & FIXED_BY_A_TRACE:
        raise Refusal(SET_BY_THE_TRACE)
