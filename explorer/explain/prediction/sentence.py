"""Why the model scores a sentence as it does:  z = Σ value × weight + b.

In a network the values are those of the hidden units.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.outputs import class_probabilities, predicted_class
from explorer.experiment.dataset import Dataset
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.tinting import Cut, Piece, cut, tinted
from explorer.features.other_columns import OtherColumns, cells_of
from explorer.work import Work

_MOST_PIECES = 400


@dataclass(frozen=True, eq=False)
class Sentence:
    """All that does not depend on the weights."""

    dataset: Dataset
    text: str
    words: Indices
    """The features that it has, as places in the vocabulary."""
    features: list[str]
    values: Floats
    inputs: Matrix
    """(1, the problem's features): its vector or, when training on two axes, its place on them."""
    cuts: list[Cut]
    """The start of the text, piece by piece."""
    unknown: list[str]
    """The tokens that are part of no feature."""


def read_sentence(dataset: Dataset, text: str, row: int | None = None) -> Work[Sentence]:
    """`row` says which is meant, if the corpus has the text more than once."""
    vocabulary = dataset.vocabulary
    vector = yield from vocabulary.vectorise([text], _cells_beside(dataset, text, row))
    words = vector.indices.astype(np.intp)
    features = [vocabulary.features[word] for word in words.tolist()]
    cuts = cut(text, vocabulary.settings)
    unweighted = tinted(cuts, dict.fromkeys(features, 0.0))
    unknown = [piece.token for piece in unweighted if piece.token and piece.amount is None]
    if vocabulary.settings.measures_length:
        unknown = []
    return Sentence(
        dataset=dataset,
        text=text,
        words=words,
        features=features,
        values=vector.data,
        inputs=dataset.transform.apply(vector),
        cuts=cuts[:_MOST_PIECES],
        unknown=list(dict.fromkeys(unknown)),
    )


def _cells_beside(dataset: Dataset, text: str, row: int | None) -> OtherColumns:
    """A text of the corpus has its own cells in the other columns, and a new one empty cells."""
    corpus, names = dataset.corpus, dataset.vocabulary.settings.other_columns
    if names and (row is None or corpus.texts[row : row + 1] != (text,)):
        row = corpus.texts.index(text) if text in corpus.texts else None
    return {name: ["" if row is None else cells_of(name, corpus.columns)[row]] for name in names}


@dataclass(frozen=True, eq=False)
class Explanation:
    """A sentence under the weights of one step, with one column's score taken apart."""

    sentence: Sentence
    scores: Floats
    """(columns,), from the model's own input and not from the contributions."""
    probabilities: Floats
    """(classes,)"""
    predicted: list[int]
    """One class or, with several labels per text, any number."""
    column: int
    weights: Floats
    """One for each of the sentence's features or, in a network, for each unit."""
    bias: float
    units: Floats | None = None
    """h"""

    @property
    def values(self) -> Floats:
        return self.sentence.values if self.units is None else self.units

    @property
    def contributions(self) -> Floats:
        return self.values * self.weights

    @property
    def pieces(self) -> list[Piece]:
        if self.units is not None:
            return [Piece(part.text) for part in self.sentence.cuts]
        amounts = zip(self.sentence.features, self.contributions.tolist(), strict=True)
        return tinted(self.sentence.cuts, dict(amounts))


def explain(sentence: Sentence, snapshot: Snapshot, column: int | None = None) -> Explanation:
    """With no `column`, the one with the highest score is taken apart."""
    problem = snapshot.problem
    scores = snapshot.model.scores(sentence.inputs)
    best = int(predicted_class(scores)[0])
    if column is None:
        column = min(best, len(problem.columns) - 1)
    last = snapshot.dataset.transform.on_vectors(snapshot.model).layers[-1]
    weights, bias = last.weights[:, column], float(last.bias[column])
    units = snapshot.network.units(sentence.inputs)[0] if snapshot.network else None
    if units is None:
        weights = weights[sentence.words]
    return Explanation(
        sentence=sentence,
        scores=scores[0],
        probabilities=class_probabilities(scores, problem.output)[0, -len(problem.classes) :],
        predicted=np.flatnonzero(problem.task.predict(scores)).tolist(),
        column=column,
        weights=weights,
        bias=bias,
        units=units,
    )
