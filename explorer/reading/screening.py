"""Refusing what is plainly past a limit by counting, which is far quicker than reading it.

A count that cannot be sure lets the file through: the reading checks every limit again.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from explorer import limits
from explorer.corpus.corpus import plain
from explorer.errors import Refusal
from explorer.reading import clues
from explorer.reading.bounds import check_cells as check_cells
from explorer.reading.bounds import check_columns as check_columns
from explorer.reading.bounds import too_long as too_long
from explorer.reading.bounds import too_many_texts as too_many_texts
from explorer.reading.options import ReadOptions
from explorer.reading.records import Dialect
from explorer.reading.spellings import commonest_spellings
from explorer.reading.table import ROWS_A_SLICE, Row
from explorer.work import Progress, Work

LINE_END = re.compile(r"\r\n?|\n")


def line_end_of(text: str) -> str:
    """The last character of the first line."""
    found = LINE_END.search(text, 0, limits.LINE_CHARACTERS)
    return found[0][-1] if found else "\n"


def check_line_lengths(text: str, source: str) -> None:
    start, most = 0, limits.LINE_CHARACTERS
    while len(text) - start > most:
        end = text.rfind("\n", start, start + most + 1)
        end = max(end, text.rfind("\r", max(start, end), start + most + 1))
        if end < 0:
            line = text.count(line_end_of(text), 0, start) + 1
            raise Refusal(
                f"{source}, line {line}, is longer than the limit of {most:,} characters a line, "
                f"and the limit of a text is {limits.TEXT_CHARACTERS:,}. Put each text on a line "
                "of its own."
            )
        start = end + 1


def check_record_count(
    text: str, source: str, *, start: int = 0, skipped: str = "", quoted: Dialect | None = None
) -> Work[None]:
    """Count the lines from `start` on, but for empty ones and those that begin as `skipped`, a
    pattern. With a `quoted` dialect, a line that ends inside a quoted cell runs on."""
    end = line_end_of(text)
    record = f"[^{end}]*+"
    if quoted and '"' in text:
        edges = re.escape(quoted.separator) + "\r\n"
        cell = rf'"(?<![^{edges} ]")[^"]*+(?:""[^"]*+)*+"(?![^{edges} ])'
        record = rf'[^"{end}]*+(?:(?:{cell}|")[^"{end}]*+)*+'
    marks = re.escape(quoted.separator) if quoted else ""
    empty = rf'[\s,;|"{marks}]*{end}' + (f"|(?:{skipped})[^{end}]*+{end}?" if skipped else "")
    one = rf"(?>(?:{empty})*)(?!\s*\Z){record}(?:{end}|\Z)"
    left = limits.TEXTS + 1
    while left:
        yield Progress(f"Counting the texts of {source}", start / len(text))
        some = min(left, ROWS_A_SLICE)
        if not (found := re.compile(f"(?>{one}){{{some}}}").match(text, start)):
            return
        start, left = found.end(), left - some
    raise too_many_texts(source)


def check_named_columns(
    lines: Sequence[str], top: int, dialect: Dialect, options: ReadOptions, source: str
) -> Work[None]:
    """The length of the texts and the number of classes, under a header at `lines[top]` that
    leaves no doubt of their columns."""
    rows = csv.reader(
        islice(lines, top, None),
        delimiter=dialect.separator,
        skipinitialspace=dialect.spaced,
        quoting=csv.QUOTE_NONE if options.quoting is False else csv.QUOTE_MINIMAL,
        strict=True,
    )
    seen: set[str] = set()
    try:
        names = tuple(next(rows))
        text = _named(names, options.text_column, clues.TEXT_NAMES[:1])
        label = _named(names, options.label_column, clues.LABEL_NAMES)
        for count, row in enumerate(rows if (text, label) != (None, None) else ()):
            if count % ROWS_A_SLICE == 0:
                yield Progress(f"Measuring {source}", (top + rows.line_num) / len(lines))
            if len(row) != len(names):
                continue
            cell = "" if text is None else row[text].strip()
            # Over several lines, it may be rows between two stray quote marks.
            if len(cell) > limits.TEXT_CHARACTERS and "\n" not in cell:
                raise too_long(f"{source}, line {top + rows.line_num}")
            if label is not None and row[label] not in seen:
                seen.add(row[label])
                if len(seen) % ROWS_A_SLICE == 0:
                    _check_classes(seen - {names[label]})
                if len(seen) > 5 * limits.CLASSES:
                    return
        if label is not None:
            _check_classes(seen - {names[label]})
    except csv.Error:
        return


def check_named_fields(text: str, start: int, options: ReadOptions, source: str) -> Work[None]:
    """Likewise for JSON objects with nothing nested in them, of which the first is at `start`."""
    decoder = json.JSONDecoder(strict=False)
    try:
        names = tuple(decoder.raw_decode(text, start)[0])
        if (column := _named(names, options.text_column, clues.TEXT_NAMES[:1])) is not None:
            yield Progress(f"Measuring {source}", 0.0)
            long = rf'"{re.escape(names[column])}"\s*:\s*(")[^"]{{{limits.TEXT_CHARACTERS}}}'
            for found in re.finditer(long, text):
                cell = decoder.raw_decode(text, found.start(1))[0]
                if len(cell.strip()) > limits.TEXT_CHARACTERS:
                    line = text.count(line_end_of(text), 0, found.start()) + 1
                    raise too_long(f"{source}, line {line}")
        if (column := _named(names, options.label_column, clues.LABEL_NAMES)) is not None:
            label = re.compile(rf'"{re.escape(names[column])}"\s*:\s*("[^"\\]*"|\d+(?=\s*[,}}]))')
            seen: set[str] = set()
            for at in range(0, len(text), 1_000_000):
                yield Progress(f"Measuring {source}", at / len(text))
                if new := set(label.findall(text, at, at + 1_000_000)) - seen:
                    seen |= new
                    _check_classes({cell.strip('"') for cell in seen})
                if len(seen) > 5 * limits.CLASSES:
                    return
    except ValueError:
        return


def _named(names: Row, given: str | None, usual: Sequence[set[str]]) -> int | None:
    ranks = usual if given is None else [{plain(given)}]
    found = [column for column, name in enumerate(names) if clues.is_among(name, ranks)]
    return found[0] if len(found) == 1 else None


def _check_classes(cells: set[str]) -> None:
    # A cell may also be a list of labels, or the end of a text that has a comma in it.
    if not any(cell.lstrip().startswith("[") for cell in cells):
        commonest_spellings(Counter(cell for cell in cells if cell[:1].strip()))
