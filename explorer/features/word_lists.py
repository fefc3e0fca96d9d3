"""Named lists of words, as they are typed."""

import re
from collections.abc import Iterable
from typing import TypeAlias

WordLists: TypeAlias = tuple[tuple[str, str], ...]
"""Each list's name, and its words separated by spaces."""

_HAS = "has "
_COMMA_BETWEEN_WORDS = re.compile(r"(?<!\d),|,(?!\d)")


def presence_of(word: str) -> tuple[str, str]:
    """The list that asks whether a text has one word or mark."""
    return _HAS + word, word


def asks_presence(name: str) -> bool:
    """A list named "has …" gives 1 or 0. Any other gives a count."""
    return name.lower().startswith(_HAS)


def tidied(lists: Iterable[tuple[str, str]]) -> WordLists:
    """With single spaces between the words, whether spaces, commas or lines were typed."""
    found: dict[str, str] = {}
    for typed, words in lists:
        if not (name := " ".join(typed.split())):
            raise ValueError("Give each list a name")
        if name in found:
            raise ValueError(f"Two lists are named “{name}”. Rename one")
        # A comma by itself is the mark.
        parts = (w if w == "," else _COMMA_BETWEEN_WORDS.sub(" ", w) for w in words.split())
        found[name] = " ".join(" ".join(parts).split())
    return tuple(found.items())
