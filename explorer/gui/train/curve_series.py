"""Which curves there are, and how each is drawn and written."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPen

from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import figure, in_full, percent
from explorer.gui.theme import blend, theme
from explorer.insight.notation import Notation


class Series(NamedTuple):
    field: str
    name: str
    pen: QPen
    main: bool = True
    """Whether it has a ghost, and a dot at its head."""
    scale: int = 1
    """What the samples, which are means, are multiplied by."""

    @property
    def is_accuracy(self) -> bool:
        return self.field.endswith("accuracy")

    def written(self, sample: np.void) -> str:
        value = self.scale * float(sample[self.field])
        return percent(value) if self.is_accuracy else figure(value)

    def unrounded(self, sample: np.void) -> str:
        value = self.scale * float(sample[self.field])
        return "–" if np.isnan(value) else in_full(value)


def series_of(
    measure: str, snapshot: Snapshot, notation: Notation, quiz: bool, extras: Container[str] = ()
) -> list[Series]:
    """`extras` may ask for "batch" and "penalty".

    A quiz leaves out the batch's loss, which is one of its answers.
    """
    t = theme()
    series = [Series(f"training_{measure}", "training", t.pen(t.ink, 2))]
    if snapshot.measures.validation:
        series.append(Series(f"validation_{measure}", "validation", t.pen(t.accent, 2)))
    if measure == "loss":
        dots = t.pen(t.faint, 2, dashed=True)
        dots.setDashPattern([1, 3])
        if "batch" in extras and not quiz:
            series.append(Series("batch_loss", "batch", dots, main=False))
        if "penalty" in extras and snapshot.settings.penalty != "none":
            pen = t.pen(t.muted, 1, dashed=True)
            series.append(Series("penalty", "penalty", pen, main=False))
        if notation.summed:
            # Sums over different numbers of texts cannot be compared, so all are brought to m.
            m = notation.scale
            scaled = {name: f"{name} (mean × {m:,})" for name in ("validation", "batch")}
            names = {"training": "training (sum)", **scaled}
            return [one._replace(name=names.get(one.name, one.name), scale=m) for one in series]
    return series


def faded(pen: QPen) -> QPen:
    return theme().pen(blend(theme().card, pen.color().name(), 0.45), 1)
