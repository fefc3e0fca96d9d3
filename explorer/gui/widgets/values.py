"""Numbers as people type them, and the round ones that sliders stop at."""

import math

Value = float | str
"""A number, or a word such as "all"."""


def parsed(text: str) -> Value:
    """A number as people type it: 0.01, 0,01, 1e-2, −3, 20% or 1,000."""
    text = text.strip().lower().replace("−", "-")
    whole, _, rest = text.partition(",")
    thousands = whole.lstrip("+-0") and all(len(group) == 3 for group in rest.split(","))
    try:
        value = float(text.replace(",", "" if thousands else ".").removesuffix("%"))
    except ValueError:
        return text
    value = value / 100 if text.endswith("%") else value
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def round_stops(low: float, high: float) -> list[float]:
    """Round numbers from `low` to `high`, about evenly spaced on a logarithmic scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    figures = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
    stops = [float(f"{figure}e{power}") for power in powers for figure in figures]
    return [stop for stop in stops if low <= stop <= high]


def whole_stops(high: int) -> list[int]:
    return sorted({round(stop) for stop in round_stops(1, max(1, high))})


def share_stops(low: int, high: int) -> list[float]:
    """Every fifth percent from `low` to `high`."""
    return [share / 100 for share in range(low, high + 1, 5)]
