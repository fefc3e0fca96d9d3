"""Finding texts that copy a validation or test text, exactly or nearly."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import regex

from explorer.work import Progress, Work

# In scripts that are written without spaces, each character counts as a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_WORD = regex.compile(rf"{_UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+", regex.V1)
_INVISIBLE = regex.compile(r"\p{Cf}")
_SHARED = 0.7
"""A near copy has this share of its words in common with the original."""
_DISTINCTIVE = 5
"""A text with so many different words is rarely found inside another by chance."""


@lru_cache(maxsize=2**16)
def wording_of(text: str) -> str:
    """A text's words, without its case, punctuation and spacing."""
    folded = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold()
    return " ".join(_WORD.findall(folded)) or text.strip()


class CopyFinder:
    """It remembers each text that it was asked about, since a class shares most of its texts."""

    def __init__(self, originals: Sequence[str]) -> None:
        self.originals = originals
        self._wordings = [*map(wording_of, originals)]
        self._words = [frozenset(wording.split()) for wording in self._wordings]
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        self._known: dict[str, list[int]] = {}
        counts = Counter(word for words in self._words for word in words)
        for row, words in enumerate(self._words):
            # A copy lacks few of the original's words, so it must have one of the rarest.
            rarest = sorted(words, key=lambda word: (counts[word], word))
            for word in rarest[: int((1 - _SHARED) * len(words)) + 1]:
                self._rows_with[word].append(row)

    def copied_by(self, texts: Sequence[str]) -> Work[list[list[int]]]:
        """For each text, the rows of the originals that it copies."""
        for at, text in enumerate(texts):
            if at % 50 == 0:
                yield Progress("Looking for copied texts", at / len(texts))
            if text not in self._known:
                self._known[text] = self._search(wording_of(text))
        return [self._known[text] for text in texts]

    def is_inside(self, row: int, text: str) -> bool:
        """Whether the text has the whole of an original, word for word."""
        return f" {self._wordings[row]} " in f" {wording_of(text)} "

    def _search(self, wording: str) -> list[int]:
        words, found = frozenset(wording.split()), []
        for row in {row for word in words for row in self._rows_with.get(word, ())}:
            original = self._words[row]
            shared = len(words & original)
            if shared >= _SHARED * max(len(words), len(original)) or (
                shared == len(original)
                and (shared >= _DISTINCTIVE or len(words) <= shared + 2)
                and f" {self._wordings[row]} " in f" {wording} "
            ):
                found.append(row)
        return found
