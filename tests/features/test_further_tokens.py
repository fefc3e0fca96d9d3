"""Negation, stems, trigrams, splitting on spaces and named regular expressions."""

import re
from collections import Counter
from itertools import product
from typing import get_args

import pytest
import snowballstemmer
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem import PorterStemmer, SnowballStemmer
from sklearn.feature_extraction.text import CountVectorizer

from explorer.cli import main
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.tinting import cut, tinted
from explorer.explain.vectors.bag import fill_bag
from explorer.export.weights import with_start_weights
from explorer.features import patterns
from explorer.features.counting import count_terms
from explorer.features.designed import is_designed
from explorer.features.settings import TokenSettings
from explorer.features.stemming import Stemmer, stem_of
from explorer.features.tokens import prepared, spans, tokens, typed_term
from explorer.work import finish
from tests.making import corpus_of, sample_corpus

TEXTS = [
    "I didn’t LOVE the acting, but loved 2 songs!",
    "Never boring :) <b>see</b> http://a.org/42 [length] (bias)",
    "not",
    "",
    "no no jokes; well-made [films], 10/10",
]
SLOW = r"(a|aa)+$"
COMBINATIONS = [
    dict(
        zip(("negation", "split_on_spaces", "stop_words", "punctuation", "stem"), each, strict=True)
    )
    for each in product(*[(False, True)] * 4, ("none", "english"))
]


def dataset_of(texts, **chosen):
    corpus = corpus_of(texts, ["ab"[at % 2] for at in range(len(texts))])
    return finish(Preparer().prepare(corpus, Settings(**chosen), with_map=False))


@pytest.mark.parametrize(
    ("text", "chosen", "expected"),
    [
        ("didn't like this movie , but I", {}, "didn't NOT_like NOT_this NOT_movie but i"),
        ("No fun. Good", {"punctuation": True}, "no NOT_fun . good"),
        ("It isn’t the best, it is", {"stop_words": True}, "isn't NOT_best"),
        ("NEVER Loved", {"keep_case": True, "stem": "english"}, "NEVER NOT_Love"),
        ("not never good", {}, "not NOT_never NOT_good"),
        ("knot nothing good", {}, "knot nothing good"),
        ("no good :( bye", {}, "no NOT_good :( bye"),
        ("(not good, no, fine", {"split_on_spaces": True}, "(not NOT_good, no, fine"),
        ("do n't go . ok", {"split_on_spaces": True}, "do n't NOT_go . ok"),
    ],
)
def test_negation(text, chosen, expected):
    assert tokens(text, TokenSettings(negation=True, **chosen)) == expected.split()


def test_stems_agree_with_nltk():
    words = {w for text in sample_corpus("reviews").texts for w in tokens(text, TokenSettings())}
    snowball, porter = SnowballStemmer("english"), PorterStemmer("ORIGINAL_ALGORITHM")
    # Snowball 3 has a few exceptions that nltk's copy of the algorithm lacks.
    assert {w for w in words if stem_of(w, "english") != snowball.stem(w)} <= {"evening", "added"}
    assert [w for w in words if stem_of(w, "porter") != (porter.stem(w) or w)] == []
    for language, word in [("german", "häusern"), ("spanish", "corriendo"), ("russian", "книгами")]:
        assert stem_of(word, language) == SnowballStemmer(language).stem(word) != word
    assert set(get_args(Stemmer)) - {"none"} <= set(snowballstemmer.algorithms())


def test_each_distinct_word_is_stemmed_once():
    stem_of.cache_clear()
    finish(count_terms(["loved films", "not loved"] * 50, TokenSettings(stem="english")))
    assert stem_of.cache_info().misses == 3


def test_trigrams_and_spaces_agree_with_scikit_learn():
    texts = [*sample_corpus("reviews").texts, "", "one", "two words"]
    counts = finish(count_terms(texts, TokenSettings(ngrams=3, split_on_spaces=True)))
    theirs = CountVectorizer(token_pattern=r"\S+", ngram_range=(1, 3))
    expected = theirs.fit_transform(texts)
    assert sorted(counts.terms) == sorted(theirs.vocabulary_)
    assert not (counts.matrix != expected[:, [theirs.vocabulary_[t] for t in counts.terms]]).nnz


PIECES = ["not", "n't", "The", "Loved", " ", " ", ",", ":)", "’", "é", "👍", "\0", "\n", "[", "<b>"]


@settings(deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(COMBINATIONS))
def test_what_is_shown_is_what_is_counted(text, chosen):
    cutting = TokenSettings(**chosen)
    found = tokens(text, cutting)
    assert found == [span.token for span in spans(text, cutting) if not span.left_out]
    counts = finish(count_terms([text], cutting))
    assert dict(zip(counts.terms, counts.matrix.toarray()[0], strict=True)) == Counter(found)
    assert not any(map(is_designed, found))


@pytest.mark.parametrize("chosen", COMBINATIONS)
def test_tints_and_chips_add_up_to_the_vector(chosen):
    designed = {"pattern": {"w": "ove|ring"}, "word_lists": [("l", "loved !")], "first_word": True}
    dataset = dataset_of(TEXTS, ngrams=3, endings=True, **designed, **chosen)
    vocabulary = dataset.vocabulary
    assert "(bias)" not in vocabulary.features
    assert not (finish(vocabulary.vectorise(TEXTS)) != dataset.vectors.matrix).nnz
    for row, (text, vector) in enumerate(zip(TEXTS, dataset.vectors.matrix.toarray(), strict=True)):
        amounts = dict(zip(vocabulary.features, vector, strict=True))
        pieces = tinted(cut(text, vocabulary.settings), amounts)
        assert "".join(piece.text for piece in pieces) == prepared(text, vocabulary.settings)
        assert sum(piece.amount or 0 for piece in pieces) == pytest.approx(vector.sum())
        bag = finish(fill_bag(dataset, row))
        chips = Counter(each.text for each in bag.tokens + bag.ngrams if each.fate == "counted")
        assert chips == {name: n for name, n in amounts.items() if n and not is_designed(name)}


def test_typed_words_find_their_features(tmp_path):
    chosen = Settings(negation=True, stem="english")
    typed = ["not_Loved", "NOT_love NOT_the", "not loving"]
    assert [typed_term(t, chosen) for t in typed] == [
        "NOT_love",
        "NOT_love NOT_the",
        "not NOT_love",
    ]
    table = tmp_path / "weights.csv"
    table.write_text("feature,weight\nloved,1\nlove,2\nnot_acting,3\nsongs,4\nsonging,5\n")
    experiment = Experiment(corpus_of(TEXTS, "ababa"), chosen)
    started, note = finish(with_start_weights(experiment, table))
    weights = {weight.feature: weight.value for weight in started.interventions[0].weights}
    assert weights == {"love": 2, "NOT_act": 3, "song": 4, "loved": 1, "songing": 5}
    assert "no effect: loved, songing" in note


def test_patterns_count_matches_in_the_text_as_written():
    given = {"digits": r"\d+", "caps": "[A-Z]{2,}", "link": "http|<b>", "has no": "no"}
    dataset = dataset_of(TEXTS, pattern=given, words=False)
    assert dataset.vocabulary.features == [f"[pattern: {name}]" for name in given]
    expected = [[len(re.findall(each, text)) for each in given.values()] for text in TEXTS]
    expected[-1][-1] = 1
    assert dataset.vectors.matrix.toarray().tolist() == expected


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("a=(b", "not a valid regular expression: missing \\) at position 2"),
        ("a=" + "(" * 900 + ")" * 900, "not a valid"),
        ("a=((b{999}){999}){999}", "repeats too much"),
        ("a=" + "(" * 40 + "b" + "+)" * 40, "repeats too much"),
        ("digits", "Give a name and a regular expression"),
        (["a=b", "a=c"], "Two patterns are named"),
    ],
)
def test_a_bad_pattern_is_explained(pattern, reason):
    with pytest.raises(Refusal, match=reason):
        Settings().changed(pattern=pattern)


def test_a_slow_pattern_is_stopped(monkeypatch):
    dataset = dataset_of(["a" * 80 + "!", "b"], pattern={"slow": SLOW})
    assert "“slow” was stopped, because it takes too long on one of" in dataset.trouble
    assert finish(fill_bag(dataset, 0)).tokens
    monkeypatch.setattr(patterns, "SPARE_SECONDS", 0.1)
    dataset = dataset_of(["a" * 18 + "!"] * 5000, pattern={"slow": SLOW, "quick": "a"})
    assert "“slow” was stopped, because it takes too long on these texts" in dataset.trouble


def test_a_saved_model_keeps_the_options(tmp_path, capsys):
    path = tmp_path / "model.json"
    options = "--negation --stem English --ngrams 3 --split-on-spaces --pattern a=b=? --pattern c=!"
    assert main(["train", "--sample", "reviews", *options.split(), "--model", str(path)]) == 0
    vocabulary = Model.load(path).vocabulary
    assert vocabulary.settings.pattern == (("a", "b=?"), ("c", "!"))
    used = finish(vocabulary.vectorise(["Not funny at all!"])).indices
    assert {"NOT_funni", "[pattern: c]"} <= {vocabulary.features[at] for at in used}
    with pytest.raises(SystemExit):
        main(["train", "--sample", "reviews", "--pattern", "a=["])
    assert "The pattern “a” cannot be used" in capsys.readouterr().err
