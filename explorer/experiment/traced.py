"""From a student's trace to the experiment that replays it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from explorer import limits
from explorer.corpus.corpus import Corpus, positive_last
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.replay import TraceReplay
from explorer.experiment.settings import Settings
from explorer.features.given import GIVEN, cells_from_matrix
from explorer.tracing.checking import check
from explorer.tracing.recording import Recording
from explorer.work import Work, in_one_go


def traced_experiment(recording: Recording, path: Path, stamp: object) -> Work[Experiment]:
    """Every text is a training text, and the features are the columns of X, in their order."""
    corpus = yield from in_one_go(partial(_corpus, recording, path.name), "Reading the trace")
    result = yield from in_one_go(partial(check, recording), "Checking the trace")
    seen = np.cumsum([len(batch) for batch in recording.batches])
    steps = max(1, int(seen.searchsorted(limits.EPOCHS * len(corpus), side="right")))
    settings = _settings(recording, result.conventions, math.ceil(seen[steps - 1] / len(corpus)))
    classes = positive_last(corpus.used_classes, settings.positive)
    columns = [0] if recording.columns == 1 else [*map(recording.classes.index, classes)]
    replay = TraceReplay(
        path, stamp, recording, result, recording.batches[:steps], np.array(columns)
    )
    return Experiment(corpus, settings, replay=replay)


def _corpus(recording: Recording, name: str) -> Corpus:
    rows, features = recording.matrix.shape
    if lacking := sorted({*range(len(recording.classes))} - {*recording.labels.tolist()}):
        raise Refusal(
            f"No row of y in {name} has the class “{recording.classes[lacking[0]]}”, so the window "
            "cannot show this run. Add a text of that class, or use the check command."
        )
    texts = recording.texts or [f"Row {row} of X" for row in range(rows)]
    names = _distinct([recording.feature_name(feature) for feature in range(features)])
    labels = [(recording.classes[label],) for label in recording.labels.tolist()]
    cells = cells_from_matrix(texts, recording.matrix, names)
    return Corpus.of(texts, labels, name=name, columns={GIVEN: cells})


def _distinct(names: Sequence[str]) -> list[str]:
    """A name that several columns share is followed by the column's number."""
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} (column {at})" for at, name in enumerate(names)]


def _settings(recording: Recording, conventions: Sequence[str], epochs: int) -> Settings:
    # The app has no model with one sigmoid for each of two classes.
    separately = "one-against-the-rest" in conventions and recording.columns > 2
    return Settings().changed(
        other_columns=(GIVEN,),
        words=False,
        scale=False,
        validation_share=0,
        output="sigmoid" if recording.columns == 1 or separately else "softmax",
        positive=recording.classes[1] if len(recording.classes) == 2 else None,
        loss="ranking" if "hinge-over-all-classes" in conventions else recording.loss,
        penalty=recording.penalty,
        strength=recording.strength,
        learning_rate=float(recording.rates[0]),
        batch_size=len(recording.batches[0]),
        bias=recording.has_bias,
        epochs=epochs,
    )
