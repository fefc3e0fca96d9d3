"""Collecting the texts, labels and other cells of each table, once its columns are chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import not_
from typing import Any

from explorer import limits
from explorer.corpus.corpus import Labels, Part, matching_name
from explorer.errors import message
from explorer.reading import clues
from explorer.reading.bounds import too_long
from explorer.reading.columns import Columns
from explorer.reading.labels import read_labels
from explorer.reading.mending import mend_rows
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions
from explorer.reading.table import NO_TEXT, ROWS_A_SLICE, Row, Table, unique_name, unnamed
from explorer.work import Progress, Work


@dataclass
class Gathered:
    """The rows so far. Each list has one entry for each text."""

    texts: list[str] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    parts: list[Part | None] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    sources: list[Table] = field(default_factory=list)
    """One entry for each file."""
    multi_label: bool = False
    mark: str = ""
    """What joined the labels of a cell."""
    features: tuple[str, ...] = ()

    def note(self, row: int, remark: str) -> None:
        self.tables[row].notes.add(remark, self.lines[row])

    def keep_only(self, rows: Sequence[int]) -> None:
        lists: list[list[Any]] = [self.texts, self.labels, self.parts, self.tables, self.lines]
        for values in (*lists, *self.columns.values()):
            values[:] = [values[row] for row in rows]


def gather(
    gathered: Gathered, table: Table, columns: Columns, options: ReadOptions, part: Part | None
) -> Work[None]:
    """Add a table's rows. `part` overrides a split."""
    _drop_total(table, columns)
    yield from mend_rows(table, columns)
    gathered.sources.append(table)
    before, others = len(gathered.texts), _other_columns(gathered, table, columns)
    kept = [(gathered.columns.setdefault(name, [""] * before), at) for name, at in others.items()]
    if before and bool(columns.numbers) != bool(gathered.features):
        raise AmbiguousFile(
            message(
                "{first} and {second} cannot be opened together, because one has texts and the "
                "other only numbers. Join their columns in one file, or check {--text-column}.",
                first=gathered.sources[0].source,
                second=table.source,
            )
        )
    every_label, several, gathered.mark = yield from read_labels(
        table, columns, options, gathered.mark
    )
    gathered.multi_label = gathered.multi_label or several
    numbers = {name: at for name, at in others.items() if at in columns.numbers}
    gathered.features = gathered.features or tuple(numbers)
    for start in range(0, len(table.rows), ROWS_A_SLICE):
        yield Progress(f"Gathering the texts of {table.source}", start / len(table.rows))
        some = slice(start, start + ROWS_A_SLICE)
        rows, lines, labels = table.rows[some], table.lines[some], every_label[some]
        texts = _texts_of(rows, columns, numbers)
        if not all(texts):
            table.notes.add(NO_TEXT, *compress(lines, map(not_, texts)))
            rows, lines = [*compress(rows, texts)], [*compress(lines, texts)]
            labels, texts = [*compress(labels, texts)], [*filter(None, texts)]
        if max(map(len, texts), default=0) > limits.TEXT_CHARACTERS:
            overlong = (len(text) > limits.TEXT_CHARACTERS for text in texts)
            raise too_long(table.where(next(compress(lines, overlong))))
        if columns.split is None or part is not None:
            gathered.parts += [part] * len(rows)
        else:
            for row, line in zip(rows, lines, strict=True):
                split = row[columns.split].strip()
                gathered.parts.append(_part_named(split, table, line) if split else None)
        gathered.texts += texts
        gathered.labels += labels
        gathered.tables += [table] * len(rows)
        gathered.lines += lines
        for cells, column in kept:
            cells += [row[column] if column < len(row) else "" for row in rows]
    if len(gathered.texts) == before:
        raise AmbiguousFile(
            message(
                "The text column of {source} is empty. Choose another column with {--text-column}.",
                source=table.source,
            )
        )
    _tidy_columns(gathered, before, others, numbers)


def _drop_total(table: Table, columns: Columns) -> None:
    """A spreadsheet may end in a row that adds the others up."""
    if table.exported or len(table.rows) < 3 or not clues.is_total(last := table.rows[-1]):
        return
    label = [] if columns.label is None else clues.filled([last], columns.label)
    is_usual = label and label[0] in clues.filled(table.rows[:-1], columns.label or 0)
    if len(table.names) > 1 and not is_usual:
        table.rows.pop()
        table.notes.add("The row holds totals, so it was skipped.", table.lines.pop())


def _other_columns(gathered: Gathered, table: Table, columns: Columns) -> dict[str, int]:
    """The columns that are kept beside the texts, by the names that they are kept under."""
    used = {columns.text, columns.label, columns.split, *columns.flags, *columns.more_texts}
    others: dict[str, int] = {}
    for column, name in enumerate(table.names):
        if column not in used:
            others[unique_name(matching_name(name, gathered.columns), others)] = column
    return others


def _texts_of(rows: list[Row], columns: Columns, numbers: dict[str, int]) -> list[str]:
    if (text := columns.text) is None:
        named = numbers.items()
        return [", ".join(f"{name} = {row[at].strip()}" for name, at in named) for row in rows]
    if columns.more_texts:
        joined = (text, *columns.more_texts)
        return [" ".join(filter(None, (row[at].strip() for at in joined))) for row in rows]
    return [row[text].strip() for row in rows]


def _tidy_columns(
    gathered: Gathered, first_row: int, others: dict[str, int], numbers: dict[str, int]
) -> None:
    for name in numbers:
        cells = gathered.columns[name]
        # Unless it may mark thousands, a comma in a number is its decimal point.
        if any(re.search(r",(?!\d{3}\b)", cell) for cell in cells):
            cells[first_row:] = [cell.replace(",", ".") for cell in cells[first_row:]]
    for name, column in others.items():
        # Spreadsheets often save empty columns beside the table.
        if name == unnamed(column) and not any(gathered.columns[name]):
            del gathered.columns[name]
    for cells in gathered.columns.values():
        cells.extend([""] * (len(gathered.texts) - len(cells)))


def _part_named(name: str, table: Table, line: int) -> Part:
    if (part := clues.PART_NAMED.get(name.casefold())) is None:
        raise AmbiguousFile(
            message(
                "{where}: The split “{name}” is not train, validation or test. Correct the line, "
                "or ignore the split column with {--split-column none}.",
                where=table.where(line),
                name=name[:40],
            ),
            split_column=NO_COLUMN,
        )
    return part
