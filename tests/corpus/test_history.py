from hypothesis import given
from hypothesis import strategies as st

from explorer.corpus.corpus import Corpus
from explorer.corpus.history import History

KINDS = (None, ("a",), ("b",))


@given(st.lists(st.lists(st.sampled_from(KINDS), max_size=6), min_size=1, max_size=8))
def test_undo_and_redo_visit_every_version_with_its_row(versions):
    corpora = [Corpus.of(["text"] * len(labels), labels) for labels in versions]
    history = History(corpora[0])
    for row, corpus in enumerate(corpora[1:]):
        history.push(corpus, row)
    for row in reversed(range(len(corpora) - 1)):
        assert history.previous == row
        history.undo(row + 1)
        assert history.revision == row
        assert history.corpus.labels == corpora[row].labels
        assert history.corpus.texts is corpora[row].texts
    assert history.previous is None
    for row, corpus in enumerate(corpora[1:], 1):
        assert history.following == row
        history.redo(row - 1)
        assert (history.corpus.labels, history.corpus.classes) == (corpus.labels, corpus.classes)
    assert history.following is None
