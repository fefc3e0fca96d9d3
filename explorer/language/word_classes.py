"""Which words are pooled by class-based smoothing: word lists, numbers and capitalised names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Indices
from explorer.features.counting import token_stream
from explorer.features.settings import TokenSettings
from explorer.features.tokens import STOP_WORDS, normalised
from explorer.features.word_lists import WordLists
from explorer.language.grams import MARKS
from explorer.work import Work


class WordClass(NamedTuple):
    name: str
    members: Indices
    """Places in the vocabulary."""


def find_names(texts: Sequence[str], settings: TokenSettings) -> Work[frozenset[str]]:
    """The words, in lower case, that mostly have a capital where they do not open a sentence."""
    cutting = settings.changed(keep_case=True, punctuation=True, split_on_spaces=False)
    words, stream, starts = yield from token_stream(texts, cutting)
    opens = np.zeros(len(stream) + 1, bool)
    opens[1:] = np.array([word in '.!?…"“' for word in words], bool)[stream]
    opens[starts] = True
    uses = np.bincount(stream[~opens[:-1]], minlength=len(words))
    votes: Counter[str] = Counter()
    for word, count in zip(words, uses.tolist(), strict=True):
        votes[word.lower()] += count if word[0].isupper() else -count
    # "I" and "I'll" always have a capital, and "The" has one in titles.
    return frozenset(
        word
        for word, lead in votes.items()
        if lead > 0 and word.partition("'")[0] not in STOP_WORDS
    )


def word_classes(
    vocabulary: Sequence[str], names: frozenset[str], lists: WordLists
) -> list[WordClass]:
    """The user's lists, then numbers, then names. A word joins the first that it fits."""
    listed: dict[str, int] = {}
    for place, (_, words) in enumerate(lists):
        for word in normalised(words).lower().split():
            listed.setdefault(word, place)

    def class_of(word: str) -> int:
        by_form = len(lists) if word.isdecimal() else len(lists) + 1 if word in names else -1
        return listed.get(word, by_form)

    places = np.array([class_of(word.lower()) for word in vocabulary[len(MARKS) :]])
    titles = [*(name for name, _ in lists), "Numbers", "Names"]
    return [
        WordClass(title, np.flatnonzero(places == place) + len(MARKS))
        for place, title in enumerate(titles)
    ]
