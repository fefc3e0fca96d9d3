"""The current step in brief: its first text, and the numbers that lead from it to the update."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import entries_of
from explorer.engine.losses import lead_over_rival, signs
from explorer.engine.outputs import class_probabilities, sigmoid
from explorer.engine.trainer import StepRecord
from explorer.experiment.dataset import Dataset
from explorer.experiment.tinting import Piece, cut, tinted

_MOST_CHARACTERS = 2000


@dataclass(frozen=True)
class StepLine:
    """The values before the update, for the column of the text's correct class."""

    row: int
    column: int
    pieces: list[Piece]
    """What each word adds to the column's score."""
    features: int
    score: float
    probability: float
    target: float
    """y, as +1 or −1."""
    margin: float
    loss: float
    slope: float
    class_weight: float | None
    """What the loss and the slope have been multiplied by, if classes are weighted."""
    move: float
    """Under plain SGD, the gradient moves the column's weights by this times the text's vector."""
    batch_size: int
    batch_loss: float


def step_line(dataset: Dataset, record: StepRecord) -> StepLine:
    problem, step = dataset.trainable(), record.step
    text = int(step.texts[0])
    row = int(problem.training.rows[text])
    scores, targets = step.scores[0], problem.training.targets[text]
    column = int(targets.argmax())
    if problem.output == "softmax":
        probability = class_probabilities(scores, "softmax")[column]
        margin = lead_over_rival(scores, targets)[0]
    else:
        probability, margin = sigmoid(scores)[column], (signs(targets) * scores)[column]

    losses, slope = step.losses(problem), float(step.score_gradients[0, column])
    weights = step.class_weights(problem)
    entries = entries_of(dataset.vectors.matrix, row)
    return StepLine(
        row=row,
        column=column,
        pieces=tinted_before(dataset, record, row, column),
        features=2 if dataset.input_plane else int(entries.stop - entries.start),
        score=float(scores[column]),
        probability=float(probability),
        target=float(signs(targets)[column]),
        margin=float(margin),
        loss=float(losses[0]),
        slope=slope,
        class_weight=None if weights is None else float(weights[0, column]),
        move=-step.rate * slope / len(losses),
        batch_size=len(losses),
        batch_loss=float(losses.mean()),
    )


def tinted_before(dataset: Dataset, record: StepRecord, row: int, column: int) -> list[Piece]:
    """What each word of a text added to one score, under the weights before a step."""
    if record.step.hidden:
        # Behind a hidden layer a word adds no amount of its own.
        return [Piece(dataset.corpus.texts[row][:_MOST_CHARACTERS])]
    matrix, vocabulary = dataset.vectors.matrix, dataset.vocabulary
    entries = entries_of(matrix, row)
    words = matrix.indices[entries].astype(np.intp)
    layer = record.before.layers[0]
    if dataset.input_plane:
        weights = dataset.transform.on_vectors(layer.frozen()).layers[0].weights[words]
    else:
        weights = layer.rows(words)
    names = [vocabulary.features[word] for word in words.tolist()]
    amounts = dict(zip(names, (matrix.data[entries] * weights[:, column]).tolist(), strict=True))
    counts = dataset.vectors.counts
    used = entries_of(counts, row)
    uses = zip(counts.indices[used].tolist(), counts.data[used].tolist(), strict=True)
    repeats = {vocabulary.features[word]: count for word, count in uses}
    cuts = cut(dataset.corpus.texts[row][:_MOST_CHARACTERS], vocabulary.settings, repeats)
    return tinted(cuts, amounts)
