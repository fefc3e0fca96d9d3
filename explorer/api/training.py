"""One training run for a caller, and what is kept about it beside the model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from warnings import warn

import numpy as np

from explorer.api.arguments import start, with_features
from explorer.arrays import Floats
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.advice import advise_on
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.experiment.summary import PART_NAMES, train_and_score
from explorer.experiment.training import fit
from explorer.export.weights import with_start_weights
from explorer.reading.in_memory import corpus_from
from explorer.wording import counted, percent, proportion
from explorer.work import finish

Labelled = tuple[Iterable[str], Iterable[object]]
"""Texts, and their labels."""


class Extras(NamedTuple):
    """What `train` takes beside the settings."""

    validation: Labelled | None = None
    test: Labelled | None = None
    step: int | None = None
    folds: int | None = None
    start_weights: str | Path | None = None


@dataclass(frozen=True, eq=False)
class Training:
    experiment: Experiment
    summary: dict[str, Any]
    notes: tuple[str, ...]
    steps: int | None
    """None if the learner takes no steps."""
    epochs_done: Fraction

    @cached_property
    def curves(self) -> dict[str, Floats]:
        """The run is repeated to measure them, so that a caller who needs none does not wait."""
        samples = finish(fit(self.experiment, self.steps, with_curves=True)).solution.curves
        assert samples is not None
        curves = {name: samples[name].copy() for name in samples.dtype.names or ()}
        return curves | {"step": curves["step"].astype(int)}

    def sentences(self) -> list[str]:
        """What it was trained on, what was held out, and how it scored."""
        parts = {part.name.lower(): self.summary[key] for part, key in PART_NAMES.items()}
        parts = {name: figures for name, figures in parts.items() if figures}
        sizes = [counted(figures["texts"], f"{name} text") for name, figures in parts.items()]
        steps = "" if self.steps is None else f" for {counted(self.steps, 'step')}"
        lines = [f"It was trained on {counted(parts['training']['texts'], 'text')}{steps}."]
        if sizes[1:]:
            lines.append(f"Held out: {' and '.join(sizes[1:])}.")
        else:
            lines.append("No texts were held out. Expect lower scores on new texts.")
        if folded := self.summary.get("cross_validation"):
            parts[f"{len(folded['accuracy'])}-fold cross-validation"] = folded["overall"]
        for name, figures in parts.items():
            lines.append(
                f"{name.capitalize()}: accuracy {percent(figures['accuracy'])} "
                f"(baseline {percent(figures['baseline']['accuracy'])}), "
                f"macro F1 {proportion(figures['macro_f1'])}."
            )
        return lines


def run_training(
    texts: Iterable[str], labels: Iterable[object], arguments: Mapping[str, Any], extras: Extras
) -> tuple[Model, Training]:
    preparer = Preparer()
    corpus, label_of = corpus_from(texts, labels)
    if len(corpus.classes) < (1 if corpus.multi_label else 2):
        raise Refusal("Training needs texts of at least two classes. Check the labels.")
    for name, number in (("step", extras.step), ("folds", extras.folds)):
        if not isinstance(number, int | np.integer | None):
            raise Refusal(f"Give {name} a whole number.")
    experiment, notes = start(corpus, arguments, preparer)
    for part, pair in ((Part.VALIDATION, extras.validation), (Part.TEST, extras.test)):
        if pair is not None:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise Refusal(f"Give {part.name.lower()} a pair: (texts, labels).")
            more, more_labels = corpus_from(*pair)
            more, label_of = with_features(more, arguments.get("features")), more_labels | label_of
            joined = finish(with_held_out(experiment.corpus, experiment.settings, more, part))
            experiment = replace(experiment, corpus=joined)
    if extras.start_weights is not None:
        experiment, note = finish(with_start_weights(experiment, Path(extras.start_weights)))
        notes += (note,)
    step = None if extras.step is None else int(extras.step)
    results = finish(train_and_score(experiment, step, extras.folds, preparer))
    trained = results.trained
    if results.cross_validation and results.cross_validation.note:
        warn(results.cross_validation.note, stacklevel=3)
    if step is None and trained.learner.has_steps and (advice := finish(advise_on(trained))):
        cure = ", ".join(f"{name}={value!r}" for name, value in advice.changes.items())
        warn(
            advice.symptom.text + (f" Give {cure} for {advice.gain}." if cure else ""), stacklevel=3
        )
    model, steps = trained.standalone(), trained.solution.step
    epochs_done = Fraction(experiment.settings.epochs)
    if steps is not None:
        epochs_done = experiment.plan(trained.problem).epochs_at(steps)
    return (
        replace(model, labels=tuple(label_of.get(name, name) for name in model.classes)),
        Training(experiment, finish(results.as_json()), notes, steps, epochs_done),
    )
