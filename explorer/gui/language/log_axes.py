"""Plots whose axes both hold base-10 logarithms."""

import math

from explorer.gui.plots.plot import Plot
from explorer.maps.picture import Bounds

_CLOSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)


def show_log_bounds(plot: Plot, bounds: Bounds) -> None:
    """Show `bounds`, which are logarithms, with ticks that give the values themselves."""
    for side, low, high in (("bottom", *bounds[:2]), ("left", *bounds[2:])):
        figures = (1,) if high - low > 3.5 else (1, 2, 5) if high - low > 0.8 else _CLOSE
        powers = range(math.floor(low), math.ceil(high) + 1)
        values = [figure * 10.0**power for power in powers for figure in figures]
        ticks = [(math.log10(own), f"{own:,.5f}".rstrip("0").rstrip(".")) for own in values]
        plot.plotItem.getAxis(side).setTicks([ticks])
    plot.show_bounds(bounds)
    plot.redraw()
