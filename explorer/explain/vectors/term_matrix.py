"""The document-term matrix as it is shown: zoomed, grouped by class, with no test text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix, row_of_each_entry
from explorer.corpus.corpus import LabelClass
from explorer.experiment.dataset import Dataset
from explorer.work import Progress, Work


class VisibleRange(NamedTuple):
    """Of `size` cells, `length` are in sight, from `start` on."""

    size: int
    start: float
    length: float

    @classmethod
    def whole(cls, size: int) -> "VisibleRange":
        return cls(size, 0, size)

    def at(self, share: float) -> float:
        return self.start + share * self.length

    def share(self, cell: float) -> float:
        return (cell - self.start) / self.length

    def placed(self, cell: float, share: float, length: float) -> "VisibleRange":
        """With `cell` at `share` of the way along, as nearly as the matrix's edges allow."""
        length = min(length, self.size)
        return VisibleRange(
            self.size, min(max(cell - share * length, 0), self.size - length), length
        )

    def showing(self, cell: int) -> "VisibleRange":
        inside = 0 <= self.share(cell + 0.5) <= 1
        return self if inside else self.placed(cell + 0.5, 0.5, self.length)

    def blocks(self, most: float) -> range:
        """The first cell of each block in sight. Blocks keep their edges while the view pans."""
        step = math.ceil(self.length / max(most, 1))
        return range(int(self.start // step) * step, min(math.ceil(self.at(1)), self.size), step)


_DOING = "Laying out the matrix"
_SLICE = 10_000

SortKey: TypeAlias = Literal["word", "column", "uses"] | int
"""A number is a class, whose count is sorted by."""


class Raster(NamedTuple):
    """Part of the matrix, cut into blocks as large as the steps of `lines` and `columns`."""

    terms: "TermMatrix"
    lines: range
    columns: range
    values: Floats
    """(blocks down, blocks across): each block's largest |value|, so no non-zero is ever lost."""
    groups: Indices
    """The group of the text that has that value."""


@dataclass(frozen=True, eq=False)
class TermMatrix:
    """A line is a text's place in this matrix, and a row its place in the corpus."""

    dataset: Dataset
    rows: Indices
    """Each line's row."""
    groups: Indices
    """Each line's first class. After the classes come texts with no class, then unlabelled ones."""
    matrix: Matrix
    """(lines, features)"""
    largest: float
    uses: Floats
    """(features,): how often the texts use each feature."""
    class_uses: Matrix
    """(classes, features)"""

    @property
    def features(self) -> Sequence[str]:
        return self.dataset.vocabulary.features

    def style_of(self, group: int) -> LabelClass | None:
        return self.dataset.styles[group] if group < len(self.dataset.classes) else None

    def name_of(self, group: int) -> str:
        return (*self.dataset.classes, "no class", "not labelled")[group]

    def line_of(self, row: int | None) -> int | None:
        if row is None:
            return None
        return next(iter(np.flatnonzero(self.rows == row).tolist()), None)

    def peak(self, lines: range, columns: range) -> tuple[int, int] | None:
        """The line and column of a block's largest value, unless all are zero."""
        block = self.matrix[lines.start : lines.stop, columns.start : columns.stop].tocoo()
        if not block.nnz:
            return None
        entry = np.abs(block.data).argmax()
        return lines.start + int(block.row[entry]), columns.start + int(block.col[entry])

    def raster(self, lines: range, columns: range) -> Work[Raster]:
        shape = (len(lines), len(columns))
        values, groups = np.zeros(shape), np.zeros(shape, np.intp)
        for start in range(lines.start, lines.stop, _SLICE):
            yield Progress("Drawing the matrix", (start - lines.start) / (lines.stop - lines.start))
            part = self.matrix[
                start : min(start + _SLICE, lines.stop), columns.start : columns.stop
            ]
            entry_lines = start + row_of_each_entry(part.indptr)
            blocks = (entry_lines - lines.start) // lines.step * shape[
                1
            ] + part.indices // columns.step
            sizes = np.abs(part.data)
            np.maximum.at(values.ravel(), blocks, sizes)
            best = values.ravel()[blocks] == sizes
            groups.ravel()[blocks[best]] = self.groups[entry_lines[best]]
        return Raster(self, lines, columns, values, groups)

    def listing(self, search: str, key: SortKey, *, descending: bool) -> Work[Indices]:
        """The columns whose feature contains `search`, sorted. An exact match comes first."""
        wanted, features = search.casefold(), self.features
        found: list[int] = []
        exact: list[int] = []
        for start in range(0, len(features), _SLICE):
            yield Progress("Searching the vocabulary", start / len(features))
            for column, feature in enumerate(features[start : start + _SLICE], start):
                if wanted in (folded := feature.casefold()):
                    (exact if wanted == folded else found).append(column)
        if key == "word":
            found.sort(key=lambda column: features[column].casefold(), reverse=descending)
        columns = np.array(found, np.intp)
        if key == "column":
            columns = columns[::-1] if descending else columns
        elif key != "word":
            counts = self.uses if key == "uses" else self.class_uses[[key]].toarray()[0]
            columns = columns[
                np.argsort(counts[columns] * (-1 if descending else 1), kind="stable")
            ]
        return np.concatenate([np.array(exact, np.intp), columns])


def lay_out_matrix(dataset: Dataset) -> Work[TermMatrix]:
    yield Progress(_DOING, 0.0)
    shown = dataset.unsealed
    members = dataset.members[shown]
    belongs = np.column_stack([members, dataset.labelled[shown], np.ones(len(shown), bool)])
    groups = belongs.argmax(axis=1)
    order = np.argsort(groups, kind="stable")
    matrix = dataset.vectors.matrix[shown[order]]
    yield Progress(_DOING, 0.5)
    counts = dataset.vectors.counts[shown]
    uses = np.bincount(counts.indices, counts.data, counts.shape[1]).astype(float)
    class_uses = csr_array(csr_array(members.T).astype(float) @ counts)
    class_uses.sort_indices()
    largest = float(np.abs(matrix.data).max(initial=0))
    return TermMatrix(dataset, shown[order], groups[order], matrix, largest, uses, class_uses)
