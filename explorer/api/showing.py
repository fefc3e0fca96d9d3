"""Opening the window from Python."""

import sys
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from explorer.api.arguments import check_setting_names, start
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.features.given import FeatureFunction
from explorer.reading.in_memory import corpus_from


def show(
    texts: Iterable[str],
    labels: Iterable[object] | None = None,
    *,
    features: FeatureFunction | None = None,
    **settings: Any,
) -> None:
    """Open the window, and return when it is closed: or at once, under IPython's `%gui qt`."""
    check_setting_names(settings)
    corpus = corpus_from(texts, labels).corpus
    experiment, notes = start(corpus, {**settings, "features": features}, Preparer())
    open_window(experiment, notes, Fraction(0))


def open_window(experiment: Experiment, notes: tuple[str, ...], epochs_done: Fraction) -> None:
    from explorer.gui.embedded import show_window

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    host_runs_qt = str(getattr(shell, "active_eventloop", None)).startswith("qt")
    show_window(experiment, notes, epochs_done, wait=not host_runs_qt)
