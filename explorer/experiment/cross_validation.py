"""Cross-validation: every text is predicted once, by a model that did not train on it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.corpus.class_matching import listed
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.assessment import Assessment, assess, pooled
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.training import fit, prepared_settings
from explorer.features.split import deal_folds, hash_texts
from explorer.work import Work, reported_as


class CrossValidation(NamedTuple):
    folds: list[Assessment]
    overall: Assessment
    """All the folds' texts together."""
    note: str
    """Names any class that has too few texts to be in every fold."""


def cross_validate(
    experiment: Experiment, folds: int, preparer: Preparer | None = None
) -> Work[CrossValidation]:
    """Hold out each fold in turn. Each has its own vocabulary, and test texts stay out."""
    corpus, settings, preparer = experiment.corpus, experiment.settings, preparer or Preparer()
    unspoiled = settings.changed(flip_share=0, training_share=1, planted_word="")
    whole = yield from preparer.prepare(corpus, prepared_settings(unspoiled), with_map=False)
    whole.trainable()
    rows = np.flatnonzero(whole.labelled & (whole.parts <= Part.VALIDATION))
    texts = [corpus.texts[row] for row in rows.tolist()]
    hashes = yield from hash_texts(texts, settings.changed(split="stratified"))
    groups = len(np.unique(hashes))
    if not 2 <= folds <= groups:
        raise Refusal(
            f"Choose from 2 to {groups:,} folds. There cannot be more folds than different texts."
        )
    fold_of, found = deal_folds(whole.members[rows], hashes, folds), []
    for fold in range(folds):
        parts = whole.parts.copy()
        parts[rows] = np.where(fold_of == fold, Part.VALIDATION, Part.TRAINING)
        divided = replace(corpus, parts=tuple(map(Part, parts.tolist())))
        training = fit(replace(experiment, corpus=divided), preparer=preparer)
        trained = yield from reported_as("Cross-validating", training, fold / folds)
        if validated := assess(trained, Part.VALIDATION):
            found.append(validated)
    sizes = zip(whole.classes, whole.members[rows].sum(axis=0).tolist(), strict=True)
    rare = [name for name, size in sizes if size < folds]
    return CrossValidation(found, pooled(found), _note_on(rare, folds) if rare else "")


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
