"""Runs as they are displayed in a notebook."""

from fractions import Fraction
from pathlib import Path

from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.tracing import trace
from explorer.work import finish


def displayed(experiment: Experiment, point: Fraction) -> str | None:
    """None makes the notebook print the object as text, as for a learner that takes no steps."""
    from explorer.web.document import in_a_frame
    from explorer.web.runs import NOTEBOOK, run_page

    try:
        return in_a_frame(finish(run_page(experiment, point, NOTEBOOK)), "The training run")
    except Refusal:
        return None


class Trace(trace.Trace):
    __doc__ = trace.Trace.__doc__

    def _repr_html_(self) -> str | None:
        from explorer.experiment.traced import traced_experiment

        try:
            run = finish(traced_experiment(self.recording(), Path("Your training loop"), None))
        except Refusal:
            return None
        return displayed(run, Fraction(run.settings.epochs))
