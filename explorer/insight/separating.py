"""Some of the many lines that separate the same points."""

import numpy as np

from explorer.arrays import Flags, Floats, evenly_spread

_LINES = 14


def separating_lines(points: Floats, second: Flags, normal: Floats) -> Floats | None:
    """(lines, 3) rows (a, b, c) with ax + by + c > 0 at just the `second` of the (2, n) points.

    They are found by turning `normal` both ways while a gap remains. None if it has no gap itself.
    """
    if second.all() or not second.any():
        return None
    below, above = points[:, ~second], points[:, second]

    def gap(angle: float) -> tuple[Floats, float, float]:
        direction = np.array([np.cos(angle), np.sin(angle)])
        return direction, float((direction @ below).max()), float((direction @ above).min())

    def separates(angle: float) -> bool:
        _, low, high = gap(angle)
        return high - low > 1e-9

    def furthest(inside: float, outside: float) -> float:
        for _ in range(20):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if separates(middle) else (inside, middle)
        return inside

    start = float(np.arctan2(normal[1], normal[0]))
    if not separates(start):
        return None
    angles = np.linspace(furthest(start, start - np.pi), furthest(start, start + np.pi), _LINES + 2)
    lines = []
    for angle, share in zip(
        angles[1:-1], 0.05 + 0.9 * evenly_spread(np.arange(_LINES)), strict=True
    ):
        direction, low, high = gap(angle)
        lines.append([*direction, -(low + share * (high - low))])
    return np.array(lines)
