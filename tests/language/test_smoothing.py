"""The language models against nltk, the reference numbers and a plain restatement of Katz."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.lm import MLE, Lidstone, Vocabulary
from nltk.util import ngrams

from explorer.explain.language.smoothings import worked_sum
from explorer.features.settings import TokenSettings
from explorer.language.grams import Grams
from explorer.language.material import gather
from explorer.language.settings import LanguageSettings
from explorer.language.smoothing import AddK, Discounted, GoodTuring, build_model, score
from explorer.work import finish
from tests.making import random_corpus

SMOOTHED = ("add-k", "discount", "backoff", "good-turing", "classes")
TEXTS = [*random_corpus(texts=50).texts, "", "rare"]
HELD_OUT = ["w1 w2 never w3", "", *TEXTS[:3]]


def material_of(training, validation=(), min_count=1):
    return finish(gather(training, validation, TokenSettings(), min_count))


def model_of(material, order, smoothing, lists=(), **more):
    return build_model(
        material, LanguageSettings(lm_order=order, lm_smoothing=smoothing, **more), lists
    )


def padded(text, order):
    return list(ngrams(["<s>"] * (order - 1) + text.split() + ["</s>"], order))


def last_word(material, model, text):
    keys = material.read(text)[1] % model.grams.size**model.grams.order
    return model.probabilities(keys)[-2]


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("k", [0, 0.03, 1])
@pytest.mark.parametrize("min_count", [1, 4])
def test_perplexities_equal_nltks(order, k, min_count):
    counts = Counter(word for text in TEXTS for word in text.split())
    kept = [word for word, count in counts.items() if count >= min_count]
    vocabulary = Vocabulary([*kept, "<s>", "</s>"])
    theirs = Lidstone(k, order, vocabulary=vocabulary) if k else MLE(order, vocabulary=vocabulary)
    theirs.fit([padded(text, order) for text in TEXTS])
    material = material_of(TEXTS, HELD_OUT, min_count)
    ours = model_of(material, order, "add-k" if k else "none", lm_k=k or 1)
    assert len(material.vocabulary) == len(vocabulary)
    for texts, grams in ((TEXTS, material.training), (HELD_OUT, material.validation)):
        expected = theirs.perplexity([gram for text in texts for gram in padded(text, order)])
        assert score(ours, grams).perplexity == pytest.approx(expected, rel=1e-12)


SENTENCES = st.lists(st.sampled_from(["a", "b", "c", "Ann", "Bo", "1", "22"]), max_size=7)


@pytest.mark.parametrize("smoothing", SMOOTHED)
@given(
    texts=st.lists(SENTENCES.map(" ".join), min_size=1, max_size=12).filter(any),
    order=st.integers(1, 3),
    min_count=st.integers(1, 3),
    k=st.floats(1e-6, 100),
    discount=st.floats(0.01, 0.99),
)
def test_every_distribution_sums_to_one_and_its_sums_are_right(
    smoothing, texts, order, min_count, k, discount
):
    material = material_of(texts, min_count=min_count)
    model = model_of(material, order, smoothing, [("x", "a b 1")], lm_k=k, lm_discount=discount)
    size = len(material.vocabulary)
    table = model.probabilities(np.arange(size**order)).reshape(-1, size)
    assert table.min() >= 0
    assert table.sum(axis=1) == pytest.approx(1, abs=1e-9)
    for context in {0, len(table) - 1}:
        for word in range(size):
            written = worked_sum(model, context, word).translate(str.maketrans("×−", "*-", ","))
            assert eval(written) == pytest.approx(table[context, word], rel=1e-3)


def test_discounting_and_add_one_give_the_reference_numbers():
    grams = Grams(1, 6, np.arange(1, 5), np.array([3.0, 2, 1, 1]))
    assert 7 * Discounted(grams, 0.5).distribution(0) == pytest.approx([1, 2.5, 1.5, 0.5, 0.5, 1])
    assert AddK(grams, 1).distribution(0) == pytest.approx(np.array([1, 4, 3, 2, 2, 1]) / (7 + 6))


def test_good_turing_adjusts_low_counts_and_renormalises():
    model = GoodTuring(Grams(1, 10, np.arange(2, 10), np.array([1.0, 1, 1, 2, 3, 5, 6, 7])))
    assert model.counts_of_counts == [2, 3, 1, 1, 0, 1, 1]
    # 3 stays because N[4] is 0, and 6 and 7 because they are above 5.
    adjusted = np.array([3 / 2, 3 / 2, 2 / 3, 2 / 3, 2 / 3, 3, 3, 6, 6, 7])
    assert model.distribution(0) == pytest.approx(adjusted / adjusted.sum())


def test_perplexity_is_the_inverse_root_of_the_probability():
    material = material_of(["a b", "a c"], ["a b", "b"])
    model = model_of(material, 2, "none")
    assert score(model, material.training).perplexity == pytest.approx(0.25 ** (-1 / 6))
    assert score(model, material.validation) == (math.inf, 1, 5)


def test_backoff_equals_katzs_rule_written_plainly():
    material, discount = material_of(TEXTS), 0.7
    words = material.vocabulary
    counts = Counter(gram for n in (1, 2, 3) for text in TEXTS for gram in padded(text, n))

    def katz(context):
        lower = katz(context[1:]) if context else np.ones(len(words))
        seen = np.array([counts[(*context, word)] for word in words])
        if not seen.any():
            return lower
        kept = np.where(seen, seen - discount, 0) / seen.sum()
        return np.where(seen, kept, (1 - kept.sum()) * lower / lower[seen == 0].sum())

    model = model_of(material, 3, "backoff", lm_discount=discount)
    for first, second in [(0, 0), (0, 3), (3, 4), (4, 3), (2, 5), (5, 2)]:
        ours = model.distribution(first * len(words) + second)
        assert ours == pytest.approx(katz((words[first], words[second])))


def test_classes_pool_numbers_names_and_listed_words():
    material = material_of(["Meet Ann at 5", "Then I'll see Bo. Go at 7", "see red", "Go blue 5"])
    model = model_of(material, 2, "classes", [("Colours", "Red blue green")], lm_k=0.5)
    members = {name: {material.vocabulary[w] for w in own} for name, own in model.classes}
    assert members == {"Colours": {"red", "blue"}, "Numbers": {"5", "7"}, "Names": {"ann", "bo"}}
    classes = len(material.vocabulary) - 3
    assert last_word(material, model, "meet bo") == pytest.approx(1.5 / (1 + 0.5 * classes) / 2)
    assert last_word(material, model, "at 7") == pytest.approx(2.5 / (2 + 0.5 * classes) / 3)
