"""What lies behind a map's texts: its axes, regions and boundary."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from explorer.arrays import Floats
from explorer.charts import round_ticks
from explorer.corpus.corpus import LabelClass
from explorer.maps.picture import BentField, Bounds, Field, Picture, cut, winners
from explorer.palette import BANDS, WASH, band_share, mixed
from explorer.web.document import PALETTE, Data
from explorer.wording import brief, one_line

_SIDE = 48
"""A network's regions are found on a grid of so many points each way."""
_MOST_NAMES, _MOST_PILES = 12, 40


def ground_of(picture: Picture, styles: Sequence[LabelClass]) -> Data:
    """Shapes reach well past the view, so that their own edges are never seen."""
    bounds = picture.bounds
    ground: Data = {"bounds": _rounded(np.array(bounds)), "areas": [], "lines": [], "names": []}
    if picture.axis_names and not picture.is_round:
        across, up = (one_line(name, 60) for name in picture.axis_names)
        ground["x"] = axis_of(bounds.left, bounds.right, across)
        ground["y"] = axis_of(bounds.bottom, bounds.top, up)
        if picture.shape != "plane":
            ground["y"]["ticks"] = []
    if picture.misplaced is not None:
        ground["caption"] = "Two axes cannot show this boundary exactly, so its line is a sketch."
    if (piles := picture.piles) and not picture.texts_move:
        sizes = np.bincount(piles.of_text[piles.of_text >= 0])[:_MOST_PILES].tolist()
        places = picture.points[:, piles.first].T
        ground["piles"] = [[size, *_rounded(at)] for size, at in zip(sizes, places, strict=False)]
    if field := picture.bent or picture.field:
        owners = [None if owner is None else styles[owner] for owner in field.classes]
        if isinstance(field, BentField):
            _add_bent_regions(ground, picture, field, owners)
        else:
            _add_regions(ground, picture, field, owners)
    return ground


def axis_of(low: float, high: float, title: str, most: int = 7) -> Data:
    ticks = [[tick, brief(tick)] for tick in round_ticks(low, high, most)]
    return {"title": title, "ticks": ticks}


def _add_regions(
    ground: Data, picture: Picture, field: Field, owners: Sequence[LabelClass | None]
) -> None:
    wide = Bounds.around(picture.bounds.corners().T, margin=3)
    for region, style in enumerate(owners):
        outline = field.outline(region, wide)
        if not picture.shaded:
            ground["areas"].append([_wash(style, WASH), _rounded(outline)])
        if region < len(owners) - 1 and len(outline):
            exact = picture.misplaced is None
            ground["lines"].append([_rounded(np.vstack([outline, outline[:1]])), 2, not exact])
        if len(owners) <= _MOST_NAMES and len(seen := field.outline(region, picture.bounds)):
            ground["names"].append(_name(style, _place_of_name(picture, field, region, seen)))
    for region in picture.margins if picture.shape != "wheel" else ():
        if len(outline := field.outline(region, wide, 1)):
            ground["lines"].append([_rounded(np.vstack([outline, outline[:1]])), 1, True])
    if picture.shaded:
        ground["areas"] += _bands(field, wide, owners)


def _bands(field: Field, wide: Bounds, owners: Sequence[LabelClass | None]) -> Iterator[object]:
    corners = wide.corners()
    scores = field.scores_at(corners.T) @ [-1, 1]
    for side, style in zip((-1, 1), owners, strict=True):
        for shade, low in enumerate(BANDS):
            yield [_wash(style, band_share(shade)), _rounded(cut(corners, side * scores - low))]


def _place_of_name(picture: Picture, field: Field, region: int, seen: Floats) -> Floats:
    """The page moves a name inside the map, so a corner or an edge will do."""
    if picture.is_round:
        way = field.slopes[:, region]
        return np.asarray(way / np.abs(way).max() * picture.bounds.top)
    scores = field.scores_at(seen.T)
    leads = scores[:, region] - np.delete(scores, region, axis=1).max(axis=1)
    return np.asarray(seen[np.lexsort((seen[:, 1], leads.round(6)))[-1]])


def _add_bent_regions(
    ground: Data, picture: Picture, field: BentField, owners: Sequence[LabelClass | None]
) -> None:
    left, right, bottom, top = picture.bounds
    across, up = np.linspace(left, right, _SIDE), np.linspace(bottom, top, _SIDE)
    grid = np.array(np.meshgrid(across, up))
    scores = field.scores_at(grid.reshape(2, -1))
    regions = winners(scores, field.cutoff).reshape(_SIDE, _SIDE)
    half_x, half_y = (across[1] - across[0]) / 2, (up[1] - up[0]) / 2
    for y, line in zip(up, regions.tolist(), strict=True):
        start = 0
        for region, cells in groupby(line):
            end = start + len([*cells])
            box = Bounds(
                across[start] - half_x, across[end - 1] + half_x, y - half_y, y + 1.2 * half_y
            )
            ground["areas"].append([_wash(owners[region], WASH), _rounded(box.corners())])
            start = end
    present = np.unique(regions).tolist()[:_MOST_NAMES]
    for region in present[:-1]:
        for ends in field.edge(region, grid, scores).T.reshape(-1, 4):
            ground["lines"].append([_rounded(ends), 2, picture.misplaced is not None])
    for region in present:
        surest = np.where(regions.ravel() == region, scores[:, region] - scores.mean(1), -math.inf)
        ground["names"].append(_name(owners[region], grid.reshape(2, -1)[:, surest.argmax()]))


def _name(style: LabelClass | None, place: Floats) -> list[object]:
    name = one_line(style.name, 24) if style else "others"
    return [name, PALETTE.class_colour(style), *_rounded(place)]


def _wash(style: LabelClass | None, share: float) -> str:
    return mixed(PALETTE.card, PALETTE.class_colour(style), share)


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.4g}") for value in values.ravel().tolist()]
