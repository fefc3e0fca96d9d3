"""A key: a file in a folder of texts that gives each file name its label."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from explorer.errors import Refusal
from explorer.reading import clues
from explorer.reading.bounds import check_cells
from explorer.reading.file import File
from explorer.reading.formats.grids import lines_of
from explorer.reading.sources import ByteSource
from explorer.reading.table import Row, Table, unique_name, unnamed
from explorer.work import Progress, Work

_MOST_FILES_TRIED = 12
_OPENING_LINES = 200


@dataclass
class Key:
    number: int
    """Files are numbered from 1, in the order of the folder."""
    header: Row
    """Empty if there is none. Like the rows, it leaves out the column of file names."""
    rows: list[tuple[int | None, Row]]
    """The number of the file that each row names, if there is such a file, and its other cells."""

    @property
    def has_named_labels(self) -> bool:
        return any(clues.hints_at(name, clues.LABEL_NAMES) for name in self.header)

    @property
    def names(self) -> Row:
        width = len(self.rows[0][1])
        return self.header or (("label",) if width == 1 else tuple(map(unnamed, range(width))))


def find(file: File, sources: list[ByteSource], texts: Collection[int]) -> Work[list[Key]]:
    """The keys among a folder's files. `texts` are the numbers of those that may be texts."""
    paths, keys = file.notes.names, []
    # A key is not named in the same pattern as the texts.
    patterns = [re.sub(r"\d+", "0", path) for path in paths]
    counts = Counter(patterns)
    tried = sorted(
        (number for number, source in enumerate(sources, 1) if counts[patterns[number - 1]] < 4),
        key=lambda number: (number in texts, not re.search("(?i)label|key", paths[number - 1])),
    )
    numbers = _numbers_by_name((number, paths[number - 1]) for number in texts) if tried else {}
    for number in tried[:_MOST_FILES_TRIED]:
        yield Progress(f"Looking for a file of labels in {file.name}", 0.0)
        try:
            text = (
                File(source, file.options).text if (source := sources[number - 1]).is_file else ""
            )
            layout = _layout(text, numbers, len(texts))
        except (Refusal, csv.Error):
            continue
        if layout:
            keys.append(_key(number, source.name, text, numbers, *layout))
    return keys


def _numbers_by_name(paths: Iterable[tuple[int, str]]) -> dict[str, int]:
    """Each way to name just one file: with or without its folders, and its extension."""
    found: dict[str, int] = {}
    for number, path in paths:
        for spelling in (path, path.removesuffix(PurePosixPath(path).suffix)):
            parts = spelling.split("/")
            for name in ("/".join(parts[start:]) for start in range(len(parts))):
                found[name] = number if found.get(name, number) == number else 0
    return {name: number for name, number in found.items() if number}


def _file_named(cell: str, numbers: dict[str, int]) -> int | None:
    path = cell.replace("\\", "/")
    name = path.rpartition("/")[2]
    return numbers.get(path) or numbers.get(name) or numbers.get(name.removesuffix(".txt"))


def _rows(lines: Iterable[str], separator: str) -> list[Row]:
    rows = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    return [tuple(map(str.strip, row)) for row in rows if any(row)]


def _layout(text: str, numbers: dict[str, int], texts: int) -> tuple[str, int] | None:
    """The separator and the column of file names, if most of the opening rows name a file."""
    opening = [*islice(lines_of(text), _OPENING_LINES)]
    for separator in "\t,;| ":
        rows = _rows(opening, separator)
        named: dict[int, set[int]] = {}
        for row in rows:
            for column, cell in enumerate(row[:50] if len(row) > 1 else ()):
                if number := _file_named(cell, numbers):
                    named.setdefault(column, set()).add(number)
        # A column that only counts the rows can match too, so names with letters come first.
        columns = [at for at in named if len(named[at]) > max(1, min(len(rows), texts) / 2)]
        if columns:
            return separator, min(
                columns, key=lambda at: clues.are_numbers(clues.filled(rows[1:], at))
            )
    return None


def _key(
    number: int, name: str, text: str, numbers: dict[str, int], separator: str, column: int
) -> Key:
    try:
        whole = [row for row in _rows(lines_of(text), separator) if column < len(row)]
    except csv.Error:
        raise Refusal(f"{name} lists the files, but is not valid CSV. Save it again.") from None
    rows = [(_file_named(row[column], numbers), row[:column] + row[column + 1 :]) for row in whole]
    if separator == " ":
        rows = [(file, (" ".join(cells),)) for file, cells in rows]
    (first_file, first), *rest = rows
    if first_file or not first or any(cells == first for _, cells in rest):
        return Key(number, (), rows)
    return Key(number, first, rest)


def add_labels(table: Table, keys: list[Key]) -> None:
    """Put the keys' columns in place of the second column, which has the names of the folders."""
    names = [*dict.fromkeys(name for key in keys for name in key.names)]
    check_cells(table.source, len(table.rows), len(names))
    given: dict[int, set[Row]] = {}
    for key in keys:
        table.notes.add("This file gives the other files their labels.", key.number)
        if missing := sum(file is None for file, _ in key.rows):
            remark = (
                f"Rows that do not name exactly one file in the folder were skipped ({missing:,} "
                "in all)."
            )
            table.notes.add(remark, key.number)
        for file, cells in key.rows:
            named = dict(zip(key.names, cells, strict=False))
            given.setdefault(file or 0, set()).add(tuple(named.get(name, "") for name in names))
    for place, (row, file) in enumerate(zip(table.rows, table.lines, strict=True)):
        found = given.get(file, set())
        if len(found) != 1:
            if found:
                remark = "A text is not labelled if its rows in the file of labels disagree."
            else:
                remark = "A text is not labelled if it has no row in the file of labels."
            table.notes.add(remark, file)
        cells = min(found) if len(found) == 1 else ("",) * len(names)
        table.rows[place] = (row[0], *cells, *row[2:])
    table.names = (
        "text",
        *(unique_name(name, {"text", *table.names[2:]}) for name in names),
        *table.names[2:],
    )
    table.exported, table.text_column = False, 0
    table.label_column = 1 if len(names) == 1 else None
