"""The choices that settle how a file is read."""

from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from explorer.errors import Refusal
from explorer.work import Work

T = TypeVar("T")

NO_COLUMN = "none"
"""As a text, label or split column: the table has no such column."""


@dataclass(frozen=True)
class ReadOptions:
    """None means "find it". A column is given by its name, or by its number counting from 1."""

    text_column: str | None = None
    """Several, with commas between, are joined into one text."""
    label_column: str | None = None
    """Several, with commas between, are a column of 0 and 1 for each label."""
    split_column: str | None = None
    labels_in: str | None = None
    """Where a file of one text per line has its labels: one of `lines.PLACES`."""
    label_separator: str | None = None
    """What joins several labels in a cell: one character, or its name; or none."""
    separator: str | None = None
    """One character; or tab, comma, semicolon, pipe or space; or none, for one text per line."""
    encoding: str | None = None
    header: bool | None = None
    quoting: bool | Literal["single"] | None = None
    """Whether double quote marks enclose cells, or single ones, or all are part of the text."""
    sheet: str | None = None
    """A workbook's sheet, by its name or its number."""


def place_numbered(given: str, count: int) -> int | None:
    """The index, if `given` is the number of one of `count` columns or sheets."""
    is_number = given.isdecimal() and len(given) < 10
    return int(given) - 1 if is_number and 1 <= int(given) <= count else None


class AmbiguousFile(Refusal):
    """A file can be read in more than one way. The message names the option that settles it."""

    def __init__(self, message: str, **likeliest: Any) -> None:
        super().__init__(message)
        self.likeliest = likeliest
        """The fields of `ReadOptions` that give the best guess, if there is one."""


def or_doubt(reading: Work[T]) -> Work[T | AmbiguousFile]:
    """For a caller that can ask the user, a doubt is an answer and not a refusal."""
    try:
        return (yield from reading)
    except AmbiguousFile as doubt:
        return doubt
