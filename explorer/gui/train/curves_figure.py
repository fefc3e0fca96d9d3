"""The curves, with their present values as the legend."""

from collections.abc import Container

from PySide6.QtWidgets import QWidget

from explorer.engine.curves import Samples
from explorer.experiment.snapshot import Snapshot
from explorer.gui.train.curve_series import faded, series_of
from explorer.gui.train.curves_plot import CurvesPlot
from explorer.gui.widgets.basics import column
from explorer.gui.widgets.legend import Entry, Legend
from explorer.insight.notation import Notation


class CurvesFigure(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot, self.values, self.others = CurvesPlot(), Legend(), Legend()
        self.setLayout(column((self.plot, 1), self.values, self.others, spacing=2))

    def show_run(
        self,
        snapshot: Snapshot | None,
        measure: str,
        notation: Notation,
        ghost: Samples | None = None,
        *,
        quiz: bool = False,
        extras: Container[str] = (),
    ) -> None:
        series = series_of(measure, snapshot, notation, quiz, extras) if snapshot else []
        self.plot.show_run(snapshot, series, notation, ghost)
        values: list[Entry] = []
        others: list[Entry] = []
        if snapshot:
            at = snapshot.now[0]
            for one in series:
                text, tip = f"{one.name} {one.written(at)}", f"{one.name} {one.unrounded(at)}"
                entry = Entry(one.pen, text, tip)
                (values if one.main else others).append(entry)
            now = ", ".join(entry.text for entry in (*values, *others))
            self.plot.setAccessibleDescription(f"The {measure} by epoch. Now: {now}")
            if ghost is not None:
                others.append(Entry(faded(series[0].pen), "old run"))
        self.values.show_entries(values)
        self.others.show_entries(others)
