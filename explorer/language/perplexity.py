"""How surprised a model is by texts."""

import math
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.language.grams import Grams
from explorer.language.smoothing import Model


class Score(NamedTuple):
    entropy: float
    """−(1/N) Σ log₂ P, in bits a word. Infinite if any P is 0, and not a number if N is 0."""
    zeros: int
    """How many of the N have probability 0."""
    predictions: int
    """N: the words and the end marks."""

    @property
    def perplexity(self) -> float:
        """P(w₁…w_N)^(−1/N), which is 2 to the entropy."""
        return math.pow(2, self.entropy)


def surprise(probabilities: Floats) -> Floats:
    """−log₂ P, in bits."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(probabilities)


def score(model: Model, texts: Grams) -> Score:
    grams = texts.at_order(model.grams.order)
    probabilities, total = model.probabilities(grams.keys), int(grams.counts.sum())
    entropy = float((grams.counts * surprise(probabilities)).sum()) / total if total else math.nan
    return Score(entropy, int(grams.counts[probabilities == 0].sum()), total)
