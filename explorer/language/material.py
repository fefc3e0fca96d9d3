"""What every language model is built from and judged on: one vocabulary and its n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Indices
from explorer.errors import Refusal
from explorer.features.counting import token_stream
from explorer.features.settings import TokenSettings
from explorer.features.tokens import tokens
from explorer.language.grams import (
    HIGHEST_ORDER,
    LARGEST_VOCABULARY,
    MARKS,
    UNKNOWN,
    Grams,
    trigram_keys,
)
from explorer.language.word_classes import find_names
from explorer.work import Progress, Work


@dataclass(frozen=True, eq=False)
class Material:
    training_texts: Sequence[str]
    validation_texts: Sequence[str]
    cutting: TokenSettings
    ranked: Sequence[str]
    """Every training word, kept or not, the commonest first."""
    frequencies: Indices
    """The counts of the `ranked` words."""
    vocabulary: Sequence[str]
    """The three marks, then the kept words, the commonest first."""
    names: frozenset[str]
    training: Grams
    validation: Grams

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    def read(self, text: str) -> tuple[list[str], Indices]:
        """A text's words, and the trigram that ends at each of them and at the end mark."""
        words = tokens(text, self.cutting)
        stream = np.array([self.number_of.get(word, UNKNOWN) for word in words], np.intp)
        return words, trigram_keys(stream, np.array([0, len(words)]), len(self.vocabulary))


def gather(
    training: Sequence[str], validation: Sequence[str], cutting: TokenSettings, min_count: int
) -> Work[Material]:
    words, stream, starts = yield from token_stream([*training, *validation], cutting)
    cut = len(training)
    counts = np.bincount(stream[: starts[cut]], minlength=len(words))
    ranks = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    if not len(ranks):
        raise Refusal("The training set has no words. Add texts with words in the Texts tab.")
    kept = ranks[counts[ranks] >= min_count]
    size = len(MARKS) + len(kept)
    if size > LARGEST_VOCABULARY:
        raise Refusal(
            f"The vocabulary has {size:,} words, but the limit for a language model is "
            f"{LARGEST_VOCABULARY:,}. Raise the language model's minimum count."
        )
    numbers = np.full(len(words), UNKNOWN)
    numbers[kept] = np.arange(len(MARKS), size)
    yield Progress("Counting n-grams", 0.0)
    keys = trigram_keys(numbers[stream], starts, size)
    parts: list[Grams] = []
    for part_keys in np.split(keys, [starts[cut] + cut]):
        yield Progress("Counting n-grams", (len(parts) + 1) / 3)
        parts.append(Grams.of(HIGHEST_ORDER, size, part_keys))
    ranked = [words[number] for number in ranks.tolist()]
    vocabulary = [*MARKS, *ranked[: len(kept)]]
    names = yield from find_names(training, cutting)
    return Material(training, validation, cutting, ranked, counts[ranks], vocabulary, names, *parts)
