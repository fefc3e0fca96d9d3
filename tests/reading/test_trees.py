"""Sentiment Treebank trees. Model-written and model-labelled."""

import pytest

from explorer.errors import Refusal
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read_pasted
from explorer.work import finish
from tests.making import pairs

TREES = [
    r"(3 (2 It) (4 (4 shines) (2 (2 -LRB-) (2 (2 1\/2) (2 -RRB-)))))",
    "(0 Dull)",
    "(1 (2 (2 A) (2 café)) (1 (1 fails) (2 .)))",
]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
@pytest.mark.parametrize("first", [0, 1])
def test_the_root_gives_the_label_and_the_leaves_the_text(ending, first):
    expected = [("It shines ( 1/2 )", "3"), ("Dull", "0"), ("A café fails .", "1")]
    assert pairs(finish(read_pasted(ending.join(TREES[first:])))) == expected[first:]


def test_a_broken_tree_is_named_and_the_advice_works():
    text = "\n".join([*TREES, *TREES, "(2 (2 Cut) (2 sh"])
    with pytest.raises(Refusal, match=r"line 7, is not a whole tree.*--separator none"):
        finish(read_pasted(text))
    assert len(finish(read_pasted(text, ReadOptions(separator="none"))).corpus) == 7


def test_texts_that_start_with_a_bracket_are_not_trees():
    lines = ("(5 stars) A fine meal", "(1 star) Cold soup")
    assert (
        finish(read_pasted("\n".join(lines), ReadOptions(labels_in="none"))).corpus.texts == lines
    )
