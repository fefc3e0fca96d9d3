"""A run's numbers as tables for a spreadsheet."""

from pathlib import Path

from explorer.corpus.writing import write_rows
from explorer.experiment.snapshot import Snapshot


def write_points(snapshot: Snapshot, path: Path) -> None:
    """Each text on the map, with its place."""
    corpus = snapshot.dataset.corpus
    places = zip(snapshot.atlas.rows.tolist(), snapshot.picture.points.T.tolist(), strict=True)
    rows = [
        (corpus.texts[row], ", ".join(corpus.labels[row] or ()), *place) for row, place in places
    ]
    write_rows([("text", "label", "x", "y"), *rows], path)
