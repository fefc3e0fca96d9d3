"""Values that are already in rows and columns, as a raw table of strings."""

import datetime
import math
from collections.abc import Sequence
from itertools import islice

from explorer import limits
from explorer.reading.delimited import column_names, note_unusual_header
from explorer.reading.layout import find_header
from explorer.reading.options import ReadOptions
from explorer.reading.screening import too_many_texts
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
    rows: list[Row], lines: Sequence[int], source: str, options: ReadOptions, notes: Notes
) -> Work[Table]:
    """Find the header among `rows`, which are equally long, and keep the data below it."""
    places = list(islice((at for at, row in enumerate(rows) if "".join(row).strip()), 300))
    found = find_header([rows[place] for place in places], options) if places else None
    top = -1 if found is None else places[found]
    header = None if found is None else rows[top]
    names = column_names(header or ("",) * len(rows[0] if rows else ()))
    table = Table(source, names, header is not None, [], [], notes)
    table.exported = begins_as_export(names)
    for place, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Sorting the rows of {source}", place / len(rows))
            if len(table.rows) > limits.TEXTS:
                raise too_many_texts(source)
        if place == top:
            note_unusual_header(row, notes, line)
        elif table.keeps(row, line, header, above=place < top):
            table.rows.append(row)
            table.lines.append(line)
    return table
