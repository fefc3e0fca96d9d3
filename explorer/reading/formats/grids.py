"""Values that are already in rows and columns, as a raw table of strings."""

import datetime
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from explorer.reading.bounds import check_cells, check_size
from explorer.reading.formats.delimited import column_names, note_unusual_header
from explorer.reading.layout import find_header
from explorer.reading.options import ReadOptions
from explorer.reading.table import ROWS_A_SLICE, Notes, Row, Table
from explorer.work import Progress, Work


def as_cell(value: object) -> str:
    """A value as a spreadsheet shows it: 1, not 1.0."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def begins_as_export(names: Row) -> bool:
    return names[:2] in (("text", "label"), ("text", "labels"))


def table_of(
    rows: Iterator[tuple[int, Row]], last: int, source: str, options: ReadOptions, notes: Notes
) -> Work[Table]:
    """Keep the data below the header. Each row comes with its line, of which `last` is the last."""
    opening: list[tuple[int, Row]] = []
    places: list[int] = []
    for line, row in rows:
        places += [len(opening)] if "".join(row).strip() else []
        opening.append((line, row))
        check_cells(source, len(opening), len(row))
        if len(places) == 300:
            break
    width = max((len(row) for _, row in opening), default=0)
    check_cells(source, len(opening), width)
    padded = [(opening[place][1] + ("",) * width)[:width] for place in places]
    found = find_header(padded, options) if places else None
    top, header = (-1, None) if found is None else (places[found], padded[found])
    table = Table(source, column_names(header or ("",) * width), header is not None, [], [], notes)
    table.exported = begins_as_export(table.names)
    for place, (line, row) in enumerate(chain(opening, rows)):
        if place % ROWS_A_SLICE == 0:
            check_size(table)
            yield Progress(f"Reading {source}", min(1, line / last))
        if len(row) > width:
            table.names, width = column_names(table.names + ("",) * (len(row) - width)), len(row)
            check_size(table)
        row += ("",) * (width - len(row))
        if place == top:
            note_unusual_header(row, notes, line)
        elif table.keeps(row, line, header, above=place < top):
            table.rows.append(row)
            table.lines.append(line)
    check_size(table)
    return table


def fill(table: Table, rows: Iterable[tuple[int, Row]], last: int) -> Work[None]:
    """Add about `last` rows, each after its line, and stop at the first slice past a limit."""
    for place, (line, row) in enumerate(rows):
        table.rows.append(row)
        table.lines.append(line)
        if place % ROWS_A_SLICE == 0:
            check_size(table)
            yield Progress(f"Reading {table.source}", min(1, place / last))
    check_size(table)


def lines_of(text: str) -> Iterator[str]:
    """Only CR and LF end a line: `splitlines` would also cut at U+0085 and U+2028."""
    return (found[1] for found in re.finditer(r"(?!\Z)([^\r\n]*+)(?:\r\n?|\n|\Z)", text))
