"""Giving each different token a number, for many tokens at once."""

from collections import defaultdict
from itertools import count

import numpy as np

from explorer.arrays import Indices

_SLOT_BITS = 17
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
"""Multiplying by a large odd number spreads similar tokens over the slots."""
_KEY_BYTES = 16
_MASKS = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view(np.uint64).T.copy()
"""For each half of a key, the mask that keeps the key's first 0, 1, … 16 bytes."""


class Numbering:
    """Tokens are numbered in the order in which they first occur.

    Looking up every token in a dictionary would be slow. So a table remembers recent tokens by
    their bytes, read as two integers, and NumPy finds most tokens there.
    """

    def __init__(self) -> None:
        self.number_of: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._keys = np.full((2, 2**_SLOT_BITS), 2**64 - 1, np.uint64)  # No UTF-8 is like this.
        self._numbers = np.zeros(2**_SLOT_BITS, np.intp)

    def of_lines(self, lines: bytes) -> tuple[Indices, Indices]:
        """The number of each token in a `TokenBlock`'s lines, and how many tokens each line has."""
        codes = np.frombuffer(lines + b"\n", np.uint8)
        ends = np.flatnonzero((codes == ord(" ")) | (codes == ord("\n")))
        starts = np.append(0, ends[:-1] + 1)
        filled = ends > starts  # An empty line has no token.
        lengths = np.diff(filled.cumsum()[codes[ends] == ord("\n")], prepend=0)
        return self._of_tokens(lines, starts[filled], ends[filled]), lengths

    def _of_tokens(self, lines: bytes, starts: Indices, ends: Indices) -> Indices:
        # A key includes the space after its token, so no two tokens that fit have the same key.
        spaced = lines.replace(b"\n", b" ") + b" " * _KEY_BYTES
        eight_bytes_at = np.ndarray(len(spaced) - 7, np.uint64, spaced, strides=(1,))
        sizes = np.minimum(ends - starts + 1, _KEY_BYTES)
        first = eight_bytes_at[starts] & _MASKS[0][sizes]
        second = eight_bytes_at[starts + 8] & _MASKS[1][sizes]
        mixed = first * _MIXERS[0] + second * _MIXERS[1]
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        numbers: Indices = self._numbers[slots]
        found = (self._keys[0][slots] == first) & (self._keys[1][slots] == second)

        missed = np.flatnonzero(~found)
        places = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        numbers[missed] = [self.number_of[lines[start:end]] for start, end in places]
        fitting = missed[ends[missed] - starts[missed] < _KEY_BYTES]
        taken, takers = np.unique(slots[fitting], return_index=True)
        new = fitting[takers]
        self._keys[:, taken], self._numbers[taken] = (first[new], second[new]), numbers[new]
        return numbers
