from dataclasses import replace

import pytest

import explorer
from explorer.corpus.corpus import Part
from explorer.experiment import starting
from explorer.experiment.settings import Settings
from explorer.work import finish
from tests.making import corpus_of, long_texts, sample_corpus

TEXTS, LABELS = long_texts()


def chosen(corpus, **given):
    settings = finish(starting.suited(corpus, given)).settings
    return settings.values, settings.learning_rate


def of_words(distinct, repeats=1, texts=10):
    text = " ".join(f"w{word}" for word in range(distinct) for _ in range(repeats))
    return corpus_of([text] * texts, ["a", "b"] * (texts // 2))


@pytest.mark.parametrize(
    ("distinct", "repeats", "expected"),
    [
        (100, 1, ("counts", 0.1)),
        (101, 1, ("presence", 0.02)),
        (5, 5, ("presence", 0.1)),
        (39, 2, ("presence", 0.05)),
        (180, 1, ("presence", 0.01)),
        (450, 1, ("presence", 0.005)),
    ],
)
def test_the_rule(distinct, repeats, expected):
    assert chosen(of_words(distinct, repeats)) == expected


def test_short_texts_keep_the_usual_settings_with_no_note():
    assert finish(starting.suited(sample_corpus("reviews"), {})) == (Settings(), ())


def test_what_is_given_is_kept_and_the_rate_suits_it():
    corpus = of_words(99, 2)
    assert chosen(corpus, learning_rate=0.1) == ("presence", 0.1)
    assert chosen(corpus, values="counts") == ("counts", 0.005)
    assert chosen(corpus, values="tfidf") == ("tfidf", 0.1)
    assert not finish(starting.suited(corpus, {"values": "tfidf"})).notes


@pytest.mark.parametrize("part", [Part.VALIDATION, Part.TEST])
def test_held_out_texts_have_no_say(part):
    corpus = corpus_of(["a b", "c d", *TEXTS[:2]], ["x", "y"] * 2)
    assert chosen(corpus)[0] == "presence"
    assert chosen(replace(corpus, parts=(Part.TRAINING,) * 2 + (part,) * 2)) == ("counts", 0.1)


def test_texts_that_wait_for_labels_count():
    corpus = corpus_of(["a", "b", *TEXTS], ["x", "y", *[None] * len(TEXTS)])
    assert chosen(corpus)[0] == "presence"


def test_a_large_file_is_sampled_from_end_to_end(monkeypatch):
    counted, count = [], starting.count_terms
    monkeypatch.setattr(starting, "count_terms", lambda t, s: counted.extend(t) or count(t, s))
    texts = [f"t{row}" + " long" * 20 * (row >= 3000) for row in range(6000)]
    assert chosen(corpus_of(texts, ["a", "b"] * 3000))[0] == "presence"
    assert 1000 < len(counted) <= starting.MOST_TEXTS


def test_long_texts_train_from_python():
    model = explorer.train(TEXTS, LABELS)
    assert model.summary["validation"]["accuracy"] == 1
    assert model.settings["values"] == "presence"
    assert "presence" in model.notes[0]
    with pytest.warns(UserWarning, match="unstable.*Give .*learning_rate="):
        explorer.train(TEXTS, LABELS, values="counts", learning_rate=0.1)
