"""Pinned runs beside the present one: their curves overlaid, and a table of what differs."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.explain.comparison.pins import MOST_PINS, Pin, differing_settings
from explorer.explain.notation import notation_of
from explorer.gui.phrasing import number, percent, setting_value
from explorer.gui.plots.plot import Coordinates, Plot, round_top
from explorer.gui.plots.strokes import draw_line, thinned
from explorer.gui.state.scene import PIN_NAMES
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row, scrolling
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.table import Figures
from explorer.gui.widgets.view import View
from explorer.maps.picture import Bounds


class OverlaidCurves(Plot):
    def __init__(self) -> None:
        super().__init__("Compared runs")
        self._curves: Sequence[tuple[Floats, QPen]] = ()

    def show_curves(
        self, curves: Sequence[tuple[Floats, QPen]], name: str, epochs: int, *, shares: bool
    ) -> None:
        """Each curve is (2, samples). `shares` says that the measure runs from 0 to 1."""
        self._curves = curves
        self.name_axes("epoch", name)
        if curves:
            top = 1.0 if shares else round_top(*(curve[1] for curve, _ in curves))
            self.show_bounds(Bounds(-0.02 * epochs, 1.02 * epochs, -0.04 * top, 1.06 * top))
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        for curve, pen in self._curves:
            draw_line(painter, thinned(coords.pixels(*curve)), pen)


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


class CompareLook(View):
    def __init__(self, state: State) -> None:
        super().__init__(
            state, state.player.frame_shown, state.scene.pins_changed, state.scene.changed
        )
        self.pin = button("Pin this run", lambda: state.scene.pin(state.snapshot), "primary")
        self.unpins = [
            button(name, partial(state.scene.unpin, name), tip=f"Unpin run {name}", icon="close")
            for name in PIN_NAMES
        ]
        self.curve = Dropdown("Curve")
        self.curve.chosen.connect(lambda value: state.scene.set(compare_curve=value))
        self.plot, self.legend, self.figures = OverlaidCurves(), Legend(), Figures("Runs")
        self.hint = label("Pin this run, then change a setting to compare.", "muted", wrap=True)
        self.setLayout(
            column(
                row(self.pin, *self.unpins, None, self.curve, spacing=4),
                (self.plot, 1),
                self.legend,
                self.hint,
                (scrolling(self.figures), 1),
            )
        )

    def refresh(self) -> None:
        t, state, notation = theme(), self.state, self.state.scene.choices.notation
        runs = {
            name: (pin, t.pen(t.series[1 + PIN_NAMES.index(name)], 2))
            for name, pin in state.scene.pins.items()
        }
        if state.snapshot:
            runs["Now"] = Pin.of(state.snapshot), t.pen(t.ink, 2, dashed=bool(state.scene.pins))
        self.pin.setEnabled(state.snapshot is not None and len(state.scene.pins) < MOST_PINS)
        for unpin in self.unpins:
            unpin.setVisible(unpin.text() in state.scene.pins)
        self.hint.setVisible(not state.scene.pins)
        pins = [pin for pin, _ in runs.values()]
        validated = any(pin.measures.validation for pin in pins)
        self.curve.offer(curve_names(notation))
        self.curve.show_value(
            state.scene.choices.compare_curve or (None if validated else "training_loss")
        )
        self.plot.show_message("" if runs else state.player.trouble)
        field, name = self.curve.value, self.curve.currentText().lower()
        curves = [(curve_of(pin, field, notation), pen) for pin, pen in runs.values()]
        epochs = max((pin.settings.epochs for pin in pins), default=1)
        self.plot.show_curves(curves, name, epochs, shares="accuracy" in field)
        differing = differences(pins, notation)
        names = [
            ": ".join(cells)
            for cells in zip(runs, *(row[1:] for row in differing[:1]), strict=True)
        ]
        self.plot.setAccessibleDescription(
            f"{self.curve.currentText()} by epoch of {', '.join(names)}"
        )
        self.legend.show_entries(
            [Entry(pen, name) for name, (_, pen) in zip(names, runs.values(), strict=True)]
        )
        rows = [("", *runs), *differing, *results(pins, notation)] if runs else []
        self.figures.show_rows(rows, strong=range(1, 1 + len(differing)))
