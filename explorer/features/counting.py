"""Counting every term in every text, before any vocabulary is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Indices, Matrix, row_of_each_entry
from explorer.features.numbering import Numbering
from explorer.features.settings import TokenSettings
from explorer.features.tokens import TokenBlock, token_blocks
from explorer.work import Progress, Work

_DOING = "Counting words"
_COUNTING = {2: "Counting pairs of words", 3: "Counting trigrams"}
_SLICE = 20_000
"""How many n-grams are named between two reports of progress."""


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: Matrix
    """(texts, terms)"""
    terms: Sequence[str]
    """Words in alphabetical order, then any bigrams, then any trigrams."""


def no_terms(texts: int) -> Counts:
    return Counts(csr_array((texts, 0)), ())


def count_terms(
    texts: Sequence[str], settings: TokenSettings, for_split: Sequence[TokenBlock] = ()
) -> Work[Counts]:
    terms, stream, starts = yield from token_stream(texts, settings, for_split)
    if settings.ngrams > 1:
        stream, starts = yield from _with_ngrams(terms, stream, starts, settings.ngrams)
    yield Progress(_DOING, 1.0)
    ones = np.ones(len(stream))
    matrix: Matrix = csr_array((ones, stream, starts), shape=(len(texts), len(terms)))
    matrix.sum_duplicates()  # Adding up the ones for each text and term gives the counts.
    return Counts(matrix, terms)


def _with_ngrams(
    terms: list[str], words: Indices, starts: Indices, longest: int
) -> Work[tuple[Indices, Indices]]:
    """Add the n-grams' names to `terms`, and put each text's n-grams after its words."""
    rows, word_count = row_of_each_entry(starts), len(terms)
    stream, stream_starts = words, starts
    # An n-gram is a shorter one and one more word. This is the term that starts at each token.
    shorter = words.copy()
    for reach in range(1, longest):
        firsts = np.flatnonzero(rows[:-reach] == rows[reach:])
        grams, numbers = np.unique(
            shorter[firsts] * word_count + words[firsts + reach], return_inverse=True
        )
        numbers += len(terms)
        for start in range(0, len(grams), _SLICE):
            yield Progress(_COUNTING[reach + 1], start / len(grams))
            left, right = np.divmod(grams[start : start + _SLICE], word_count)
            terms += [
                f"{terms[a]} {terms[b]}" for a, b in zip(left.tolist(), right.tolist(), strict=True)
            ]
        if reach + 1 < longest:
            shorter[firsts] = numbers
        stream = np.insert(stream, stream_starts[rows[firsts] + 1], numbers)
        stream_starts = stream_starts + firsts.searchsorted(starts)
    return stream, stream_starts


def token_stream(
    texts: Sequence[str], settings: TokenSettings, for_split: Sequence[TokenBlock] = ()
) -> Work[tuple[list[str], Indices, Indices]]:
    """The sorted words, all tokens end to end as word numbers, and where each text starts."""
    numbering, pieces, lengths = Numbering(), [np.zeros(0, np.int32)], [np.zeros(1, np.intp)]
    for block in token_blocks(texts, settings, for_split):
        numbers, sizes = numbering.of_lines(block.lines)
        pieces.append(numbers.astype(np.int32))
        lengths.append(sizes)
        yield Progress(_DOING, block.rows.stop / len(texts))
    encoded = sorted(numbering.number_of)  # UTF-8 sorts as its characters do.
    rank = np.empty(len(encoded), np.intp)
    rank[list(map(numbering.number_of.__getitem__, encoded))] = np.arange(len(encoded))
    words = [word.decode("utf-8", "surrogatepass") for word in encoded]
    return words, rank[np.concatenate(pieces)], np.concatenate(lengths).cumsum()
