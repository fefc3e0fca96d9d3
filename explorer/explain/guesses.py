"""The model's guess for each text, and which guesses are confident enough to accept."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Corpus, Labels, Part, sorted_classes
from explorer.engine.outputs import class_probabilities
from explorer.engine.task import Task
from explorer.experiment.snapshot import Snapshot
from explorer.work import Progress, Work

_SCORES_PER_SLICE = 200_000


@dataclass(frozen=True, eq=False)
class Guesses:
    corpus: Corpus
    classes: tuple[str, ...]
    rows: Indices
    """In rising order. Test texts are never among them."""
    predicted: Flags
    """(rows, classes)"""
    confidence: Floats
    open_to_accept: Flags
    """(rows,): the texts that have no label, and that no file holds out."""
    calibrated: bool

    def labels_at(self, place: int) -> Labels:
        return sorted_classes(self.classes[at] for at in np.flatnonzero(self.predicted[place]))

    def place_of(self, row: int) -> int | None:
        place = int(self.rows.searchsorted(row))
        return place if place < len(self.rows) and self.rows[place] == row else None

    def acceptable(self, least: float) -> Indices:
        """Places in `rows`."""
        return np.flatnonzero(self.open_to_accept & (self.confidence >= least))

    def accepted(self, least: float) -> dict[int, Labels]:
        return {int(self.rows[at]): self.labels_at(at) for at in self.acceptable(least).tolist()}


def with_confidence(scores: Floats, task: Task, output: str) -> tuple[Flags, Floats]:
    """The predictions with their probabilities. Of several labels, the least certain one counts."""
    predicted = task.predict(scores)
    chances = class_probabilities(scores, output)[:, -len(task.classes) :]
    if task.multi_label:
        return predicted, np.where(predicted, chances, 1 - chances).min(axis=1)
    return predicted, chances[predicted]


def guess(snapshot: Snapshot) -> Work[Guesses]:
    dataset, problem, rows = snapshot.dataset, snapshot.problem, snapshot.map_layout.rows
    predicted = np.zeros((len(rows), len(problem.classes)), bool)
    confidence, size = np.zeros(len(rows)), max(1, _SCORES_PER_SLICE // len(problem.classes))
    for start in range(0, len(rows), size):
        yield Progress("Guessing the labels", start / len(rows))
        some = slice(start, start + size)
        found = with_confidence(snapshot.scores[some], problem.task, problem.output)
        predicted[some], confidence[some] = found
    corpus = dataset.source
    free = np.array([part in (None, Part.TRAINING) for part in corpus.parts], bool)
    waiting = (free & ~dataset.labelled)[rows]
    return Guesses(
        corpus, dataset.classes, rows, predicted, confidence, waiting, snapshot.calibrated
    )
