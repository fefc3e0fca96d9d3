"""Six ways from counts to P(word | context), and how surprised each is by texts.

Throughout, c is an n-gram's count, C is its context's count, T is how many different words follow
that context, and V is the size of the vocabulary. No word is followed by the start mark, so T < V.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.features.word_lists import WordLists
from explorer.language.grams import Grams
from explorer.language.material import Material
from explorer.language.settings import LanguageSettings
from explorer.language.word_classes import WordClass, word_classes

HIGHEST_ADJUSTED = 5


class LanguageModel(ABC):
    def __init__(self, grams: Grams) -> None:
        self.grams = grams

    @abstractmethod
    def probabilities(self, keys: Indices) -> Floats:
        """For each n-gram, the probability of its last word after its other words."""

    def distribution(self, context: int) -> Floats:
        """(V,): the probability of every word after one context."""
        return self.probabilities(context * self.grams.size + np.arange(self.grams.size))


class Unsmoothed(LanguageModel):
    """c / C, and 0 after a context that was never seen."""

    def probabilities(self, keys: Indices) -> Floats:
        return self.grams.count(keys) / np.maximum(self.grams.total(keys), 1)


class AddK(LanguageModel):
    """(c + k) / (C + kV)"""

    def __init__(self, grams: Grams, k: float) -> None:
        super().__init__(grams)
        self.k = k

    def probabilities(self, keys: Indices) -> Floats:
        grams = self.grams
        return (grams.count(keys) + self.k) / (grams.total(keys) + self.k * grams.size)


class Discounted(LanguageModel):
    """(c − d) / C for a seen word. The unseen words share the freed dT / C equally."""

    def __init__(self, grams: Grams, discount: float) -> None:
        super().__init__(grams)
        self.discount = discount

    def probabilities(self, keys: Indices) -> Floats:
        grams = self.grams
        counts, totals = grams.count(keys), np.maximum(grams.total(keys), 1)
        freed = grams.of_context(self.discount * grams.followers / grams.totals, keys, 1.0)
        return np.where(counts > 0, (counts - self.discount) / totals, freed * self.shares(keys))

    def shares(self, keys: Indices) -> Floats:
        """What part of the freed probability each n-gram gets, if it is unseen."""
        return 1 / (self.grams.size - self.grams.of_context(self.grams.followers, keys))


class Backoff(Discounted):
    """Katz's: the unseen words share what is freed in proportion to the next lower order."""

    def __init__(self, grams: Grams, discount: float) -> None:
        super().__init__(grams, discount)
        self.lower = backoff(grams.lower, discount)
        self._left = 1 - grams.by_context(self.lower.probabilities(grams.shortened(grams.keys)))
        """For each context, the lower order's probability of all the words unseen after it."""

    def shares(self, keys: Indices) -> Floats:
        lower = self.lower.probabilities(self.grams.shortened(keys))
        return lower / self.grams.of_context(self._left, keys, 1.0)


def backoff(grams: Grams, discount: float) -> Discounted:
    """Below unigrams there is only the even share."""
    return (Backoff if grams.order > 1 else Discounted)(grams, discount)


class GoodTuring(LanguageModel):
    """c* = (c + 1)·N[c + 1] / N[c] for c up to 5, divided by the context's sum of c*.

    N[c] is how many of the Vⁿ possible n-grams were seen c times. Where N[c + 1] is 0, c* = c.
    """

    def __init__(self, grams: Grams) -> None:
        super().__init__(grams)
        rows = HIGHEST_ADJUSTED + 2
        seen = np.bincount(grams.counts[grams.counts < rows].astype(np.intp), minlength=rows)
        unseen = grams.size**grams.order - len(grams.keys)
        self.counts_of_counts: list[int] = [unseen, *seen[1:].tolist()]
        """N[0] to N[6]"""
        here, above = np.array([self.counts_of_counts[:-1], self.counts_of_counts[1:]], float)
        low = np.arange(rows - 1)
        self.table = np.where(here * above > 0, (low + 1) * above / np.maximum(here, 1), low)
        """c* for c from 0 to 5."""
        self.sums = grams.by_context(self.adjusted(grams.counts))
        self.sums += (grams.size - grams.followers) * self.table[0]

    def adjusted(self, counts: Floats) -> Floats:
        rows = np.minimum(counts, HIGHEST_ADJUSTED).astype(np.intp)
        return np.where(counts <= HIGHEST_ADJUSTED, self.table[rows], counts)

    def probabilities(self, keys: Indices) -> Floats:
        grams = self.grams
        seen = self.adjusted(grams.count(keys)) / grams.of_context(self.sums, keys, 1.0)
        return np.where(grams.total(keys) > 0, seen, 1 / grams.size)


class ClassBased(LanguageModel):
    """P(class | the context's classes), by add-k, times the word's share of its class's count.

    A word in none of the `classes` is a class by itself.
    """

    def __init__(self, grams: Grams, classes: Sequence[WordClass], k: float) -> None:
        super().__init__(grams)
        self.classes = classes
        leaders = np.arange(grams.size)
        for _, members in classes:
            leaders[members] = members[:1]
        distinct, self._class_of = np.unique(leaders, return_inverse=True)
        self._size = len(distinct)
        counts = grams.at_order(1).count(np.arange(grams.size))
        totals = np.bincount(self._class_of, counts)[self._class_of]
        self.within: Floats = np.divide(counts, totals, out=np.ones(grams.size), where=totals > 0)
        """(V,): P(word | its class)"""
        pooled = Grams.of(grams.order, self._size, self.pooled(grams.keys), grams.counts)
        self.between = AddK(pooled, k)

    @property
    def equals_add_k(self) -> bool:
        """True if every class has just one word, so that no counts are pooled."""
        return self._size == self.grams.size

    def pooled(self, keys: Indices) -> Indices:
        """n-grams of words as n-grams of classes."""
        pooled = np.zeros_like(keys)
        for words in self.grams.words_of(keys):
            pooled = pooled * self._size + self._class_of[words]
        return pooled

    def probabilities(self, keys: Indices) -> Floats:
        return self.between.probabilities(self.pooled(keys)) * self.within[keys % self.grams.size]


def build_model(
    material: Material, settings: LanguageSettings, lists: WordLists = ()
) -> LanguageModel:
    grams = material.training.at_order(settings.lm_order)
    match settings.lm_smoothing:
        case "none":
            return Unsmoothed(grams)
        case "add-k":
            return AddK(grams, settings.lm_k)
        case "discount":
            return Discounted(grams, settings.lm_discount)
        case "backoff":
            return backoff(grams, settings.lm_discount)
        case "good-turing":
            return GoodTuring(grams)
        case "classes":
            classes = word_classes(material.vocabulary, material.names, lists)
            return ClassBased(grams, classes, settings.lm_k)


class PerplexityScore(NamedTuple):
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


def score(model: LanguageModel, texts: Grams) -> PerplexityScore:
    grams = texts.at_order(model.grams.order)
    probabilities, total = model.probabilities(grams.keys), int(grams.counts.sum())
    entropy = float((grams.counts * surprise(probabilities)).sum()) / total if total else math.nan
    return PerplexityScore(entropy, int(grams.counts[probabilities == 0].sum()), total)
