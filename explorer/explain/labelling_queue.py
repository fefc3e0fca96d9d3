"""Which text to label next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.corpus.corpus import Corpus
from explorer.engine.metrics import second_class_lead
from explorer.engine.outputs import predicted_with_lead
from explorer.engine.task import Task
from explorer.experiment.snapshot import Snapshot
from explorer.work import Progress, Work

_SCORES_PER_SLICE = 200_000


class LabellingOrder(NamedTuple):
    texts: tuple[str, ...]
    """The texts that `rows` point into. After a deletion they point elsewhere."""
    rows: Indices
    """The texts that had no label, least confident first."""


def sureness(scores: Floats, task: Task) -> Floats:
    """(texts, columns) → (texts,): how far the scores are from giving another answer.

    With two classes it is the distance of z from the threshold's score. With several labels per
    text it is the smallest such distance. Otherwise it is the best score minus the second best.
    """
    if task.multi_label:
        return np.asarray(np.abs(scores - task.cutoff).min(axis=1))
    if task.has_threshold:
        return np.abs(second_class_lead(scores) - task.cutoff)
    return predicted_with_lead(scores)[1]


def rank(snapshot: Snapshot) -> Work[LabellingOrder]:
    """Sealed test texts have no scores in a snapshot, so they are never ranked."""
    dataset, shown = snapshot.dataset, snapshot.map_layout.rows
    waiting = shown[:0] if snapshot.untrained else np.flatnonzero(~dataset.labelled[shown])
    sure, size = np.zeros(len(waiting)), _SCORES_PER_SLICE // snapshot.scores.shape[1]
    for start in range(0, len(waiting), size):
        yield Progress("Choosing which text comes next", start / len(waiting))
        scores = snapshot.scores[waiting[start : start + size]]
        sure[start : start + size] = sureness(scores, snapshot.problem.task)
    return LabellingOrder(dataset.source.texts, shown[waiting[sure.argsort(kind="stable")]])


def scores_of(snapshot: Snapshot | None, corpus: Corpus, row: int) -> Floats | None:
    """None for a sealed text, before any learning, and while the snapshot is of other texts."""
    if snapshot is None or snapshot.untrained or snapshot.dataset.source.texts is not corpus.texts:
        return None
    shown = snapshot.map_layout.rows
    place = shown.searchsorted(row)
    return snapshot.scores[place] if place < len(shown) and shown[place] == row else None


@dataclass
class Queue:
    """The ranked texts, if there is a ranking, then the others, then the skipped."""

    ranking: LabellingOrder | None = None
    shuffled: bool = False
    """Whether the others come in a random order, the same each time, and not in the file's."""
    _size: int = 0
    _skipped: dict[int, None] = field(default_factory=dict)
    """In the order in which they were skipped."""
    _trail: list[int] = field(default_factory=list)

    def leave(self, corpus: Corpus, row: int | None) -> int | None:
        """The text that comes after `row`, which counts as skipped if it has no label."""
        self._follow(corpus)
        if row is not None:
            self._trail.append(row)
            self._skipped.pop(row, None)
            if corpus.labels[row] is None:
                self._skipped[row] = None
        fresh = (each for each in self._in_order(corpus, row) if each not in self._skipped)
        waiting = (each for each in chain(fresh, self._skipped) if corpus.labels[each] is None)
        return next(waiting, None)

    def back(self, corpus: Corpus, row: int | None) -> int | None:
        """The text that was left last, or `row` if there is none."""
        self._follow(corpus)
        while self._trail:
            if (earlier := self._trail.pop()) != row:
                return earlier
        return row

    def _in_order(self, corpus: Corpus, row: int | None) -> Iterator[int]:
        if self.ranking and self.ranking.texts is corpus.texts:
            yield from map(int, self.ranking.rows)
        if self.shuffled:
            yield from map(int, np.random.default_rng(0).permutation(len(corpus)))
            return
        first = 0 if row is None else row + 1
        for start, stop in ((first, len(corpus)), (0, first)):
            while True:
                try:
                    start = corpus.labels.index(None, start, stop) + 1
                except ValueError:
                    break
                yield start - 1

    def _follow(self, corpus: Corpus) -> None:
        """Forget the rows that were visited once a deletion may have moved them."""
        if len(corpus) != self._size:
            self._skipped.clear()
            self._trail.clear()
        self._size = len(corpus)
