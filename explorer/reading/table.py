"""What every file format is read into, before any column has a meaning."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from explorer.errors import message

Row: TypeAlias = tuple[str, ...]

ROWS_A_SLICE = 1_000
"""How many rows a loop handles between two reports of progress."""

EMPTY_ROW = "Empty rows are skipped."
ABOVE_HEADER = "Rows above the header are skipped."
NO_TEXT = "Rows with no text are skipped."
COUNTED_ONCE = "A text that is also in an earlier file is counted only once."
"""Remarks by which `predict` finds the rows that were left out."""


@dataclass
class Notes:
    """What was done to a file that its owner should know. Each remark gathers its lines.

    A remark is a whole sentence that reads correctly after one line number or after several.
    """

    lines: dict[str, list[int]] = field(default_factory=dict)
    unit: str = "line"
    """What the numbers count: lines, rows, records or files."""
    names: list[str] = field(default_factory=list)
    """What to say in place of each number, where they count files."""

    def add(self, remark: str, *lines: int) -> None:
        self.lines.setdefault(remark, []).extend(lines)

    def forget(self, *lines: int) -> None:
        for remark, remark_lines in list(self.lines.items()):
            self.lines[remark] = [line for line in remark_lines if line not in lines]
            if remark_lines and not self.lines[remark]:
                del self.lines[remark]

    def name(self, lines: Sequence[int], shown: int = 8) -> str:
        """Such as "line 3", "lines 3, 7" or "lines 1, 2, 3 and 40 more"."""
        listed = ", ".join(self.names[at - 1] if self.names else str(at) for at in lines[:shown])
        more = f" and {len(lines) - shown:,} more" if len(lines) > shown else ""
        return f"{self.unit} {listed}" if len(lines) == 1 else f"{self.unit}s {listed}{more}"

    def sentences(self, source: str) -> list[str]:
        return [
            message(
                "{place}: {remark}",
                place=f"{source}, {self.name(lines)}" if lines else source,
                remark=remark,
            )
            for remark, lines in self.lines.items()
        ]


@dataclass
class Table:
    """Rows of cells as the file has them: a row may be shorter or longer than `names`."""

    source: str
    names: Row
    has_header: bool
    rows: list[Row]
    lines: list[int]
    """The line on which each row starts, counting from 1."""
    notes: Notes
    separator: str = ""
    """What stood between the cells, for mending a text that was cut at it."""
    spaced: bool = False
    """Whether a space follows each separator."""
    exported: bool = False
    """Whether it is as we export it, with the text in the first column and labels in the second."""
    text_column: int | None = None
    label_column: int | None = None
    """The text and label columns, where the format itself declares them."""
    nested: set[int] = field(default_factory=set)
    """The columns whose cells are JSON lists or objects."""
    delimited: bool = False
    """Whether the separator and the quoting had a say in it."""
    labels_in: str = ""
    """Where the labels were found, if the file has one text per line."""
    from_text: bool = True
    """False for a binary format, which has no encoding and no separator."""
    sheets: tuple[str, ...] = ()
    sheet: str = ""

    def where(self, line: int) -> str:
        return f"{self.source}, {self.notes.name([line])}"

    def keeps(self, row: Row, line: int, header: Row | None, *, above: bool) -> bool:
        """Whether a row holds data. If not, the notes say why. `above` is above the header."""
        if not "".join(row).strip():
            why = EMPTY_ROW
        elif above or row == header:
            why = ABOVE_HEADER if above else ("Rows that repeat the header are skipped.")
        else:
            return True
        self.notes.add(why, line)
        return False

    def sample(self, size: int = 500) -> list[Row]:
        """Whole rows from all over the table, which may be sorted by class."""
        spread = self.rows[:: max(1, len(self.rows) // size)]
        width = len(self.names)
        whole = [row for row in spread if len(row) == width]
        return whole or [(row + ("",) * width)[:width] for row in spread]


def unnamed(column: int) -> str:
    return f"column {column + 1}"


def unique_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of "name 2", "name 3" and so on that is not taken."""
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} {number}"
    return unique
