"""Which texts a language model uses, and the figures that `train` prints."""

import json

import pytest

from explorer.cli.training import perplexities
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.explain.language.study import study
from explorer.work import finish
from tests.making import corpus_of, dataset_of

TEXTS = [f"the text number{n} of kind{n % 2}" for n in range(80)]


def used(corpus, **settings):
    material = finish(study(dataset_of(corpus, **settings), Settings(**settings))).material
    return material.training_texts, material.validation_texts


@pytest.mark.parametrize("labelled", [0, 40, 80])
def test_texts_have_the_classifiers_parts_with_or_without_labels(labelled):
    corpus = corpus_of(TEXTS, ["a", "b"] * (labelled // 2) + [None] * (80 - labelled))
    dataset = dataset_of(corpus, test_share=0.2)
    found = used(corpus, test_share=0.2)
    for part, texts, size in zip(Part, found, (48, 16), strict=False):
        assert [text for text in TEXTS[:labelled] if text in texts] == [
            TEXTS[row] for row in dataset.rows_of(part)
        ]
        assert len(texts) == pytest.approx(size, abs=5 if labelled == 40 else 0)


def test_one_class_leaves_out_the_others_and_the_files_test_texts():
    corpus = corpus_of(TEXTS, ["a", "b"] * 40, parts=[Part.TEST] * 10 + [None] * 70)
    training, validation = used(corpus, lm_class="b")
    assert sorted(training + validation) == sorted(TEXTS[11::2])
    with pytest.raises(Refusal, match="No text is labelled “c”"):
        used(corpus, lm_class="c")


def test_the_figures_are_plain_json_with_null_for_infinity():
    parts = [Part.TRAINING, Part.TRAINING, Part.VALIDATION]
    corpus = corpus_of(["a b", "a c", "b"], [None] * 3, parts=parts)
    figures = perplexities(Experiment(corpus, Settings(lm_smoothing="none", lm_min_count=1)))
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures
    assert figures["training"]["perplexity"] == pytest.approx(4 ** (1 / 6))
    assert (figures["validation"]["perplexity"], figures["validation"]["zeros"]) == (None, 1)
