"""Counting every term in every text, before any vocabulary is chosen."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Indices, Matrix, row_of_each_entry
from explorer.features.settings import TokenSettings
from explorer.features.tokens import tokens
from explorer.work import Progress, Work

_DOING = "Counting words"
_SLICE = 20_000
"""How many tokens or names are handled between two reports of progress."""


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: Matrix
    """(texts, terms)"""
    terms: Sequence[str]
    """Words in alphabetical order, then any pairs of words."""


def no_terms(texts: int) -> Counts:
    return Counts(csr_array((texts, 0)), ())


def count_terms(texts: Sequence[str], settings: TokenSettings) -> Work[Counts]:
    terms, stream, starts = yield from token_stream(texts, settings)
    rows = row_of_each_entry(starts)
    if settings.ngrams == 2:
        firsts = np.flatnonzero(rows[:-1] == rows[1:])
        word_count = len(terms)
        pairs, pair_stream = np.unique(
            stream[firsts] * word_count + stream[firsts + 1], return_inverse=True
        )
        for start in range(0, len(pairs), _SLICE):
            yield Progress("Counting pairs of words", start / len(pairs))
            left, right = np.divmod(pairs[start : start + _SLICE], word_count)
            terms += [
                f"{terms[a]} {terms[b]}" for a, b in zip(left.tolist(), right.tolist(), strict=True)
            ]
        rows = np.concatenate([rows, rows[firsts]])
        stream = np.concatenate([stream, pair_stream + word_count])
    yield Progress(_DOING, 1.0)
    # Repeated (row, term) entries are summed, which is the counting.
    matrix = csr_array((np.ones(len(stream)), (rows, stream)), shape=(len(texts), len(terms)))
    return Counts(matrix, terms)


def token_stream(
    texts: Sequence[str], settings: TokenSettings
) -> Work[tuple[list[str], Indices, Indices]]:
    """The sorted words, all tokens end to end as word numbers, and where each text starts."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream, starts = array("q"), array("q", [0])
    waiting: list[str] = []
    for done, text in enumerate(texts, 1):
        waiting += tokens(text, settings)
        starts.append(len(stream) + len(waiting))
        if len(waiting) > _SLICE or done % _SLICE == 0 or done == len(texts):
            stream.fromlist(list(map(numbers.__getitem__, waiting)))
            waiting.clear()
            yield Progress(_DOING, done / len(texts))
    words = sorted(numbers)
    rank = np.empty(len(words), np.intp)
    rank[list(map(numbers.__getitem__, words))] = np.arange(len(words))
    return words, rank[np.asarray(stream)], np.asarray(starts, np.intp)
