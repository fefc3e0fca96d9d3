"""Tables for a spreadsheet: a run's numbers, and the predictions for the texts of files."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.corpus.corpus import Part
from explorer.experiment.model import Model
from explorer.experiment.snapshot import Snapshot
from explorer.features.other_columns import Cells, cells_of
from explorer.files import AddRow, csv_rows, replacing, write_rows
from explorer.reading.options import NO_COLUMN, ReadOptions
from explorer.reading.table import unique_name
from explorer.work import Work, reported_as

if TYPE_CHECKING:
    from explorer.reading.reading import Reading


def write_points(snapshot: Snapshot, path: Path) -> None:
    """Each text on the map, with its place."""
    dataset, table = snapshot.dataset, [("text", "label", "x", "y", "part")]
    corpus, names = dataset.corpus, {Part.TRAINING: "training", Part.VALIDATION: "validation"}
    places = zip(snapshot.map_layout.rows.tolist(), snapshot.picture.points.T.tolist(), strict=True)
    for row, (x, y) in places:
        labels = ", ".join(corpus.labels[row] or ())
        table.append((corpus.texts[row], labels, x, y, names.get(dataset.parts[row], "")))
    write_rows(table, path)


def write_curves(snapshot: Snapshot, path: Path) -> None:
    """A row for each step measured so far. What does not exist is left empty."""
    samples = snapshot.curves_so_far()
    rows = [
        [int(step), *("" if math.isnan(value) else value for value in values)]
        for step, *values in samples.tolist()
    ]
    write_rows([samples.dtype.names or (), *rows], path)


_CELLS_A_SLICE = 10_000


def read_texts(paths: Sequence[Path], options: ReadOptions) -> "Work[Reading]":
    """Labels are not needed, so doubt about which column holds them must not stop the reading."""
    from explorer.reading.reading import read  # The app starts without it.

    return read(paths, replace(options, label_column=options.label_column or NO_COLUMN))


def predict_rows(
    model: Model,
    texts: Sequence[str],
    add: AddRow,
    cells: Cells | None = None,
) -> Work[None]:
    """Hand `add` a heading, then each text with its predicted labels and its probabilities.

    `cells` holds the file's other columns, which a model may have among its features.
    """
    needed = {name: cells_of(name, cells or {}) for name in model.vocabulary.settings.other_columns}
    names = dict.fromkeys(("text", "predicted"), 0)
    for name in model.classes:
        names[unique_name(name, names)] = 0
    add(names)
    size = _CELLS_A_SLICE // len(names) + 1
    for start in range(0, len(texts), size):
        some = texts[start : start + size]
        beside = {name: own[start : start + size] for name, own in needed.items()}
        scores = yield from reported_as(
            "Predicting", model.scores(some, beside), start / len(texts)
        )
        answers = zip(
            some, model.predict(scores), model.probabilities(scores).tolist(), strict=True
        )
        for text, labels, probabilities in answers:
            add([text, ", ".join(labels), *probabilities])


def write_predictions(
    model: Model, texts: Sequence[str], path: Path, cells: Cells | None = None
) -> Work[None]:
    with replacing(path) as temporary, csv_rows(temporary) as add:
        yield from predict_rows(model, texts, add, cells)
