"""Where heights on a grid pass a level."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Floats
from explorer.work import Work

_HALVINGS = 7


def contour(grid: Floats, heights: Floats, level: float) -> Floats:
    """The (2, ends) of short segments, in pairs, from (2, rows, columns) places and heights."""
    start, end = _crossed_sides(grid, heights, level)
    crossings: Floats = start[:2] + (end[:2] - start[:2]) * start[2] / (start[2] - end[2])
    return crossings


def exact_contour(
    grid: Floats, heights: Floats, level: float, height_at: Callable[[Floats], Work[Floats]]
) -> Work[Floats]:
    """As `contour`, but measured and not interpolated, so that it is true at hinge's creases."""
    start, end = _crossed_sides(grid, heights, level)
    low, high = np.where(start[2] > 0, [end[:2], start[:2]], [start[:2], end[:2]])
    for _ in range(_HALVINGS if low.size else 0):
        middle = (low + high) / 2
        above = (yield from height_at(middle)) > level
        low, high = np.where(above, [low, middle], [middle, high])
    crossings: Floats = (low + high) / 2
    return crossings


def _crossed_sides(grid: Floats, heights: Floats, level: float) -> tuple[Floats, Floats]:
    """Either end of each, as (across, up, height above the level).

    Each cell is cut into two triangles, and a level crosses either two sides of one or none.
    """
    nodes = np.concatenate([grid, heights[None] - level]).reshape(3, -1)
    width = heights.shape[1]
    cells = np.arange(heights.size).reshape(heights.shape)[:-1, :-1].reshape(-1, 1, 1)
    starts = (cells + np.array([[0, 1, width], [width + 1, 1, width]])).reshape(-1, 3)
    ends = np.roll(starts, 1, axis=1)
    above = nodes[2] > 0
    crossed = above[starts] != above[ends]
    return nodes[:, starts[crossed]], nodes[:, ends[crossed]]
