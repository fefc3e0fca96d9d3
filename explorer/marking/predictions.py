"""Scoring a table of predictions, whose rows are matched to the test texts by id or by text."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.corpus.class_matching import ClassSets, guesses, listed
from explorer.corpus.corpus import Corpus, plain, sorted_classes
from explorer.errors import Refusal
from explorer.experiment.assessment import Assessment
from explorer.files import unguard
from explorer.marking.copies import wording_of
from explorer.marking.marks import Submission
from explorer.reading import clues
from explorer.reading.file import File
from explorer.reading.formats import read_table
from explorer.reading.options import ReadOptions
from explorer.reading.sources import ByteSource
from explorer.reading.table import Row
from explorer.work import Progress, Work

STRAY_FILE = (
    "It cannot be marked, because it is not a project, an answers file, a trace or a table of "
    "predictions."
)
_PREDICTED = re.compile(r"pred|guess|hat$|output")
_GOLD = re.compile(r"gold|true|truth|actual|correct")
_FEWEST_MATCHED = 0.2
"""A table with a smaller share of its rows among the test texts is about something else."""


class _Link(NamedTuple):
    """A column of the predictions that says which test text a row is about."""

    matched: int
    rank: int
    """Which to prefer when two match equally well."""
    column: int
    names: Sequence[str]
    """Each test text's id, or the text itself."""
    identity: Callable[[str], str]


def may_be_predictions(path: Path) -> bool:
    return path.suffix.lower() in clues.TABLE_SUFFIXES or is_plain_text(path)


def is_plain_text(path: Path) -> bool:
    """Such a file is more often a note to the lecturer than a table."""
    return path.suffix.lower() == ".txt"


def score_predictions(row: Submission, test: Corpus, classes: Sequence[str]) -> Work[None]:
    """`classes` are those that a prediction may name."""
    table = yield from read_table(File(ByteSource(row.path), ReadOptions()))
    width = len(table.names)
    lines = [table.names, *table.rows] if table.has_header else table.rows
    lines = [(*map(unguard, line), *[""] * width)[:width] for line in lines]
    link = yield from _find_link(lines, test)
    if link is None:
        cells = {plain(cell) for line in lines for cell in line}
        if is_plain_text(row.path) and cells.isdisjoint(map(plain, classes)):
            raise Refusal(STRAY_FILE)
        raise Refusal(
            "It cannot be marked as predictions, because its rows do not match the test texts. "
            "Each row needs a test text or its id, and the predicted class."
        )
    rows_named: dict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(link.names):
        rows_named[link.identity(name)].append(at)
    # The reader has to guess whether the first row is a header. Here the test texts settle it.
    headings = ("",) * width if link.identity(lines[0][link.column]) in rows_named else lines.pop(0)
    reader = _LabelReader(classes, test.multi_label)
    column = _find_predictions(headings, lines, link.column, reader)
    given: dict[str, list[frozenset[str]]] = defaultdict(list)
    strays = []
    for line, labels in zip(lines, reader.read([line[column] for line in lines]), strict=True):
        if (name := link.identity(line[link.column])) not in rows_named:
            strays.append(line[link.column])
        elif labels or test.multi_label:
            given[name].append(labels)

    predicted: dict[int, frozenset[str]] = {}
    missing, repeated = list[str](), list[str]()
    for name, rows in rows_named.items():
        found = given[name]
        if len(found) > len(rows):
            repeated.append(link.names[rows[0]])
        if len(found) == len(rows):
            predicted.update(zip(rows, found, strict=True))
        elif len({*found}) == 1:
            predicted.update(dict.fromkeys(rows, found[0]))
        elif len(found) < len(rows):
            missing += (link.names[at] for at in rows if test.labels[at] is not None)
    unknown = sorted({name for labels in predicted.values() for name in labels} - {*classes})
    for names, sentence in (
        (missing, "Test texts with no prediction count as wrong"),
        (repeated, "Test texts with several rows count as wrong if the rows disagree"),
        (strays, "Rows that match no test text were left out"),
        (unknown, "Predictions that name no class count as wrong"),
    ):
        if names:
            row.problems.append(f"{sentence} ({len(names):,} in all): {listed(names, 5)}.")
    assessment = _assess(test, classes, predicted)
    row.kind = "predictions"
    row.cells.update(test_accuracy=assessment.accuracy, test_macro_f1=assessment.macro_f1)


def _find_link(lines: Sequence[Row], test: Corpus) -> Work[_Link | None]:
    ids: dict[str, Sequence[str]] = {
        name: cells
        for name, cells in test.columns.items()
        if len({*map(plain, cells)}) == len(cells) or plain(name) == "id"
    }
    links = []
    for column, cells in enumerate(zip(*lines, strict=True)):
        yield Progress("Matching the predictions", column / len(lines[0]))
        # Each test text's exact spelling is tried too, since two may differ only in punctuation.
        ways: list[tuple[int, Sequence[str], Callable[[str], str]]] = [
            (4, test.texts, str.strip),
            (3, test.texts, wording_of),
        ]
        heading = plain(cells[0])
        for name, names in ids.items():
            ways.append((2 if heading == plain(name) else int("id" in heading), names, plain))
        for rank, names, identity in ways:
            present = {*map(identity, cells)}
            matched = sum(identity(name) in present for name in names)
            links.append(_Link(matched, rank, column, names, identity))
    most = max((link.matched for link in links), default=0)
    if most < max(1, _FEWEST_MATCHED * (len(lines) - 1)):
        return None
    # Row numbers can pass for ids, so a surer column wins even if it matches somewhat fewer.
    good = (link for link in links if link.matched >= 0.8 * most)
    return max(good, key=lambda link: (min(link.rank, 3), link.matched, link.rank))


class _LabelReader:
    def __init__(self, classes: Sequence[str], multi_label: bool) -> None:
        self.classes, self._multi_label = tuple(classes), multi_label
        self._spelt = {plain(name): name for name in classes}

    def read(self, cells: Sequence[str]) -> list[frozenset[str]]:
        """Each cell's classes. Of two classes, 1 or "pos" may stand for "positive"."""
        names = {cell: self._names(cell) for cell in {*cells}}
        used = sorted_classes({name for found in names.values() for name in found})
        meant = guesses(ClassSets(self.classes, used)) if len(used) == 2 else {}
        return [frozenset(meant.get(name, name) for name in names[cell]) for cell in cells]

    def _names(self, cell: str) -> list[str]:
        pieces = [cell]
        if plain(cell) not in self._spelt:
            pieces = re.split(r"[,;|]", cell) if self._multi_label else pieces
            pieces = [piece.strip(" []()'\"") for piece in pieces]
        return [self._spelt.get(plain(piece), plain(piece)) for piece in pieces if piece]


def _find_predictions(headings: Row, lines: Sequence[Row], link: int, reader: _LabelReader) -> int:
    names, classes, columns = [*map(plain, headings)], {*reader.classes}, []
    for column, cells in enumerate(zip(*lines, strict=True)):
        filled = [labels for labels in reader.read(cells) if labels] if column != link else []
        if 2 * sum(labels <= classes for labels in filled) > len(filled):
            columns.append(column)
    named = [at for at, name in enumerate(names) if _PREDICTED.search(name) and at != link]
    # Beside a column of predictions that cannot be read, a column of labels is the right answers.
    columns = [at for at in columns if (at in named if named else not _GOLD.search(names[at]))]
    if len(columns) > 1:
        columns = [at for at in columns if clues.is_among(names[at], clues.LABEL_NAMES)] or columns
    if len(columns) > 1:
        raise Refusal("Several columns could be the predictions. Name one of them “predicted”.")
    if not columns:
        raise Refusal(
            "Its rows match the test texts, but no column has predictions. Add a column "
            f"“predicted” with these classes: {listed(reader.classes)}."
        )
    return columns[0]


def _assess(
    test: Corpus, classes: Sequence[str], predicted: dict[int, frozenset[str]]
) -> Assessment:
    rows = [at for at, labels in enumerate(test.labels) if labels is not None]
    truth = np.array([[name in (test.labels[at] or ()) for name in classes] for at in rows])
    guessed = np.array([[name in predicted.get(at, ()) for name in classes] for at in rows])
    names = {*classes}
    known = np.array([at in predicted and predicted[at] <= names for at in rows])
    return Assessment(np.array(rows), truth, known, guessed, guessed)
