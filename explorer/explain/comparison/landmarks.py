"""A trained model on its own exact map, with what its learner adds, such as centroids."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Flags, Floats, Indices, evenly_spread, largest
from explorer.engine.model import LinearModel
from explorer.engine.problem import Problem
from explorer.experiment.map_data import MapData
from explorer.experiment.preparing import Preparer
from explorer.experiment.training import Trained, prepared_settings
from explorer.learners.bayes import Bayes
from explorer.learners.centroid import Centroids
from explorer.learners.fitted import margin
from explorer.learners.groups import rival_groups
from explorer.learners.max_margin import MaxMargin
from explorer.maps.planes import Plane
from explorer.work import Progress, Work

_LINES = 14


def separating_lines(points: Floats, second: Flags, normal: Floats) -> Floats | None:
    """(lines, 3) rows (a, b, c) with ax + by + c > 0 at just the `second` of the (2, n) points.

    They are found by turning `normal` both ways while a gap remains. None if it has no gap itself.
    """
    if second.all() or not second.any():
        return None
    below, above = points[:, ~second], points[:, second]

    def gap(angle: float) -> tuple[Floats, float, float]:
        direction = np.array([np.cos(angle), np.sin(angle)])
        return direction, float((direction @ below).max()), float((direction @ above).min())

    def separates(angle: float) -> bool:
        _, low, high = gap(angle)
        return high - low > 1e-9

    def furthest(inside: float, outside: float) -> float:
        for _ in range(20):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if separates(middle) else (inside, middle)
        return inside

    start = float(np.arctan2(normal[1], normal[0]))
    if not separates(start):
        return None
    angles = np.linspace(furthest(start, start - np.pi), furthest(start, start + np.pi), _LINES + 2)
    lines = []
    for angle, share in zip(
        angles[1:-1], 0.05 + 0.9 * evenly_spread(np.arange(_LINES)), strict=True
    ):
        direction, low, high = gap(angle)
        lines.append([*direction, -(low + share * (high - low))])
    return np.array(lines)


_WORDS = 12


@dataclass(frozen=True, eq=False)
class ModelMap:
    trained: Trained
    drawn: MapData
    """It has no boundary if the weights are not finite."""
    margin: float | None = None
    strongest: tuple[tuple[int, int], ...] = ()
    """The largest weights, as (feature, column)."""
    centroids: Floats | None = None
    """(2, rival groups): their places on the map."""
    support: Indices | None = None
    """Where the support vectors are among the texts shown."""
    other_lines: Floats | None = None
    """(lines, 3): other lines on the map that separate the training texts."""
    impossible: int = 0
    """How many held-out texts naive Bayes gives a probability of 0 in every class."""

    def shares_axes(self, plane: Plane) -> bool:
        mine = self.trained.dataset.input_plane
        return mine is not None and np.array_equal(mine.axes, plane.axes)


def draw_model(trained: Trained, preparer: Preparer) -> Work[ModelMap]:
    model, settings = trained.model, prepared_settings(trained.experiment.settings)
    # The loss tells the map whether to shade probabilities or to draw margins. Naive Bayes's scores
    # are log-probabilities, and the centroids', like the perceptron's, are only scores.
    loss = trained.solution.loss or ("cross-entropy" if trained.calibrated else "perceptron")
    settings = settings.changed(
        loss=loss, plane=settings.plane if settings.train_on_axes else "exact"
    )
    dataset = yield from preparer.prepare(trained.experiment.corpus, settings.changed(hidden=0))
    assert dataset.map_layout is not None
    yield Progress("Drawing the map", 0.5)
    problem = trained.problem
    columns = len(problem.columns)
    untrained = LinearModel(np.zeros((len(problem.features), columns)), np.zeros(columns))
    shown = model if trained.finite else untrained
    # Each learner's scores have a different size, so the view is fitted to them.
    drawn = MapData(dataset, dataset.map_layout, shown, loss, step=0, limit=None)
    _ = drawn.drawing  # Worked out here, and not on the window's thread.
    if not isinstance(model, LinearModel):
        return ModelMap(trained, drawn)
    return _with_landmarks(
        ModelMap(trained, drawn, margin(problem, model), _strongest(problem, model))
    )


def _strongest(problem: Problem, fitted: LinearModel) -> tuple[tuple[int, int], ...]:
    if not fitted.finite:
        return ()
    weights, columns = fitted.weights, len(problem.columns)
    sizes = np.abs(weights) if columns == 1 or len(weights) <= 2 else weights
    return tuple(divmod(place, columns) for place in largest(sizes.ravel(), _WORDS).tolist())


def _with_landmarks(result: ModelMap) -> ModelMap:
    fitted, drawn = result.trained.model, result.drawn
    problem, map_layout, picture = drawn.problem, drawn.map_layout, drawn.picture
    rivals = rival_groups(problem, map_layout.focus)
    if isinstance(fitted, Centroids):
        means = csr_array(fitted.centroids[:, rivals].T)
        return replace(result, centroids=picture.locate(means, fitted.scores(means)))
    if isinstance(fitted, Bayes):
        joint = fitted.log_joint(problem.validation.matrix)[:, rivals]
        return replace(result, impossible=int(np.isneginf(joint).all(axis=1).sum()))
    if isinstance(fitted, MaxMargin):
        places, focus = map_layout.rows.searchsorted(problem.training.rows), map_layout.focus or 0
        pulling = fitted.support[:, focus] if problem.multi_label else fitted.support.any(axis=1)
        lines = None
        # Only with two sides is the map a flat cut, so that a line on it is a model of the texts.
        if (
            picture.field
            and not drawn.untrained
            and (problem.multi_label or len(problem.classes) == 2)
        ):
            second = problem.training.targets[:, focus if problem.multi_label else -1] > 0
            normal = picture.field.slopes @ [-1, 1]
            lines = separating_lines(picture.points[:, places], second, normal)
        return replace(result, support=places[pulling], other_lines=lines)
    return result
