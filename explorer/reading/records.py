"""Cutting lines into cells, so that a stray quote mark never swallows the rows after it."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from explorer import limits
from explorer.errors import Refusal, message
from explorer.reading import clues
from explorer.reading.table import ROWS_A_SLICE, Notes, Row
from explorer.work import Progress, Work

if TYPE_CHECKING:
    from _csv import Reader


@dataclass(frozen=True)
class Dialect:
    separator: str
    """Empty for one text per line."""
    spaced: bool = False
    """Whether a space follows each separator."""
    quote: str = '"'

    def reader(self, lines: Iterable[str]) -> "Reader":
        return csv.reader(
            lines,
            delimiter=self.separator or "\x1f",
            quotechar=self.quote,
            skipinitialspace=self.spaced,
            strict=True,
        )

    def split(self, line: str) -> Row:
        """A line's cells, with quote marks as ordinary characters."""
        return next(self.split_each([line]))

    def split_each(self, lines: Iterable[str]) -> Iterator[Row]:
        bare = map(str.rstrip, lines, repeat("\r\n"))
        if not self.separator:
            return zip(bare, strict=True)
        return map(tuple, map(str.split, bare, repeat(self.separator)))


class Quoted(NamedTuple):
    """A record that was read with quoting, from lines[start:end]."""

    cells: Row
    start: int
    end: int


@dataclass
class _Quoting:
    """What the lines so far show of the file's quote marks."""

    records: int = 0
    strays: int = 0
    width: int = 0
    """The commonest number of cells in a row."""
    needed: bool = False
    seen: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Some filled cells of each column."""


def cut(
    lines: Sequence[str],
    dialect: Dialect,
    quoting: bool | None,
    source: str,
    notes: Notes,
    keep: Callable[[int, list[Row]], Work[None]] | None = None,
) -> Work[list[Row]]:
    """One row per line. A line that continues the record above it gets the empty row, ().

    With `quoting` None, quote marks enclose cells wherever they do so properly, unless the
    file shows them to be part of the texts. `keep` gets each block of rows once it is settled,
    with the place of its first.
    """
    csv.field_size_limit(limits.FILE_BYTES)
    quoting = False if len(dialect.separator) > 1 else quoting
    rows: list[Row] = []
    shown, doomed_until, quote = _Quoting(), 0, dialect.quote
    # Making a reader takes longer than reading a line, so one serves all records of one line.
    fed: list[str] = []
    one_line = iter(()) if quoting is False else dialect.reader(iter(fed.pop, None))
    while (first := len(rows)) < len(lines):
        quoted: list[Quoted] = []
        block = lines[first : first + 10 * ROWS_A_SLICE]
        for start in range(0, len(block), ROWS_A_SLICE):
            yield Progress(f"Reading {source}", (first + start) / len(lines))
            rows += dialect.split_each(block[start : start + ROWS_A_SLICE])
        with_quotes = [at for at, line in enumerate(block, first) if quote in line]
        for count, start in enumerate(() if quoting is False else with_quotes, 1):
            if count % ROWS_A_SLICE == 0:
                yield Progress(f"Reading {source}", start / len(lines))
            if not rows[start]:
                continue
            fed.append(lines[start])
            cells: Row | None
            try:
                cells, end = tuple(next(one_line)), start + 1
            except (csv.Error, IndexError):
                # A quote opened among the lines of a failed record would fail at the same place.
                stop = start + 1 if start + 1 < doomed_until else len(lines)
                cells, end = _parse(lines, start, stop, dialect)
            if cells is None and quoting:
                raise Refusal(
                    message(
                        "{source}, line {line}: A quote mark is not closed at the end of its "
                        "cell. Correct the line, or use {--quoting no}.",
                        source=source,
                        line=start + 1,
                    )
                )
            if cells is None:
                doomed_until = max(doomed_until, end)
            if cells is not None and cells != rows[start]:
                quoted.append(Quoted(cells, start, end))
                rows[start] = cells
                if end > start + 1:
                    rows[start + 1 : end] = [()] * (end - start - 1)
            elif quote == '"':
                shown.strays += 1
        if quoting is None and quoted:
            _undo_false_quoting(rows, quoted, shown, lines, dialect, notes)
        if keep:
            yield from keep(first, rows[first:])
    return rows


def _parse(lines: Sequence[str], start: int, stop: int, dialect: Dialect) -> tuple[Row | None, int]:
    """The record that begins at `start` (None if its quoting is broken), and where it ends."""
    reader = dialect.reader(lines[index] for index in range(start, stop))
    try:
        return tuple(next(reader)), start + reader.line_num
    except csv.Error:
        # Typed files often have a space after the closing quote.
        separator = reader.dialect.delimiter
        tidied = re.sub(
            rf"{dialect.quote} +(?={re.escape(separator)}|[\r\n]|$)", dialect.quote, lines[start]
        )
        if tidied != lines[start] and (cells := _parse([tidied], 0, 1, dialect)[0]):
            return cells, start + 1
        return None, start + reader.line_num


def _undo_false_quoting(
    rows: list[Row],
    quoted: list[Quoted],
    shown: _Quoting,
    lines: Sequence[str],
    dialect: Dialect,
    notes: Notes,
) -> None:
    """Read again, literally, the records whose quote marks only happen to pair up."""
    if not shown.records:
        shown.width = Counter(map(len, filter(None, rows))).most_common(1)[0][0]
        for row in rows[:: max(1, len(rows) // ROWS_A_SLICE)]:
            for column, cell in enumerate(row):
                if cell.strip():
                    shown.seen[column].append(cell.strip())
    false: list[Quoted] = []
    for record in quoted:
        if record.end - record.start > 1:
            pieces = list(dialect.split_each(lines[record.start : record.end]))
            fit_better = {len(piece) for piece in pieces} == {shown.width} != {len(record.cells)}
            if fit_better or _are_rows(pieces, record.cells, shown.seen, dialect.spaced):
                false.append(record)
            else:
                shown.needed = True
        elif not shown.needed:
            divided = len(dialect.split(lines[record.start])) != len(record.cells)
            shown.needed = divided or dialect.quote in "".join(record.cells)
    shown.records += len(quoted)
    shown.strays += 2 * len(false)
    for record in false:
        notes.add(
            message(
                "A quote mark would join this row to the next ones, so it was kept as part of "
                "the text. To join the rows, use {--quoting yes}."
            ),
            record.start + 1,
        )
    # A program that quotes cells leaves no stray marks, and has some reason to quote.
    if not shown.needed and shown.strays >= shown.records:
        false = quoted
    for record in false:
        rows[record.start : record.end] = dialect.split_each(lines[record.start : record.end])


def _are_rows(pieces: list[Row], cells: Row, seen: dict[int, list[str]], spaced: bool) -> bool:
    """Whether the lines of one record are rows in their own right, with the usual labels."""
    whole = [piece for piece in pieces if len(piece) >= len(cells)]
    if len(whole) < 2:
        return False
    broken = next(column for column, cell in enumerate(cells) if "\n" in cell or "\r" in cell)
    trim = str.strip if spaced else str.rstrip
    others = [column for column in range(len(cells)) if column != broken]
    # Cells after the text are counted from the right, as the text may hold separators.
    found = {
        column: [trim(piece[column if column < broken else column - len(cells)]) for piece in whole]
        for column in others
    }
    if any(sum(value in seen[at] for value in values) > 1 for at, values in found.items()):
        return True
    if not (others and 2 < len(whole) == len(pieces) and _are_even(whole, len(cells))):
        return False
    # Even lines may still be prose: true rows would have the labels or numbers of the rest.
    return not any(
        clues.are_repeated(seen[at]) or clues.are_numbers(seen[at][1:]) > clues.are_numbers(values)
        for at, values in found.items()
    )


def _are_even(pieces: list[Row], width: int) -> bool:
    """Whether each line has just the table's cells, and no separator is a comma of prose."""
    return all(
        len(piece) == width and all(cell[:1].strip() for cell in piece[1:]) for piece in pieces
    )
