"""What may follow one context, before and after smoothing."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Indices, largest
from explorer.explain.language.study import Study
from explorer.language.grams import UNKNOWN

MOST_LISTED = 40


@dataclass(frozen=True, eq=False)
class NextWord:
    text: str
    context: int
    given: tuple[str, ...]
    """The context as the model reads it."""
    counts: Floats
    """(V,)"""
    smoothed: Floats
    """(V,)"""
    seen: Indices
    """The commonest words that follow the context in training."""
    unseen: Indices
    """The likeliest of those that do not."""

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def followers(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def moved(self) -> float:
        """The probability of all the unseen words together."""
        return float(self.smoothed[self.counts == 0].sum())


def next_word(study: Study, text: str | None) -> NextWord:
    """After the last words of `text` or, with none given, after the commonest context."""
    material, grams = study.material, study.model.grams
    text = _commonest_context(study) if text is None else text
    last = material.read(text)[1][-1:] % grams.size**grams.order
    context = int(last[0]) // grams.size
    given = tuple(material.vocabulary[words[0]] for words in grams.words_of(last)[:-1])
    counts = grams.count(context * grams.size + np.arange(grams.size))
    smoothed = study.model.distribution(context)
    seen = np.flatnonzero(counts)
    # Words before marks, so that of many equal words the ones shown are the commonest real ones.
    unseen = np.flatnonzero(counts == 0)
    unseen = np.roll(unseen, -np.count_nonzero(unseen <= UNKNOWN))
    seen, unseen = (
        words[np.argsort(-values[words], kind="stable")[:MOST_LISTED]]
        for words, values in ((seen, counts), (unseen, smoothed))
    )
    return NextWord(text, context, given, counts, smoothed, seen, unseen)


def _commonest_context(study: Study) -> str:
    grams = study.material.training.at_order(max(1, study.model.grams.order - 1))
    words = np.array(grams.words_of(grams.keys))
    plain = (words > UNKNOWN).all(axis=0)
    best = words[:, plain][:, largest(grams.counts[plain], 1)]
    return " ".join(study.material.vocabulary[word] for word in best.ravel().tolist())
