"""From scores to probabilities and to predictions."""

import math

import numpy as np

from explorer.arrays import Floats, Indices

TIE = 1e-9
"""Values this close count as equal, so that rounding never decides a tie or a margin."""


def sigmoid(scores: Floats) -> Floats:
    """σ(z) = 1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * scores)


def softmax(scores: Floats) -> Floats:
    """exp(z[k]) / Σ exp(z), along the last axis."""
    if scores.ndim == 1:
        return _softmax_of_one_text(scores)
    powers: Floats = np.exp(scores - highest(scores)[..., None])
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def _softmax_of_one_text(scores: Floats) -> Floats:
    """The same formula. On so few numbers, plain Python is faster than calling NumPy."""
    listed = scores.tolist()
    top = max(listed)
    if len(listed) < 8:
        few, total = [], 0.0
        for score in listed:
            few.append(power := math.exp(score - top))
            total += power
        for place, power in enumerate(few):
            few[place] = power / total
        return np.array(few)
    powers: Floats = np.exp(scores - top)
    return powers / float(sum(powers.tolist()))


def highest(scores: Floats) -> Floats:
    """The maximum along the last axis. On short rows, NumPy's argmax is faster than its max."""
    if scores.ndim == 1:
        return np.asarray(max(scores.tolist()))
    return np.take_along_axis(scores, scores.argmax(-1, keepdims=True), -1)[..., 0]


def first_best(scores: Floats) -> Indices:
    """Where the highest score is along the last axis. A tie goes to the first."""
    best: Indices = (scores >= highest(scores)[..., None] - TIE).argmax(-1)
    return best


def predicted_class(scores: Floats) -> Indices:
    """(texts, columns) → (texts,). A single column scores the second of two classes."""
    return (scores[:, 0] > TIE).astype(np.intp) if scores.shape[1] == 1 else first_best(scores)


def predicted_with_lead(scores: Floats) -> tuple[Indices, Floats]:
    """`predicted_class`, and by how much the best score leads the second best."""
    if scores.shape[1] == 1:
        return predicted_class(scores), np.abs(scores[:, 0])
    texts, best = np.arange(len(scores)), scores.argmax(axis=1)
    scores = np.require(scores, requirements="W")
    # To find the second best, overwrite the best and then restore it. Copying would be slower.
    winners = scores[texts, best]
    scores[texts, best] = -np.inf
    leads = winners - highest(scores)
    scores[texts, best] = winners
    close = np.flatnonzero(leads < 2 * TIE)
    best[close] = first_best(scores[close])
    return best, leads


def class_probabilities(scores: Floats, output: str) -> Floats:
    """(texts, columns) → (texts, classes). Separate sigmoids need not sum to 1."""
    if output == "softmax":
        return softmax(scores)
    return sigmoid(np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores)
