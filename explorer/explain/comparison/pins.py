"""Runs that are kept to be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.measures import Measures, Samples
from explorer.engine.plan import Intervention
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.settings import SHAPE_THE_RUN, Settings
from explorer.experiment.snapshot import Snapshot

MOST_PINS = 4


@dataclass(frozen=True, eq=False)
class Pin:
    settings: Settings
    interventions: tuple[Intervention, ...]
    training_texts: int
    samples: Samples
    """The curves up to the step at which it was pinned."""
    measures: Measures
    zeros: int
    length: float
    """‖W‖"""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Pin":
        return cls(
            snapshot.experiment.settings.changed(output=snapshot.problem.output),
            snapshot.plan.interventions,
            len(snapshot.problem.training),
            snapshot.curves_so_far(),
            snapshot.measures,
            snapshot.zeros,
            float(np.linalg.norm(snapshot.weights)),
        )


def pin_after(change: ClassChange, pin: Pin) -> Pin:
    """Its figures stay: they are those of the run as it was."""
    settings = change.settings(pin.settings)
    interventions = change.interventions(pin.interventions, settings)
    same = (settings, interventions) == (pin.settings, pin.interventions)
    return pin if same else replace(pin, settings=settings, interventions=interventions)


def differing_settings(pins: Sequence[Pin]) -> list[str]:
    names = {name for pin in pins for name in pin.settings.differences(pins[0].settings)}
    if not any(pin.settings.train_on_axes for pin in pins):
        names &= SHAPE_THE_RUN
    return [name for name in Settings.model_fields if name in names]
