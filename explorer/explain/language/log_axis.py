"""A logarithmic axis for a chart."""

import math

from explorer.charts import Axis

_CLOSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)


def log_axis(low: float, high: float, title: str) -> Axis:
    """`low` and `high` are logarithms to base 10. The ticks give the values themselves."""
    figures = (1,) if high - low > 3.5 else (1, 2, 5) if high - low > 0.8 else _CLOSE
    powers = range(math.floor(low), math.ceil(high) + 1)
    values = [figure * 10.0**power for power in powers for figure in figures]
    ticks = [(math.log10(value), f"{value:,.5f}".rstrip("0").rstrip(".")) for value in values]
    return Axis(low, high, title, [tick for tick in ticks if low <= tick[0] <= high])
