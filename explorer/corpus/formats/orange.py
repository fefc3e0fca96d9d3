"""Orange's tables, whose header has three rows: names, types and roles."""

import re
from dataclasses import replace
from pathlib import Path

from explorer.corpus.delimited import read_delimited
from explorer.corpus.options import ReadOptions
from explorer.corpus.table import Notes, Table
from explorer.work import Work

_TEXT_TYPES = {"s", "string", "text"}
_TYPES = _TEXT_TYPES | {"d", "c", "t", "discrete", "continuous", "time", ""}
_ROLE = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=\S*")


def recognises(opening: str) -> bool:
    return _header(opening) is not None


def _header(opening: str) -> tuple[str, list[str], list[list[str]]] | None:
    """The separator, each column's type, and each column's roles."""
    lines = opening.lower().lstrip("\n").split("\n", 3)
    separator = next((mark for mark in "\t;," if mark in lines[0]), None)
    if len(lines) < 4 or separator is None:
        return None
    types, flags = ([cell.strip(' "') for cell in line.split(separator)] for line in lines[1:3])
    roles = [cell.split() for cell in flags]
    if _TEXT_TYPES.isdisjoint(types) or not all(
        _ROLE.fullmatch(role) for own in roles for role in own
    ):
        return None
    # A type may also be a list of the column's values.
    is_orange = any(roles) or (len(types) > 1 and _TYPES.issuperset(types) and all(types))
    return (separator, types, roles) if is_orange else None


def read(text: str, path: Path, options: ReadOptions, notes: Notes) -> Work[Table]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header = _header(text[:20_000])
    assert header is not None
    separator, types, roles = header
    blank = len(text) - len(text.lstrip("\n"))
    names, _, _, body = text[blank:].split("\n", 3)
    # The rows of types and roles are emptied, not cut, so that line numbers stay true.
    table = yield from read_delimited(
        "\n" * blank + f"{names}\n\n\n{body}",
        path,
        replace(options, separator=separator, header=True),
        notes,
        exported=False,
    )
    notes.forget(blank + 1, blank + 2, blank + 3)
    columns = range(len(table.names))
    classes = [at for at, own in zip(columns, roles, strict=False) if {"class", "c"} & set(own)]
    included = [at for at, own in zip(columns, roles, strict=False) if "include=true" in own]
    strings = [at for at, kind in zip(columns, types, strict=False) if kind in _TEXT_TYPES]
    if len(texts := included or strings) == 1:
        table.text_column = texts[0]
    if len(classes) == 1:
        table.label_column = classes[0]
    for place, row in enumerate(table.rows):
        if "?" in row:
            # Orange's mark for a missing value.
            table.rows[place] = tuple(
                "" if cell == "?" and at not in strings else cell for at, cell in enumerate(row)
            )
    return table
