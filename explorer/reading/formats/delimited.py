"""Delimited tables, and files of one text per line, as a raw table."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from explorer import limits
from explorer.errors import Option, Refusal, message
from explorer.files import unguard
from explorer.reading import clues
from explorer.reading.bounds import check_columns, check_size, too_many_texts
from explorer.reading.file import File
from explorer.reading.layout import Layout, find_layout
from explorer.reading.options import ReadOptions
from explorer.reading.records import Dialect, cut
from explorer.reading.table import ROWS_A_SLICE, Notes, Row, Table, unnamed
from explorer.work import Progress, Work, finish

PASTED = Path("Pasted text")
"""Stands for a file where the text comes from the clipboard."""

_LINE_END = re.compile(r"\r\n?|\n")
_CODE_FENCE = re.compile(r"```\w*\s*")
_SEPARATOR_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)


def recognises(file: File) -> bool:
    """Any text can be read in this way."""
    return True


def read(file: File) -> Work[Table]:
    """In a file that we exported, nothing needs finding or tidying, whatever its texts hold."""
    path, options, notes = file.source.path, file.options, file.notes
    exact = (
        file.exported
        and options.separator is None
        and options.quoting in (None, True)
        and options.header is not False
    )
    lines = yield from split_lines(file.text, path.name, keep_ends=exact)
    del file.text  # With one emoji in it, the whole text takes four bytes for each character.
    if lines and (hint := _SEPARATOR_HINT.fullmatch(lines[0])):
        options = replace(options, separator=options.separator or hint[1])
        lines[0] = ""
        notes.add("The line only names the separator, so it was skipped.", 1)
    if lines and _CODE_FENCE.fullmatch(lines[0]):
        last = next(at for at in reversed(range(len(lines))) if lines[at].strip())
        if last and _CODE_FENCE.fullmatch(lines[last]):
            lines[0] = lines[last] = ""
            notes.add("These lines are a Markdown code fence, so they were skipped.", 1, last + 1)
    if exact:
        options = replace(options, quoting=True)
        layout = Layout(Dialect(","), width=2, header=0, evidence=3.0)
    else:
        layout = yield from find_layout(_opening(lines), options, path.name)
    check_columns(path.name, layout.width)
    names = column_names(layout.names or ("",) * layout.width)
    header = layout.names
    if exact:
        header = finish(cut(_opening(lines), layout.dialect, None, "", Notes()))[0]
        names = column_names(header)
    table = Table(path.name, names, header is not None, [], [], notes, layout.dialect.separator)
    table.spaced, table.exported, table.delimited = layout.dialect.spaced, exact, True
    quoting = _quoting(layout, options, path)
    keep = partial(_keep_rows, table, lines, layout)
    yield from cut(lines, layout.dialect, quoting, path.name, notes, keep)
    if header:
        note_unusual_header(header, notes, (layout.header or 0) + 1)
    elif layout.resembles and table.lines:
        notes.add(
            message(
                "This line may be a header, but each line was read as one text. If the file is a "
                "table, use {separator} and {--header yes}.",
                separator=Option("separator", layout.resembles),
            ),
            table.lines[0],
        )
    if exact:
        yield from _unguard(table)
    return table


def _quoting(layout: Layout, options: ReadOptions, path: Path) -> bool | None:
    if options.quoting is not None or layout.dialect.separator:
        # An apostrophe may begin any text, so single quoting is never strict.
        return None if options.quoting == "single" else options.quoting
    # Only a spreadsheet's single column has quoting; in prose, quote marks are speech.
    from_spreadsheet = layout.header is not None or path.suffix.lower() in (".csv", ".tsv")
    return None if from_spreadsheet or path == PASTED else False


def note_unusual_header(header: Row, notes: Notes, line: int) -> None:
    if not any(clues.is_among(name, (*clues.TEXT_NAMES, {"label"})) for name in header):
        notes.add(
            message("The row was taken as the header. If it is a text, use {--header no}."), line
        )


def split_lines(text: str, source: str, keep_ends: bool) -> Work[list[str]]:
    """Only CR and LF end a line: `splitlines` would also cut at U+0085 and U+2028."""
    lines: list[str] = []
    start = 0
    while start < len(text):
        yield Progress(f"Reading {source}", 0.0)
        # A line that runs as far as `stop` is too long, wherever it ends.
        stop = start + 200_000 + limits.LINE_CHARACTERS + 2
        found = _LINE_END.search(text, start + 200_000, stop)
        end = found.end() if found else stop
        some = list(io.StringIO(text[start:end], newline="" if keep_ends else None))
        # Only the last can be longer than the piece that was aimed at.
        if len(some[-1].rstrip("\r\n")) > limits.LINE_CHARACTERS:
            raise Refusal(
                f"{source}, line {len(lines) + len(some)}, is longer than the limit of "
                f"{limits.LINE_CHARACTERS:,} characters per line. One text can have up to "
                f"{limits.TEXT_CHARACTERS:,} characters. Put each text on a line of its own."
            )
        lines += some
        start = end
        if len(lines) > 20 * limits.TEXTS:
            raise too_many_texts(source)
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


def _keep_rows(
    table: Table, lines: list[str], layout: Layout, first: int, rows: list[Row]
) -> Work[None]:
    """Put into `table` the rows that hold data, and note the others."""
    yield Progress(f"Reading {table.source}", (first + len(rows)) / len(lines))
    if (
        first > (layout.header or 0)
        and set(map(len, rows)) == {len(table.names)}
        and layout.names not in rows
        and all(map(str.strip, map("".join, rows)))
    ):
        # As in most of any large file, there is nothing to skip or to note.
        table.rows += rows
        table.lines += range(first + 1, first + 1 + len(rows))
    else:
        yield from _keep_one_by_one(table, lines, layout, first, rows)
    lines[first : first + len(rows)] = [""] * len(rows)  # Or the whole file would be held twice.
    check_size(table)


def _keep_one_by_one(
    table: Table, lines: list[str], layout: Layout, first: int, rows: list[Row]
) -> Work[None]:
    top = -1 if layout.header is None else layout.header
    speech, width = f'"{table.separator} ', len(table.names)
    last = first + len(rows) - 1
    for place, row in enumerate(rows, first):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Reading {table.source}", (first + len(rows)) / len(lines))
        if not row or not lines[place] or place == top:
            continue
        if table.keeps(row, place + 1, layout.names, above=place < top):
            one_line = place == last or rows[place - first + 1] != ()
            if len(row) > width and one_line and speech in lines[place]:
                # As in: "Fresh", they said. These quote marks enclose no cell.
                row = row if layout.dialect.spaced else layout.dialect.split(lines[place])
            if width == 1 and not one_line:
                table.notes.add(
                    message(
                        "A text in quote marks continues on the next line. If the lines are "
                        "separate texts, use {--quoting no}."
                    ),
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
