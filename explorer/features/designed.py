"""Features that a person designs, found in one text with the tokens behind them.

Their names are in brackets, which no word or pair of words is.
"""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.features.settings import DesignSettings, TokenSettings
from explorer.features.tokens import Span, is_mark, prepared, spans, tokens
from explorer.features.word_lists import asks_presence

LENGTH, LOG_LENGTH, SENTENCE_LENGTH = "[length]", "[log length]", "[mean sentence length]"
_TARGET = re.compile(r"\[[^\[\]]+\]")
_SENTENCE_END = re.compile(r"""[.!?…]["'”)\]]*(?=\s|$)|[。！？।؟]+""")


class Use(NamedTuple):
    """One occurrence of a feature in a text."""

    feature: str
    behind: Sequence[Span] = ()
    value: float = 1.0
    adds: bool = True
    """Whether a second use adds to the value, as in a count, or leaves it, as in presence."""


def is_designed(feature: str) -> bool:
    # A pair of tokens that starts with a bracket has a space after it.
    return len(feature) > 2 and feature[0] in "[{" and feature[1] != " "


def has_target(text: str) -> bool:
    return bool(_TARGET.search(text))


class Design:
    """Finds the features that the settings ask for. Stop words count in all of them."""

    def __init__(self, settings: DesignSettings) -> None:
        self._settings = settings
        any_case = TokenSettings(tidy=settings.tidy, informal=settings.informal, punctuation=True)
        self._with_marks = any_case.changed(keep_case=settings.keep_case)
        self.fixed: list[str] = []
        """The features that exist whatever the texts, in the vector's order."""
        # An entry such as well-made is several tokens, so each is filed under its first.
        self._entries: dict[str, list[tuple[tuple[str, ...], str, bool]]] = defaultdict(list)
        for name, words in settings.word_lists:
            adds = not asks_presence(name)
            self.fixed.append(feature := f"[list: {name}]" if adds else f"[{name}]")
            for entry in dict.fromkeys(tuple(tokens(word, any_case)) for word in words.split()):
                if entry:
                    self._entries[entry[0]].append((entry, feature, adds))
        lengths = {
            LENGTH: settings.length,
            LOG_LENGTH: settings.log_length,
            SENTENCE_LENGTH: settings.sentence_length,
        }
        self.fixed += [name for name, wanted in lengths.items() if wanted]

    def uses(self, text: str) -> Iterator[Use]:
        settings, every = self._settings, spans(text, self._with_marks)
        text = prepared(text, settings)
        if self._entries:
            yield from self._listed(every)
        counted = [span for span in every if settings.punctuation or not is_mark(span.token)]
        if not counted:
            return
        if settings.length:
            yield Use(LENGTH, value=len(counted))
        if settings.log_length:
            yield Use(LOG_LENGTH, value=math.log(len(counted)))
        if settings.sentence_length or settings.first_sentence:
            yield from self._by_sentence(text, counted)
        if settings.first_word:
            yield Use(f"[first: {counted[0].token}]", counted[:1])
        if settings.last_word:
            yield Use(f"[last: {counted[-1].token}]", counted[-1:])
        if settings.neighbours and (target := _TARGET.search(text)):
            before = [span for span in reversed(counted) if span.end <= target.start()]
            after = [span for span in counted if span.start >= target.end()]
            yield from _neighbours(before, "before", "(start)", settings.neighbours)
            yield from _neighbours(after, "after", "(end)", settings.neighbours)
        if settings.endings and (target := _TARGET.search(text)):
            for span in [span for span in counted if target.start() < span.start < target.end()][
                -1:
            ]:
                for ending in dict.fromkeys(span.token[-size:] for size in (1, 2, 3)):
                    yield Use(f"[ends in: {ending}]", (span,))
        if size := settings.character_ngrams:
            for span in counted:
                padded = f"_{span.token}_"
                for start in range(max(1, len(padded) - size + 1)):
                    yield Use(f"[letters: {padded[start : start + size]}]", (span,))

    def _listed(self, every: list[Span]) -> Iterator[Use]:
        """Lists ignore case, and find their marks even where punctuation is not counted."""
        lowered = tuple(span.token.lower() for span in every)
        for start, token in enumerate(lowered):
            for entry, feature, adds in self._entries.get(token, ()):
                if lowered[start : (end := start + len(entry))] == entry:
                    yield Use(feature, every[start:end], adds=adds)

    def _by_sentence(self, text: str, counted: list[Span]) -> Iterator[Use]:
        ends = [found.end() for found in _SENTENCE_END.finditer(text)]
        sentences = [bisect_right(ends, span.start) for span in counted]
        if self._settings.sentence_length:
            yield Use(SENTENCE_LENGTH, value=len(counted) / len(set(sentences)))
        if self._settings.first_sentence:
            for span in counted[: sentences.count(sentences[0])]:
                yield Use(f"[first sentence: {span.token}]", (span,), adds=False)


def _neighbours(nearest_first: list[Span], side: str, edge: str, reach: int) -> Iterator[Use]:
    for distance, span in enumerate(nearest_first[:reach], 1):
        yield Use(f"[{distance} {side}: {span.token}]", (span,))
    if len(nearest_first) < reach:
        yield Use(f"[{len(nearest_first) + 1} {side}: {edge}]")
