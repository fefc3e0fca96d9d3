"""The one undo stack. Every command on the user's work leaves the document before it here."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import compress, count
from operator import is_not
from typing import NamedTuple

from explorer.corpus.corpus import Labels
from explorer.document.document import Document, Viewpoint


class _LabelDifference(NamedTuple):
    """With a million texts, keeping every version's labels whole would soon fill the memory."""

    same_at_start: int
    labels: tuple[Labels, ...]
    same_at_end: int


class Version(NamedTuple):
    """The document on the other side of a command."""

    what: str
    """What the command changed, such as "the labels"."""
    viewpoint: Viewpoint
    document: Document
    labels: _LabelDifference | None
    """If given, the project's corpus in `document` has been stored without its labels."""


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._past: list[Version] = []
        self._undone: list[Version] = []
        self._gesture: Hashable = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def do(self, what: str, document: Document, viewpoint: Viewpoint, gesture: Hashable) -> None:
        """Commands in a row with the same `gesture`, such as a drag's, are undone as one."""
        same_texts = document.project.corpus is self.document.project.corpus
        if gesture is None or gesture != self._gesture or not same_texts:
            self._past.append(self._version(what, viewpoint, document))
        elif self._past[-1].document == document:
            self._past.pop()  # The gesture has come back to where it began.
            gesture = None
        self.document, self._undone, self._gesture = document, [], gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def show(self, document: Document) -> None:
        """Another page of a lesson, or none. That changes no work, so it is not a command."""
        self.document, self._gesture = document, None

    def undo(self, viewpoint: Viewpoint) -> Version:
        return self._travel(self._past, self._undone, viewpoint)

    def redo(self, viewpoint: Viewpoint) -> Version:
        return self._travel(self._undone, self._past, viewpoint)

    def _travel(self, source: list[Version], other: list[Version], viewpoint: Viewpoint) -> Version:
        version, project = source.pop(), self.document.project
        document = version.document
        if version.labels:
            (start, middle, end), now = version.labels, project.corpus.labels
            document = _with_labels(document, now[:start] + middle + now[len(now) - end :])
        # What has been seen of the test texts cannot be unseen.
        document = document.with_project(times_unsealed=project.times_unsealed)
        other.append(self._version(version.what, viewpoint, document))
        self.show(document)
        return version

    def _version(self, what: str, viewpoint: Viewpoint, following: Document) -> Version:
        """The present document, stored so that it can be had back from the `following` one."""
        mine, theirs = self.document.project.corpus, following.project.corpus
        shortest = min(len(mine), len(theirs))
        if mine is theirs:
            return Version(what, viewpoint, self.document, None)
        start = next(compress(count(), map(is_not, mine.labels, theirs.labels)), shortest)
        backwards = map(is_not, reversed(mine.labels), reversed(theirs.labels))
        end = min(next(compress(count(), backwards), shortest), shortest - start)
        difference = _LabelDifference(start, mine.labels[start : len(mine) - end], end)
        return Version(what, viewpoint, _with_labels(self.document, ()), difference)


def _with_labels(document: Document, labels: tuple[Labels, ...]) -> Document:
    experiment = document.project.experiment
    corpus = replace(experiment.corpus, labels=labels)
    return document.with_project(experiment=replace(experiment, corpus=corpus))
