"""One learner's line, judged on the run's own split and drawn on its own exact map."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Flags, Floats, Indices, evenly_spread, largest
from explorer.engine.model import LinearModel
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName, TrainSettings
from explorer.errors import Refusal
from explorer.experiment.assessment import mcnemar
from explorer.experiment.settings import Settings
from explorer.experiment.snapshot import Snapshot
from explorer.learners.bayes import Bayes
from explorer.learners.catalogue import LEARNERS
from explorer.learners.centroid import Centroids
from explorer.learners.fitted import Fitted, Quality, margin, quality
from explorer.learners.groups import rival_groups
from explorer.learners.max_margin import MaxMargin
from explorer.learners.settings import LearnerName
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
class Result:
    fitted: Fitted
    training: Quality
    validation: Quality | None
    margin: float | None
    drawn: Snapshot
    """For the map alone. It has no boundary if the line is not finite."""
    strongest: tuple[tuple[int, int], ...]
    """The largest weights, as (feature, column)."""
    centroids: Floats | None = None
    """(2, rival groups): their places on the map."""
    support: Indices | None = None
    """Where the support vectors are among the texts shown."""
    other_lines: Floats | None = None
    """(lines, 3): other lines on the map that separate the training texts."""
    impossible: int = 0
    """How many held-out texts naive Bayes gives a probability of 0 in every class."""
    right: Flags | None = None
    """Which validation texts it gets right."""


def within_noise(right: Mapping[LearnerName, Flags]) -> tuple[LearnerName, list[LearnerName]]:
    """The most accurate, and the others that McNemar's test cannot tell from it at the 5% level."""
    top = max(right, key=lambda name: int(right[name].sum()))
    return top, [name for name in right if name != top and mcnemar(right[top], right[name]) >= 0.05]


def fit_key(name: LearnerName, snapshot: Snapshot, settings: Settings) -> object:
    """Equal whenever the learner would find the same line."""
    return snapshot if name == "sgd" else (snapshot.problem, LEARNERS[name].choices(settings))


def study(
    name: LearnerName, snapshot: Snapshot, settings: Settings, known: Fitted | None = None
) -> Work[Result | str]:
    """The result, or why the learner cannot apply. A `known` line is only drawn again."""
    problem = snapshot.problem
    if name == "sgd" and snapshot.network:
        return "With a hidden layer the run is no line. The Compare tab sets it against these."
    try:
        if name == "sgd":
            fitted = Fitted(snapshot.weights, snapshot.bias)
        else:
            fitted = known or (yield from LEARNERS[name].fit(problem, settings))
    except Refusal as refusal:
        return str(refusal)
    yield Progress("Comparing the learners", 1.0)
    training, validation = (
        quality(problem, part, fitted.scores(part.matrix)) if len(part) else None
        for part in (problem.training, problem.validation)
    )
    assert training is not None
    yield Progress("Comparing the learners", 1.0)
    loss = snapshot.settings.loss if name == "sgd" else LEARNERS[name].loss
    drawn = _on_its_own_map(snapshot, fitted, loss)
    yield Progress("Comparing the learners", 1.0)
    result = Result(
        fitted, training, validation, margin(problem, fitted), drawn, _strongest(problem, fitted)
    )
    if len(held_out := problem.validation):
        result = replace(result, right=problem.right(fitted.scores(held_out.matrix), held_out))
    return _with_landmarks(result)


def _on_its_own_map(snapshot: Snapshot, fitted: Fitted, loss: LossName | None) -> Snapshot:
    # The loss tells the map whether to shade probabilities or to draw margins. Naive Bayes's scores
    # are log-probabilities, and the centroids', like the perceptron's, are only scores.
    loss = loss or ("cross-entropy" if isinstance(fitted, Bayes) else "perceptron")
    plan, map_layout = Plan(snapshot.plan.texts, TrainSettings(loss=loss)), snapshot.map_layout
    if (map_layout.plane or map_layout.still) and snapshot.dataset.input_plane is None:
        map_layout = replace(map_layout, plane=None, still=None)
    # Each learner's scores have a size of their own, so its view is fitted to them.
    blank = replace(snapshot, map_layout=map_layout, plan=plan, step=0, record=None, limit=None)
    if fitted.finite:
        return blank.redrawn(fitted)
    return blank.redrawn(LinearModel(np.zeros_like(fitted.weights), np.zeros_like(fitted.bias)))


def _strongest(problem: Problem, fitted: Fitted) -> tuple[tuple[int, int], ...]:
    if not fitted.finite:
        return ()
    weights, columns = fitted.weights, len(problem.columns)
    sizes = np.abs(weights) if columns == 1 or len(weights) <= 2 else weights
    return tuple(divmod(place, columns) for place in largest(sizes.ravel(), _WORDS).tolist())


def _with_landmarks(result: Result) -> Result:
    fitted, drawn = result.fitted, result.drawn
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
