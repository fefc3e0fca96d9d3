import pytest

from explorer.corpus import edits
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.samples import Sample
from explorer.explain.wrong_labels import rank_labels
from explorer.work import finish
from tests.making import corpus_of, dataset_of


def test_plain_errors_come_first():
    words = {"good": ["fine", "great", "lovely"], "bad": ["dull", "poor", "awful"]}
    labels = ["good", "bad"] * 40
    texts = [f"{words[name][at % 3]} film number{at}" for at, name in enumerate(labels)]
    _, settings = Sample.named("reviews").load()
    for at in (wrong := [3, 10, 21, 44, 70]):
        labels[at] = "good" if labels[at] == "bad" else "bad"
    found = finish(rank_labels(corpus_of(texts, labels), settings.changed(validation_share=0)))
    assert sorted(suspect.row for suspect in found[:5]) == wrong
    assert all(suspect.predicted != (labels[suspect.row],) for suspect in found[:5])


@pytest.mark.parametrize("name", ["reviews", "topics", "aspects"])
def test_only_training_texts_that_the_user_labelled_are_ranked(name):
    corpus, settings = Sample.named(name).load()
    guesses = dict(enumerate(corpus.labels[:30]))
    corpus = edits.accept_guesses(edits.set_labels(corpus, range(30), None), guesses)
    found = finish(rank_labels(corpus, settings.changed(test_share=0.2)))
    training = dataset_of(corpus, test_share=0.2).rows_of(Part.TRAINING).tolist()
    assert found and {suspect.row for suspect in found} <= {*training} - {*guesses}
    assert [each.loss for each in found] == sorted((each.loss for each in found), reverse=True)


def test_too_few_texts_are_refused():
    with pytest.raises(Refusal, match="at least 20"):
        finish(rank_labels(*Sample.named("tiny").load()))
