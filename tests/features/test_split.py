import numpy as np
import pytest

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.assessment import assess
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.features.settings import SplitSettings
from explorer.work import finish
from tests.making import corpus_of, dataset_of, random_corpus, sample_corpus

TEXTS, LABELS = [f"text {number}" for number in range(1000)], ["a", "b"] * 500


def parts_of(texts=TEXTS, labels=LABELS, said=None, **settings):
    return dataset_of(corpus_of(texts, labels, parts=said), **settings).parts


def test_the_shares_are_met_and_the_seed_matters():
    parts = parts_of(test_share=0.1)
    assert np.bincount(parts) / 1000 == pytest.approx([0.7, 0.2, 0.1], abs=0.002)
    assert (parts != parts_of(test_share=0.1, split_seed=1)).mean() > 0.3
    assert ((parts == Part.VALIDATION) == (parts_of() == Part.VALIDATION)).all()


def test_the_order_of_the_texts_does_not_matter_and_copies_stay_together():
    parts = parts_of()
    assert (parts_of(TEXTS[::-1], LABELS[::-1])[::-1] == parts).all()
    copies = [f"<p>{text.upper()}!</p>" for text in TEXTS]
    for settings in ({}, {"keep_case": True, "punctuation": True, "tidy": False}):
        assert (parts_of(TEXTS + copies, LABELS * 2, **settings) == np.tile(parts, 2)).all()
    disputed = parts_of(TEXTS * 2, LABELS + LABELS[::-1])
    assert (disputed[:1000] == disputed[1000:]).all()


def test_lower_cased_copies_do_not_raise_the_validation_accuracy():
    corpus = sample_corpus("reviews")
    doubled = corpus_of([*corpus.texts, *map(str.lower, corpus.texts)], corpus.labels * 2)
    once, twice = (
        assess(finish(fit(Experiment(own, Settings(epochs=epochs)))), Part.VALIDATION).accuracy
        for own, epochs in ((corpus, 10), (doubled, 5))
    )
    assert twice == pytest.approx(once, abs=0.04)


def test_labelling_one_more_text_moves_at_most_one_other_at_each_cut():
    texts = TEXTS[:80]
    runs = [parts_of(texts, LABELS[:n] + [None] * (80 - n), test_share=0.2) for n in range(20, 80)]
    for count, before, after in zip(range(20, 80), runs, runs[1:], strict=False):
        for part in (Part.VALIDATION, Part.TEST):
            assert np.sum((before == part)[:count] != (after == part)[:count]) <= 1


@pytest.mark.parametrize(
    ("size", "share", "held_out"), [(8, 0.2, 2), (5, 0.01, 1), (2, 0.9, 1), (1, 0.9, 0)]
)
def test_a_small_class_has_its_share_under_every_seed(size, share, held_out):
    labels = ["rare"] * size + ["common"] * (60 - size)
    for seed in range(40):
        parts = parts_of(TEXTS[:60], labels, split_seed=seed, validation_share=share)
        assert np.sum(parts[:size] == Part.VALIDATION) == held_out


def test_a_rare_label_among_several_is_both_trained_on_and_validated():
    labels = [("a", "rare") if row < 5 else ("a",) for row in range(60)]
    for seed in range(20):
        parts = parts_of(TEXTS[:60], labels, split_seed=seed)
        assert set(parts[:5]) == {Part.TRAINING, Part.VALIDATION}


def test_fixed_parts_count_their_repeats_and_a_new_copy_of_a_training_text_trains():
    texts = [*TEXTS[:30], "Text 1!", "text 2", "TEXT 3", "other", *TEXTS[:30]]
    said = [Part.TRAINING] * 30 + [Part.VALIDATION] + [Part.TEST] * 3 + [None] * 30
    dataset = dataset_of(corpus_of(texts, LABELS[:64], parts=said))
    assert dataset.repeats == {Part.VALIDATION: 1, Part.TEST: 2}
    assert (dataset.parts[34:] == Part.TRAINING).all()


@pytest.mark.parametrize("several", [False, True])
def test_test_texts_never_shape_the_model(several):
    corpus = random_corpus(multi_label=several)
    said = [Part.TRAINING] * 60 + [Part.TEST] * 4
    labels = [*corpus.labels, *corpus.labels[:3], (*corpus.labels[3][:several], "other")]
    plain = finish(fit(Experiment(corpus, Settings()))).standalone()
    tested = corpus_of([*corpus.texts, *corpus.texts[:4]], labels, parts=said)
    outcome = finish(fit(Experiment(tested, Settings())))
    assert outcome.standalone().classes == ("c0", "c1")
    assert np.array_equal(outcome.model.weights, plain.classifier.weights)
    assert outcome.dataset.unknown_test_classes == {"other": 1}
    answers = plain.predict(finish(plain.scores(corpus.texts[:3])))
    right = sum(answer == own for answer, own in zip(answers, labels, strict=False))
    assert assess(outcome, Part.TEST).accuracy == right / 4 > 0


def test_below_twenty_labelled_texts_all_train():
    for count, held_out in [(19, False), (20, True)]:
        parts = parts_of(labels=LABELS[:count] + [None] * (1000 - count), validation_share=0.5)
        assert (Part.VALIDATION in parts) == held_out


def test_under_the_random_split_a_class_with_no_training_text_gets_one():
    before = parts_of(split="random")
    rare = np.flatnonzero(before == Part.VALIDATION)[:3].tolist()
    after = parts_of(labels=["rare" if row in rare else "a" for row in range(1000)], split="random")
    (moved,) = np.flatnonzero(before != after)
    assert moved in rare
    assert after[moved] == Part.TRAINING


def test_a_file_that_names_all_three_parts_is_obeyed():
    said = [Part(row % 3) for row in range(1000)]
    assert parts_of(said=said, test_share=0.3).tolist() == said


def test_a_file_of_train_and_test_texts_validates_on_some_of_its_train_ones():
    parts = parts_of(said=[Part.TRAINING] * 800 + [Part.TEST] * 200, test_share=0.3)
    assert (parts[:800] == parts_of(TEXTS[:800], LABELS[:800])).all()
    assert (parts[800:] == Part.TEST).all()


def test_the_shares_may_leave_exactly_five_per_cent():
    assert SplitSettings().changed(validation_share=0.9, test_share=0.05).test_share == 0.05
    with pytest.raises(Refusal, match="at least 5%"):
        SplitSettings().changed(validation_share=0.9, test_share=0.06)
