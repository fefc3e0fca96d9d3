"""The size of JSON, counted from its brackets and commas before any of it is parsed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from explorer import limits

PIECE = 250_000
"""A good number of bytes to count at a time."""

_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{},'))
_AS_LISTS = bytes.maketrans(b"{}", b"[]")


@dataclass
class Outline:
    """The outermost list or object is level 1. An empty one counts as having one item."""

    depth: int = 0
    outermost: int = 0
    """How many lists and objects follow one another at level 1, as in JSON Lines."""
    longest: int = 0
    """The most items in one list or object of level 1 or 2."""
    inner: int = 0
    """All the items from level 3 down, such as the numbers in an object's matrix."""
    items: int = 0


def outlines(pieces: Iterable[bytes]) -> Iterator[Outline]:
    """The outline so far, after each piece. It ends early if the nesting passes the limit."""
    import numpy as np

    found, level, open_lengths = Outline(), 0, {1: 0, 2: 0}
    for marks in _marks_outside_strings(pieces):
        if b"[" in marks or b"]" in marks:
            codes = np.frombuffer(marks, np.uint8)
            places = np.flatnonzero(codes != ord(","))
            opens = codes[places] == ord("[")
        else:
            places, opens = np.zeros(0, int), np.zeros(0, bool)
        # Brackets cut the marks into stretches. Each has a level, and an item for each comma
        # and for the bracket that opens it.
        opened = np.append(False, opens)
        levels = level + np.append(0, np.cumsum(2 * opens - 1))
        items = np.diff(places, prepend=-1, append=len(marks)) - 1 + opened
        for own in open_lengths:
            here = levels == own
            if here.any():
                lengths = np.bincount(np.cumsum(opened[here]), items[here])
                lengths[0] += open_lengths[own]
                open_lengths[own] = int(lengths[-1])
                found.longest = max(found.longest, int(lengths.max()))
        level = int(levels[-1])
        found.depth = max(found.depth, int(levels.max()))
        found.outermost += int(np.count_nonzero(opened & (levels == 1)))
        found.inner += int(items[levels > 2].sum())
        found.items += int(items[levels > 0].sum())
        yield replace(found)
        if found.depth > limits.NESTING:
            return


def _marks_outside_strings(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Each piece's commas and brackets, with { and } as [ and ]."""
    in_string, escape = False, b""
    for piece in pieces:
        if b"\\" in (piece := escape + piece):
            piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if piece.endswith(b"\\") else b""
        # Dropping two quote marks that touch leaves every other mark on its side of a string.
        stretches = piece.translate(_AS_LISTS, _NOT_MARKS).replace(b'""', b"").split(b'"')
        yield b"".join(stretches[in_string::2])
        in_string ^= len(stretches) % 2 == 0
