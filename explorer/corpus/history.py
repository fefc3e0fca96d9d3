"""Undo and redo for every edit of a corpus."""

from dataclasses import replace
from itertools import compress, count
from operator import is_not
from typing import NamedTuple

from explorer.corpus.corpus import Corpus, Labels


class _Way(NamedTuple):
    """The way to another version. Of its labels, only those that differ are kept."""

    rest: Corpus
    labels: tuple[Labels, ...]
    same_at_start: int
    same_at_end: int
    revision: int
    row: int | None


class History:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.revision = 0
        """Names this version. Undoing an edit brings the earlier number back."""
        self._revisions = count(1)
        self._back: list[_Way] = []
        self._forward: list[_Way] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._back)

    @property
    def can_redo(self) -> bool:
        return bool(self._forward)

    def push(self, corpus: Corpus, row: int | None) -> None:
        """Go on to an edited corpus. `row` is the text that the user was at."""
        self._back.append(self._way_from(corpus, row))
        self._forward.clear()
        self.corpus, self.revision = corpus, next(self._revisions)

    def undo(self, row: int | None) -> int | None:
        """Returns the text that the user was at then."""
        return self._follow(self._back.pop(), self._forward, row)

    def redo(self, row: int | None) -> int | None:
        return self._follow(self._forward.pop(), self._back, row)

    def _follow(self, way: _Way, return_ways: list[_Way], row: int | None) -> int | None:
        now = self.corpus.labels
        labels = now[: way.same_at_start] + way.labels + now[len(now) - way.same_at_end :]
        corpus = replace(way.rest, labels=labels)
        return_ways.append(self._way_from(corpus, row))
        self.corpus, self.revision = corpus, way.revision
        return way.row

    def _way_from(self, other: Corpus, row: int | None) -> _Way:
        own, others = self.corpus.labels, other.labels
        shortest = min(len(own), len(others))
        start = next(compress(count(), map(is_not, own, others)), shortest)
        end = next(compress(count(), map(is_not, reversed(own), reversed(others))), shortest)
        end = min(end, shortest - start)
        rest = replace(self.corpus, labels=())
        return _Way(rest, own[start : len(own) - end], start, end, self.revision, row)


def what_differs(one: Corpus, other: Corpus) -> str:
    if one.texts is not other.texts:
        return "the texts"
    return "the labels" if one.classes == other.classes else "the classes"
