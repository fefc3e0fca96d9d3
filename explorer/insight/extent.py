"""Zooming and panning along one side of a matrix."""

import math
from typing import NamedTuple


class Extent(NamedTuple):
    """Of `size` cells, `length` are in sight, from `start` on."""

    size: int
    start: float
    length: float

    @classmethod
    def whole(cls, size: int) -> "Extent":
        return cls(size, 0, size)

    def at(self, share: float) -> float:
        return self.start + share * self.length

    def share(self, cell: float) -> float:
        return (cell - self.start) / self.length

    def placed(self, cell: float, share: float, length: float) -> "Extent":
        """With `cell` at `share` of the way along, as nearly as the matrix's edges allow."""
        length = min(length, self.size)
        return Extent(self.size, min(max(cell - share * length, 0), self.size - length), length)

    def showing(self, cell: int) -> "Extent":
        inside = 0 <= self.share(cell + 0.5) <= 1
        return self if inside else self.placed(cell + 0.5, 0.5, self.length)

    def blocks(self, most: float) -> range:
        """The first cell of each block in sight. Blocks keep their edges while the view pans."""
        step = math.ceil(self.length / max(most, 1))
        return range(int(self.start // step) * step, min(math.ceil(self.at(1)), self.size), step)
