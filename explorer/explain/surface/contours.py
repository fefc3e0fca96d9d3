"""The contours of the loss surface: the objective's, or the lasso figure's."""

import math
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.settings import Penalty
from explorer.explain.surface.slices import Slice, minimum_of
from explorer.maps.contours import contour, exact_contour
from explorer.maps.picture import Bounds
from explorer.work import Work

_CONTOURS = 12
_FURTHEST = 5
"""The loss's own minimum is kept in view while neither weight is larger than this."""


class Touch(NamedTuple):
    """Where the penalty's shape meets a contour of the loss: at the objective's minimum."""

    outline: Floats
    """(2, points): the L1 diamond or the L2 circle."""
    contour: Floats
    """(2, ends): pairs of points."""
    loss: float


class Levels(NamedTuple):
    bounds: Bounds
    heights: Floats
    """(up, across), on an even grid from corner to corner of the bounds."""
    contours: Floats
    """(2, ends): pairs of points."""
    minimum: Floats | None
    """The objective's."""
    lowest: float
    touch: Touch | None = None
    least_loss: Floats | None = None
    """The minimum without the penalty."""


def objective_levels(cut: Slice, path: Floats, aspect: float) -> Work[Levels]:
    """Loss + penalty, framed around (2, points) of the path."""
    minimum, lowest = yield from _optimum(cut, _reach(path))
    bounds = _frame([path, minimum], aspect)
    grid = _grid(cut, bounds)
    heights = yield from cut.objective(grid)
    return Levels(bounds, heights, _contours(grid, heights, heights.min()), minimum, lowest)


def lasso_levels(cut: Slice, path: Floats, aspect: float, penalty: Penalty) -> Work[Levels]:
    """The loss alone, and the shape of `penalty` that touches one of its contours."""
    reach = _reach(path)
    minimum, lowest = yield from _optimum(cut, reach)
    least_loss = yield from minimum_of(cut.loss, reach, _rounds(cut))
    outline = None if minimum is None or penalty == "none" else _outline(penalty, minimum)
    # The contours bend around what lies beyond the shape, so that side needs room.
    beyond = path if minimum is None else 2 * minimum
    if least_loss is not None and np.abs(least_loss).max() < _FURTHEST:
        beyond = 1.3 * least_loss
    bounds = _frame([outline, minimum, beyond], aspect)
    grid = _grid(cut, bounds)
    heights = yield from cut.loss(grid)
    touch = None
    if minimum is not None and outline is not None:
        level = float((yield from cut.loss(minimum)))
        touch = Touch(outline, (yield from exact_contour(grid, heights, level, cut.loss)), level)
    contours = _contours(grid, heights, touch.loss if touch else heights.min())
    return Levels(bounds, heights, contours, minimum, lowest, touch, least_loss)


def _optimum(cut: Slice, reach: float) -> Work[tuple[Floats | None, float]]:
    minimum = yield from minimum_of(cut.objective, reach, _rounds(cut))
    return minimum, math.nan if minimum is None else float((yield from cut.objective(minimum)))


def _reach(path: Floats) -> float:
    return 2.0 ** math.ceil(math.log2(max(16, 4 * np.abs(path).max())))


def _heavy(cut: Slice) -> bool:
    return cut.cost > 5000


def _rounds(cut: Slice) -> int:
    return 6 if _heavy(cut) else 8


def _grid(cut: Slice, bounds: Bounds) -> Floats:
    side = 31 if _heavy(cut) else 65
    return np.array(np.meshgrid(np.linspace(*bounds[:2], side), np.linspace(*bounds[2:], side)))


def _contours(grid: Floats, heights: Floats, level: float) -> Floats:
    """Those above and below `level`. Heights that rise as squares give a bowl even rings."""
    floor, spacing = heights.min(), math.sqrt(np.ptp(heights)) / (_CONTOURS + 1)
    steps = np.arange(1, _CONTOURS + 1)
    roots = math.sqrt(max(0, level - floor)) + spacing * np.append(-steps, steps)
    lines = [contour(grid, heights, floor + root**2) for root in roots[roots > spacing / 2]]
    return np.hstack([np.zeros((2, 0)), *lines])


def _outline(penalty: Penalty, through: Floats) -> Floats:
    norm, corners = (1, 4) if penalty == "l1" else (2, 120)
    angles = np.linspace(0, 2 * math.pi, corners + 1)
    outline: Floats = np.linalg.norm(through, norm) * np.array([np.cos(angles), np.sin(angles)])
    return outline


def _frame(landmarks: list[Floats | None], aspect: float) -> Bounds:
    """Around the origin and each (2, ...) landmark, in round steps so that it seldom moves."""
    points = np.column_stack([np.zeros(2), *(each for each in landmarks if each is not None)])
    low, high = points.min(axis=1), points.max(axis=1)
    needed = max(1.0, 1.2 * (high - low)[0] / aspect, 1.2 * (high - low)[1])
    height = 2.0 ** (math.ceil(4 * math.log2(needed)) / 4)
    pitch = min(1.0, aspect) * height / 8
    across, up = (np.round((low + high) / 2 / pitch) * pitch).tolist()
    half = height / 2
    return Bounds(across - aspect * half, across + aspect * half, up - half, up + half)
