"""Cutting lines into cells, so that a stray quote mark never swallows the rows after it."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer import limits
from explorer.errors import Refusal, option
from explorer.reading.table import ROWS_A_SLICE, Notes, Row
from explorer.work import Progress, Work


@dataclass(frozen=True)
class Dialect:
    separator: str
    """Empty for one text a line."""
    spaced: bool = False
    """Whether a space follows each separator."""

    def split(self, line: str) -> Row:
        """A line's cells, with quote marks as ordinary characters."""
        line = line.rstrip("\r\n")
        return tuple(line.split(self.separator)) if self.separator else (line,)


class Quoted(NamedTuple):
    """A record that was read with quoting, from lines[start:end]."""

    cells: Row
    start: int
    end: int


def cut(
    lines: Sequence[str], dialect: Dialect, quoting: bool | None, source: str, notes: Notes
) -> Work[list[Row]]:
    """One row a line. A line that continues the record above it gets the empty row, ().

    With `quoting` None, quote marks enclose cells wherever they do so properly, unless the
    file as a whole shows them to be part of the texts.
    """
    csv.field_size_limit(limits.FILE_BYTES)
    rows: list[Row] = []
    quoted: list[Quoted] = []
    strays: list[int] = []
    doomed_until = 0
    for start, line in enumerate(lines):
        if start % ROWS_A_SLICE == 0:
            yield Progress(f"Reading {source}", start / len(lines))
        if start < len(rows):
            continue
        rows.append(dialect.split(line))
        if quoting is False or '"' not in line:
            continue
        # A quote opened among the lines of a failed record would fail at the same place.
        stop = start + 1 if start + 1 < doomed_until else len(lines)
        cells, end = _parse(lines, start, stop, dialect)
        if cells is None and quoting:
            raise Refusal(
                f"{source}, line {start + 1}: a quote mark is not closed at the end of its cell. "
                "Mend the line, or use " + option("quoting", "no") + "."
            )
        if cells is None:
            doomed_until = max(doomed_until, end)
        if cells is None or cells == rows[start]:
            strays.append(start + 1)
        else:
            quoted.append(Quoted(cells, start, end))
            rows[start:] = [cells, *[()] * (end - start - 1)]
    if quoting is None:
        yield from _undo_false_quoting(rows, quoted, len(strays), lines, dialect, notes)
    return rows


def _parse(lines: Sequence[str], start: int, stop: int, dialect: Dialect) -> tuple[Row | None, int]:
    """The record that begins at `start` (None if its quoting is broken), and where it ends."""
    separator = dialect.separator or "\x1f"
    following = (lines[index] for index in range(start, stop))
    reader = csv.reader(
        following, delimiter=separator, skipinitialspace=dialect.spaced, strict=True
    )
    try:
        return tuple(next(reader)), start + reader.line_num
    except csv.Error:
        # Typed files often have a space after the closing quote.
        tidied = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|$)', '"', lines[start])
        if tidied != lines[start] and (cells := _parse([tidied], 0, 1, dialect)[0]):
            return cells, start + 1
        return None, start + reader.line_num


def _undo_false_quoting(
    rows: list[Row],
    quoted: list[Quoted],
    strays: int,
    lines: Sequence[str],
    dialect: Dialect,
    notes: Notes,
) -> Work[None]:
    """Read again, literally, the records whose quote marks only happen to pair up."""
    spread = rows[:: max(1, len(rows) // ROWS_A_SLICE)]
    seen: dict[int, set[str]] = defaultdict(set)
    for row in spread:
        for column, cell in enumerate(row):
            if cell.strip():
                seen[column].add(cell.strip())
    false: list[Quoted] = []
    needed = False
    for count, record in enumerate(quoted):
        if count % ROWS_A_SLICE == 0:
            yield Progress("Checking quote marks", count / len(quoted))
        pieces = [dialect.split(line) for line in lines[record.start : record.end]]
        if len(pieces) > 1 and _are_rows(pieces, record.cells, seen, dialect.spaced):
            false.append(record)
        else:
            needed = needed or len(pieces) > 1 or len(pieces[0]) != len(record.cells)
            needed = needed or any('"' in cell for cell in record.cells)
    for record in false:
        notes.add(
            "a quote mark would join this row to the next ones, so it was kept as part of the "
            "text. To join them, use " + option("quoting", "yes") + ".",
            record.start + 1,
        )
    # A program that quotes cells leaves no stray marks, and has some reason to quote.
    if not needed and strays + 2 * len(false) >= len(quoted):
        false = quoted
    for record in false:
        rows[record.start : record.end] = map(dialect.split, lines[record.start : record.end])


def _are_rows(pieces: list[Row], cells: Row, seen: dict[int, set[str]], spaced: bool) -> bool:
    """Whether the lines of one record are rows in their own right, with the usual labels."""
    broken = next(column for column, cell in enumerate(cells) if "\n" in cell or "\r" in cell)
    whole = [piece for piece in pieces if len(piece) >= len(cells)]
    trim = str.strip if spaced else str.rstrip
    for column in range(len(cells)):
        # Cells after the text are counted from the right, as the text may hold separators.
        place = column if column < broken else column - len(cells)
        if column != broken and sum(trim(piece[place]) in seen[column] for piece in whole) > 1:
            return True
    return len(cells) > 1 and 2 < len(whole) == len(pieces) and _are_even(whole, len(cells))


def _are_even(pieces: list[Row], width: int) -> bool:
    """Whether each line has just the table's cells, and no separator is a comma of prose."""
    return all(
        len(piece) == width and all(cell[:1].strip() for cell in piece[1:]) for piece in pieces
    )
