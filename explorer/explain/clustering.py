"""A whole run of k-means as a view needs it: every step, on one map, and as labels."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer import limits
from explorer.arrays import Floats, Indices, largest
from explorer.charts import Axis, Chart, Curve, Element, Points, Stroke
from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, plain
from explorer.engine.outputs import TIE
from explorer.errors import Refusal
from explorer.experiment.dataset import Dataset
from explorer.learners import kmeans
from explorer.maps import planes
from explorer.work import Progress, Work

_TOP_WORDS = 8


class ClusteringStep(NamedTuple):
    kind: Literal["start", "assign", "move"]
    clusters: NDArray[np.int8]
    """(texts,): each text's cluster, or −1 at the start."""
    changed: int
    sum_of_squares: float
    words: tuple[tuple[str, ...], ...]
    """For each centre, the features in which it most exceeds the mean of all the texts."""
    places: Floats
    """(2, clusters): the centres on the map."""
    misplaced: int = 0
    """How many texts have another nearest centre on the map than in the space of all features."""

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.clusters[self.clusters >= 0], minlength=len(self.words))


@dataclass(frozen=True, eq=False)
class Clustering:
    dataset: Dataset
    rows: Indices
    """The corpus rows that are clustered: all but the sealed test texts."""
    points: Floats
    """(2, texts), on the plane in which the last centres differ most."""
    steps: list[ClusteringStep]


def cluster(dataset: Dataset, count: int, seed: int) -> Work[Clustering]:
    rows = dataset.unsealed
    matrix, features = dataset.vectors.matrix[rows], dataset.vocabulary.features
    if len(features) * count > limits.WEIGHTS:
        raise Refusal(
            f"{count} centres with {len(features):,} features each would need more than the "
            f"limit of {limits.WEIGHTS:,} numbers. Ask for fewer clusters, or raise the minimum "
            "count."
        )
    starts = yield from kmeans.starting_texts(matrix, count, seed)
    centres, mean = matrix[starts].toarray().T, planes.mean_text(matrix)

    def top_words(centres: Floats) -> tuple[tuple[str, ...], ...]:
        return tuple(
            tuple(features[word] for word in largest(excess, _TOP_WORDS) if excess[word] > TIE)
            for excess in np.subtract(centres.T, mean, order="C")
        )

    # The plane is known only at the end, so the centres get their places afterwards.
    nowhere, words = np.zeros((2, count)), top_words(centres)
    steps = [ClusteringStep("start", np.full(len(rows), -1, np.int8), 0, np.nan, words, nowhere)]
    for half in kmeans.halves(matrix, centres):
        yield Progress("Running k-means", len(steps) / (len(steps) + 20))
        centres = half.centres
        if half.kind == "move":
            clusters, words = steps[-1].clusters, top_words(centres)
        else:
            clusters = half.clusters.astype(np.int8)
        steps.append(
            ClusteringStep(half.kind, clusters, half.changed, half.sum_of_squares, words, nowhere)
        )
    components = yield from planes.principal_components(matrix, mean)
    points = planes.centroid_plane(centres, components, mean).project(matrix)
    return Clustering(dataset, rows, points, (yield from _on_map(steps, points, starts)))


def _on_map(
    steps: list[ClusteringStep], points: Floats, starts: Indices
) -> Work[list[ClusteringStep]]:
    """A projection is linear, so a centre's place is the mean of its texts' places."""
    places, count = points[:, starts], len(starts)
    on_map = kmeans.NearestCentres(np.ascontiguousarray(points.T), places)
    placed: list[ClusteringStep] = []
    for before, assigned in zip(steps[::2], steps[1::2], strict=True):
        yield Progress("Laying out the map", len(placed) / len(steps))
        if before.kind == "move":
            clusters = before.clusters.astype(np.intp)
            sums = np.array([np.bincount(clusters, axis, count) for axis in points], float)
            places = kmeans.means(sums, np.bincount(clusters, minlength=count), places)
        to_nearest = _squared_distances(points, places, on_map.among(places))
        to_assigned = _squared_distances(points, places, assigned.clusters.astype(np.intp))
        misplaced = int(np.count_nonzero(to_assigned > to_nearest + TIE))
        placed += [step._replace(places=places, misplaced=misplaced) for step in (before, assigned)]
    return placed


def _squared_distances(points: Floats, places: Floats, clusters: Indices) -> Floats:
    """From each text to the centre that `clusters` gives it, on the map."""
    across, up = (np.square(points[axis] - places[axis][clusters]) for axis in (0, 1))
    return np.asarray(across + up)


def squares_chart(found: Clustering, step: int) -> Chart:
    """The sum of squares as far as this step, and faintly beyond it."""
    sums = np.array([each.sum_of_squares for each in found.steps])
    first, last, count = sums[1], sums[-1], len(sums)
    steps = np.arange(count)
    elements: list[Element] = [
        Curve(steps, sums, Stroke("ink", opacity=0.18)),
        Curve(steps[: step + 1], sums[: step + 1]),
        Points(step, sums[step], radius=5),
    ]
    # The first move is far larger than the later ones, so they get the axis once it is past.
    top = sums[2] if step > 2 and sums[2] - last > 1e-6 else first
    room = 0.12 * (top - last) if top - last > 1e-6 else 1.0
    ticks = [(at, str(at)) for at in range(0, count, 1 + count // 9)]
    across, up = Axis(0, 1.03 * count - 1, "Step", ticks), Axis(last - room, top + room)
    caption = (
        f"The sum of squared distances falls from {first:,.2f} to {last:,.2f} in {count - 1} steps."
    )
    return Chart(across, up, elements, caption=caption)


def adopt(corpus: Corpus, found: Clustering, step: ClusteringStep, *, replacing: bool) -> Corpus:
    """Label the texts by cluster: only those with no label, unless `replacing`."""
    if corpus.texts != found.dataset.source.texts:
        raise Refusal("The texts have changed since they were clustered. Adopt the new clusters.")
    free = np.array([replacing or corpus.labels[row] is None for row in found.rows.tolist()])
    cleared = edits.set_labels(corpus, found.rows[free].tolist(), None)
    # A class that loses its last text gives up its colour and its key to a cluster.
    emptied = corpus.class_sizes.keys() - cleared.class_sizes.keys()
    corpus = replace(cleared, classes=tuple(c for c in cleared.classes if c.name not in emptied))
    for number, words in enumerate(step.words):
        if rows := found.rows[free & (step.clusters == number)].tolist():
            name = " ".join(" ".join([f"cluster {number + 1}", *words[:2]])[:60].split())
            same = [known.name for known in corpus.classes if plain(known.name) == plain(name)]
            corpus = corpus if same else edits.add_class(corpus, name)
            corpus = edits.set_labels(corpus, rows, (same[0] if same else name,))
    return corpus
