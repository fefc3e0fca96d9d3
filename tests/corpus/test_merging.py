"""Merging a partner's labels, and the notes that are kept beside the texts."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from explorer.corpus import annotations, edits
from explorer.corpus.annotations import rows_by_model, tags_of, unsettled_rows
from explorer.corpus.corpus import Corpus, Part
from explorer.corpus.merging import Agreement, merge
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.export.texts import export
from explorer.project import storing
from explorer.project.loading import LoadRequest, load
from explorer.project.project import Project
from explorer.work import finish
from tests.making import corpus_of


def merged(yours, partners):
    return finish(merge(yours, partners)).corpus


@pytest.mark.parametrize("seed", range(12))
def test_kappa_is_scikit_learns_whatever_the_order_of_the_texts(seed):
    random, names = np.random.default_rng(seed), list("abcde"[: 2 + seed % 4])
    first = random.choice(names, 60)
    second = np.where(random.random(60) < seed / 12, first, random.choice(names, 60))
    texts, order = np.array([f"text {at}" for at in range(60)]), random.permutation(60)
    yours = corpus_of(texts.tolist(), first.tolist())
    found = Agreement.of(merged(yours, corpus_of(texts[order].tolist(), second[order].tolist())))
    assert found.kappa == pytest.approx(cohen_kappa_score(first, second), abs=1e-12)
    assert (found.texts, found.share) == (60, pytest.approx((first == second).mean()))


def test_kappa_is_undefined_for_one_label_or_no_shared_text():
    one = corpus_of(["x", "y"], ["a", "a"])
    assert Agreement.of(merged(one, one)).kappa is None
    assert Agreement.of(merged(one, corpus_of(["z"], ["a"]))).share is None


@pytest.mark.parametrize("names", [("POSITIVE", "Negative."), ("pos", "neg"), ("1", "0")])
def test_texts_and_classes_are_matched(names):
    good, bad = names
    yours = corpus_of(["a b", "c", "d", "e"], ["positive", "negative", None, "positive"])
    partners = corpus_of(["new", "d", "c", "a  b"], [bad, good, good, good])
    found = merged(yours, partners)
    assert found.texts == (*yours.texts, "new") and found.classes == yours.classes
    assert [name for (name,) in found.labels] == [
        *("positive", "negative", "positive", "positive", "negative")
    ]
    assert unsettled_rows(found) == [1] and Agreement.of(found)[:2] == (2, 1)


def test_a_partners_split_does_not_replace_yours():
    partners = replace(corpus_of(["x", "y"], ["a", "b"]), parts=(Part.VALIDATION, Part.TEST))
    assert merged(corpus_of(["z"], ["a"]), partners).parts == (None,) * 3


def test_a_models_labels_are_never_compared():
    guessed = edits.accept_guesses(corpus_of(["x", "y"], ["a", None]), {1: ("a",)})
    by_hand = corpus_of(["x", "y"], ["a", "b"])
    for found in (merged(guessed, by_hand), merged(by_hand, guessed)):
        assert found.labels == by_hand.labels and not rows_by_model(found)
        assert Agreement.of(found).texts == 1


def test_several_labels_agree_only_if_all_do():
    yours = Corpus.of(["x", "y", "z"], [("b", "a"), ("a",), ()])
    found = merged(yours, Corpus.of(["x", "y", "z"], [("a", "b"), ("a", "b"), ()]))
    assert unsettled_rows(found) == [1]
    assert annotations.noted_labels(found, annotations.PARTNERS_LABEL, 1) == ("a", "b")


@pytest.fixture
def noted():
    """Text 1 is disputed, text 2 has tags, and text 3 has the model's label."""
    texts = ["one film", "two films", "three films", "four films"]
    yours = corpus_of(texts, ["-1", "+1", "-1", None])
    found = merged(yours, corpus_of(texts[:2], ["-1", "-1"]))
    found = annotations.set_tags(found, 2, ["=Negation, sarcasm,, SARCASM"])
    return edits.accept_guesses(found, {3: ("+1",), 0: ("+1",)})


def test_notes_follow_their_texts_and_classes(noted):
    shorter = edits.delete_texts(noted, [0])
    assert (unsettled_rows(shorter), rows_by_model(shorter)) == ([0], [2])
    assert tags_of(shorter, 1) == ("=negation", "sarcasm")
    renamed = edits.rename_class(edits.rename_class(noted, "-1", "bad"), "+1", "good")
    assert annotations.noted_labels(renamed, annotations.PARTNERS_LABEL, 1) == ("bad",)
    assert (unsettled_rows(renamed), rows_by_model(renamed)) == ([1], [3])
    assert not unsettled_rows(edits.merge_classes(noted, "-1", "+1"))
    assert annotations.BY_MODEL not in edits.remove_class(noted, "+1").columns


def test_giving_the_same_label_makes_it_the_users_and_keeps_the_agreement(noted):
    confirmed = edits.set_labels(noted, [1, 3], ("+1",))
    assert not (unsettled_rows(confirmed) or rows_by_model(confirmed))
    assert Agreement.of(confirmed) == Agreement.of(noted)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_notes_come_back_from_an_export_and_are_no_features(noted, tmp_path, suffix):
    finish(export(noted, path := tmp_path / f"texts{suffix}"))
    again = finish(load(LoadRequest([path]))).experiment
    assert (again.corpus.labels, again.corpus.columns) == (noted.labels, noted.columns)
    assert not again.settings.other_columns


def test_notes_are_saved_in_the_project(noted, tmp_path):
    project = storing.ProjectFile(Project(Experiment(noted, Settings())))
    finish(storing.save(project, path := tmp_path / "work.sgdx"))
    assert finish(storing.load(path)).experiment.corpus.same_as(noted)
