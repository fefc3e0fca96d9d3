"""Tables of a run's numbers, for a spreadsheet."""

import math
from pathlib import Path

from explorer.corpus.corpus import Part
from explorer.experiment.snapshot import Snapshot
from explorer.files import write_rows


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
