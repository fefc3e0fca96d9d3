"""Lines of equal height through a grid."""

import numpy as np

from explorer.arrays import Floats


def contour(grid: Floats, heights: Floats, level: float) -> Floats:
    """The (2, ends) of short segments, in pairs, from (2, rows, columns) places and their heights.

    Each cell is cut into two triangles, and a level crosses either two sides of one or none.
    """
    nodes = np.concatenate([grid, heights[None] - level]).reshape(3, -1)
    width = heights.shape[1]
    cells = np.arange(heights.size).reshape(heights.shape)[:-1, :-1].reshape(-1, 1, 1)
    starts = (cells + np.array([[0, 1, width], [width + 1, 1, width]])).reshape(-1, 3)
    ends = np.roll(starts, 1, axis=1)
    above = nodes[2] > 0
    crossed = above[starts] != above[ends]
    start, end = nodes[:, starts[crossed]], nodes[:, ends[crossed]]
    crossings: Floats = start[:2] + (end[:2] - start[:2]) * start[2] / (start[2] - end[2])
    return crossings
