"""Delimited tables, and files of one text a line, as a raw table."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from explorer import limits
from explorer.errors import option
from explorer.files import unguard
from explorer.reading import clues, screening
from explorer.reading.layout import Layout, find_layout
from explorer.reading.options import ReadOptions
from explorer.reading.records import Dialect, cut
from explorer.reading.table import ROWS_A_SLICE, Notes, Row, Table, unnamed
from explorer.work import Progress, Work

PASTED = Path("Pasted text")
"""Stands for a file where the text comes from the clipboard."""

_CODE_FENCE = re.compile(r"```\w*\s*")
_SEPARATOR_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)


def read_delimited(
    text: str, path: Path, options: ReadOptions, notes: Notes, exported: bool
) -> Work[Table]:
    """In a file that we `exported`, nothing needs finding or tidying, whatever its texts hold."""
    exact = (
        exported and options.separator is None and False not in (options.quoting, options.header)
    )
    screening.check_line_lengths(text, path.name)
    if text.count(screening.line_end_of(text)) >= limits.TEXTS:
        yield from _check_count(text, path, options)
    lines = yield from split_lines(text, path.name, keep_ends=exact)
    if lines and (hint := _SEPARATOR_HINT.fullmatch(lines[0])):
        options = replace(options, separator=options.separator or hint[1])
        lines[0] = ""
        notes.add("names the separator, skipped.", 1)
    if lines and _CODE_FENCE.fullmatch(lines[0]):
        last = next(at for at in reversed(range(len(lines))) if lines[at].strip())
        if last and _CODE_FENCE.fullmatch(lines[last]):
            lines[0] = lines[last] = ""
            notes.add("a Markdown code fence, skipped.", 1, last + 1)
    if exact:
        options = replace(options, quoting=True)
        layout = Layout(Dialect(","), width=2, header=0, evidence=3.0)
    else:
        layout = yield from find_layout(_opening(lines), options, path.name)
    screening.check_columns(path.name, layout.width)
    yield from _check_contents(lines, layout, options, path)
    quoting = _quoting(layout, options, path)
    rows = yield from cut(lines, layout.dialect, quoting, path.name, notes)

    header = None if layout.header is None else rows[layout.header]
    names = column_names(header or ("",) * layout.width)
    table = Table(path.name, names, header is not None, [], [], notes, layout.dialect.separator)
    table.spaced = layout.dialect.spaced
    table.exported = exact
    yield from _keep_rows(table, rows, lines, layout)
    if header:
        note_unusual_header(header, notes, (layout.header or 0) + 1)
    elif layout.resembles and table.lines:
        notes.add(
            "this may be a header, but each line was read as one text. If the file is a table, "
            "use " + option("separator", layout.resembles) + " " + option("header", "yes") + ".",
            table.lines[0],
        )
    if exact:
        yield from _unguard(table)
    return table


def _quoting(layout: Layout, options: ReadOptions, path: Path) -> bool | None:
    if options.quoting is not None or layout.dialect.separator:
        return options.quoting
    # Only a spreadsheet's single column has quoting; in prose, quote marks are speech.
    from_spreadsheet = layout.header is not None or path.suffix.lower() in (".csv", ".tsv")
    return None if from_spreadsheet or path == PASTED else False


def _check_count(text: str, path: Path, options: ReadOptions) -> Work[None]:
    lines = _opening((yield from split_lines(text[:500_000], path.name, keep_ends=True)))
    layout = yield from find_layout(lines, options, path.name)
    above = [] if layout.header is None else lines[: layout.header + 1]
    headers = [re.escape(line.strip()) for line in above[-1:]]
    yield from screening.check_record_count(
        text,
        path.name,
        start=sum(map(len, above)),
        skipped="(?:" + "|".join([r"```\w*", "sep=.", *headers]) + r")(?![^\r\n])",
        quoted=None if _quoting(layout, options, path) is False else layout.dialect,
    )


def _check_contents(
    lines: list[str], layout: Layout, options: ReadOptions, path: Path
) -> Work[None]:
    """Refuse a long text or too many classes early, where reading the whole would take long."""
    if len(lines) < 10 * limits.CLASSES:
        return
    if not layout.dialect.separator:
        longest = max(lines, key=len)
        # Its quote marks may not be part of the text.
        if len(longest.replace('"', "").strip()) > limits.TEXT_CHARACTERS:
            raise screening.too_long(f"{path.name}, line {lines.index(longest) + 1}")
    elif layout.header is not None:
        yield from screening.check_named_columns(
            lines, layout.header, layout.dialect, options, path.name
        )


def note_unusual_header(header: Row, notes: Notes, line: int) -> None:
    if not any(clues.is_among(name, clues.TEXT_NAMES) for name in header):
        notes.add("taken as the header. If it is a text, use " + option("header", "no") + ".", line)


def split_lines(text: str, source: str, keep_ends: bool) -> Work[list[str]]:
    """Only CR and LF end a line: `splitlines` would also cut at U+0085 and U+2028."""
    lines: list[str] = []
    start = 0
    while start < len(text):
        yield Progress(f"Reading {source}", 0.0)
        found = screening.LINE_END.search(text, start + 200_000)
        end = found.end() if found else len(text)
        lines += io.StringIO(text[start:end], newline="" if keep_ends else None)
        start = end
        if len(lines) > 20 * limits.TEXTS:
            raise screening.too_many_texts(source)
    return lines


def _opening(lines: list[str]) -> list[str]:
    """The first lines: enough to show the layout, and few enough to try each separator."""
    characters = count = 0
    for place, line in enumerate(lines[:10_000]):
        characters += len(line)
        count += not line.isspace()
        if count > 300 or characters > (200_000 if count > 30 else 2 * limits.LINE_CHARACTERS):
            return lines[:place]
    return lines[:10_000]


def column_names(header: Iterable[str]) -> Row:
    return tuple(name.strip() or unnamed(column) for column, name in enumerate(header))


def _keep_rows(table: Table, rows: list[Row], lines: list[str], layout: Layout) -> Work[None]:
    """Put into `table` the rows that hold data, and note the others."""
    top = -1 if layout.header is None else layout.header
    header = None if table.exported or top < 0 else rows[top]
    speech = f'"{table.separator} '
    for place, row in enumerate(rows):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Sorting the rows of {table.source}", place / len(rows))
            if len(table.rows) > limits.TEXTS:
                raise screening.too_many_texts(table.source)
        if not row or not lines[place] or place == top:
            continue
        if table.keeps(row, place + 1, header, above=place < top):
            one_line = rows[place + 1 : place + 2] != [()]
            if len(row) > len(table.names) and one_line and speech in lines[place]:
                # As in: "Fresh", they said. These quote marks enclose no cell.
                row = row if layout.dialect.spaced else layout.dialect.split(lines[place])
            if len(table.names) == 1 and not one_line:
                table.notes.add(
                    "a quoted text runs on to the next line. If it should not, use "
                    + option("quoting", "no")
                    + ".",
                    place + 1,
                )
            table.rows.append(row)
            table.lines.append(place + 1)


def _unguard(table: Table) -> Work[None]:
    """Take off the apostrophes that our export puts before what looks like a formula."""
    table.names = tuple(map(unguard, table.names))
    for place, row in enumerate(table.rows):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Checking the cells of {table.source}", place / len(table.rows))
        if "'" in "".join(row):
            table.rows[place] = tuple(map(unguard, row))
