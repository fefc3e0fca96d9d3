"""From a table's label cells to each row's labels. Each distinct cell is read once."""

from collections import Counter
from collections.abc import Collection
from operator import itemgetter
from typing import NamedTuple

from explorer import limits
from explorer.corpus.corpus import Labels, plain
from explorer.errors import Option, Refusal, message
from explorer.reading import clues, judge
from explorer.reading.columns import Columns
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions
from explorer.reading.spellings import JOINS, labels_in, list_in
from explorer.reading.table import ROWS_A_SLICE, Row, Table
from explorer.work import Progress, Work

MARK_NAMED = {name: mark for mark, name in JOINS.items()} | {NO_COLUMN: ""}


class Labelling(NamedTuple):
    labels: list[Labels]
    """One entry per row."""
    several: bool = False
    mark: str = ""
    """What joined the labels of a cell."""


def read_labels(
    table: Table, columns: Columns, options: ReadOptions, usual: str
) -> Work[Labelling]:
    """`usual` is the mark that joined the labels of the files before."""
    if columns.flags:
        return _from_flags(table, columns.flags)
    if columns.label is None:
        return Labelling([None] * len(table.rows))
    cells = list(map(itemgetter(columns.label), table.rows))
    counts = Counter(cells)
    filled = {cell.strip() for cell in counts} - {""}
    listed = options.label_separator != NO_COLUMN and _are_lists(table, columns.label, filled)
    mark = "" if listed else _given_mark(options, usual or None)
    mark = _find_mark(table, filled) if mark is None else mark
    meaning: dict[str, Labels] = {}
    sizes: Counter[str] = Counter()
    for at, (cell, count) in enumerate(counts.items()):
        if at % ROWS_A_SLICE == 0:
            yield Progress(f"Reading the labels of {table.source}", at / len(counts))
        meaning[cell] = labels_in(cell, listed, mark)
        for name in meaning[cell] or ():
            sizes[name] += count
    if fault := judge.implausible(sizes):
        advice = message(
            "{fault} Check the labels, and name their column with {--label-column}.", fault=fault
        )
        if options.label_column is None and not table.exported and len(sizes) <= limits.CLASSES:
            raise AmbiguousFile(
                message("{source}: {advice}", source=table.source, advice=advice),
                label_column=str(columns.label + 1),
            )
        table.notes.add(advice)
    several = listed or any(len(labels or ()) > 1 for labels in meaning.values())
    return Labelling(list(map(meaning.__getitem__, cells)), several, mark)


def _given_mark(options: ReadOptions, otherwise: str | None) -> str | None:
    if (given := options.label_separator) is None:
        return otherwise
    if len(mark := MARK_NAMED.get(given.lower(), given)) > 1:
        raise Refusal(
            message(
                "“{given}” cannot separate labels. Give {--label-separator} one character, or "
                "one of these: {names}.",
                given=given,
                names=", ".join(MARK_NAMED),
            )
        )
    return mark


def _are_lists(table: Table, column: int, cells: Collection[str]) -> bool:
    """Lists make texts multi-label however short they are."""
    lists = (list_in(cell) for cell in cells)
    if plain(table.names[column]) == "labels":
        # With nothing labelled yet, the name is all that our export has to show.
        return any(items is not None for items in lists) if cells else table.exported
    if table.exported and table.separator:
        return False
    every = not table.exported and all(list_in(cell) is not None for cell in cells)
    return bool(cells) and (every or any(len(items or ()) > 1 for items in lists))


def _find_mark(table: Table, cells: Collection[str]) -> str:
    some = sorted(cells)[:: 1 + len(cells) // 5_000]
    weights = {"": judge.AS_IT_STANDS} | {mark: judge.as_joined(some, mark) for mark in JOINS}
    name = JOINS[max(JOINS, key=weights.__getitem__)]
    advice = message(
        "A cell may hold several labels. If it does, use {separator}. If it does not, use "
        "{--label-separator none}.",
        separator=Option("label_separator", name),
    )
    if table.exported and table.separator:
        # Our export would have written a list.
        if weights[MARK_NAMED[name]]:
            table.notes.add(advice)
        return ""
    doubt = AmbiguousFile(
        message("{source}: {advice}", source=table.source, advice=advice), label_separator=name
    )
    if mark := judge.decide(weights, lambda _: doubt):
        table.notes.add(
            message(
                "A “{mark}” in a cell was taken to separate several labels. To read each cell as "
                "one label, use {--label-separator none}.",
                mark=mark,
            )
        )
    return mark


def _from_flags(table: Table, columns: tuple[int, ...]) -> Labelling:
    cells: list[Row] = list(map(itemgetter(*columns), table.rows))
    meaning: dict[Row, Labels] = {}
    for row in set(cells):
        flags = [clues.FLAGS.get(plain(cell)) for cell in row]
        if odd := [cell for cell in row if plain(cell) not in (*clues.FLAGS, *clues.WITHHELD, "")]:
            raise Refusal(
                message(
                    "{where}: “{cell}” is not 0 or 1. Correct the line, or choose other columns "
                    "with {--label-column}.",
                    where=table.where(table.lines[cells.index(row)]),
                    cell=odd[0][:40],
                )
            )
        names = tuple(table.names[at] for at, flag in zip(columns, flags, strict=True) if flag)
        meaning[row] = None if set(flags) == {None} else names
    several = any(labels is not None and len(labels) != 1 for labels in meaning.values())
    return Labelling(list(map(meaning.__getitem__, cells)), several)
