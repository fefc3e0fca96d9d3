"""Runs side by side as rows of text: the settings that differ, and the results."""

from collections.abc import Sequence

import numpy as np

from explorer.arrays import Floats
from explorer.gui.phrasing import number, percent, setting_value
from explorer.insight.notation import notation_of
from explorer.insight.pins import Pin, differing_settings

_CURVES = {
    "validation_loss": "Validation loss",
    "training_loss": "Training loss",
    "validation_accuracy": "Validation accuracy",
    "training_accuracy": "Training accuracy",
    "penalty": "Penalty term",
}
_SUMMED = {"validation_loss": "Validation loss (mean × m)", "training_loss": "Training loss (sum)"}


def curve_names(notation: object) -> dict[str, str]:
    """Here and below, `notation` is as the scene names it, since each run has its own m."""
    return _CURVES | _SUMMED if notation_of(notation, 1).summed else _CURVES


def curve_of(pin: Pin, field: str, notation: object) -> Floats:
    """(2, samples): the epochs, and one measure."""
    times = 1 if "accuracy" in field else notation_of(notation, pin.training_texts).scale
    return np.array([pin.samples["epochs"], times * pin.samples[field]])


def differences(pins: Sequence[Pin], notation: object) -> list[tuple[str, ...]]:
    def written(pin: Pin, name: str) -> str:
        own = notation_of(notation, pin.training_texts)
        return setting_value(own.setting(name, getattr(pin.settings, name)))

    rows = [
        (name.replace("_", " ").capitalize(), *(written(pin, name) for pin in pins))
        for name in differing_settings(pins)
    ]
    if any(pin.interventions != pins[0].interventions for pin in pins):
        steps = (", ".join(f"{c.step:,}" for c in pin.interventions) or "–" for pin in pins)
        rows.append(("Changed at step", *steps))
    if any(pin.training_texts != pins[0].training_texts for pin in pins):
        rows.append(("Training texts", *(f"{pin.training_texts:,}" for pin in pins)))
    return rows


def results(pins: Sequence[Pin], notation: object) -> list[tuple[str, ...]]:
    rows = [("Epochs done", *(f"{pin.samples['epochs'][-1]:.2f}" for pin in pins))]
    for field, name in curve_names(notation).items():
        write = percent if "accuracy" in field else number
        rows.append((name, *(write(float(curve_of(pin, field, notation)[1, -1])) for pin in pins)))
    rows.append(("Zero weights", *(f"{pin.zeros:,}" for pin in pins)))
    rows.append(("Length of the weights", *(number(pin.length, 2) for pin in pins)))
    return rows
