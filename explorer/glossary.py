"""The terms that the window and the manual explain, and how to find them in a line of text."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from explorer.bundled import RESOURCES


class GlossaryEntry(NamedTuple):
    term: str
    meaning: str
    formula: str
    example: str
    also: Sequence[str] = ()
    """Other ways in which the screen writes the term."""


@cache
def entries() -> list[GlossaryEntry]:
    tables = tomllib.loads((RESOURCES / "glossary.toml").read_text(encoding="utf-8"))
    return [GlossaryEntry(term, **tables[term]) for term in sorted(tables, key=str.casefold)]


def search(query: str) -> list[GlossaryEntry]:
    """The entries with `query` in their names, and then those with it in their meanings."""
    query = query.strip().casefold()
    named = [entry for entry in entries() if query in " ".join(_spellings(entry))]
    others = [entry for entry in entries() if entry not in named]
    return named + [entry for entry in others if query in entry.meaning.casefold()]


def terms_in(text: str) -> Iterator[tuple[range, GlossaryEntry]]:
    """Each term, with its place in `text`. "Hinge loss" is one term, and not also "loss"."""
    pattern, entry_of = _index()
    for found in pattern.finditer(text):
        if entry := entry_of.get(found[1].casefold()):
            yield range(*found.span()), entry


def _spellings(entry: GlossaryEntry) -> list[str]:
    return [name.casefold() for name in (entry.term, *entry.also)]


@cache
def _index() -> tuple[re.Pattern[str], dict[str, GlossaryEntry]]:
    entry_of = {name: entry for entry in entries() for name in _spellings(entry)}
    longest_first = "|".join(map(re.escape, sorted(entry_of, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)({longest_first})(?:e?s)?(?!\w)", re.IGNORECASE), entry_of
