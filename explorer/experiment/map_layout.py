"""Choosing the plane and the kind of map that the settings and the classes call for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats, Indices, Matrix, compact, largest
from explorer.engine.problem import Problem
from explorer.experiment.settings import Settings
from explorer.features.designed import is_designed
from explorer.features.vectors import Vocabulary
from explorer.maps import planes
from explorer.maps.layout import MapLayout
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
    training = compact(training)
    mean = planes.mean_text(training)
    components = yield from planes.principal_components(training, mean)
    return Spread(mean, components, planes.class_centroids(training, members.astype(float)))


def choose_plane(
    spread: Spread, vocabulary: Vocabulary, classes: tuple[str, ...], settings: MapSettings
) -> Plane | None:
    if not settings.has_fixed_axes:
        return None
    if settings.plane == "features":
        return _feature_plane(spread, vocabulary, classes, settings)
    if settings.plane == "pca":
        return planes.principal_plane(spread.components, spread.mean)
    return planes.centroid_plane(spread.centroids, spread.components, spread.mean)


def lay_out(
    problem: Problem,
    shown: Indices,
    inputs: Matrix,
    spread: Spread,
    plane: Plane | None,
    settings: MapSettings,
) -> MapLayout:
    mean, component = spread.mean, spread.components[:, 0].copy()
    if plane and settings.train_on_axes:
        mean, component = np.zeros(2), np.array([1.0, 0.0])
        plane = replace(plane, axes=np.eye(2), origin=np.zeros(2))
    focus, of_units = None, settings.plane == "hidden" and plane is None
    if problem.multi_label or (len(problem.classes) > 3 and not (plane or of_units)):
        if settings.focus in problem.classes:
            focus = problem.classes.index(settings.focus)
        elif problem.multi_label or settings.plane == "still":
            focus = 0
    if len(shown) < inputs.shape[0]:
        inputs = inputs[shown]
    return MapLayout(problem, shown, compact(inputs), mean, component, plane, focus, None, of_units)


def map_trouble(settings: Settings) -> str:
    """Why the map that was chosen cannot be had, so that the texts move instead."""
    if settings.has_fixed_axes:
        return ""
    if settings.plane == "still" and settings.hidden:
        return "The “Line moves” map needs a model with no hidden layer."
    if settings.plane == "hidden" and settings.hidden != 2:
        return "The “Hidden layer” map needs exactly two hidden units."
    return ""


def features_named(axis: str | None, vocabulary: Vocabulary) -> list[str]:
    """An axis is one feature, whose name may have a comma in it, or else a list of them."""
    if axis is None:
        return []
    if axis in vocabulary.column_of:
        return [axis]
    return list(dict.fromkeys(filter(None, map(str.strip, axis.split(","))))) or [axis]


def _feature_plane(
    spread: Spread, vocabulary: Vocabulary, classes: tuple[str, ...], settings: MapSettings
) -> Plane:
    """The named features. Where none is named, or all are gone, the most telling stand in."""
    features, column_of = vocabulary.features, vocabulary.column_of
    across, up = (
        [column_of[name] for name in features_named(axis, vocabulary) if name in column_of]
        for axis in (settings.x_feature, settings.y_feature)
    )
    leaning = (spread.centroids[:, -1] - spread.centroids[:, 0]) / np.sqrt(abs(spread.mean) + 1e-9)
    across = across or _most_informative(leaning, features, settings.axis_words, up) or [0]
    if not up or up == across:
        up = _most_informative(-leaning, features, settings.axis_words, across)

    axes, names = np.zeros((len(features), 2)), []
    for axis, columns in enumerate((across, up)):
        axes[columns, axis] = 1
        if len(columns) > 1:
            uses = spread.centroids[columns].sum(axis=0)
            name = f"words for {classes[uses.argmax()]}"
            if uses.max() < 1.2 * uses.min():  # They speak for no class.
                name = " + ".join(
                    [*(features[at] for at in columns[:2]), *(["…"] if len(columns) > 2 else [])]
                )
            names.append(f"more {name}" if name in names else name)
        else:
            names.append(features[columns[0]] if columns else "(no second feature)")
    listed = tuple(tuple(features[column] for column in columns) for columns in (across, up))
    return Plane((names[0], names[1]), axes, np.zeros(2), listed)


def _most_informative(
    leaning: Floats, features: Sequence[str], count: int, taken: list[int]
) -> list[int]:
    """Words to add up. A designed feature has units of its own, and so stands alone."""
    ranked = [at for at in largest(leaning, count + max(1, len(taken))).tolist() if at not in taken]
    words = [at for at in ranked if not is_designed(features[at]) and "," not in features[at]]
    words = [at for at in words[:count] if leaning[at] > 0]
    return words if count > 1 and words else ranked[:1]
