"""Pinned runs beside the present one: their curves overlaid, and a table of what differs."""

from functools import partial

from explorer.gui.closer.compare_plot import OverlaidCurves
from explorer.gui.closer.compare_table import curve_names, curve_of, differences, results
from explorer.gui.scene import PIN_NAMES
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, column, label, row, scrolling
from explorer.gui.widgets.figures import Figures
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.view import View
from explorer.insight.pins import MOST_PINS, Pin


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
        t, state, notation = theme(), self.state, self.state.scene.get("notation")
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
            state.scene.get("compare.curve", None if validated else "training_loss")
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
