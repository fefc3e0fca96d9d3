"""The charts of a sweep, with the setting's values on a logarithmic axis."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.charts import Axis, Chart, Curve, Element, LegendItem, Points, Rule, Stroke, Tooltip
from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.experiment.assessment import Assessment
from explorer.explain.comparison.sweep import Trial
from explorer.explain.scores import axis_scale, score_text
from explorer.wording import brief, number, one_line

_TICK_WIDTH = 48


class SweptSetting(NamedTuple):
    """As it is written in the notation that the user has chosen."""

    symbol: str
    title: str
    values: Sequence[float]
    in_use: float


class SweepLine(NamedTuple):
    name: str
    colour: str
    heights: Floats
    """One for each run that is done so far."""


@dataclass(frozen=True)
class SweepFigure:
    setting: SweptSetting
    x_title: str
    y_title: str
    lines: Sequence[SweepLine]
    write: Callable[[float], str]
    """How a height is written."""
    also_covers: Sequence[float] = ()
    """Heights that the y axis must include."""
    intervals: Sequence[tuple[float, float] | None] = ()
    legend: Sequence[LegendItem] = ()

    @property
    def places(self) -> Floats:
        return np.log10(self.setting.values)

    def chart(self, width: float) -> Chart:
        """`width`, in pixels, decides how many of the values are written under the axis."""
        places = self.places
        left, right = places[0] - 0.15, places[-1] + 0.15
        elements: list[Element] = []
        if self.setting.in_use and left < math.log10(self.setting.in_use) < right:
            dashed = Stroke("ink", 1.2, dashed=True)
            elements.append(Rule(x=math.log10(self.setting.in_use), stroke=dashed))
        covered = [*self.also_covers]
        for place, interval in zip(places, self.intervals, strict=False):
            if interval:
                elements.append(Curve([place, place], interval, Stroke(opacity=0.4)))
                covered += interval
        ends = []
        for name, colour, heights in self.lines:
            x = places[: len(heights)]
            elements += [Curve(x, heights, Stroke(colour)), Points(x, heights, colour, radius=2.5)]
            covered += heights[np.isfinite(heights)].tolist()
            if len(heights) and np.isfinite(heights[[0, -1]]).all():
                ends.append(
                    f"{name} goes from {self.write(heights[0])} to {self.write(heights[-1])}"
                )
        low, high = min(covered, default=0.0), max(covered, default=1.0)
        room = 0.12 * (high - low) or 1.0
        if low - room < 0 < high + room:
            elements.insert(0, Rule(y=0))
        named = places[:: math.ceil(_TICK_WIDTH * len(places) / width)]
        return Chart(
            Axis(left, right, self.x_title, [(place, brief(10.0**place, 6)) for place in named]),
            Axis(low - room, high + room, self.y_title),
            elements,
            self.legend,
            f"As {self.setting.symbol} grows, {'; '.join(ends)}",
        )

    def nearest(self, x: float) -> int:
        """Which of the values is nearest to a place on the axis."""
        return int(np.abs(self.places - x).argmin())

    def tooltip_at(self, x: float) -> Tooltip:
        run, setting = self.nearest(x), self.setting
        lines = [(f"Click to use {setting.symbol} = {brief(setting.values[run])}", "ink")]
        for name, colour, heights in self.lines:
            if run < len(heights):
                height = "diverged" if math.isnan(heights[run]) else self.write(heights[run])
                lines.append((f"{name}: {height}", colour))
        return Tooltip(lines, [Rule(x=self.places[run], stroke=Stroke("accent", 1.0))])


def score_figure(
    setting: SweptSetting, trials: Sequence[Trial], metric: Metric, validation_texts: int
) -> SweepFigure:
    name, scale = METRIC_NAMES[metric], axis_scale(metric)

    def heights(assessments: Sequence[Assessment | None]) -> Floats:
        return np.array([scale * one.by(metric) if one else np.nan for one in assessments])

    lines = [SweepLine(f"training {name}", "ink", heights([trial.training for trial in trials]))]
    legend = [LegendItem(Stroke("ink"), "training set")]
    if validation_texts:
        held_out = heights([trial.validation for trial in trials])
        lines.append(SweepLine(f"validation {name}", "accent", held_out))
        legend.append(LegendItem(Stroke(), f"validation set ({validation_texts:,} texts)"))
        legend.append(LegendItem(Stroke(opacity=0.4), "95% interval"))
    intervals = [trial.interval for trial in trials]
    return SweepFigure(
        setting,
        f"{setting.title} (the dashed line is the current value)",
        f"{name} (%)" if metric == "accuracy" else name,
        lines,
        lambda height: score_text(height / scale, metric),
        intervals=[(scale * ends[0], scale * ends[1]) if ends else None for ends in intervals],
        legend=legend,
    )


def weights_figure(
    setting: SweptSetting, trials: Sequence[Trial], words: dict[str, int], column: int, name: str
) -> SweepFigure:
    """`words` gives each word's row in the trials' weights, and `name` is the column's class."""
    lines = []
    for place, (word, row) in enumerate(words.items()):
        weights = [np.nan if one.weights is None else one.weights[row, column] for one in trials]
        lines.append(SweepLine(word, f"series {place}", np.array(weights)))
    return SweepFigure(setting, "", f"weight for “{one_line(name, 20)}”", lines, number, [0])


def zeros_figure(setting: SweptSetting, trials: Sequence[Trial], weights: int) -> SweepFigure:
    line = SweepLine(
        "weights that are exactly 0", "ink", np.array([trial.zeros for trial in trials], float)
    )
    return SweepFigure(
        setting, setting.title, "zero weights", [line], "{:,.0f}".format, [0, weights]
    )
