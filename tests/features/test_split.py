import numpy as np
import pytest

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.features.settings import SplitSettings
from tests.making import corpus_of, dataset_of

TEXTS, LABELS = [f"text {number}" for number in range(1000)], ["a", "b"] * 500


def parts_of(texts=TEXTS, labels=LABELS, said=None, **settings):
    return dataset_of(corpus_of(texts, labels, parts=said), **settings).parts


def test_the_shares_are_met_and_the_seed_matters():
    parts = parts_of(test_share=0.1)
    assert np.bincount(parts) / 1000 == pytest.approx([0.7, 0.2, 0.1], abs=0.04)
    assert (parts != parts_of(test_share=0.1, split_seed=1)).mean() > 0.3
    assert ((parts == Part.VALIDATION) == (parts_of() == Part.VALIDATION)).all()


def test_a_part_depends_on_the_text_alone():
    parts = parts_of()
    assert (parts_of(TEXTS[::-1])[::-1] == parts).all()
    assert (parts_of(TEXTS[:500] * 2) == np.tile(parts[:500], 2)).all()
    fewer = parts_of(labels=[None, *LABELS[1:]])
    assert fewer[0] == Part.UNUSED
    assert (fewer[1:] == parts[1:]).all()


def test_below_twenty_labelled_texts_all_train():
    for count, held_out in [(19, False), (20, True)]:
        parts = parts_of(labels=LABELS[:count] + [None] * (1000 - count), validation_share=0.5)
        assert (Part.VALIDATION in parts) == held_out


def test_a_class_with_no_training_text_gets_one():
    before = parts_of()
    rare = np.flatnonzero(before == Part.VALIDATION)[:3].tolist()
    after = parts_of(labels=["rare" if row in rare else "a" for row in range(1000)])
    (moved,) = np.flatnonzero(before != after)
    assert moved in rare
    assert after[moved] == Part.TRAINING


def test_a_file_that_names_all_three_parts_is_obeyed():
    said = [Part(row % 3) for row in range(1000)]
    assert parts_of(said=said, test_share=0.3).tolist() == said


def test_a_file_of_train_and_test_texts_validates_on_some_of_its_train_ones():
    parts = parts_of(said=[Part.TRAINING] * 800 + [Part.TEST] * 200, test_share=0.3)
    assert (parts[:800] == parts_of()[:800]).all()
    assert (parts[800:] == Part.TEST).all()


def test_the_shares_may_leave_exactly_five_per_cent():
    assert SplitSettings().changed(validation_share=0.9, test_share=0.05).test_share == 0.05
    with pytest.raises(Refusal, match="at least 5%"):
        SplitSettings().changed(validation_share=0.9, test_share=0.06)
