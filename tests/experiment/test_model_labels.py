"""Labels that the model gave are only ever trained on."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.corpus import annotations, edits
from explorer.corpus.corpus import Part
from explorer.experiment.cross_validation import cross_validate
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.work import finish
from tests.making import dataset_of, sample_corpus

WAITING = range(100, 400)


@pytest.fixture
def partly():
    return edits.set_labels(sample_corpus("reviews"), WAITING, None)


def guessed(corpus):
    return edits.accept_guesses(corpus, dict.fromkeys(range(len(corpus)), ("positive",)))


@pytest.mark.parametrize("split", ["stratified", "random"])
def test_accepting_moves_no_held_out_text(partly, split):
    before, after = (
        dataset_of(corpus, split=split, test_share=0.2) for corpus in (partly, guessed(partly))
    )
    for part in (Part.VALIDATION, Part.TEST):
        assert after.rows_of(part).tolist() == before.rows_of(part).tolist() != []
    assert {*WAITING} <= {*after.rows_of(Part.TRAINING).tolist()}


def test_a_guess_that_a_file_holds_out_or_that_repeats_a_held_out_text_is_unused(partly):
    held_out = partly.texts[dataset_of(partly).rows_of(Part.VALIDATION)[0]]
    corpus = edits.add_texts(partly, [held_out, "A new text"])
    corpus = guessed(replace(corpus, parts=(*corpus.parts[:-1], Part.TEST)))
    assert dataset_of(corpus).parts[-2:].tolist() == [Part.UNUSED] * 2


def test_confirmed_labels_join_the_draw(partly):
    preparer, corpus = Preparer(), guessed(partly)
    for each in (corpus, edits.set_labels(corpus, WAITING, ("positive",))):
        dataset = finish(preparer.prepare(each, Settings(), with_map=False))
    assert np.isin(dataset.rows_of(Part.VALIDATION), WAITING).any()


def test_cross_validation_leaves_them_out(partly):
    before, after = (
        finish(cross_validate(Experiment(corpus, Settings().changed(epochs=1)), 3))
        for corpus in (partly, guessed(partly))
    )
    assert after.overall.rows.tolist() == list(range(100)) and "300 texts" in after.note
    assert after.overall.loss == pytest.approx(before.overall.loss)


def test_the_users_notes_cannot_be_features(partly):
    dataset = dataset_of(guessed(partly), other_columns=[annotations.BY_MODEL.upper()])
    assert dataset.problem is None and "give the answers away" in dataset.trouble
