"""Designed features, against values worked out on paper and against scikit-learn."""

import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import MaxAbsScaler

from explorer.cli.arguments import given_settings, parse
from explorer.corpus.corpus import Part
from explorer.engine.model import LinearModel
from explorer.engine.task import TwoClasses
from explorer.errors import Refusal
from explorer.experiment.model import Model
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.explain.prediction.sentence import explain, read_sentence
from explorer.explain.vectors.term_matrix import lay_out_matrix
from explorer.export.predictions import predict_rows
from explorer.features.designed import is_designed
from explorer.work import finish
from tests.making import corpus_of, dataset_of, sample_corpus, snapshots

REVIEW = (
    "The opening is dull, and the plot holds no mystery at all. Still, the two leads are "
    "charming, the music is lovely, and the last half hour is great. I went in tired on a wet "
    "Monday, and even the clumsy ending sent me home humming. Give it a quiet evening when you "
    "have one to spare."
)
SIX = (
    "--no-words --punctuation --word-list positive=good,great,charming,lovely,funny "
    "--word-list negative=bad,dull,clumsy,boring --has no "
    "--word-list pronouns=i,me,my,we,us,our,you,your --has ! --log-length"
)
EVERYTHING = {
    **dict.fromkeys(["length", "log_length", "sentence_length", "scale"], True),
    **dict.fromkeys(["first_word", "last_word", "first_sentence"], True),
    "character_ngrams": 3,
    "word_lists": [("paying", "bill cheap pounds"), ("has ,", ",")],
    "other_columns": ["source"],
}


def vector_of(text, **settings):
    vectors = dataset_of(corpus_of([text, ""], "ab"), words=False, **settings).vectors
    pairs = zip(vectors.vocabulary.features, vectors.matrix.toarray()[0], strict=True)
    return {name: value for name, value in pairs if value}


def with_column(cells, **settings):
    corpus = corpus_of(["x"] * len(cells), "abab"[: len(cells)], columns={"Age": tuple(cells)})
    return dataset_of(corpus, **{"words": False, "other_columns": ["age"], **settings})


def test_the_six_features_of_the_worked_example():
    settings = given_settings(parse(["train", *SIX.split()])[1])
    vocabulary = dataset_of(sample_corpus("reviews"), **settings).vectors.vocabulary
    x = finish(vocabulary.vectorise([REVIEW])).toarray()[0]
    assert x.tolist() == [3, 2, 1, 3, 0, math.log(66)]
    weights = np.array([[2.5, -5, -1.2, 0.5, 2, 0.7]]).T
    model = Model(
        TwoClasses(("negative", "positive")),
        vocabulary,
        LinearModel(weights, np.array([0.1])),
        "sigmoid",
    )
    z = finish(model.scores([REVIEW]))
    assert (round(z[0, 0], 3), round(model.probabilities(z)[0, 1], 3)) == (0.833, 0.697)


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("It is, I say.", {"length": True, "stop_words": True}, {"[length]": 4}),
        ("It is, 👍.", {"length": True, "punctuation": True}, {"[length]": 5}),
        ('Pay 3.5 now!! "Why?" No', {"sentence_length": True}, {"[mean sentence length]": 2}),
        ("“Go on!”", {"first_word": True, "last_word": True}, {"[first: go]": 1, "[last: on]": 1}),
        ("… No no. Yes", {"first_sentence": True}, {"[first sentence: no]": 1}),
        (
            "The [river bank], we saw it",
            {"neighbours": 2},
            {
                "[1 before: the]": 1,
                "[2 before: (start)]": 1,
                "[1 after: we]": 1,
                "[2 after: saw]": 1,
            },
        ),
        (
            "GOOD, well-made, well, isn’t good :) no no",
            {
                "word_lists": [("a", "Good,good, well-made\n:) isn't"), ("has no", "no")],
                "keep_case": True,
            },
            {"[list: a]": 5, "[has no]": 1},
        ),
    ],
)
def test_values(text, settings, expected):
    assert vector_of(text, **settings) == expected


@pytest.mark.parametrize("size", [2, 3, 5])
def test_character_ngrams_equal_scikit_learns(size):
    text = "a banana in an old bandana"
    theirs = CountVectorizer(analyzer="char_wb", ngram_range=(size, size))
    counts = theirs.fit_transform([text]).toarray()[0]
    names = [f"[letters: {name.replace(' ', '_')}]" for name in theirs.get_feature_names_out()]
    assert vector_of(text, character_ngrams=size) == dict(zip(names, counts, strict=True))


def test_no_word_is_taken_for_a_designed_feature():
    corpus = corpus_of(["[length] {a} [ ]", "length"], "ab")
    features = dataset_of(
        corpus, punctuation=True, ngrams=2, length=True
    ).vectors.vocabulary.features
    assert [name for name in features if is_designed(name)] == ["[length]"]


def test_scales_come_from_the_training_texts_and_leave_the_words_alone():
    corpus = sample_corpus("aspects")
    scaled, raw, words = (
        dataset_of(corpus, values="tfidf", **settings)
        for settings in (EVERYTHING, EVERYTHING | {"scale": False}, {})
    )
    split = raw.vectors.matrix.shape[1] - words.vectors.matrix.shape[1]
    designed, found = raw.vectors.matrix.toarray()[:, :split], scaled.vectors.matrix.toarray()
    theirs = MaxAbsScaler().fit(designed[raw.rows_of(Part.TRAINING)])
    assert_allclose(found[:, :split], theirs.transform(designed))
    assert found.max() > 1
    assert np.array_equal(found[:, split:], words.vectors.matrix.toarray())


def test_columns_are_numbers_or_one_hot():
    numbers = with_column([" 4", "−8", "NA", "0"], scale=True)
    assert numbers.vectors.matrix.toarray().T.tolist() == [[0.5, -1, 0, 0]]
    raster = finish(finish(lay_out_matrix(numbers)).raster(range(4), range(1)))
    assert sorted(raster.values.ravel()) == [0, 0, 0.5, 1]
    names = with_column(["old", "young ", "", "young"]).vectors
    assert names.vocabulary.features == ["{age = old}", "{age = young}"]
    assert names.matrix.toarray().T.tolist() == [[1, 0, 0, 0], [0, 1, 0, 1]]


@pytest.mark.parametrize(
    ("cells", "settings", "cause"),
    [
        (["1", "2", "many"], {}, "one text has “many”"),
        (["1,5", "2,5"], {}, "one text has “1,5”"),
        (["1", "2"], {"other_columns": ["size"]}, "other columns: “Age”"),
        (["1", "2"], {"other_columns": []}, "Add a designed feature"),
        (["1", "2"], {"neighbours": 1}, "No text marks a target"),
    ],
)
def test_trouble_names_its_cause(cells, settings, cause):
    assert cause in with_column(cells, **settings).trouble


def test_lists_need_names_of_their_own():
    with pytest.raises(Refusal, match="Two lists are named “a”"):
        Settings().changed(word_lists=[("a", "x"), ("a ", "y")])


@pytest.mark.parametrize("values", ["counts", "presence", "tfidf"])
def test_a_saved_model_predicts_as_it_was_trained(tmp_path, values):
    corpus, path = sample_corpus("aspects"), tmp_path / "model.json"
    end = snapshots(corpus, [40], values=values, **EVERYTHING)[0]
    finish(fit(end.experiment, 40)).standalone().save(path)
    model, rows = Model.load(path), []
    finish(
        predict_rows(
            model, corpus.texts * 40, rows.append, {"source": corpus.columns["source"] * 40}
        )
    )
    assert_allclose([row[2:] for row in rows[-len(corpus) :]], 1 / (1 + np.exp(-end.scores)))
    with pytest.raises(Refusal, match="“source” is a feature"):
        finish(predict_rows(model, corpus.texts, rows.append))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"scales": [0.0]}))
    with pytest.raises(Refusal, match="scales"):
        Model.load(path)


@pytest.mark.parametrize("words", [True, False])
def test_tints_add_up_to_the_features_that_have_tokens(words):
    corpus = sample_corpus("aspects")
    end = snapshots(corpus, [40], words=words, ngrams=2, stop_words=True, **EVERYTHING)[0]
    why = explain(finish(read_sentence(end.dataset, corpus.texts[6])), end, 1)
    assert_allclose(why.contributions.sum() + why.bias, end.scores[6, 1])
    amounts = dict(zip(why.sentence.features, why.contributions, strict=True))
    for name in ("[length]", "[log length]", "[mean sentence length]", "{source = website}"):
        del amounts[name]
    assert_allclose(sum(piece.amount or 0 for piece in why.pieces), sum(amounts.values()))
    assert "".join(piece.text for piece in why.pieces) == corpus.texts[6]


def test_a_repeated_text_is_explained_with_its_own_cells():
    dataset = with_column(["3", "7"])
    assert finish(read_sentence(dataset, "x", 1)).values.tolist() == [7]
    assert finish(read_sentence(dataset, "new", 1)).features == []
