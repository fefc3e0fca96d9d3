"""Which texts a search and a filter leave in the table."""

import unicodedata
from collections.abc import Container, Sequence
from enum import Enum
from typing import TypeAlias

from explorer.corpus.annotations import is_by_model
from explorer.corpus.corpus import Corpus, LabelClass
from explorer.work import Progress, Work

_SLICE = 1000


class Among(Enum):
    ALL = "All texts"
    NOT_LABELLED = "Not labelled"
    BY_MODEL = "Labelled by the model"
    SEVERAL = "Several labels"
    NONE_APPLIES = "No label applies"


Filter: TypeAlias = Among | str
"""A string is a class's name."""


def find_rows(
    corpus: Corpus, query: str, among: Filter, sealed: Container[int] = ()
) -> Work[Sequence[int]]:
    """The rows, in order, that pass the filter and whose text holds every word of `query`.

    Finding a `sealed` row would give its words or label away, so only the full list has those.
    """
    words, found = _folded(query).split(), []
    if not is_narrowed(query, among):
        sealed = ()
    for start in range(0, len(corpus), _SLICE):
        yield Progress("Searching the texts", start / len(corpus))
        for row in range(start, min(start + _SLICE, len(corpus))):
            if row not in sealed and _passes(corpus, row, among):
                text = _folded(corpus.texts[row]) if words else ""
                if all(word in text for word in words):
                    found.append(row)
    return found


def is_narrowed(query: str, among: Filter) -> bool:
    return bool(_folded(query).split()) or among is not Among.ALL


def find_classes(corpus: Corpus, query: str) -> list[LabelClass]:
    """The classes whose name holds `query`: the name itself, then those that start with it."""
    query = _folded(query).strip()
    names = {each: name for each in corpus.classes if query in (name := _folded(each.name))}
    return sorted(names, key=lambda each: (names[each] != query, not names[each].startswith(query)))


def _passes(corpus: Corpus, row: int, among: Filter) -> bool:
    labels = corpus.labels[row]
    if among is Among.BY_MODEL:
        return is_by_model(corpus, row)
    if among is Among.NOT_LABELLED:
        return labels is None
    if among is Among.SEVERAL:
        return len(labels or ()) > 1
    if among is Among.NONE_APPLIES:
        return labels == ()
    return among is Among.ALL or among in (labels or ())


def _folded(text: str) -> str:
    """Without the differences that a searcher cannot see or does not mean."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
