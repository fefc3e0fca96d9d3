"""A model's predictions for files, with one row for each of their rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.corpus.corpus import matching_name
from explorer.experiment.model import Model
from explorer.features.other_columns import OtherColumns, cells_of
from explorer.files import AddRow, csv_rows, replacing
from explorer.reading.options import NO_COLUMN, ReadOptions
from explorer.reading.table import (
    ABOVE_HEADER,
    COUNTED_ONCE,
    EMPTY_ROW,
    NO_TEXT,
    Row,
    Table,
    unique_name,
    unnamed,
)
from explorer.work import Work, reported_as

if TYPE_CHECKING:
    from explorer.reading.columns import Columns
    from explorer.reading.reading import Reading

_CELLS_A_SLICE = 10_000
_ROWS_THAT_STAY = (EMPTY_ROW, NO_TEXT, COUNTED_ONCE)
"""How the reader's notes end when they are about rows that the predictions keep."""


def read_texts(paths: Sequence[Path], options: ReadOptions) -> "Work[Reading]":
    """Labels are not needed, so doubt about which column holds them must not stop the reading."""
    from explorer.reading.reading import read  # The app starts without it.

    return read(paths, replace(options, label_column=options.label_column or NO_COLUMN))


def notes_on(reading: "Reading") -> list[str]:
    return [note for note in reading.notes if not note.endswith(_ROWS_THAT_STAY)]


def predict_rows(
    model: Model, texts: Sequence[str], add: AddRow, cells: OtherColumns | None = None
) -> Work[None]:
    """Hand `add` a heading, then each text with its predicted labels and its probabilities.

    `cells` holds the file's other columns, which a model may have among its features.
    """
    needed = {name: cells_of(name, cells or {}) for name in model.vocabulary.settings.other_columns}
    names = _heading(model, ())
    add(names)
    size = _CELLS_A_SLICE // len(names) + 1
    for start in range(0, len(texts), size):
        some = texts[start : start + size]
        beside = {name: column[start : start + size] for name, column in needed.items()}
        scores = yield from reported_as(
            "Predicting", model.scores(some, beside), start / len(texts)
        )
        answers = zip(
            some, model.predict(scores), model.probabilities(scores).tolist(), strict=True
        )
        for text, labels, probabilities in answers:
            add([text, ", ".join(labels), *probabilities])


def predict_file(model: Model, reading: "Reading", add: AddRow) -> Work[None]:
    """`predict_rows`, with the files' other columns and their rows that have no text."""
    assert reading.rows is not None
    names, rows = _other_cells(reading.rows.tables)
    no_prediction = [""] * len(_heading(model, ()))
    has_heading = False

    def add_in_place(prediction: Iterable[str | float]) -> None:
        nonlocal has_heading
        if not has_heading:
            has_heading = True
            add(_heading(model, names))
            return
        for has_text, cells in rows:
            add([*(prediction if has_text else no_prediction), *cells])
            if has_text:
                return

    yield from predict_rows(model, reading.rows.texts, add_in_place, reading.rows.cells)
    for _, cells in rows:
        add([*no_prediction, *cells])


def write_predictions(model: Model, reading: "Reading", path: Path) -> Work[None]:
    with replacing(path) as temporary, csv_rows(temporary) as add:
        yield from predict_file(model, reading, add)


def _heading(model: Model, others: Iterable[str]) -> list[str]:
    names = dict.fromkeys(("text", "predicted"))
    for name in (*model.classes, *others):
        names[unique_name(name, names)] = None
    return list(names)


def _other_cells(
    tables: Sequence[tuple[Table, "Columns"]],
) -> tuple[list[str], Iterator[tuple[bool, list[str]]]]:
    """The other columns' names; and for each row, whether it has a text, and its other cells."""
    names: dict[str, tuple[()]] = {}
    places: list[dict[str, int]] = []
    for table, columns in tables:
        place_of: dict[str, int] = {}
        places.append(place_of)
        for at, name in enumerate(table.names):
            is_spare = name == unnamed(at) and not any(_cell(row, at) for row in table.rows)
            if not is_spare and (at != columns.text or columns.more_texts):
                place_of[unique_name(matching_name(name, names), place_of)] = at
        names |= dict.fromkeys(place_of, ())

    def rows() -> Iterator[tuple[bool, list[str]]]:
        for (table, columns), place_of in zip(tables, places, strict=True):
            for row in _with_empty_rows(table):
                texts = (_cell(row, at).strip() for at in (columns.text, *columns.more_texts))
                has_text = bool(row) and (columns.text is None or any(texts))
                yield has_text, [_cell(row, place_of.get(name)) for name in names]

    return list(names), rows()


def _cell(row: Row, at: int | None) -> str:
    return row[at] if at is not None and at < len(row) else ""


def _with_empty_rows(table: Table) -> Iterator[Row]:
    """The table's rows, and in their places the wholly empty ones that the reader left out."""
    noted = table.notes.lines
    empty = set(noted.get(EMPTY_ROW, ()))
    if table.delimited and len(table.names) == 1:
        # With one column, a blank line is an empty cell.
        taken = {line for lines in noted.values() for line in lines}
        for row, line in zip(table.rows, table.lines, strict=True):
            taken.update(range(line, line + 1 + "".join(row).count("\n")))
        header = {min(set(range(1, table.lines[0] + 1)) - taken, default=0)}
        empty |= set(range(1, table.lines[-1])) - taken - (header if table.has_header else set())
    if table.has_header:
        above = empty.union(noted.get(ABOVE_HEADER, ()))
        header_line = next(line for line in count(1) if line not in above)
        empty = {line for line in empty if line > header_line}
    waiting = sorted(empty, reverse=True)
    for row, line in zip(table.rows, table.lines, strict=True):
        while waiting and waiting[-1] < line:
            waiting.pop()
            yield ()
        yield row
    yield from [()] * len(waiting)
