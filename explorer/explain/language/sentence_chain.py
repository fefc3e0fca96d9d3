"""A sentence's probability as a chain of next-word probabilities."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.explain.language.study import Study
from explorer.language.grams import END, MARKS, UNKNOWN
from explorer.language.smoothing import Unsmoothed

_CANDIDATES = 200
_LONGEST_EXAMPLE = 12


@dataclass(frozen=True, eq=False)
class SentenceChain:
    """Every field but the text has an entry for each word and for the end mark."""

    text: str
    typed: list[str]
    read: list[str]
    """The same, with <unk> for an unknown word."""
    given: list[str]
    counts: Floats
    totals: Floats
    unsmoothed: Floats
    smoothed: Floats


def chain(study: Study, text: str | None) -> SentenceChain:
    """Of `text` or, with none given, of a validation text that shows what a zero does."""
    if text is None:
        texts = study.material.validation_texts or study.material.training_texts
        openings = (" ".join(own[:500].split()[:_LONGEST_EXAMPLE]) for own in texts[:_CANDIDATES])
        return min((chain(study, own) for own in openings), key=_dullness)
    material, grams = study.material, study.model.grams
    words, keys = material.read(text)
    keys = keys % grams.size**grams.order
    spelt = [
        [material.vocabulary[word] for word in own] for own in np.array(grams.words_of(keys)).T
    ]
    return SentenceChain(
        text,
        [*words, MARKS[END]],
        [own[-1] for own in spelt],
        [" ".join(own[:-1]) for own in spelt],
        grams.count(keys),
        grams.total(keys),
        Unsmoothed(grams).probabilities(keys),
        study.model.probabilities(keys),
    )


def _dullness(example: SentenceChain) -> tuple[float, ...]:
    """Best is a whole sentence of known words that goes well until one zero, late in it."""
    zeros, length = np.flatnonzero(example.counts == 0), len(example.typed)
    return (
        not 5 <= length <= _LONGEST_EXAMPLE,
        not len(zeros),
        MARKS[UNKNOWN] in example.read,
        len(zeros),
        abs(zeros[0] - 5) if len(zeros) else 0,
    )
