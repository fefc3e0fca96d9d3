"""Training and showing from Python. The settings are the commands' options, with underscores."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from warnings import warn

import numpy as np

from explorer.arrays import Floats
from explorer.corpus.corpus import Part
from explorer.engine.network import Network
from explorer.errors import Refusal
from explorer.experiment.advice import advise_on
from explorer.experiment.checks import check_output
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.starting import start_on
from explorer.experiment.summary import train_and_score
from explorer.export.weights import with_start_weights
from explorer.outputs import check_target
from explorer.reading.in_memory import corpus_from, texts_from
from explorer.work import finish

Labelled = tuple[Iterable[str], Iterable[object]]
"""Texts, and their labels."""


class Classifier:
    """What `train` returns."""

    def __init__(
        self, model: Model, summary: dict[str, Any], settings: Settings, notes: Iterable[str]
    ) -> None:
        self._model = model
        self.classes = list(model.classes)
        self.features = list(model.vocabulary.features)
        self.weights = model.classifier.layers[-1].weights.copy()
        """(features or units, columns). A single column scores the second of two classes."""
        self.bias = model.classifier.layers[-1].bias.copy()
        """(columns,)"""
        self.hidden: dict[str, Any] | None = None
        """A hidden layer's `activation`, its `weights` as (features, units), and its `bias`."""
        if isinstance(network := model.classifier, Network):
            first, name = network.hidden, network.activation.name
            self.hidden = {"activation": name, "weights": first.weights, "bias": first.bias}
        self.summary = summary
        """The figures that `sgd-explorer train --json` prints."""
        self.settings = settings.model_dump()
        """Every setting that was used, whether given or chosen."""
        self.notes = list(notes)
        """Which settings were chosen to suit the texts."""

    def __repr__(self) -> str:
        return f"<Classifier: {len(self.classes):,} classes, {len(self.features):,} features>"

    def predict(self, texts: Iterable[str]) -> list[str] | list[list[str]]:
        """Each text's class name or, if trained with several labels a text, a list of them."""
        chosen = self._model.predict(self.scores(texts))
        if self._model.task.multi_label:
            return [list(names) for names in chosen]
        return [names[0] for names in chosen]

    def probabilities(self, texts: Iterable[str]) -> Floats:
        """(texts, classes). Only cross-entropy fits them; other losses give squashed scores."""
        return self._model.probabilities(self.scores(texts))

    def scores(self, texts: Iterable[str]) -> Floats:
        """z, as (texts, columns)."""
        return finish(self._model.scores(texts_from(texts)))

    def save(self, path: str | Path) -> None:
        """Write the file that `sgd-explorer predict` reads, but never over a project or lesson."""
        check_target(Path(path))
        self._model.save(Path(path))


def train(
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    validation: Labelled | None = None,
    test: Labelled | None = None,
    step: int | None = None,
    folds: int | None = None,
    start_weights: str | Path | None = None,
    **settings: Any,
) -> Classifier:
    """Train as the window would. A fifth is held out, unless `validation_share` says otherwise."""
    preparer = Preparer()
    experiment, notes = _experiment(texts, labels, settings, preparer)
    corpus = experiment.corpus
    if len(corpus.classes) < (1 if corpus.multi_label else 2):
        raise Refusal("Training needs texts of at least two classes. Check the labels.")
    for name, number in (("step", step), ("folds", folds)):
        if not isinstance(number, int | np.integer | None):
            raise Refusal(f"Give {name} a whole number.")
    for part, pair in ((Part.VALIDATION, validation), (Part.TEST, test)):
        if pair is not None:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise Refusal(f"Give {part.name.lower()} a pair: (texts, labels).")
            corpus = finish(with_held_out(corpus, experiment.settings, corpus_from(*pair), part))
    experiment = replace(experiment, corpus=corpus)
    if start_weights is not None:
        experiment, note = finish(with_start_weights(experiment, Path(start_weights)))
        notes += (note,)
    step = None if step is None else int(step)
    results = finish(train_and_score(experiment, step, folds, preparer))
    trained = results.trained
    if results.cross_validation and results.cross_validation.note:
        warn(results.cross_validation.note, stacklevel=2)
    if step is None and trained.learner.has_steps and (advice := finish(advise_on(trained))):
        cure = ", ".join(f"{name}={value!r}" for name, value in advice.changes.items())
        warn(
            advice.symptom.text + (f" Give {cure} for {advice.gain}." if cure else ""), stacklevel=2
        )
    return Classifier(trained.standalone(), finish(results.as_json()), experiment.settings, notes)


def show(texts: Iterable[str], labels: Iterable[object] | None = None, **settings: Any) -> None:
    """Open the window, and return when it is closed: or at once, under IPython's `%gui qt`."""
    experiment, notes = _experiment(texts, labels, settings, Preparer())
    from explorer.gui.embedded import show_window

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    host_runs_qt = str(getattr(shell, "active_eventloop", None)).startswith("qt")
    show_window(experiment, notes, wait=not host_runs_qt)


def _experiment(
    texts: Iterable[str], labels: Iterable[object] | None, given: dict[str, Any], preparer: Preparer
) -> tuple[Experiment, tuple[str, ...]]:
    given = {"optimiser" if name == "optimizer" else name: value for name, value in given.items()}
    for name in given:
        if name not in Settings.model_fields:
            close = get_close_matches(name, Settings.model_fields, 1)
            cure = f"Did you mean {close[0]}?" if close else "See sgd-explorer train --help."
            raise Refusal(f"There is no setting {name}. {cure}")
    plain = {name: v.item() if isinstance(v, np.generic) else v for name, v in given.items()}
    experiment, notes = finish(start_on(corpus_from(texts, labels), plain, preparer=preparer))
    check_output(experiment)
    return experiment, notes
