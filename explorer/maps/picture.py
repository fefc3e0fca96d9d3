"""What a map holds, whichever projection made it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices, Matrix, largest
from explorer.engine.network import Network
from explorer.engine.outputs import TIE, first_best, highest
from explorer.maps.contours import exact_contour
from explorer.work import Work, finish, in_one_go

_MOST_PILES = 300


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Floats, margin: float = 0.06) -> "Bounds":
        low, high = points.min(axis=1), points.max(axis=1)
        room = np.where(high - low > 1e-9, (high - low) * margin, 1.0)
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return cls(left, right, bottom, top)

    def to_one_scale(self, width: float, height: float) -> "Bounds":
        """Widened to fill a box of that shape with one scale both ways, so that angles are true."""
        left, right, bottom, top = self
        unit = max((right - left) / width, (top - bottom) / height) / 2
        x, y = (left + right) / 2, (bottom + top) / 2
        return Bounds(x - unit * width, x + unit * width, y - unit * height, y + unit * height)

    def corners(self) -> Floats:
        left, right, bottom, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


@dataclass(frozen=True, eq=False)
class Field:
    """Scores over the map, linear in the place p: p·slopes + offsets. The highest owns p."""

    slopes: Floats
    """(2, regions)"""
    offsets: Floats
    """(regions,)"""
    classes: tuple[int | None, ...]
    """Each region's class. None is "any other class"."""
    cutoff: float = 0.0
    """Of two regions, the second must lead by this much. It is the model's threshold as a score."""

    def region_at(self, points: Floats) -> Indices:
        """(2, points) → (points,)"""
        return winners(self.scores_at(points), self.cutoff)

    def scores_at(self, points: Floats) -> Floats:
        """(2, points) → (points, regions)"""
        return points.T @ self.slopes + self.offsets

    def outline(self, region: int, bounds: Bounds, lead: float = 0.0) -> Floats:
        """(corners, 2): the part of `bounds` where `region` beats all the others by `lead`."""
        slopes = self.slopes[:, [region]] - self.slopes
        offsets = self.offsets[region] - self.offsets - (lead or _lead_needed(region, self.cutoff))
        # A tie goes to the earlier region, as in a prediction, whichever way rounding leans.
        offsets[:region] -= TIE
        offsets[region:] += TIE
        offsets[region] = np.inf
        polygon = bounds.corners()
        while len(polygon):
            surplus = polygon @ slopes + offsets
            worst = surplus.min(axis=0).argmin()
            if surplus[:, worst].min() >= 0:
                break
            polygon = cut(polygon, surplus[:, worst])
            offsets[worst] = np.inf
        return polygon


def winners(scores: Floats, cutoff: float) -> Indices:
    """The region that wins each row of (points, regions) scores."""
    return first_best(scores - [0.0, cutoff] if cutoff else scores)


def _lead_needed(region: int, cutoff: float) -> float:
    return cutoff if region else -cutoff


def cut(polygon: Floats, surplus: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is at least 0."""
    corners, values, kept = polygon.tolist(), surplus.tolist(), []
    for index, (corner, here) in enumerate(zip(corners, values, strict=True)):
        last, before = corners[index - 1], values[index - 1]
        if (here >= 0) != (before >= 0):
            share = before / (before - here)
            kept.append(
                [one + share * (other - one) for one, other in zip(last, corner, strict=True)]
            )
        if here >= 0:
            kept.append(corner)
    return np.array(kept).reshape(-1, polygon.shape[1])


@dataclass(frozen=True, eq=False)
class BentField:
    """A network's scores over the map. Its first layer takes the place p as its input."""

    network: Network
    classes: tuple[int | None, ...]
    cutoff: float = 0.0

    def region_at(self, points: Floats) -> Indices:
        return winners(self.scores_at(points), self.cutoff)

    def scores_at(self, points: Floats) -> Floats:
        """(2, points) → (points, regions). A single score z stands for the two scores 0 and z."""
        scores = self.network.scores(points.T)
        return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores

    def edge(self, region: int, grid: Floats, scores: Floats, lead: float = 0.0) -> Floats:
        """(2, ends) in pairs: where `region` beats the others by just `lead`.

        `scores` are those on the (2, rows, columns) `grid`. Each end is then found by bisection.
        """

        def leads(scores: Floats) -> Floats:
            return scores[:, region] - highest(np.delete(scores, region, axis=1))

        def lead_at(points: Floats) -> Work[Floats]:
            return in_one_go(lambda: leads(self.scores_at(points)), "Drawing the boundary")

        level = lead or _lead_needed(region, self.cutoff)
        return finish(exact_contour(grid, leads(scores).reshape(grid.shape[1:]), level, lead_at))


@dataclass(frozen=True, eq=False)
class Piles:
    """The places that several texts share."""

    first: Indices
    """(piles,): a text of each, the largest pile's first."""
    of_text: Indices
    """(texts,): each text's pile, or −1."""

    @classmethod
    def among(cls, points: Floats) -> "Piles | None":
        x, y = points.round(9)
        _, first, spot, sizes = np.unique(x + 1j * y, True, True, True)
        shared = largest(sizes.astype(float), _MOST_PILES)
        shared = shared[sizes[shared] > 1]
        numbers = np.full(len(sizes), -1)
        numbers[shared] = np.arange(len(shared))
        return cls(first[shared], numbers[spot]) if len(shared) else None


@dataclass(frozen=True, eq=False)
class Picture:
    shape: Literal["axis", "triangle", "wheel", "plane"]
    """A score across; three scores, 120° apart; a wedge a class; or two features."""
    points: Floats
    """(2, texts shown)"""
    bounds: Bounds
    """The view, which a few of the texts may lie beyond."""
    field: Field | None
    """None while there is no boundary, or if it is `bent`."""
    locate: Callable[[Matrix, Floats], Floats]
    """From other texts' inputs and scores to their (2, texts) places."""
    axis_names: tuple[str, str] | None = None
    """None on a round map."""
    texts_move: bool = False
    margins: tuple[int, ...] = ()
    """The regions within which a lead of 1 is truly the hinge's margin."""
    shaded: bool = False
    """Whether the sigmoid of the two regions' difference stands for the model's probability."""
    misplaced: int | None = None
    """How many texts lie outside the region of their prediction. None if the map is exact."""
    trail: tuple[Field, ...] = ()
    """Earlier boundaries, oldest first."""
    piles: Piles | None = None
    bent: BentField | None = None

    @property
    def is_round(self) -> bool:
        return self.shape in ("triangle", "wheel")
