"""JSON and JSON Lines: a record becomes a row, and a key a column."""

import json
import re
from pathlib import Path
from typing import Any

from explorer import limits
from explorer.errors import Refusal, option
from explorer.reading import clues
from explorer.reading.decoding import with_newlines
from explorer.reading.delimited import column_names
from explorer.reading.formats import grids, label_studio
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.outline import PIECE, outlines
from explorer.reading.screening import check_cells, check_named_fields, too_many_texts
from explorer.reading.table import ROWS_A_SLICE, Notes, Table
from explorer.work import Progress, Work

_FENCE = re.compile(r"\s*```\w*[ \t]*\n")
_OPENING = re.compile(
    r"""\s*(\[\s*)*\{\s*"[^"\n]*"\s*:  # an object, or a list of them
    | \s*(\[\s*){1,2}("(\\.|[^"\\\n])*"|\d+(?=\s*,\s*"))\s*(,|\]\s*(,|\]|$))  # texts, or rows
    | \s*(\[\s*){4}""",
    re.VERBOSE,
)
_ROWS = re.compile(r"\s*\[(\s*\[|[^\[{\n]*\]\s*\[)")
_FIRST_OBJECT = re.compile(r"\s*(\[\s*)?(?=\{)")
_GAP = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognises(opening: str, path: Path) -> bool:
    fence = _FENCE.match(opening)
    named = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    return bool(
        _OPENING.match(opening, fence.end() if fence else 0)
        or (named and re.search(r'^[ \t]*[\[{]|\A\s*"[^\t\n,;]*"$', opening, re.MULTILINE))
    )


def read(text: str, source: str, options: ReadOptions, notes: Notes) -> Work[Table]:
    depth = yield from _check_size(text, source)
    first = _FIRST_OBJECT.match(text)
    if first and depth == 1 + bool(first[1]) and len(text) > 10 * limits.TEXT_CHARACTERS:
        yield from check_named_fields(text, first.end(), options, source)
    text = with_newlines(text)
    if fence := _FENCE.match(text):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    try:
        records, lines = yield from _parse(text, source)
        if len(records) == 1 and (inner := _records_within(records[0], source, notes)) is not None:
            records, lines = inner, []
        if len(set(lines[:2])) < min(2, len(records)):
            # Line numbers would not tell the records apart.
            notes.unit, lines = "record", list(range(1, len(records) + 1))
        if len(records) > limits.TEXTS + 1:
            raise too_many_texts(source)
        if records and all(isinstance(record, list) for record in records):
            width = max(map(len, records))
            check_cells(source, len(records), width)
            rows = [(*map(_cell, row), *[""] * (width - len(row))) for row in records]
            return (yield from grids.table_of(rows, lines, source, options, notes))
        return (yield from _table_of_objects(records, lines, source, notes))
    except RecursionError:
        raise _too_deep(source) from None


def _check_size(text: str, source: str) -> Work[int]:
    """Returns how deeply the text is nested."""
    depth = 0
    starts = range(0, len(text), PIECE)
    pieces = (text[start : start + PIECE].encode(errors="replace") for start in starts)
    # A list of rows may have a header besides its texts.
    most = limits.TEXTS + bool(_ROWS.match(text[:1000]))
    for start, outline in zip(starts, outlines(pieces), strict=False):
        yield Progress(f"Counting the texts of {source}", start / len(text))
        if (depth := outline.depth) > limits.NESTING:
            raise _too_deep(source)
        if max(outline.outermost, outline.longest) > most:
            raise too_many_texts(source)
        if outline.items - limits.TEXTS > limits.CELLS:
            raise Refusal(
                f"{source} has more values than the limit of {limits.CELLS:,} cells. "
                "Copy the texts and labels to a new file."
            )
    return depth


def _too_deep(source: str) -> Refusal:
    return Refusal(
        f"{source} is nested too deeply, past the limit of {limits.NESTING} levels. "
        'Save one object a text, such as {"text": "Lovely", "label": "good"}.'
    )


def _parse(text: str, source: str) -> Work[tuple[list[Any], list[int]]]:
    """The items of one outer list, or else each value in turn, with the line of each."""
    decoder = json.JSONDecoder(strict=False)
    records: list[Any] = []
    lines: list[int] = []
    at = _after_gap(text, 0)
    a_list_a_line = re.compile(r"\[[^\[{\n][^\n]*\][ \t]*\n\s*\[").match(text, at)
    in_list = text.startswith("[", at) and not a_list_a_line
    at += in_list
    line, counted = 1, 0
    while (at := _after_gap(text, at)) < len(text):
        if len(records) % ROWS_A_SLICE == 0:
            yield Progress(f"Reading {source}", at / len(text))
            if len(records) > limits.TEXTS:
                raise too_many_texts(source)
        line, counted = line + text.count("\n", counted, at), at
        if in_list and text[at] == "]":
            in_list, at = False, at + 1
            continue
        try:
            record, at = decoder.raw_decode(text, at)
        except ValueError as error:
            where = getattr(error, "lineno", line)
            start = f", in the record that starts on line {line}" if where != line else ""
            cause = getattr(error, "msg", "a number is too long").removesuffix(" at")
            raise Refusal(
                f"{source}, line {where}, is not valid JSON{start}: {cause}. Mend the line, or "
                "read the file as one text a line with " + option("separator", "none") + "."
            ) from None
        records.append(record)
        lines.append(line)
    if in_list:
        raise Refusal(
            f"{source} ends before its list is closed, so it is cut short. Save it again."
        )
    return records, lines


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _records_within(whole: object, source: str, notes: Notes) -> list[Any] | None:
    """The records of a file that is a single object, unless it is itself a record."""
    if not isinstance(whole, dict) or not whole or label_studio.is_task(whole):
        return None
    if len(whole) > limits.TEXTS:
        raise too_many_texts(source)
    texts = [value for key, value in whole.items() if clues.is_among(key, clues.TEXT_NAMES)]
    if any(isinstance(value, str) for value in texts):
        return None
    values = list(whole.values())
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return [whole["columns"], *whole["data"]]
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
        if not all(key.casefold() in clues.PART_NAMED for key in tables):
            raise Refusal(f"{source} holds several lists of records. Save one of them on its own.")
        return [_fields(item) | {"split": key} for key in tables for item in tables[key]]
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
    return record if isinstance(record, dict) else {"text": record}


def _table_of_objects(
    records: list[Any], lines: list[int], source: str, notes: Notes
) -> Work[Table]:
    keys: dict[str, str] = {}
    longest_list: dict[str, int] = {}
    for place, record in enumerate(records):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Finding the fields of {source}", place / len(records))
        record = _fields(record)
        if label_studio.is_task(record):
            record = label_studio.fields_of(record, notes, lines[place])
        records[place] = record
        for key, value in record.items():
            if key not in keys:
                keys[key] = _cell(key)
                check_cells(source, len(records), len(keys))
            if isinstance(value, list):
                longest_list[key] = max(longest_list.get(key, 0), len(value))
    # Labelling tools write a list even where a text can have only one label.
    single = {key for key, most in longest_list.items() if most < 2 and key.lower() != "labels"}
    table = Table(source, column_names(keys.values()), bool(keys), [], lines, notes)
    table.exported = grids.begins_as_export(table.names) and "label" not in longest_list
    for place, record in enumerate(records):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Reading the records of {source}", place / len(records))
        for key in longest_list:
            value = record.get(key)
            if key in single and isinstance(value, list) and not _is_nested(value):
                record[key] = value[0] if value else None
            elif key not in single and not isinstance(value, list) and _cell(value):
                record[key] = [value]
        table.rows.append(tuple(_cell(record.get(key)) for key in keys))
    for column, key in enumerate(keys):
        if any(isinstance(record.get(key), dict | list) for record in records[:ROWS_A_SLICE]):
            table.nested.add(column)
    return table


def _is_nested(values: list[Any]) -> bool:
    return any(isinstance(value, list | dict) for value in values)


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    cell = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can hold half of an emoji, which no encoding can save.
    return cell if cell.isascii() else _SURROGATE.sub("\ufffd", cell)
