"""Pinned runs beside the present one: their curves overlaid, and a table of what differs."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QPainter, QPen

from explorer.gui.phrasing import number, percent, setting_value
from explorer.gui.plots.plot import Lens, Plot, round_top
from explorer.gui.plots.strokes import draw_line, thinned
from explorer.gui.scene import PIN_NAMES
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, column, label, row, scrolling
from explorer.gui.widgets.figures import Figures
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.view import View
from explorer.insight.pins import MOST_PINS, Pin, differing_settings
from explorer.maps.picture import Bounds

_CURVES = {
    "validation_loss": "Validation loss",
    "training_loss": "Training loss",
    "validation_accuracy": "Validation accuracy",
    "training_accuracy": "Training accuracy",
    "penalty": "Penalty term",
}


class OverlaidCurves(Plot):
    def __init__(self) -> None:
        super().__init__("Compared runs")
        self._runs: Sequence[tuple[Pin, QPen]] = ()
        self._field = ""

    def show_runs(self, runs: Sequence[tuple[Pin, QPen]], field: str) -> None:
        self._runs, self._field = runs, field
        self.name_axes("epoch", _CURVES[field].lower())
        if runs:
            top = (
                1.0 if "accuracy" in field else round_top(*(pin.samples[field] for pin, _ in runs))
            )
            epochs = max(pin.settings.epochs for pin, _ in runs)
            self.show_bounds(Bounds(-0.02 * epochs, 1.02 * epochs, -0.04 * top, 1.06 * top))
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        for pin, pen in self._runs:
            pixels = lens.pixels(pin.samples["epochs"], pin.samples[self._field])
            draw_line(painter, thinned(pixels), pen)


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
        self.curve = Dropdown("Curve", _CURVES)
        self.curve.chosen.connect(partial(state.scene.set, "compare.curve"))
        self.plot, self.legend, self.figures = OverlaidCurves(), Legend(), Figures()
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
        t, state = theme(), self.state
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
        self.curve.show_value(
            state.scene.get("compare.curve", None if validated else "training_loss")
        )
        self.plot.show_message("" if runs else state.player.trouble or " ")
        self.plot.show_runs(list(runs.values()), self.curve.value)
        differences = _differences(pins)
        names = [
            ": ".join(cells)
            for cells in zip(runs, *(row[1:] for row in differences[:1]), strict=True)
        ]
        self.plot.setAccessibleDescription(
            f"{self.curve.currentText()} by epoch of {', '.join(names)}"
        )
        self.legend.show_entries(
            [Entry(pen, name) for name, (_, pen) in zip(names, runs.values(), strict=True)]
        )
        rows = [("", *runs), *differences, *_results(pins)] if runs else []
        self.figures.show_rows(rows, strong=range(1, 1 + len(differences)))


def _differences(pins: Sequence[Pin]) -> list[tuple[str, ...]]:
    rows = [
        (
            name.replace("_", " ").capitalize(),
            *(setting_value(getattr(p.settings, name)) for p in pins),
        )
        for name in differing_settings(pins)
    ]
    if any(pin.interventions != pins[0].interventions for pin in pins):
        steps = (", ".join(f"{c.step:,}" for c in pin.interventions) or "–" for pin in pins)
        rows.append(("Changed at step", *steps))
    if any(pin.training_texts != pins[0].training_texts for pin in pins):
        rows.append(("Training texts", *(f"{pin.training_texts:,}" for pin in pins)))
    return rows


def _results(pins: Sequence[Pin]) -> list[tuple[str, ...]]:
    ends = [pin.samples[-1] for pin in pins]
    rows = [("Epochs done", *(f"{end['epochs']:.2f}" for end in ends))]
    for field, name in _CURVES.items():
        write = percent if "accuracy" in field else number
        rows.append((name, *(write(float(end[field])) for end in ends)))
    rows.append(("Zero weights", *(f"{pin.zeros:,}" for pin in pins)))
    rows.append(("Length of the weights", *(number(pin.length, 2) for pin in pins)))
    return rows
