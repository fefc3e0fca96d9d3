"""A file's other columns as features: a number as it is, and anything else one-hot."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Flags, Indices
from explorer.corpus.corpus import Corpus, Part, matching_name
from explorer.errors import Refusal
from explorer.features.designed import Use
from explorer.features.given import GIVEN, LARGEST_VALUE, NO_CODE, GivenColumn
from explorer.features.tokens import normalised

OtherColumns: TypeAlias = Mapping[str, Sequence[str]]
"""Columns by name, each with one cell per text."""

_NO_NUMBER = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"))


class ColumnEncoding(NamedTuple):
    name: str
    cells: Sequence[str]
    numeric: bool

    @property
    def fixed(self) -> list[str]:
        """The features that exist whatever the cells hold."""
        return [feature_of(self.name)] if self.numeric else []

    def blanks(self) -> Flags:
        """Which cells of a numeric column hold no number."""
        return np.array([cell.strip().lower() in _NO_NUMBER for cell in self.cells], bool)

    def uses(self, row: int) -> list[Use]:
        """An empty cell gives zeros."""
        cell = " ".join(normalised(self.cells[row]).split())
        if not self.numeric:
            return [Use(feature_of(f"{self.name} = {cell}"))] if cell else []
        if cell.lower() in _NO_NUMBER:
            return []
        if (value := _number(cell)) is None:
            raise Refusal(
                f"The column “{self.name}” holds numbers, but one text has “{cell[:40]}”. Write a "
                "number such as 1234.5 that is smaller than 1e15, or leave the cell empty."
            )
        return [Use(feature_of(self.name), value=value)]


Encoding: TypeAlias = ColumnEncoding | GivenColumn


def feature_of(name: str) -> str:
    return f"{{{name.strip()}}}"


def cells_of(name: str, columns: OtherColumns) -> Sequence[str]:
    if (spelling := matching_name(name, columns)) in columns:
        return columns[spelling]
    if name == GIVEN:
        raise Refusal(
            f"{NO_CODE} In Python, give the function again: "
            "explorer.load(path, features=your_function)."
        )
    others = ", ".join(f"“{column}”" for column in list(columns)[:12]) or "none"
    raise Refusal(
        f"The column “{name}” is a feature, but these texts lack it (other columns: {others}). "
        "Add it to the file, or train without it."
    )


def lacking_columns(corpus: Corpus, names: Sequence[str]) -> dict[Part, str]:
    """A sentence for each held-out part that has no value at all in one of these columns.

    Files that are opened together fill each other's missing columns with empty cells. Scoring such
    texts would give a figure that is wrong, and looks right.
    """
    found: dict[Part, str] = {}
    for part in (Part.VALIDATION, Part.TEST):
        if not (names and part in corpus.parts):
            continue
        in_part = [said == part for said in corpus.parts]
        for name in names:
            cells = corpus.columns.get(matching_name(name, corpus.columns), ())
            if any(map(str.strip, cells)) and not any(map(str.strip, compress(cells, in_part))):
                found[part] = (
                    f"The column “{name}” is a feature, but the {part.name.lower()} texts lack it. "
                    "Add it to their file, or train without it."
                )
    return found


def learn_column(name: str, columns: OtherColumns, training: Indices) -> ColumnEncoding:
    """It is numeric if most of the training texts' filled cells are numbers."""
    cells = cells_of(name, columns)
    filled = [cells[row] for row in training.tolist()]
    filled = [cell for cell in filled if cell.strip().lower() not in _NO_NUMBER]
    # A cell such as 3,5 is meant as a number, so it must be refused and not taken for a name.
    numbers = sum(_number(cell.replace(",", "")) is not None for cell in filled)
    return ColumnEncoding(name, cells, 2 * numbers > len(filled))


def _number(cell: str) -> float | None:
    try:
        value = float(cell.replace("−", "-"))
    except ValueError:
        return None
    return value if abs(value) < LARGEST_VALUE else None
