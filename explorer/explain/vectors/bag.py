"""How one text becomes a vector: its tokens, then its bag of words."""

from itertools import pairwise
from typing import Literal, NamedTuple

from explorer.arrays import Matrix, entries_of
from explorer.experiment.dataset import Dataset
from explorer.features.designed import is_designed, uses_to_show
from explorer.features.tokens import ngrams_of, spans
from explorer.work import Progress, Work

_SHORT_VECTOR = 16
"""A vector of up to this many columns is written out in full."""
_SHORT_RUN = 2
"""So is a run of up to this many zeros."""


class Token(NamedTuple):
    text: str
    fate: Literal["counted", "stop word", "unknown", "designed", "listed mark", "no feature"]
    feature: str | None = None
    """The first designed feature that it counts towards, if it is not counted as a word."""


class Stretch(NamedTuple):
    """One column of a vector, or a run of columns that are all zero."""

    columns: range
    value: float = 0.0
    uses: int = 0


class Bag(NamedTuple):
    dataset: Dataset
    row: int
    tokens: list[Token]
    ngrams: list[Token]
    """Any bigrams, then any trigrams."""
    stretches: list[Stretch]
    """They cover every column once, in order."""
    entries: list[Stretch]
    """The columns that the text uses: designed features in order, then words, the largest first."""


def fill_bag(dataset: Dataset, row: int, in_sight: str | None = None) -> Work[Bag]:
    """The feature `in_sight` gets a column of its own even if the text lacks it."""
    yield Progress("Reading the text", 0.0)
    vectors = dataset.vectors
    settings, column_of = vectors.vocabulary.settings, vectors.vocabulary.column_of

    def token(text: str, left_out: bool = False) -> Token:
        if not settings.words:
            return Token(text, "no feature")
        if left_out:
            return Token(text, "stop word")
        return Token(text, "counted" if text in column_of else "unknown")

    text = dataset.corpus.texts[row]
    every = spans(text, settings)
    placed = {span.start: token(span.token, span.left_out) for span in every}
    yield Progress("Reading the text", 0.5)
    kept = [span for span in every if settings.words and not span.left_out]
    ngrams = [token(term) for term, _ in ngrams_of(kept, settings.ngrams)]
    for use in uses_to_show(text, settings) if settings.designs else ():
        for span in use.behind if use.feature in column_of else ():
            if span.start not in placed:
                placed[span.start] = Token(span.token, "listed mark", use.feature)
            elif placed[span.start].fate in ("stop word", "unknown", "no feature"):
                placed[span.start] = Token(span.token, "designed", use.feature)
    tokens = [placed[start] for start in sorted(placed)]

    values, uses = (_row_of(matrix, row) for matrix in (vectors.matrix, vectors.counts))
    cells = {
        at: Stretch(range(at, at + 1), values.get(at, 0.0), int(uses.get(at, 0)))
        for at in values | uses
    }
    if in_sight is not None and (at := column_of.get(in_sight)) is not None:
        cells.setdefault(at, Stretch(range(at, at + 1)))

    def rank(cell: Stretch) -> tuple[bool, float, int]:
        is_word = not is_designed(vectors.vocabulary.features[cell.columns[0]])
        return is_word, -cell.value if is_word else 0.0, cell.columns[0]

    entries = sorted(cells.values(), key=rank)
    return Bag(dataset, row, tokens, ngrams, with_zeros(cells, len(column_of)), entries)


def _row_of(matrix: Matrix, row: int) -> dict[int, float]:
    entries = entries_of(matrix, row)
    return dict(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))


def with_zeros(cells: dict[int, Stretch], length: int) -> list[Stretch]:
    """A whole vector, from the cells that must be seen."""
    stretches: list[Stretch] = []
    for before, after in pairwise([-1, *sorted(cells), length]):
        zeros = range(before + 1, after)
        if len(zeros) <= _SHORT_RUN or length <= _SHORT_VECTOR:
            stretches += [Stretch(range(at, at + 1)) for at in zeros]
        else:
            stretches.append(Stretch(zeros))
        if after in cells:
            stretches.append(cells[after])
    return stretches
