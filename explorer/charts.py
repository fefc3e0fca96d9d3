"""A chart as plain data, with no Qt: what to draw, in the units of its axes.

A colour is either a code such as "#d55e00", or the name of one of the theme's colours, such as
"accent", "ink", "muted", "faint" or, to tell several lines apart, "series 0", "series 1" and so on.
A class of texts stands for its own colour.
Widths, radii and offsets are in pixels at the usual size.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats
from explorer.corpus.corpus import LabelClass

Colour: TypeAlias = str | LabelClass


class Stroke(NamedTuple):
    colour: Colour = "accent"
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0


class Curve(NamedTuple):
    """A line through points, leaving out any point that is not a number."""

    x: ArrayLike
    y: ArrayLike
    stroke: Stroke = Stroke()


class Points(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: Colour = "accent"
    radius: float = 4.0
    opacity: float = 1.0
    ring: bool = False
    """Whether only the outline is drawn."""


class Bars(NamedTuple):
    """Rectangles. An infinite side is the edge of the chart."""

    left: ArrayLike
    right: ArrayLike
    bottom: ArrayLike
    top: ArrayLike
    colour: Colour = "accent"
    opacity: float = 1.0


class Rule(NamedTuple):
    """A line right across the chart: upright at `x`, or level at `y`."""

    x: float | None = None
    y: float | None = None
    stroke: Stroke = Stroke("line", 1.0)


class Text(NamedTuple):
    """One line of plain text. An infinite `x` or `y` is the edge of the chart."""

    x: float
    y: float
    text: str
    colour: str = "ink"
    align: Literal["left", "centre", "right"] = "centre"
    """Which part of the text is at `x`."""
    offset: tuple[float, float] = (0.0, 0.0)
    """To the right, and up."""
    small: bool = True
    bold: bool = False
    optional: bool = False
    """Whether it is left out when it would cover an earlier text."""
    spare: float = 0.0
    """How much of the chart's width it leaves free, if it is too long and is cut short."""


Element: TypeAlias = Curve | Points | Bars | Rule | Text


class Axis(NamedTuple):
    low: float
    high: float
    title: str = ""
    ticks: Sequence[tuple[float, str]] | None = None
    """None chooses round numbers. An axis with an empty list of ticks and no title is hidden."""


class LegendItem(NamedTuple):
    sign: Stroke | LabelClass
    text: str


class Tooltip(NamedTuple):
    """What pointing at a place shows: a few lines of (text, colour), and some more elements."""

    lines: Sequence[tuple[str, str]]
    elements: Sequence[Element] = ()


@dataclass(frozen=True, eq=False)
class Chart:
    x: Axis
    y: Axis
    elements: Sequence[Element]
    """Later ones are drawn over earlier ones."""
    legend: Sequence[LegendItem] = ()
    caption: str = ""
    """What the chart shows, in a sentence. A screen reader reads it."""


def round_top(*values: Floats) -> float:
    """A round number above all the values, so that an axis seldom has to change."""
    highest = max(np.fmax.reduce(some, initial=1e-3) for some in values)
    power = 10.0 ** math.floor(math.log10(highest))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 6, 8, 10.1) if step * power >= highest)


def round_ticks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """Round values between two limits: at most about `most`."""
    least = max((high - low) / max(most, 2), 1.0 if whole else 1e-300)
    power = 10.0 ** math.floor(math.log10(least))
    gap = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
    return [gap * at for at in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
