"""Counting every term in every text, before any vocabulary is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Indices, Matrix, row_of_each_entry
from explorer.features.settings import TokenSettings
from explorer.features.tokens import token_lines
from explorer.work import Progress, Work

_DOING = "Counting words"
_SLICE = 20_000
"""How many pairs are named between two reports of progress."""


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
    if settings.ngrams == 2:
        rows = row_of_each_entry(starts)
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
        # Each text's pairs go after its words.
        stream = np.insert(stream, starts[rows[firsts] + 1], pair_stream + word_count)
        starts = starts + firsts.searchsorted(starts)
    yield Progress(_DOING, 1.0)
    ones = np.ones(len(stream))
    matrix: Matrix = csr_array((ones, stream, starts), shape=(len(texts), len(terms)))
    matrix.sum_duplicates()  # Adding up the ones for each text and term gives the counts.
    return Counts(matrix, terms)


def token_stream(
    texts: Sequence[str], settings: TokenSettings
) -> Work[tuple[list[str], Indices, Indices]]:
    """The sorted words, all tokens end to end as word numbers, and where each text starts."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    pieces, lengths = [np.zeros(0, np.intp)], [0]
    for lines in token_lines(texts, settings):
        lengths += [line.count(" ") + 1 if line else 0 for line in lines]
        found = chain.from_iterable(map(str.split, lines))
        pieces.append(np.fromiter(map(numbers.__getitem__, found), np.intp))
        yield Progress(_DOING, (len(lengths) - 1) / len(texts))
    words = sorted(numbers)
    rank = np.empty(len(words), np.intp)
    rank[list(map(numbers.__getitem__, words))] = np.arange(len(words))
    return words, rank[np.concatenate(pieces)], np.cumsum(lengths, dtype=np.intp)
