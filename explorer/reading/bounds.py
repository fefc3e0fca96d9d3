"""The exact check of a table against the limits, made while its rows arrive."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from explorer import limits
from explorer.corpus.corpus import plain
from explorer.errors import Refusal, option
from explorer.reading import clues
from explorer.reading.options import ReadOptions, place_numbered
from explorer.reading.spellings import commonest_spellings
from explorer.reading.table import Table

# Not a list of labels, nor the end of a text that was cut at a comma.
_ONE_LABEL = re.compile(r"[^\s\[{][^,;|#]*")


class Watch:
    """A format calls `check` after each slice of rows that it adds to `table`, and at the end.

    Texts and classes are measured in the columns that an option, the format or a usual name
    leaves in no doubt. Other columns are measured once they have been chosen.
    """

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self._table, self._options = table, options
        self._checked = 0
        self._cells: set[str] = set()
        self._classes: set[str] = set()

    def check(self) -> None:
        table, options, start = self._table, self._options, self._checked
        self._checked, width = len(table.rows), len(table.names)
        if len(table.rows) > limits.TEXTS:
            raise too_many_texts(table.source)
        check_cells(table.source, len(table.rows), width)
        rows = [row for row in table.rows[start:] if len(row) == width]
        most = limits.TEXT_CHARACTERS
        declared = 0 if width == 1 else table.text_column
        text = self._column(options.text_column, declared, clues.TEXT_NAMES[:1])
        label = self._column(options.label_column, table.label_column, clues.LABEL_NAMES[:1])
        if text is not None and max(map(len, map(itemgetter(text), rows)), default=0) > most:
            for row in (row for row in rows if len(row[text].strip()) > most):
                raise too_long(table.where(table.lines[table.rows.index(row, start)]))
        if label is not None and options.label_separator is None:
            new = {row[label] for row in rows} - self._cells
            self._cells |= new
            self._classes.update(map(plain, filter(_ONE_LABEL.fullmatch, new)))
            if len(self._classes) > limits.CLASSES:
                commonest_spellings(Counter(self._classes))

    def _column(
        self, given: str | None, declared: int | None, usual: Sequence[set[str]]
    ) -> int | None:
        if given is None and declared is not None:
            return declared
        names, ranks = self._table.names, usual if given is None else [{plain(given)}]
        found = [column for column, name in enumerate(names) if clues.is_among(name, ranks)]
        return found[0] if len(found) == 1 else place_numbered(given or "", len(names))


def too_many_texts(source: str) -> Refusal:
    return Refusal(f"{source} goes past the limit of {limits.TEXTS:,} texts. Open a part of it.")


def too_long(where: str) -> Refusal:
    return Refusal(
        f"{where}: the text is longer than the limit of "
        f"{limits.TEXT_CHARACTERS:,} characters. Shorten it or cut it into several."
    )


def check_columns(source: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise Refusal(
            f"{source} goes past the limit of {limits.COLUMNS:,} columns. Copy the texts and "
            "labels to a new file, or check " + option("separator") + "."
        )


def check_cells(source: str, rows: int, columns: int) -> None:
    if rows * columns > limits.CELLS:
        raise Refusal(
            f"{source} spans {rows:,} rows and {columns:,} columns, past the limit of "
            f"{limits.CELLS:,} cells. Copy the texts and labels to a new file."
        )
    check_columns(source, columns)
