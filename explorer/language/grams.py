"""Counted n-grams.

Words are numbers below V, and an n-gram is one number written in base V: (a, b, c) has the key
(a·V + b)·V + c. So `key % V` is its last word and `key // V` is its context.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Indices, row_of_each_entry

MARKS = ("<s>", "</s>", "<unk>")
START, END, UNKNOWN = range(3)
HIGHEST_ORDER = 3
LARGEST_VOCABULARY = 2_000_000
"""Beyond it the key of a trigram would not fit in 64 bits."""


def trigram_keys(stream: Indices, starts: Indices, size: int) -> Indices:
    """The trigram that ends at each word and end mark, for texts laid end to end in `stream`."""
    words = np.insert(stream, starts[1:], END)
    starts = starts + np.arange(len(starts))
    place = np.arange(len(words)) - starts[row_of_each_entry(starts)]
    first, second = (np.where(place < back, START, np.roll(words, back)) for back in (2, 1))
    return np.asarray((first * size + second) * size + words)


def look_up(known: Indices, values: Floats, keys: Indices, otherwise: float = 0.0) -> Floats:
    """The value of each of `keys`, where `known` is sorted and not empty."""
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[places] == keys, values[places], otherwise)


@dataclass(frozen=True, eq=False)
class Grams:
    order: int
    size: int
    """V"""
    keys: Indices
    """The distinct n-grams, sorted."""
    counts: Floats

    @classmethod
    def of(cls, order: int, size: int, keys: Indices, counts: Floats | None = None) -> "Grams":
        """Add up repeated keys, each of which counts once unless `counts` says otherwise."""
        distinct, places = np.unique(keys, return_inverse=True)
        return cls(order, size, distinct, np.bincount(places, counts).astype(float))

    @cached_property
    def lower(self) -> "Grams":
        return Grams.of(self.order - 1, self.size, self.shortened(self.keys), self.counts)

    def at_order(self, order: int) -> "Grams":
        return self if order == self.order else self.lower.at_order(order)

    def shortened(self, keys: Indices) -> Indices:
        """The n-grams without their first words."""
        return np.asarray(keys % self.size ** (self.order - 1))

    def words_of(self, keys: Indices) -> list[Indices]:
        """The n-grams' first words, then their second, and so on."""
        return [keys // self.size**power % self.size for power in reversed(range(self.order))]

    @cached_property
    def _context_starts(self) -> Indices:
        return np.flatnonzero(np.diff(self.keys // self.size, prepend=-1))

    @cached_property
    def contexts(self) -> Indices:
        return self.keys[self._context_starts] // self.size

    def by_context(self, values: Floats) -> Floats:
        """From a value for each seen n-gram, their sum for each of `contexts`."""
        return np.add.reduceat(values, self._context_starts)

    @cached_property
    def totals(self) -> Floats:
        return self.by_context(self.counts)

    @cached_property
    def followers(self) -> Floats:
        """How many different words follow each of `contexts`."""
        return self.by_context(np.ones(len(self.keys)))

    def count(self, keys: Indices) -> Floats:
        return look_up(self.keys, self.counts, keys)

    def of_context(self, values: Floats, keys: Indices, otherwise: float = 0.0) -> Floats:
        """From a value for each of `contexts`, that of each n-gram's context."""
        return look_up(self.contexts, values, keys // self.size, otherwise)

    def total(self, keys: Indices) -> Floats:
        """How often each n-gram's context was seen."""
        return self.of_context(self.totals, keys)
