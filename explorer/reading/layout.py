"""Finding a file's separator, header and width from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from explorer import limits
from explorer.corpus.corpus import plain
from explorer.errors import Refusal, message
from explorer.reading import clues
from explorer.reading.bounds import check_columns
from explorer.reading.options import NO_COLUMN, ReadOptions
from explorer.reading.records import Dialect, cut
from explorer.reading.table import Notes, Row
from explorer.work import Progress, Work, finish

SEPARATOR_NAMED = {
    "|||": "|||",
    ":::": ":::",
    "tab": "\t",
    "semicolon": ";",
    "pipe": "|",
    "comma": ",",
}
_OTHER_NAMES = {"\\t": "\t", "space": " ", "none": ""}
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    header: int | None
    """The index of the header's line. The lines above it are titles."""
    evidence: float
    """Above 2: a header with known names. Up to 1: the share of rows that fit. 0: no table."""
    resembles: str = ""
    """For one text per line: the name of a separator by which it might be a table after all."""
    names: Row | None = None
    """The header's cells."""


def find_layout(lines: Sequence[str], options: ReadOptions, source: str) -> Work[Layout]:
    if options.separator is not None:
        return _layout(lines, _separator_named(options.separator), options, source)
    layouts = []
    for separator in SEPARATOR_NAMED.values():
        yield Progress("Finding the separator", 0.0)
        layouts.append(_layout(lines, separator, options, source))
    # A tie goes to the separator that is rarer in prose.
    best = max(layouts, key=lambda layout: layout.evidence)
    if best.evidence:
        return best
    resembles = _resemblance(lines) if options.header is None else ""
    return replace(_layout(lines, "", options, source), resembles=resembles)


def _resemblance(lines: Sequence[str]) -> str:
    """The separator that cuts the first line into names, and is in most of the others."""
    first, *others = [line for line in lines if line.strip()] or [""]
    for name, separator in SEPARATOR_NAMED.items():
        cells = first.split(separator)
        # "Well, that was quick" is short too.
        bare = separator + " " not in first or all(len(cell.split()) == 1 for cell in cells)
        named = len(cells) > 1 and bare and all(_is_name(cell.strip()) for cell in cells)
        if named and sum(separator in line for line in others) > len(others) / 2:
            return name
    return ""


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= 3 and not cell.endswith((".", "!"))


def find_header(rows: list[Row], options: ReadOptions) -> int | None:
    """The header's place among rows that are already cut into cells, and equally long."""
    if options.header is False:
        return None
    width = len(rows[0])
    # A title is one cell, however many empty ones stand beside it.
    trimmed = [row[:1] if not any(row[1:]) else row for row in rows]
    header, _ = _named_header(trimmed, Dialect("\t" if width > 1 else ""), options)
    return _unnamed_header(rows, width, bool(options.header)) if header is None else header


def _separator_named(name: str) -> str:
    separator = (SEPARATOR_NAMED | _OTHER_NAMES).get(name.lower(), name)
    if (len(separator) > 1 and name not in SEPARATOR_NAMED) or separator in ('"', "\r", "\n"):
        raise Refusal(
            message(
                "“{name}” cannot be the separator. Give {--separator} one character, or one of "
                "these: tab, comma, semicolon, pipe, space, |||, ::: or none.",
                name=name,
            )
        )
    return separator


def _layout(lines: Sequence[str], separator: str, options: ReadOptions, source: str) -> Layout:
    having = [line for line in lines if separator and separator in line]
    for line in having:
        # Too long for one text, it can only be a row. In prose, a space follows the comma.
        if len(line) > limits.TEXT_CHARACTERS:
            bare = "".join(line.split('"')[::2])
            check_columns(source, bare.count(separator) - bare.count(separator + " "))
    spaced = sum(line.count(separator) == line.count(separator + " ") for line in having)
    dialect = Dialect(separator, spaced > 0.8 * len(having))
    if options.quoting == "single" or (options.quoting is None and _single(having, separator)):
        dialect = replace(dialect, quote="'")
    # The sample may end inside a quoted cell, which must not be refused.
    quoting = False if options.quoting is False else None
    every_row = finish(cut(lines, dialect, quoting, "", Notes()))
    places = [place for place, row in enumerate(every_row) if "".join(row).strip()]
    rows = [every_row[place] for place in places]
    if not rows:
        return Layout(dialect, 1, None, 0.0)
    tight = [_trim_quoted(every_row[place], lines[place], separator) for place in places]
    width, evidence = _shape(tight, dialect)
    header, names = _named_header(rows, dialect, options)
    if header is not None and len(rows[header]) > 1 and (names > 1 or evidence):
        evidence += 2
    if options.header is False:
        header = None
    elif header is None:
        header = _unnamed_header(rows, width, certain=bool(options.header))
    if header is None:
        return Layout(dialect, width, None, evidence)
    return Layout(dialect, len(rows[header]), places[header], evidence, names=rows[header])


def _single(lines: Sequence[str], separator: str) -> bool:
    """Whether single quote marks enclose cells: properly, and for a reason or everywhere."""
    text, mark = "\n".join(line.rstrip() for line in lines), re.escape(separator)
    start = rf"(?:^|(?<={mark})) ?"
    single, double = (
        re.findall(rf"{start}{quote}((?:[^{quote}]|{quote * 2})*+){quote}(?={mark}|$)", text, re.M)
        for quote in "'\""
    )
    opened = len(re.findall(rf"(?:^|(?<={mark}))'", text, re.M))
    needed = any("\n" not in cell and (separator in cell or "''" in cell) for cell in single)
    proper = len(single) > len(double) and len(single) >= 0.8 * opened
    return proper and (needed or len(single) >= max(3, len(lines) - 1))


def _trim_quoted(row: Row, line: str, separator: str) -> Row:
    """A space inside a cell's quote marks is not the space that follows a comma in prose."""
    if separator + '" ' not in line:
        return row
    written = {piece.split('"')[0].rstrip() for piece in line.split(separator + '"')[1:]}
    return tuple(
        cell.lstrip() if cell.split('"')[0].split("\n")[0].rstrip() in written else cell
        for cell in row
    )


def _shape(rows: list[Row], dialect: Dialect) -> tuple[int, float]:
    """The number of columns, and the share of rows that have several; 0 if they are prose."""
    divided = [row for row in rows if len(row) > 1]
    if dialect.separator != "\t" and not dialect.spaced:
        # In prose, a space follows the comma.
        divided = [tight for row in divided if len(tight := _rejoined(row, dialect)) > 1]
    if not divided:
        return 1, 0.0
    widths = Counter(map(len, divided))
    width = widths.most_common(1)[0][0]
    if dialect.spaced:
        width = min(count for count in widths if widths[count] >= 0.25 * widths[width])
    share = len(divided) / len(rows)
    whole = [row for row in divided if len(row) >= width and sum(map(bool, row)) > 1]
    columns = [clues.filled(whole[1:] or whole, column) for column in (*range(width - 1), -1)]
    repeated = any(map(clues.are_repeated, columns))
    if dialect.separator == "\t" or len(dialect.separator) > 1:
        is_table = bool(whole) and (share > 0.5 or repeated)
    elif dialect.spaced:
        columns = [clues.filled(whole, column) for column in (0, -1)]
        is_table = share >= 0.8 and any(map(clues.are_repeated, columns))
    else:
        orderly = any(clues.could_be_labels(cells) or clues.are_ids(cells) for cells in columns)
        is_table = share > 0.5 and (orderly or (width > 2 and widths[width] > 0.9 * len(rows)))
        is_table = is_table or (share > 0.2 and len(whole) > 3 and repeated)
        # Columns of sentences neither repeat nor count up, but line after line has as many.
        sentences = sum(map(_are_sentences, columns))
        needed = 1 if all(map(_is_name, rows[0])) else 2
        even = sum(len(row) == width and not _cuts_a_number(row) for row in whole)
        is_table = is_table or (even >= max(2, 0.8 * len(rows)) and sentences >= needed)
    return width, share if is_table else 0.0


def _are_sentences(cells: Sequence[str]) -> bool:
    return sum(not _is_name(cell) for cell in cells) > len(cells) / 2


def _cuts_a_number(row: Row) -> bool:
    """As the comma of 1,000 or 2,5 does."""
    return any(left[-1:].isdigit() and right[:1].isdigit() for left, right in pairwise(row))


def _rejoined(row: Row, dialect: Dialect) -> Row:
    starts = [at for at, cell in enumerate(row) if not (at and cell.startswith(" "))]
    return tuple(
        dialect.separator.join(row[start:end]) for start, end in pairwise([*starts, len(row)])
    )


def _named_header(
    rows: list[Row], dialect: Dialect, options: ReadOptions
) -> tuple[int | None, int]:
    """The first row that names its columns as tables usually do, and how many it names so."""
    given = {
        plain(name)
        for name in (options.text_column, options.label_column, options.split_column)
        if name and not name.isdecimal() and name != NO_COLUMN
    }
    known = (*clues.TEXT_NAMES, *clues.LABEL_NAMES, {"id", "split"}, given)
    found: tuple[int | None, int] = None, 0
    above_are_titles = True
    for place, row in enumerate(rows[: _MOST_TITLE_ROWS if dialect.separator else 1]):
        below = [other for other in rows[place + 1 :] if other != row]
        names = sum(
            # A class may be called "review" or "question" too, but then it comes again.
            clues.is_among(cell, known) and cell.strip() not in clues.filled(below, column)
            for column, cell in enumerate(row)
        )
        if names > 1:
            return place, names
        brief = all(len(cell.split()) <= 3 for cell in row)
        alone = dialect.separator and len(row) == 1
        if names and brief and above_are_titles and not alone and found[0] is None:
            found = place, names
        above_are_titles = above_are_titles and sum(map(bool, row)) == 1
    return found


def _unnamed_header(rows: list[Row], width: int, certain: bool) -> int | None:
    """The first row with several cells, if it is unlike the rows below it."""
    place = next((at for at, row in enumerate(rows[:4]) if sum(map(bool, row)) > 1), 0)
    if certain:
        return place
    first, below = rows[place], [row for row in rows[place + 1 :] if len(row) == width]
    if width == 1 or len(first) != width:
        return None
    if any(map(clues.continues_header, below[:2])):
        return place
    columns = [clues.filled(below, column) for column in range(width)]
    names = [name.strip() for name in first]
    if any(clues.are_numbers([name]) for name in names):
        return None
    unlike = recurs = sure = False
    for name, cells in zip(names, columns, strict=True):
        repeated, words = clues.are_repeated(cells), len(name.split())
        figures = bool(cells) and all(re.fullmatch(r"[-+]?\d[\d\WTZAPM]*", cell) for cell in cells)
        again = repeated and name.casefold() in map(str.casefold, cells)
        recurs = recurs or again
        unlike = unlike or (bool(name) and (repeated or figures))
        # A form has its questions for names, and no label or number reads like one.
        longer = words > 1 + max((len(cell.split()) for cell in cells), default=0)
        asks = (repeated or figures) and not again and (longer or name.endswith("?"))
        titled = words == 1 and clues.hints_at(name, clues.TEXT_NAMES) and _are_sentences(cells)
        sure = sure or asks or titled or (figures and name.casefold() == "timestamp")
    if sure:
        return place
    asked = any(map(clues.are_numbers, columns))
    if recurs or not all(_is_name(name) or (asked and name.endswith("?")) for name in names):
        return None
    # With no labels or numbers to go by, names stand out only above columns of sentences.
    prose = [cells for cells in columns if _are_sentences(cells)]
    orderly = any(clues.could_be_labels(cells) or clues.are_ids(cells) for cells in columns)
    return place if unlike or len(prose) > orderly else None
