"""Cross-validation: every text is predicted once, by a model that did not train on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.arrays import Indices
from explorer.corpus.annotations import rows_by_model
from explorer.corpus.class_matching import listed
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.assessment import Assessment, assess, pooled
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.training import Trained, fit, prepared_settings
from explorer.features.split import deal_folds
from explorer.wording import counted
from explorer.work import Work, reported_as

T = TypeVar("T")


class CrossValidation(NamedTuple):
    folds: list[Assessment]
    overall: Assessment
    """All the folds' texts together."""
    note: str
    """Names any class that has too few texts to be in every fold, and any texts left out."""


def cross_validate(
    experiment: Experiment, folds: int, preparer: Preparer | None = None
) -> Work[CrossValidation]:
    """Hold out each fold in turn. Each has its own vocabulary, and test texts stay out."""
    preparer = preparer or Preparer()
    settings = experiment.settings.changed(flip_share=0, training_share=1, planted_word="")
    whole = yield from preparer.prepare(
        experiment.corpus, prepared_settings(settings), with_map=False
    )
    whole.trainable()
    rows = labelled_by_hand(whole, (Part.TRAINING, Part.VALIDATION))
    assessed = yield from in_each_fold(
        experiment, whole, rows, folds, preparer, lambda trained: assess(trained, Part.VALIDATION)
    )
    found = [fold for fold in assessed if fold]
    sizes = zip(whole.classes, whole.members[rows].sum(axis=0).tolist(), strict=True)
    rare = [name for name, size in sizes if size < folds]
    notes = [_note_on(rare, folds)] if rare else []
    if guessed := len(rows_by_model(experiment.corpus)):
        notes.append(
            f"Cross-validation leaves out the {counted(guessed, 'text')} that the model labelled."
        )
    return CrossValidation(found, pooled(found), " ".join(notes))


def labelled_by_hand(dataset: Dataset, parts: Sequence[Part]) -> Indices:
    """The rows to cross-validate on.

    The model's own labels are not even trained on: it learned them from texts that the folds hold
    out, so they would pass those texts' answers on.
    """
    wanted = dataset.labelled & np.isin(dataset.parts, parts)
    wanted[rows_by_model(dataset.source)] = False
    return np.flatnonzero(wanted)


def in_each_fold(
    experiment: Experiment,
    whole: Dataset,
    rows: Indices,
    folds: int,
    preparer: Preparer,
    measure: Callable[[Trained], T],
) -> Work[list[T]]:
    """Deal `rows` into folds, and measure the model that has each fold as its validation set."""
    corpus = experiment.corpus
    stratified = experiment.settings.changed(split="stratified")
    hashes = (yield from preparer.hashes(corpus.texts, stratified))[rows]
    groups = len(np.unique(hashes))
    if not 2 <= folds <= groups:
        raise Refusal(
            f"Choose from 2 to {groups:,} folds. There cannot be more folds than different texts."
        )
    fold_of, found = deal_folds(whole.members[rows], hashes, folds), []
    for fold in range(folds):
        parts = np.where(whole.parts == Part.TEST, Part.TEST, Part.UNUSED)
        parts[rows] = np.where(fold_of == fold, Part.VALIDATION, Part.TRAINING)
        divided = replace(corpus, parts=tuple(map(Part, parts.tolist())))
        training = fit(replace(experiment, corpus=divided), preparer=preparer)
        trained = yield from reported_as("Cross-validating", training, fold / folds)
        found.append(measure(trained))
    return found


def _note_on(rare: list[str], folds: int) -> str:
    if len(rare) == 1:
        return (
            f"The class {listed(rare)} has fewer than {folds} texts, so some folds do not test it. "
            "Label more texts of that class."
        )
    return (
        f"The classes {listed(rare)} have fewer than {folds} texts each, so some folds do not test "
        "them. Label more texts of those classes."
    )
