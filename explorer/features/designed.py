"""Features that a person designs, found in one text with the tokens behind them.

Their names are in brackets, which no word or pair of words is.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from explorer.errors import Refusal
from explorer.features.patterns import Searcher, pattern_feature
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


def uses_to_show(text: str, settings: DesignSettings) -> list[Use]:
    """For colouring a text. A pattern that is too slow is reported when the vectors are made."""
    with suppress(Refusal):
        return list(Design(settings).uses(text))
    return []


class Design:
    """Finds the features that the settings ask for.

    Stop words count in all of them, and no word is stemmed or marked as negated.
    """

    def __init__(self, settings: DesignSettings) -> None:
        self._settings = settings
        any_case = TokenSettings(tidy=settings.tidy, informal=settings.informal, punctuation=True)
        self._with_marks = any_case.changed(keep_case=settings.keep_case)
        self._on_spaces = self._with_marks.changed(split_on_spaces=True)
        self._searcher = Searcher()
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
        self.fixed += [pattern_feature(name) for name, _ in settings.pattern]
        lengths = {
            LENGTH: settings.length,
            LOG_LENGTH: settings.log_length,
            SENTENCE_LENGTH: settings.sentence_length,
        }
        self.fixed += [name for name, wanted in lengths.items() if wanted]

    def uses(self, text: str) -> Iterator[Use]:
        settings, every = self._settings, spans(text, self._with_marks)
        listed = self._listed(every) if self._entries else ()
        words = counted = [
            span for span in every if settings.punctuation or not is_mark(span.token)
        ]
        if settings.split_on_spaces:
            every = counted = spans(text, self._on_spaces)
            for use in listed:
                yield use._replace(behind=_touching(every, use.behind[0].start, use.behind[-1].end))
        else:
            yield from listed
        written, text = text, prepared(text, settings)
        yield from self._matched(written, text, every)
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
            for span in _touching(words, target.start() + 1, target.end())[-1:]:
                for ending in dict.fromkeys(span.token[-size:] for size in (1, 2, 3)):
                    yield Use(f"[ends in: {ending}]", _touching(counted, span.start, span.end))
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

    def _matched(self, written: str, tidied: str, every: list[Span]) -> Iterator[Use]:
        """Matches are counted in the text as it was written, but tokens lie in the tidied one."""
        for name, expression in self._settings.pattern:
            feature, adds = pattern_feature(name), not asks_presence(name)
            found = places = self._searcher.matches(name, expression, written)
            if found and tidied != written:
                places = self._searcher.matches(name, expression, tidied)[: len(found)]
            for start, end in places:
                yield Use(feature, _touching(every, start, end), adds=adds)
            yield from [Use(feature, adds=adds)] * (len(found) - len(places))

    def _by_sentence(self, text: str, counted: list[Span]) -> Iterator[Use]:
        ends = [found.end() for found in _SENTENCE_END.finditer(text)]
        sentences = [bisect_right(ends, span.start) for span in counted]
        if self._settings.sentence_length:
            yield Use(SENTENCE_LENGTH, value=len(counted) / len(set(sentences)))
        if self._settings.first_sentence:
            for span in counted[: sentences.count(sentences[0])]:
                yield Use(f"[first sentence: {span.token}]", (span,), adds=False)


def _touching(in_order: list[Span], start: int, end: int) -> list[Span]:
    """The tokens that have a character between `start` and `end`."""
    first = bisect_right(in_order, start, key=lambda span: span.end)
    return in_order[first : bisect_left(in_order, end, key=lambda span: span.start)]


def _neighbours(nearest_first: list[Span], side: str, edge: str, reach: int) -> Iterator[Use]:
    for distance, span in enumerate(nearest_first[:reach], 1):
        yield Use(f"[{distance} {side}: {span.token}]", (span,))
    if len(nearest_first) < reach:
        yield Use(f"[{len(nearest_first) + 1} {side}: {edge}]")
