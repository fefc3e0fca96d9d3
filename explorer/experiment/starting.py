"""Starting settings that suit the texts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from explorer.corpus.corpus import Corpus, Part
from explorer.engine.optimisers import OPTIMISERS
from explorer.engine.problem import Problem
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.features.counting import count_terms
from explorer.features.other_columns import feature_of
from explorer.features.settings import SplitSettings
from explorer.work import Work

LONG = 100
"""Texts whose counts have a mean ‖x‖² above this are too long for the usual settings."""
MOST_TEXTS = 2000
"""Of more texts than this, an even sample is measured."""
USUAL_RATE: float = Settings.model_fields["learning_rate"].default


class Start(NamedTuple):
    settings: Settings
    notes: tuple[str, ...] = ()
    """What was chosen, if anything was."""


def suited(corpus: Corpus, given: Mapping[str, Any], columns: Sequence[str] = ()) -> Work[Start]:
    """The settings `given`, and for the rest those that suit the texts.

    `columns` are those of a table that has numbers in place of texts.
    """
    start = _on_columns(columns, given) if columns else (yield from _on_texts(corpus, given))
    if "learning_rate" in given or start.settings.optimiser == "sgd":
        return start
    rate = OPTIMISERS[start.settings.optimiser].starting_rate(start.settings.learning_rate)
    settings = start.settings.changed(learning_rate=rate)
    return Start(settings, (*start.notes, rate_note(settings)))


def rate_note(settings: Settings) -> str:
    title = OPTIMISERS[settings.optimiser].title
    return f"{title} starts with a learning rate of {settings.learning_rate:g}."


def with_suited_rate(experiment: Experiment, given: Mapping[str, Any]) -> Work[dict[str, Any]]:
    """Changes to a sample or a project. Another optimiser brings its own rate, if none is given."""
    old, changes = experiment.settings, dict(given)
    name = old.changed(**given).optimiser
    if "learning_rate" in given or name == old.optimiser:
        return changes
    rate = old.learning_rate
    if old.optimiser != "sgd":
        others = {**dict(old), **given}
        del others["learning_rate"]
        rate = (yield from _on_texts(experiment.corpus, others)).settings.learning_rate
    return changes | {"learning_rate": OPTIMISERS[name].starting_rate(rate)}


def sgd_rate(problem: Problem) -> float:
    """The starting η of plain SGD for vectors that are already made."""
    square = mean_square(problem)
    return rate_for(square) if square > LONG else USUAL_RATE


def mean_square(problem: Problem) -> float:
    values = problem.training.matrix.data
    return float(values @ values) / len(problem.training)


def _on_texts(corpus: Corpus, given: Mapping[str, Any]) -> Work[Start]:
    """The rate is that of plain SGD."""
    settings = Settings().changed(**given)
    if not settings.words or given.keys() >= {"values", "learning_rate"}:
        return Start(settings)
    if not (texts := (yield from _training_texts(corpus, settings))):
        return Start(settings)
    counts = (yield from count_terms(texts, settings)).matrix
    squares, distinct = float(counts.data @ counts.data) / len(texts), counts.nnz / len(texts)
    if squares <= LONG:
        return Start(settings)
    values = given.get("values", "presence")
    rate = rate_for({"counts": squares, "presence": distinct, "tfidf": 1.0}[values])
    start = settings.changed(**{"values": values, "learning_rate": rate, **given})
    words = {
        "values": "presence in place of counts",
        "learning_rate": f"a learning rate of {rate:g}",
    }
    if start.optimiser != "sgd":
        del words["learning_rate"]
    differing = start.differences(settings)
    if not (chosen := [text for name, text in words.items() if name in differing]):
        return Start(start)
    length = f"{counts.data.sum() / len(texts):,.0f} tokens on average"
    return Start(
        start, (f"The texts are long ({length}), so they start with {' and '.join(chosen)}.",)
    )


def _on_columns(columns: Sequence[str], given: Mapping[str, Any]) -> Start:
    columns = given.get("other_columns") or columns
    chosen: dict[str, Any] = {"words": False, "other_columns": columns}
    if len(columns) > 1:
        across, up = map(feature_of, columns[:2])
        chosen |= {"plane": "features", "x_feature": across, "y_feature": up}
    named = ", ".join(columns[:6]) + (f" and {len(columns) - 6:,} more" if columns[6:] else "")
    note = f"The table has numbers and no texts, so its columns are the features: {named}."
    return Start(Settings().changed(**{**chosen, **given}), (note,))


def rate_for(mean_square: float) -> float:
    """The η of the 1-2-5 series nearest to 2 / (1 + mean ‖x‖²), and at most the usual one."""
    ideal = min(2 / (1 + mean_square), USUAL_RATE)
    power = math.floor(math.log10(ideal))
    series = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return min(series, key=lambda rate: abs(rate - ideal))


def _training_texts(corpus: Corpus, settings: Settings) -> Work[list[str]]:
    """While most texts wait for a label, those count too: they will train once they have one."""
    waiting = corpus.mostly_unlabelled
    rows = [
        row
        for row, (part, labels) in enumerate(zip(corpus.parts, corpus.labels, strict=True))
        if part != Part.TEST and (waiting or labels is not None)
    ]
    if len(rows) > MOST_TEXTS:
        rows = [rows[place * len(rows) // MOST_TEXTS] for place in range(MOST_TEXTS)]
    if not rows:
        return []
    some = replace(
        corpus,
        texts=tuple(corpus.texts[row] for row in rows),
        labels=tuple(corpus.labels[row] for row in rows),
        parts=tuple(corpus.parts[row] for row in rows),
        columns={},
    )
    only_split = Settings().changed(**dict(settings.only(SplitSettings)), words=False)
    if Part.TEST in corpus.parts:
        only_split = only_split.changed(test_share=0)
    dataset = yield from Preparer().prepare(some, only_split, with_map=False)
    wanted = (dataset.parts == Part.TRAINING) | ~dataset.labelled
    return [some.texts[row] for row in np.flatnonzero(wanted).tolist()]
