from hypothesis import given
from hypothesis import strategies as st

from explorer.corpus.corpus import Corpus
from explorer.document.document import Document, Viewpoint
from explorer.document.history import History
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.lessons.scene import SceneChoices
from explorer.project.project import Project

KINDS = (None, ("a",), ("b",))


def document_of(corpus):
    return Document(Project(Experiment(corpus, Settings())))


def at_row(row):
    return Viewpoint(SceneChoices(), 0, row)


@given(st.lists(st.lists(st.sampled_from(KINDS), max_size=6), min_size=1, max_size=8))
def test_undo_and_redo_visit_every_version_with_its_row(versions):
    corpora = [Corpus.of(["text"] * len(labels), labels) for labels in versions]
    history = History(document_of(corpora[0]))
    for row, corpus in enumerate(corpora[1:]):
        history.do("the labels", document_of(corpus), at_row(row), None)
    for row in reversed(range(len(corpora) - 1)):
        assert history.undo(at_row(row + 1)).viewpoint.row == row
        assert history.document.project.corpus.labels == corpora[row].labels
        assert history.document.project.corpus.texts is corpora[row].texts
    assert not history.can_undo
    for row, corpus in enumerate(corpora[1:], 1):
        assert history.redo(at_row(row - 1)).viewpoint.row == row
        found = history.document.project.corpus
        assert (found.labels, found.classes) == (corpus.labels, corpus.classes)
    assert not history.can_redo


def test_undo_does_not_lower_the_count_of_unsealings():
    history = History(Document())
    history.do("the notes", history.document.with_project(notes="x"), at_row(0), None)
    history.show(history.document.with_project(times_unsealed=1))
    history.undo(at_row(0))
    assert (history.document.project.notes, history.document.project.times_unsealed) == ("", 1)
