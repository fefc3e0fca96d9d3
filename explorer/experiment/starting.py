"""Choosing the starting settings from the training texts and the user's choices."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Matrix
from explorer.corpus.corpus import Corpus, Part
from explorer.engine.optimisers import OPTIMISERS
from explorer.engine.settings import Schedule
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.features.designed import is_designed
from explorer.features.other_columns import feature_of
from explorer.features.split import FEWEST_TO_SPLIT
from explorer.work import Work

LONG = 100
"""Texts whose counts have a mean ‖x‖² above this are too long for the usual settings."""
USUAL_RATE: float = Settings.model_fields["learning_rate"].default
CHOICES = frozenset({"values", "hidden", "loss", "optimiser"})
"""When the user changes one of these, the settings that depend on it follow."""
_MANY_TEXTS, _MANY_CLASSES = 1000, 10
_LARGE_PROBLEM = 5_000_000
"""With more training texts × weights than this, moving every weight for each text is slow."""
_BATCH = 32
_MOST_FEATURES_PER_TEXT, _FEWEST_STEPS_PER_EPOCH = 150, 150
_BATCH_RATE_FACTORS = {"momentum": 25, "adagrad": 1, "adam": 10}
"""What an optimiser's starting rate is multiplied by when it is given batches."""


class Profile(NamedTuple):
    """What the rule needs to know about the training texts."""

    texts: int
    """All the texts that are labelled, or that are waiting to be."""
    training_texts: int
    classes: int
    multi_label: bool
    features: int
    squares: Mapping[str, Floats]
    """Each training text's ‖x‖², for each kind of values."""

    @classmethod
    def of(cls, dataset: Dataset) -> "Profile":
        labelled = dataset.labelled.any()
        rows = dataset.rows_of(Part.TRAINING) if labelled else dataset.unsealed
        features, vectors = dataset.vocabulary.features, dataset.vectors
        if dataset.input_plane:
            on_axes = _squares(dataset.transform.apply(vectors.matrix[rows]))
            squares = dict.fromkeys(("counts", "presence", "tfidf"), on_axes)
        else:
            words = (at for at, name in enumerate(features) if not is_designed(name))
            has_words = dataset.vocabulary.settings.words
            first_word = next(words, len(features)) if has_words else len(features)
            designed = _squares(vectors.matrix[:, :first_word][rows])
            counts = vectors.counts[:, first_word:] if first_word else vectors.counts
            distinct = np.diff(counts.indptr)[rows]
            squares = {
                "counts": designed + _squares(counts)[rows],
                "presence": designed + distinct,
                "tfidf": designed + np.sign(distinct),
            }
        texts = int(dataset.labelled.sum()) if labelled else len(rows)
        width = 2 if dataset.input_plane else len(features)
        classes, multi_label = len(dataset.source.model_classes), dataset.source.multi_label
        return cls(texts, len(rows), classes, multi_label, width, squares)

    def mean_square(self, values: str) -> float:
        return float(self.squares[values].mean()) if self.training_texts else 0.0


def _squares(matrix: Matrix) -> Floats:
    squared = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return np.asarray(squared @ np.ones(matrix.shape[1]))


def starting_settings(
    profile: Profile, choices: Settings, given: Container[str] = ()
) -> dict[str, Any]:
    """The rate, schedule, strength and batch size that suit the texts and these choices.

    A step moves the score of its text by about η·(1 + ‖x‖²), so larger x needs a smaller η.
    """
    suggested: dict[str, Any] = {
        "learning_rate": USUAL_RATE,
        "schedule": "constant",
        "batch_size": 1,
        "strength": Settings.model_fields["strength"].default,
    }
    if profile.texts >= FEWEST_TO_SPLIT:
        may_decay = "schedule" not in given or choices.schedule == "inverse"
        rate, schedule = _rate_of_sgd(profile, choices, may_decay)
        suggested |= {"learning_rate": rate, "schedule": schedule}
        if choices.values == "tfidf":
            suggested["strength"] = 0.00001  # Values this small need large weights.
    if choices.optimiser == "sgd":
        return suggested
    rate = OPTIMISERS[choices.optimiser].starting_rate(suggested["learning_rate"])
    if choices.optimiser != "momentum":
        suggested["schedule"] = "constant"  # These slow down by themselves.
    columns = choices.hidden or (1 if profile.classes == 2 else profile.classes)
    if (
        profile.training_texts * profile.features * columns > _LARGE_PROBLEM
        and "batch_size" not in given
    ):
        # Each of their steps moves every weight, so they take fewer and longer steps.
        suggested["batch_size"] = _BATCH if choices.optimiser == "momentum" else _batch_for(profile)
        rate = float(f"{rate * _BATCH_RATE_FACTORS[choices.optimiser]:g}")
    return suggested | {"learning_rate": rate}


def _batch_for(profile: Profile) -> int:
    """For AdaGrad and Adam: a batch that grows with the vocabulary, as the cost of a step does.

    An epoch must keep enough steps to learn from. Momentum loses accuracy with larger batches.
    """
    size = _BATCH
    while (
        profile.features > size * _MOST_FEATURES_PER_TEXT
        and profile.training_texts >= 2 * size * _FEWEST_STEPS_PER_EPOCH
    ):
        size *= 2
    return size


def _rate_of_sgd(profile: Profile, choices: Settings, may_decay: bool) -> tuple[float, Schedule]:
    """The learning rate and the schedule for plain SGD."""
    mean_square, tfidf = profile.mean_square(choices.values), choices.values == "tfidf"
    large = profile.training_texts > _MANY_TEXTS
    schedule: Schedule = "constant"
    if may_decay and (large or tfidf or (choices.standardise and not choices.words)):
        # A decaying rate can start high: less so for the hinge loss, whose gradient does not
        # shrink near the margin, and more so for multi-label data, where most labels are rare.
        factor = 10 if profile.multi_label else 4
        if choices.loss == "hinge":
            factor = 1
        rate, schedule = _nearest_round(factor / (1 + mean_square)), "inverse"
    else:
        rate = rate_for(mean_square) if profile.mean_square("counts") > LONG else USUAL_RATE
    if choices.hidden:
        rate = min(rate, USUAL_RATE)
        if profile.classes >= _MANY_CLASSES:
            rate, schedule = min(rate, 0.02 if large and not tfidf else 0.05), "constant"
    if choices.loss == "squared":
        # Up to this rate, no step overshoots, even on the longest text.
        safe = (1 + 1e-9) / (1 + float(profile.squares[choices.values].max(initial=0)))
        rate = min(rate, max(rate for rate in _round_rates(safe) if rate <= safe))
        schedule = schedule if tfidf else "constant"
    return rate, schedule


def rate_for(mean_square: float) -> float:
    """A constant rate for long texts: about 2 / (1 + mean ‖x‖²), and at most the usual one."""
    return _nearest_round(min(2 / (1 + mean_square), USUAL_RATE))


def _nearest_round(ideal: float) -> float:
    return min(_round_rates(ideal), key=lambda rate: abs(rate - ideal))


def _round_rates(near: float) -> list[float]:
    """The numbers of the 1-2-5 series on either side."""
    power = math.floor(math.log10(near))
    return [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]


class Start(NamedTuple):
    experiment: Experiment
    notes: tuple[str, ...] = ()
    """Sentences that say what was chosen, if anything was."""


def start_on(
    corpus: Corpus,
    given: Mapping[str, Any],
    columns: Sequence[str] = (),
    preparer: Preparer | None = None,
) -> Work[Start]:
    """New texts, with the settings that are `given` and, for the rest, those that suit them.

    `columns` are those of a table that has numbers in place of texts.
    """
    settings, notes = Settings().changed(**given), []
    if columns:
        settings, note = _for_table(corpus, given, columns)
        notes.append(note)
    # While most texts wait for a label, those count too: they will train once they have one.
    seen = replace(corpus, labels=(None,) * len(corpus)) if corpus.mostly_unlabelled else corpus
    dataset = yield from (preparer or Preparer()).prepare(seen, settings, with_map=False)
    profile, chosen = Profile.of(dataset), {}
    long = profile.texts >= FEWEST_TO_SPLIT and profile.mean_square("counts") > LONG
    if long and settings.words and "values" not in given:
        chosen["values"] = "presence"
    suggested = starting_settings(profile, settings.changed(**chosen), given)
    chosen |= {n: v for n, v in suggested.items() if n not in given and v != getattr(settings, n)}
    if chosen:
        reason = "The texts are long, so" if long else "To suit these texts and settings,"
        notes.append(f"{reason} training starts with {in_words(chosen)}.")
    experiment = Experiment(corpus, settings.changed(**chosen), given=frozenset(given))
    return Start(experiment, tuple(notes))


def _for_table(
    corpus: Corpus, given: Mapping[str, Any], columns: Sequence[str]
) -> tuple[Settings, str]:
    columns = given.get("other_columns") or columns
    chosen: dict[str, Any] = {"words": False, "other_columns": columns}
    chosen["standardise"] = len(corpus) >= FEWEST_TO_SPLIT
    if len(columns) > 1:
        across, up = map(feature_of, columns[:2])
        chosen |= {"plane": "features", "x_feature": across, "y_feature": up}
    settings = Settings().changed(**{**chosen, **given})
    named = ", ".join(columns[:6]) + (f" and {len(columns) - 6:,} more" if columns[6:] else "")
    note = f"The table has numbers and no texts, so its columns are the features: {named}."
    if settings.standardise and settings.scale is None:
        note += " Each column is standardised."
    return settings, note


def followers(
    profile: Profile, before: Settings, after: Settings, as_opened: Settings, given: frozenset[str]
) -> dict[str, Any]:
    """The settings that change when the user's choices go from `before` to `after`.

    Those that the user has `given` stay. Going back to the choices that the texts were opened
    with brings back the settings that they were opened with, such as a sample's.
    """
    old, new, first = (starting_settings(profile, one, given) for one in (before, after, as_opened))
    values = {
        name: getattr(as_opened, name) if new[name] == first[name] else new[name]
        for name in new
        if name not in given and new[name] != old[name]
    }
    return {name: value for name, value in values.items() if value != getattr(after, name)}


def with_options(
    experiment: Experiment, options: Mapping[str, Any], preparer: Preparer | None = None
) -> Work[Start]:
    """A sample or a project with a command's options, and with the settings that follow them."""
    given = experiment.given.union(options)
    changed = replace(for_whole_run(experiment, options), given=given)
    before, after = experiment.settings, changed.settings
    if not before.differences(after) & CHOICES:
        return Start(changed)
    dataset = yield from (preparer or Preparer()).prepare(changed.corpus, after, with_map=False)
    changes = followers(Profile.of(dataset), before, after, before, given)
    return Start(for_whole_run(changed, changes), (following_note(changes),) if changes else ())


def following_note(changes: Mapping[str, Any]) -> str:
    return f"To suit this choice, training now uses {in_words(changes)}."


def in_words(changes: Mapping[str, Any]) -> str:
    """Such as "a learning rate of 2 and batches of 32 texts"."""
    *others, last = (_phrase(name, value) for name, value in changes.items())
    return f"{', '.join(others)} and {last}" if others else last


def _phrase(name: str, value: Any) -> str:
    match name, value:
        case "values", _:
            return "word presence (0 or 1) instead of counts"
        case "learning_rate", _:
            return f"a learning rate of {value:g}"
        case "strength", _:
            return f"a penalty strength of {np.format_float_positional(value, trim='-')}"
        case "schedule", _:
            return "a constant learning rate" if value == "constant" else f"the {value} schedule"
        case _, 1:
            return "one text per step"
    return f"batches of {value} texts"
