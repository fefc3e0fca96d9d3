import numpy as np
import pytest
from scipy.sparse import csr_array

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.features.given import GIVEN, cells_from_function, cells_from_matrix
from explorer.work import finish

TEXTS = ["good good fun", "dull", "good"]
LABELS = [("yes",), ("no",), ("yes",)]


def corpus_with(cells):
    return Corpus.of(TEXTS, LABELS, columns={GIVEN: cells})


def prepared(corpus, **settings):
    return finish(Preparer().prepare(corpus, Settings().changed(other_columns=[GIVEN], **settings)))


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
def test_a_matrix_keeps_its_values_and_all_its_columns_in_order(kind):
    matrix, names = np.array([[0, 0, 25.5], [-1 / 3, 0, 0], [0, 0, 0]]), ["z", "never", "a"]
    corpus = corpus_with(cells_from_matrix(TEXTS, kind(matrix), names))
    dataset = prepared(corpus, words=False, scale=False)
    assert list(dataset.vocabulary.features) == names
    assert (dataset.vectors.matrix.toarray() == matrix).all()


def test_a_name_is_not_confused_with_the_same_word():
    dataset = prepared(corpus_with(cells_from_function(TEXTS, lambda text: {"good": 7})))
    first = dict(zip(dataset.vocabulary.features, dataset.vectors.matrix.toarray()[0], strict=True))
    assert first == {"{good}": 7, "dull": 0, "fun": 1, "good": 2}


def test_values_are_never_used_for_a_new_or_edited_text():
    corpus = corpus_with(cells_from_function(TEXTS, lambda text: {"letters": len(text)}))
    for changed in (edits.set_text(corpus, 1, "very dull"), edits.add_texts(corpus, ["very dull"])):
        assert "no values for the text “very dull”" in prepared(changed).trouble
    assert not prepared(edits.delete_texts(corpus, [0])).trouble
    assert not prepared(corpus, planted_word="zebra").trouble


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda text: None, "returned None"),
        (lambda text: [1], "type list"),
        (lambda text: {1: 1}, "the key 1"),
        (lambda text: {"a": float("nan")}, "finite number"),
        (lambda text: {"a": 10**400}, "finite number"),
        (lambda text: {"a": "b"}, '"a=b": 1'),
        (lambda text: 1 / 0, "raised ZeroDivisionError for the text “good good fun”"),
        (["a"], "Give features a function"),
    ],
)
def test_a_bad_function_is_refused(function, said):
    with pytest.raises(Refusal, match=said):
        cells_from_function(TEXTS, function)
