"""Orange's tables, whose header has three rows: names, types and roles."""

import re
from dataclasses import replace
from typing import NamedTuple

from explorer.reading.decoding import with_newlines
from explorer.reading.file import File
from explorer.reading.formats import delimited
from explorer.reading.table import ABOVE_HEADER, ROWS_A_SLICE, Table
from explorer.work import Progress, Work

_TEXT_TYPES = {"s", "string", "text"}
_TYPES = _TEXT_TYPES | {"d", "c", "t", "discrete", "continuous", "time"}
_ROLES = re.compile(r"((class|meta|ignore|weight|[cmiw]|\w+=\S*)(\s+|$))+")
_MISSING = {"?", "~", ".", "nan", "NaN", "NAN", "NA", "na"}
_MOST_LINES = 25


class _Header(NamedTuple):
    separator: str
    places: tuple[int, int, int]
    """The indices of the lines of names, types and roles."""
    types: list[str]
    roles: list[str]


def recognises(file: File) -> bool:
    return _header(file.opening.split("\n")[:_MOST_LINES]) is not None


def _header(lines: list[str]) -> _Header | None:
    filled = [place for place, line in enumerate(lines) if line.strip(" \t;,")]
    for names, middle, last in zip(filled, filled[1:], filled[2:], strict=False):
        separator = next((mark for mark in "\t;," if mark in lines[middle]), "\t")
        types, roles, next_line = (
            [cell.strip(' "') for cell in lines[place].lower().split(separator)]
            for place in (middle, last, middle + 1)
        )
        if "include=true" in roles and not _TYPES.isdisjoint(types):
            return _Header(separator, (names, middle, last), types, roles)
        if _TEXT_TYPES.isdisjoint(types):
            continue
        typed = sum(kind in _TYPES for kind in types)
        # A type may also be a list of the column's values.
        if (typed > 1 or "string" in types) and any(map(_ROLES.fullmatch, roles)):
            return _Header(separator, (names, middle, last), types, roles)
        if typed == len(types) > 1 and not any(next_line):
            return _Header(separator, (names, middle, middle + 1), types, next_line)
    return None


def read(file: File) -> Work[Table]:
    lines, notes = with_newlines(file.text).split("\n", _MOST_LINES), file.notes
    header = _header(lines[:_MOST_LINES])
    assert header is not None
    names, _, last = header.places
    titles = [at for at in range(names) if lines[at].strip() and not lines[at].startswith("```")]
    # These lines are emptied, not cut, so that line numbers stay true.
    emptied = [*titles, *range(names + 1, last + 1)]
    for place in emptied:
        lines[place] = ""
    file.text = "\n".join(lines)
    file.options = replace(file.options, separator=header.separator, header=True)
    table = yield from delimited.read(file)
    notes.forget(*(place + 1 for place in (names, *emptied)))
    for place in titles:
        notes.add(ABOVE_HEADER, place + 1)

    roles = dict(enumerate(cell.split() for cell in header.roles[: len(table.names)]))
    strings = [at for at, kind in enumerate(header.types) if kind in _TEXT_TYPES]
    if len(texts := [at for at in roles if "include=true" in roles[at]] or strings) == 1:
        table.text_column = texts[0]
    if len(classes := [at for at in roles if {"class", "c"} & set(roles[at])]) == 1:
        table.label_column = classes[0]
    for place, row in enumerate(table.rows):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Checking the cells of {table.source}", place / len(table.rows))
        if not _MISSING.isdisjoint(map(str.strip, row)):
            table.rows[place] = tuple(
                "" if cell.strip() in _MISSING and at not in strings else cell
                for at, cell in enumerate(row)
            )
    return table
