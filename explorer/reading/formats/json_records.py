"""JSON and JSON Lines: a record becomes a row, and a key a column."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from explorer import limits
from explorer.errors import Refusal, option
from explorer.reading import clues
from explorer.reading.bounds import check_cells, too_many_texts
from explorer.reading.decoding import with_newlines
from explorer.reading.file import File
from explorer.reading.formats import annotations, folders, grids
from explorer.reading.formats.delimited import column_names
from explorer.reading.options import AmbiguousFile
from explorer.reading.spellings import list_in
from explorer.reading.table import ROWS_A_SLICE, Notes, Row, Table, unnamed
from explorer.work import Progress, Work

_FENCE = re.compile(r"\s*```\w*[ \t]*\n")
_OPENING = re.compile(
    r"""\s*(\[\s*)*\{\s*"[^"\n]*"\s*:  # an object, or a list of them
    | \s*(\[\s*){1,2}("(\\.|[^"\\\n])*"|\d+(?=\s*,\s*"))\s*(,|\]\s*(,|\]|$))  # texts, or rows
    | \s*(\[\s*){4}""",
    re.VERBOSE,
)
_GAP = re.compile(r"[\s,\ufeff]*")
_COLON = re.compile(r"\s*:\s*")
_LIST_OF = re.compile(r"\[\s*([\[{])")
_WINDOW = 1_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")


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
        parser = _Parser(text, source, notes)
        records = parser.records()
        first = list(islice(records, 300))
        if len(first) == 1 and (inner := _records_within(first[0][1], source, notes)) is not None:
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
            rows = ((line, tuple(map(_cell, _fields(row).values()))) for line, row in records)
            return (yield from grids.table_of(rows, last, source, file.options, notes))
        return (yield from table_of_objects(records, last, file))
    except RecursionError:
        raise _too_deep(source) from None


def _too_deep(source: str) -> Refusal:
    return Refusal(
        f"{source} is nested too deeply, past the limit of {limits.NESTING} levels. "
        'Save one object a text, such as {"text": "Lovely", "label": "good"}.'
    )


class _Parser:
    """The library sees only a window of the text, so no value can swell unchecked."""

    def __init__(self, text: str, source: str, notes: Notes) -> None:
        self.text, self.source, self.notes = text, source, notes
        self.at = self.start = self.held = 0
        self.window = text[: 2 * _WINDOW]
        self.decode = json.JSONDecoder(strict=False).raw_decode

    def records(self) -> Iterator[tuple[int, Any]]:
        """The items of one outer list, or else each value in turn, after the line of each."""
        text, line, counted = self.text, 1, 0
        in_list = self._next() == "["
        in_list &= not re.compile(r"\[[^\[{\n][^\n]*\][ \t]*\n\s*\[").match(text, self.at)
        self.at, outermost = self.at + in_list, not in_list
        while mark := self._next():
            line, counted = line + text.count("\n", counted, self.at), self.at
            if in_list and mark == "]":
                in_list, self.at = False, self.at + 1
                continue
            try:
                if mark == "{" and outermost and self._is_large():
                    yield from ((line, record) for record in self._wrapped())
                else:
                    yield line, self._value()
                outermost = False
            except ValueError as error:
                where = text.count("\n", 0, self.start + getattr(error, "pos", 0)) + 1
                start = f", in the record that starts on line {line}" if where > line else ""
                cause = getattr(error, "msg", "a number is too long").removesuffix(" at")
                raise Refusal(
                    f"{self.source}, line {max(line, where)}, is not valid JSON{start}: {cause}. "
                    "Mend the line, or read the file as one text a line with "
                    + option("separator", "none")
                    + "."
                ) from None
        if in_list:
            raise Refusal(
                f"{self.source} ends before its list is closed, so it is cut short. Save it again."
            )

    def _next(self) -> str:
        self.at = gap.end() if (gap := _GAP.match(self.text, self.at)) else self.at
        return self.text[self.at : self.at + 1]

    def _value(self) -> Any:
        if self.at - self.start > _WINDOW:
            self.start, self.window = self.at, self.text[self.at : self.at + 2 * _WINDOW]
        try:
            value, end = self.decode(self.window, self.at - self.start)
        except ValueError:
            if self.start + len(self.window) == len(self.text):
                raise
            if self.text.startswith("[", self.at):
                return [self._held() for _ in self._keys()]
            if self.text.startswith("{", self.at):
                return {key: self._held() for key in self._keys()}
            self.start, self.window = 0, ""
            value, end = self.decode(self.text, self.at)
        self.at = self.start + end
        return value

    def _is_large(self) -> bool:
        try:
            self.decode(self.window, self.at)
        except ValueError:
            return len(self.window) < len(self.text)
        return False

    def _keys(self) -> Iterator[Any]:
        """Step to each value of a list or an object, for the caller to parse."""
        closer = "]" if self.text[self.at] == "[" else "}"
        self.at, count = self.at + 1, 0
        while self._next() != closer:
            key: object = count
            if closer == "}":
                key = str(self._value())
                if not (colon := _COLON.match(self.text, self.at)):
                    raise json.JSONDecodeError("Expecting ':'", "", self.at - self.start)
                self.at = colon.end()
            if (count := count + 1) > limits.TEXTS:
                raise too_many_texts(self.source)
            yield key
        self.at += 1

    def _held(self) -> Any:
        """A value that stays in memory beside others, and so counts towards the cells."""
        begin, held, value = self.at, self.held, self._value()
        if self.held == held:
            self.held += 1 + self.text.count(",", begin, self.at)
            check_cells(self.source, self.held - limits.TEXTS, 1)
        return value

    def _wrapped(self) -> Iterator[Any]:
        """The records in a large object's lists as they come; if it has none, the object."""
        rest, splits = {}, []
        for key in self._keys():
            opens, split = _LIST_OF.match(self.text, self.at), folders.split_named(key)
            if not opens or not (split or opens[1] == "{"):
                rest[key] = self._held()
                continue
            splits.append(split)
            if len(splits) > 1 and not all(splits):
                raise _several_lists(self.source)
            for _ in self._keys():
                yield _fields(self._value()) | {"split": split} if split else self._value()
        if not splits:
            yield rest
        for key in rest if splits else ():
            self.notes.add(f"“{_cell(key)}” is not a list of records, skipped.")


def _several_lists(source: str) -> Refusal:
    return Refusal(f"{source} holds several lists of records. Save one of them on its own.")


def _records_within(whole: object, source: str, notes: Notes) -> list[Any] | None:
    """The records of a file that is a single object, unless it is itself a record."""
    if not isinstance(whole, dict) or not whole or annotations.is_task(whole):
        return None
    if len(whole) > limits.TEXTS:
        raise too_many_texts(source)
    texts = [value for key, value in whole.items() if clues.is_among(key, clues.TEXT_NAMES)]
    if any(isinstance(value, str) for value in texts):
        return None
    values = list(whole.values())
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return [whole["columns"], *whole["data"]]
    parts = {key: value for key, value in whole.items() if isinstance(value, list | dict)}
    splits = {key: split for key in parts if (split := folders.split_named(key))}
    if len(splits) > 1 and all(
        key in splits or not _is_nested(value) for key, value in parts.items()
    ):
        for key in whole.keys() - splits.keys():
            notes.add(f"“{_cell(key)}” is not a split, skipped.")
        return [
            _fields(item) | {"split": split}
            for key, split in splits.items()
            for item in _records_within(parts[key], source, notes) or parts[key]
        ]
    tables = {
        key: value
        for key, value in whole.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    }
    if len(tables) == 1:
        ((key, records),) = tables.items()
        if len(whole) > 1:
            notes.add(f"only the list “{_cell(key)}” was read.")
        return records
    if tables:
        raise _several_lists(source)
    if all(isinstance(value, dict) for value in values):
        if not texts and not all(key.isdecimal() for key in values[0]):
            return [value | {"key": key} for key, value in whole.items()]
        # An object a column, as pandas writes it.
        keys = dict.fromkeys(key for column in values for key in column)
        check_cells(source, len(keys), len(whole))
        return [{name: column.get(key) for name, column in whole.items()} for key in keys]
    if all(isinstance(value, list) for value in values):
        if not texts and not any(clues.is_among(key, clues.LABEL_NAMES) for key in whole):
            notes.add("each list was taken as a class, named by its key.")
            return [{"text": text, "label": key} for key in whole for text in whole[key]]
        if len(set(map(len, values))) > 1:
            raise Refusal(f"The lists in {source} differ in length. Give each one entry a text.")
        return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)]
    raise AmbiguousFile(
        f'{source} holds no list of texts. Save one object a text, such as {{"text": "Lovely", '
        '"label": "good"}, or read it as one text a line with ' + option("separator", "none") + "."
    )


def _fields(record: object) -> dict[str, Any]:
    if isinstance(record, list):
        return {unnamed(column): value for column, value in enumerate(record)}
    return record if isinstance(record, dict) else {"text": record}


def table_of_objects(records: Iterator[tuple[int, Any]], last: int, file: File) -> Work[Table]:
    source, notes = file.name, file.notes
    table = Table(source, (), False, [], [], notes)
    keys: dict[str, int] = {}
    several: dict[int, bool] = {}

    def row_of(line: int, record: dict[str, Any]) -> tuple[int, Row]:
        if "data" in record and annotations.is_task(record):
            record = annotations.fields_of(record, notes, line)
        if not record.keys() <= keys.keys():
            keys.update({key: column for column, key in enumerate(keys | record)})
            table.names, table.has_header = column_names(map(_cell, keys)), True
            check_cells(source, len(table.rows), len(keys))
        for key, given in record.items():
            if isinstance(given, list | dict):
                value = annotations.chosen(key, given) if isinstance(given, dict) else given
                record[key], column = value, keys[key]
                table.nested.add(column)
                if isinstance(value, list):
                    # Labelling tools write a list even where a text can have only one label.
                    plural = len(value) > 1 or key.lower() == "labels"
                    several[column] = several.get(column) or plural or (value == [] != given)
                    if len(value) == 1 and _cell(value[0])[:1] not in "[{":
                        record[key] = value[0]
        return line, tuple(map(_cell, map(record.get, keys)))

    rows = (row_of(line, _fields(record)) for line, record in records)
    yield from grids.fill(table, rows, last)
    table.nested -= {column for column in several if not several[column]}
    for place, row in enumerate(table.rows):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Listing the labels of {source}", place / len(table.rows))
        if several or len(row) < len(keys):
            cells = [*row, *[""] * (len(keys) - len(row))]
            for column, plural in several.items():
                items = list_in(cells[column])
                if plural and items is None and cells[column]:
                    cells[column] = _cell([cells[column]])
                elif not plural and items and _is_nested(items):
                    table.nested.add(column)
                elif not plural and items is not None:
                    cells[column] = _cell(items[0]) if items else ""
            table.rows[place] = tuple(cells)
    table.exported = grids.begins_as_export(table.names) and keys.get("label") not in several
    if not any(clues.is_among(key, clues.LABEL_NAMES) for key in keys):
        table.label_column = keys.get("cats")
    annotations.apply_answers(table)
    return table


def _is_nested(values: list[Any] | dict[str, Any]) -> bool:
    return any(isinstance(value, list | dict) for value in values)


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list | dict):
        level = [value]
        for _ in range(limits.NESTING - 1):
            within = chain.from_iterable(
                it.values() if isinstance(it, dict) else it for it in level
            )
            if not (level := [item for item in within if isinstance(item, list | dict)]):
                break
        else:
            raise RecursionError
    cell = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can hold half of an emoji, which no encoding can save.
    return cell if cell.isascii() else _SURROGATE.sub("\ufffd", cell)
