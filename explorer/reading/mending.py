"""Bringing each row to its table's width, where a text was typed with separators in it."""

from collections import Counter

from explorer import limits
from explorer.errors import message
from explorer.reading import clues
from explorer.reading.bounds import check_cells
from explorer.reading.columns import Columns
from explorer.reading.options import AmbiguousFile
from explorer.reading.table import ROWS_A_SLICE, Row, Table, unnamed
from explorer.work import Progress, Work


def mend_rows(table: Table, columns: Columns) -> Work[None]:
    """Leave no row shorter than `table.names` was, and no filled cell without a name."""
    width = widest = len(table.names)
    missing = 0
    label = columns.label
    spellings: Counter[str] = Counter()
    if label is not None:
        for start in range(0, len(table.rows), 10 * ROWS_A_SLICE):
            yield Progress(f"Finding the labels of {table.source}", start / len(table.rows))
            rows = table.rows[start : start + 10 * ROWS_A_SLICE]
            spellings.update([row[label] for row in rows if len(row) == width])
    # Prose has a space after its commas. Where labels have none, that tells the two apart.
    tight = {cell for cell in spellings if cell[:1].strip()}
    spaced = sum(count for cell, count in spellings.items() if cell[:1] == " ")
    if table.spaced or any(
        count > max(2, spaced / 10) and cell[:1] == " " for cell, count in spellings.items()
    ):
        tight = set()
    ends_row = label == width - 1 and columns.text == width - 2 and table.separator in (",", ";")
    known = {cell.strip().casefold() for cell in tight or spellings} - {""}

    for start in range(0, len(table.rows), ROWS_A_SLICE):
        yield Progress(f"Checking the rows of {table.source}", start / len(table.rows))
        rows = table.rows[start : start + ROWS_A_SLICE]
        if not spaced and set(map(len, rows)) == {width}:
            continue
        for place, row in enumerate(rows, start):
            unlabelled = (
                ends_row and bool(tight) and len(row) >= width and _is_prose(row, width - 2, known)
            )
            if len(row) == width and not unlabelled:
                continue
            line = table.lines[place]
            if len(row) < width:
                if (missing := missing + width - len(row)) > limits.CELLS:
                    check_cells(table.source, len(table.rows), width)
                table.notes.add(
                    "In a row with too few cells, the missing cells are taken as empty.", line
                )
            elif columns.text is not None and (
                cuts := (
                    len(row) - width + 1
                    if unlabelled
                    else _cuts_in_text(row, table, columns, known, line)
                )
            ):
                end = columns.text + cuts + 1
                text = table.separator.join(row[columns.text : end])
                row = (*row[: columns.text], text, *row[end:])
                table.notes.add(
                    "A separator inside a text with no quote marks is kept as part of the text.",
                    line,
                )
            if "".join(row[width:]).strip():
                table.notes.add(
                    "In a row with too many cells, the last cells are kept as extra columns.", line
                )
                widest = max(widest, len(row))
                check_cells(table.source, len(table.rows), widest)
            table.rows[place] = row + ("",) * (width - len(row))
    table.names += tuple(map(unnamed, range(width, widest)))


def _is_prose(row: Row, text: int, known: set[str]) -> bool:
    """Whether all that follows the text's first cell is more text, with no label after it."""
    rest = row[text + 1 :]
    return (
        rest[-1].startswith(" ")
        and all(cell.startswith(" ") for cell in rest)
        and bool(rest[-1].strip())
        and rest[-1].strip().casefold() not in known
    )


def _cuts_in_text(row: Row, table: Table, columns: Columns, known: set[str], line: int) -> int:
    """How many of a long row's separators belong to its text."""
    assert columns.text is not None
    spare = len(row) - len(table.names)
    if columns.label is not None and columns.label > columns.text:
        for cuts in range(spare, -1, -1):
            if row[columns.label + cuts].strip().casefold() in known:
                return cuts
    pieces = row[columns.text + 1 : columns.text + 1 + spare]
    if all(piece.startswith(" ") for piece in pieces):
        return spare
    if not "".join(row[-spare:]).strip():
        return 0
    if columns.text == len(table.names) - 1 or clues.are_numbers([piece[:1] for piece in pieces]):
        return spare
    raise AmbiguousFile(
        message(
            "{source}, line {line}, has {cells} cells, but the table has {columns} columns. It "
            "is unclear which cells belong to the text. Put the text in double quotes, or check "
            "{--separator}.",
            source=table.source,
            line=line,
            cells=len(row),
            columns=len(table.names),
        )
    )
