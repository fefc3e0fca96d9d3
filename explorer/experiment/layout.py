"""Choosing the plane and the kind of map that the settings and the classes call for."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Indices, Matrix, largest
from explorer.engine.problem import Problem
from explorer.features.vectors import Vocabulary
from explorer.maps import planes
from explorer.maps.atlas import Atlas
from explorer.maps.planes import Plane
from explorer.maps.settings import MapSettings
from explorer.work import Work


@dataclass(frozen=True, eq=False)
class Spread:
    """How the training texts lie, from which every plane is made."""

    mean: Floats
    components: Floats
    centroids: Floats


def find_spread(training: Matrix, members: Flags) -> Work[Spread]:
    mean = planes.mean_text(training)
    components = yield from planes.principal_components(training, mean)
    return Spread(mean, components, planes.class_centroids(training, members.astype(float)))


def choose_plane(
    spread: Spread, vocabulary: Vocabulary, settings: MapSettings, multi_label: bool
) -> Plane:
    if settings.plane == "features":
        return _feature_plane(spread, vocabulary, settings)
    no_plane_is_exact = multi_label or spread.centroids.shape[1] > 3
    if settings.plane == "pca" or (not _is_fixed(settings) and no_plane_is_exact):
        return planes.principal_plane(spread.components, spread.mean)
    return planes.centroid_plane(spread.centroids, spread.components, spread.mean)


def lay_out(
    problem: Problem,
    shown: Indices,
    inputs: Matrix,
    mean: Floats,
    plane: Plane,
    settings: MapSettings,
) -> Atlas:
    fixed = _is_fixed(settings)
    if settings.train_on_axes:
        mean, plane = np.zeros(2), Plane(plane.names, np.eye(2), np.zeros(2))
    focus = 0 if problem.multi_label else None
    can_focus = problem.multi_label or (len(problem.classes) > 3 and not fixed)
    if can_focus and settings.focus in problem.classes:
        focus = problem.classes.index(settings.focus)
    if len(shown) < inputs.shape[0]:
        inputs = inputs[shown]
    return Atlas(problem, shown, inputs, mean, plane, fixed, focus)


def _is_fixed(settings: MapSettings) -> bool:
    return settings.plane != "exact" or settings.train_on_axes


def _feature_plane(spread: Spread, vocabulary: Vocabulary, settings: MapSettings) -> Plane:
    """The named features. Where one is not named, or is gone, a telling one stands in."""
    telling = (spread.centroids[:, -1] - spread.centroids[:, 0]) / np.sqrt(abs(spread.mean) + 1e-9)
    across, up = (
        None if name is None else vocabulary.column_of.get(name)
        for name in (settings.x_feature, settings.y_feature)
    )
    if across is None:
        across = next((int(best) for best in largest(telling, 2) if best != up), 0)
    if up is None or up == across:
        up = next((int(best) for best in largest(-telling, 2) if best != across), 0)
    features = vocabulary.features
    names = (features[across], features[up] if up != across else "(no second feature)")
    return planes.feature_plane(names, (across, up), len(features))
