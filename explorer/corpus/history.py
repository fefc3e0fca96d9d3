"""Undo and redo for every edit of a corpus, and for whatever is kept with each version."""

from dataclasses import dataclass, replace
from itertools import compress, count
from operator import is_not
from typing import Generic, TypeVar

from explorer.corpus.corpus import Corpus, Labels

T = TypeVar("T")


@dataclass(frozen=True)
class _Difference(Generic[T]):
    """The difference to another version. Of its labels, only those that differ are kept."""

    rest: Corpus
    labels: tuple[Labels, ...]
    same_at_start: int
    same_at_end: int
    revision: int
    kept: T


class History(Generic[T]):
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.revision = 0
        """Names this version of the corpus. Undoing an edit brings the earlier number back."""
        self._revisions = count(1)
        self._back: list[_Difference[T]] = []
        self._forward: list[_Difference[T]] = []

    @property
    def previous(self) -> T | None:
        """What is kept with the version that undo leads to."""
        return self._back[-1].kept if self._back else None

    @property
    def following(self) -> T | None:
        return self._forward[-1].kept if self._forward else None

    def push(self, corpus: Corpus, kept: T) -> None:
        """Go on to `corpus`, which may be the same one. `kept` stays with the version left."""
        self._back.append(self._difference_from(corpus, kept))
        self._forward.clear()
        if corpus is not self.corpus:
            self.corpus, self.revision = corpus, next(self._revisions)

    def retract(self) -> None:
        """Forget the last push, which has come to nothing."""
        self._back.pop()

    def undo(self, kept: T) -> None:
        self._follow(self._back.pop(), self._forward, kept)

    def redo(self, kept: T) -> None:
        self._follow(self._forward.pop(), self._back, kept)

    def _follow(self, difference: _Difference[T], opposite: list[_Difference[T]], kept: T) -> None:
        now = self.corpus.labels
        labels = (
            now[: difference.same_at_start]
            + difference.labels
            + now[len(now) - difference.same_at_end :]
        )
        corpus = (
            self.corpus
            if difference.revision == self.revision
            else replace(difference.rest, labels=labels)
        )
        opposite.append(self._difference_from(corpus, kept))
        self.corpus, self.revision = corpus, difference.revision

    def _difference_from(self, other: Corpus, kept: T) -> _Difference[T]:
        own, others = self.corpus.labels, other.labels
        rest = replace(self.corpus, labels=())
        if own is others:
            return _Difference(rest, (), len(own), 0, self.revision, kept)
        shortest = min(len(own), len(others))
        start = next(compress(count(), map(is_not, own, others)), shortest)
        end = next(compress(count(), map(is_not, reversed(own), reversed(others))), shortest)
        end = min(end, shortest - start)
        return _Difference(rest, own[start : len(own) - end], start, end, self.revision, kept)


def what_differs(one: Corpus, other: Corpus) -> str:
    if one.texts is not other.texts:
        return "the texts"
    return "the labels" if one.classes == other.classes else "the classes"
