"""JSON and JSON Lines: each record becomes a row, and each key becomes a column."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from explorer import limits
from explorer.errors import Refusal
from explorer.reading import clues
from explorer.reading.bounds import check_cells
from explorer.reading.decoding import with_newlines
from explorer.reading.file import File
from explorer.reading.formats import annotations, grids
from explorer.reading.formats.delimited import column_names
from explorer.reading.formats.json_parser import Parser
from explorer.reading.formats.json_shapes import records_within
from explorer.reading.formats.json_values import as_record, cell_of, is_nested
from explorer.reading.formats.token_lists import TokenLists
from explorer.reading.spellings import list_in
from explorer.reading.table import ROWS_A_SLICE, Row, Table
from explorer.work import Progress, Work

_FENCE = re.compile(r"\s*```\w*[ \t]*\n")
_OPENING = re.compile(
    r"""\s*(\[\s*)*\{\s*"[^"\n]*"\s*:  # an object, or a list of them
    | \s*(\[\s*){1,2}("(\\.|[^"\\\n])*"|\d+(?=\s*,\s*"))\s*(,|\]\s*(,|\]|$))  # texts, or rows
    | \s*(\[\s*){4}""",
    re.VERBOSE,
)


def recognises(file: File) -> bool:
    opening = file.opening
    fence = _FENCE.match(opening)
    named = file.suffix in (".json", ".jsonl", ".ndjson")
    return bool(
        _OPENING.match(opening, fence.end() if fence else 0)
        or (named and re.search(r'^[ \t]*[\[{]|\A\s*"[^\t\n,;]*"$', opening, re.MULTILINE))
    )


def read(file: File) -> Work[Table]:
    text, source, notes = with_newlines(file.text), file.name, file.notes
    if fence := _FENCE.match(text):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    try:
        parser = Parser(text, source, notes)
        records = parser.records()
        first = list(islice(records, 300))
        if len(first) == 1 and (inner := records_within(first[0][1], file)) is not None:
            notes.unit, first = "record", list(enumerate(inner, 1))
        elif len(first) > 1 and first[0][0] == first[1][0]:
            # Line numbers would not tell the records apart.
            notes.unit = "record"
        records = chain(first, records)
        if notes.unit == "record":
            records = enumerate((record for _, record in records), 1)
        # The opening records show about how many there are.
        last = max(1, len(first) * len(text) // max(1, parser.at))
        if first and all(isinstance(record, list) for _, record in first):
            rows = ((line, tuple(map(cell_of, as_record(row).values()))) for line, row in records)
            return (yield from grids.table_of(rows, last, source, file.options, notes))
        return (yield from table_of_objects(records, last, file))
    except RecursionError:
        raise _too_deep(source) from None


def _too_deep(source: str) -> Refusal:
    return Refusal(
        f"{source} is nested too deeply, past the limit of {limits.NESTING} levels. "
        'Save one object per text, such as {"text": "Lovely", "label": "good"}.'
    )


def table_of_objects(records: Iterator[tuple[int, Any]], last: int, file: File) -> Work[Table]:
    table = Table(file.name, (), False, [], [], file.notes)
    tasks, tokens, rows = annotations.Tasks(table), TokenLists(), _Rows(table)
    flat = ((line, tokens.joined(tasks.flat(as_record(record), line))) for line, record in records)
    yield from grids.fill(table, ((line, rows.row_of(record)) for line, record in flat), last)
    yield from rows.make_alike()
    columns = rows.columns
    table.exported = grids.begins_as_export(table.names) and columns.get("label") not in rows.lists
    if not any(clues.is_among(key, clues.LABEL_NAMES) for key in columns):
        table.label_column = columns.get("cats")
    annotations.apply_answers(table)
    tokens.declare_columns(table, columns, file.options)
    tasks.declare_labels(columns, file.options)
    return table


class _Rows:
    """Turns records into rows, and adds a column to the table for each new key."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns: dict[str, int] = {}
        self.lists: dict[int, bool] = {}
        """For each column that holds lists, whether a text can have several of their items."""

    def row_of(self, record: dict[str, Any]) -> Row:
        table, columns = self.table, self.columns
        if not record.keys() <= columns.keys():
            columns.update({key: column for column, key in enumerate(columns | record)})
            table.names, table.has_header = column_names(map(cell_of, columns)), True
            check_cells(table.source, len(table.rows), len(columns))
        for key, value in record.items():
            if isinstance(value, list | dict):
                record[key] = self._simplified(key, value)
        return tuple(map(cell_of, map(record.get, columns)))

    def _simplified(self, key: str, given: list[Any] | dict[str, Any]) -> object:
        value, column = annotations.chosen(key, given), self.columns[key]
        self.table.nested.add(column)
        if not isinstance(value, list):
            return value
        # Labelling tools write a list even where a text can have only one label.
        several = len(value) > 1 or key.lower() == "labels" or (value == [] != given)
        self.lists[column] = self.lists.get(column) or several
        return value[0] if len(value) == 1 and cell_of(value[0])[:1] not in "[{" else value

    def make_alike(self) -> Work[None]:
        """Give every row every column, and a column either lists or single values throughout."""
        table, width = self.table, len(self.columns)
        table.nested -= {column for column, several in self.lists.items() if not several}
        for place, row in enumerate(table.rows):
            if place % ROWS_A_SLICE == 0:
                yield Progress(f"Listing the labels of {table.source}", place / len(table.rows))
            if self.lists or len(row) < width:
                cells = [*row, *[""] * (width - len(row))]
                for column in self.lists:
                    cells[column] = self._like_its_column(cells[column], column)
                table.rows[place] = tuple(cells)

    def _like_its_column(self, cell: str, column: int) -> str:
        items = list_in(cell)
        if self.lists[column]:
            return cell_of([cell]) if cell and items is None else cell
        if items is None:
            return cell
        if is_nested(items):
            self.table.nested.add(column)
            return cell
        return cell_of(items[0]) if items else ""
