"""Named regular expressions: checking them, and searching with a limit on the time."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from time import thread_time
from typing import TYPE_CHECKING, TypeAlias

from explorer.errors import Refusal

if TYPE_CHECKING:
    import regex

Patterns: TypeAlias = tuple[tuple[str, str], ...]
"""Each pattern's name, and its regular expression."""

MOST_PATTERNS = 100
_LONGEST = 2000
_MOST_COPIES = 20_000
_REPEAT = re.compile(r"(\))?(?:\+|\{(\d+)[,}])")

SECONDS_FOR_A_TEXT = 0.5
SPARE_SECONDS = 3.0
"""What all the searches together may take, beyond the time that the texts' sizes allow them."""
_SECONDS_PER_SEARCH, _SECONDS_PER_CHARACTER = 20e-6, 2e-6


def pattern_feature(name: str) -> str:
    return f"[pattern: {name}]"


def as_pairs(given: object) -> object:
    """From Python, patterns may also be a dictionary, or written as on the command line."""
    if isinstance(given, Mapping):
        return list(given.items())
    if isinstance(given, str):
        given = [given]
    if isinstance(given, list | tuple):
        return [name_and_expression(each) if isinstance(each, str) else each for each in given]
    return given


def name_and_expression(text: str) -> tuple[str, str]:
    name, _, expression = text.partition("=")
    if not (name.strip() and expression):
        raise ValueError("Give a name and a regular expression, as in digits=[0-9]+")
    return name, expression


def checked(patterns: Iterable[tuple[str, str]]) -> Patterns:
    """Raises a ValueError that says what is wrong with the first bad pattern."""
    found: dict[str, str] = {}
    for typed, expression in patterns:
        if not (name := " ".join(typed.split())):
            raise ValueError("Give each pattern a name")
        if name in found:
            raise ValueError(f"Two patterns are named “{name}”. Rename one")
        if len(found) == MOST_PATTERNS:
            raise ValueError(f"Use at most {MOST_PATTERNS} patterns")
        try:
            _compiled(expression)
        except ValueError as fault:
            raise ValueError(f"The pattern “{name[:40]}” cannot be used. {fault}") from None
        found[name] = expression
    return tuple(found.items())


@lru_cache(maxsize=2 * MOST_PATTERNS)
def _compiled(expression: str) -> "regex.Pattern[str]":
    import regex

    if not expression:
        raise ValueError("Give it a regular expression, such as [0-9]+")
    if len(expression) > _LONGEST or "\n" in expression:
        raise ValueError(f"Write it on one line, in at most {_LONGEST:,} characters")
    if _copies(expression) > _MOST_COPIES:
        raise ValueError("It repeats too much. Use smaller counts, or fewer repeated groups")
    try:
        return regex.compile(expression, cache_pattern=False)
    except regex.error as error:
        raise ValueError(
            f"It is not a valid regular expression: {error}. To match a sign such as "
            "( or * itself, put a backslash before it"
        ) from None
    except Exception:  # Deep nesting and contradictory flags raise errors of several other kinds.
        raise ValueError("It is not a valid regular expression") from None


def _copies(expression: str) -> int:
    """At most how often compiling, which has no timeout, writes out a part of the expression.

    Any repeated group might be inside any other, so their counts are multiplied.
    """
    repeats = _REPEAT.findall("".join(expression.split()))
    copies = [(group, int(least or 1) + 1) for group, least in repeats]
    innermost = max((count for group, count in copies if not group), default=1)
    return innermost * math.prod(count for group, count in copies if group)


class Searcher:
    """Searches text after text, and refuses when one text or all of them take too long."""

    def __init__(self) -> None:
        self._seconds_left = SPARE_SECONDS
        self._microseconds: Counter[str] = Counter()

    def matches(self, name: str, expression: str, text: str) -> list[tuple[int, int]]:
        """Where each match starts and ends."""
        pattern, began = _compiled(expression), thread_time()
        try:
            found = [match.span() for match in pattern.finditer(text, timeout=SECONDS_FOR_A_TEXT)]
        except (TimeoutError, MemoryError):
            raise _too_slow(name, "one of the texts") from None
        seconds = thread_time() - began
        self._microseconds[name] += round(seconds * 1e6)
        self._seconds_left += _SECONDS_PER_SEARCH + _SECONDS_PER_CHARACTER * len(text) - seconds
        if self._seconds_left < 0:
            raise _too_slow(self._microseconds.most_common(1)[0][0], "these texts")
        return found


def _too_slow(name: str, texts: str) -> Refusal:
    return Refusal(
        f"The pattern “{name[:40]}” was stopped, because it takes too long on {texts}. Simplify "
        "it or remove it. A common cause is a repeat inside another repeat, as in (\\w+ ?)+."
    )
