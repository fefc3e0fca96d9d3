import pytest

from explorer import limits
from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, LabelClass
from explorer.errors import Refusal

CORPUS = Corpus.of(["a", "b"], [("good",), ("1",)], columns={"id": ("x", "y")})


def test_new_texts_are_unlabelled_and_fill_every_column():
    corpus = edits.add_texts(CORPUS, [" c ", "", " \t", "a"])
    assert corpus.texts == ("a", "b", "c", "a")
    assert corpus.labels[2:] == corpus.parts[2:] == (None, None)
    assert corpus.columns == {"id": ("x", "y", "", "")}


def test_limits_are_refused_by_name(monkeypatch):
    with pytest.raises(Refusal, match="100,000 characters"):
        edits.add_texts(CORPUS, ["a" * 100_001])
    monkeypatch.setattr(limits, "TEXTS", 2)
    monkeypatch.setattr(limits, "CLASSES", 2)
    with pytest.raises(Refusal, match="2 texts"):
        edits.add_texts(CORPUS, ["c"])
    with pytest.raises(Refusal, match="2 classes"):
        edits.add_class(CORPUS, "c")


def test_a_new_class_takes_the_first_free_slot():
    corpus = edits.add_class(Corpus(classes=(LabelClass("a", 0), LabelClass("b", 2))), " z  z ")
    assert [(each.name, each.slot) for each in corpus.classes] == [("a", 0), ("z z", 1), ("b", 2)]


@pytest.mark.parametrize("name", ["", " ", "GOOD", "good.", "1.0"])
def test_a_name_that_would_not_survive_an_export_is_refused(name):
    with pytest.raises(Refusal):
        edits.add_class(CORPUS, name)


def test_setting_labels_changes_only_those_rows():
    assert edits.set_labels(CORPUS, [1], None).labels == (("good",), None)
    assert edits.set_labels(CORPUS, [0], ("good",)) is CORPUS


def test_toggling_keeps_the_other_labels():
    corpus = Corpus.of("xyz", [("a", "b"), ("b",), None])
    added = edits.toggle_label(corpus, [0, 1, 2], "a")
    assert added.labels == (("a", "b"), ("a", "b"), ("a",))
    assert edits.toggle_label(added, [0, 2], "a").labels == (("b",), ("a", "b"), ())


def test_deleting_and_editing_keep_the_columns_in_step():
    corpus = edits.delete_texts(edits.set_text(CORPUS, 1, " new\n"), [0])
    assert (corpus.texts, corpus.labels, corpus.parts) == (("new",), (("1",),), (None,))
    assert corpus.columns == {"id": ("y",)}
    with pytest.raises(Refusal, match="empty"):
        edits.set_text(CORPUS, 0, " ")


def test_a_renamed_class_keeps_its_slot_and_colour():
    corpus = edits.rename_class(edits.recolour_class(CORPUS, "good", "#112233"), "good", "Good")
    assert corpus.classes == (LabelClass("1", 0), LabelClass("Good", 1, "#112233"))
    assert corpus.labels == (("Good",), ("1",))
    with pytest.raises(Refusal, match="already"):
        edits.rename_class(CORPUS, "good", "1.0")


def test_merging_and_removing_classes():
    several = Corpus.of("wxyz", [("a", "c"), ("a", "b"), ("a",), None])
    merged = edits.merge_classes(several, "a", "c")
    assert merged.labels == (("c",), ("b", "c"), ("c",), None)
    assert merged.classes == (LabelClass("b", 1), LabelClass("c", 2))
    assert edits.remove_class(several, "a").labels == (("c",), ("b",), (), None)
    assert edits.remove_class(CORPUS, "good").labels == (None, ("1",))


@pytest.mark.parametrize(("odd", "named"), [(("a", "b"), "several"), ((), "no label applies")])
def test_going_back_to_one_label_never_loses_an_answer(odd, named):
    corpus = Corpus.of("xy", [odd, ("a",)])
    with pytest.raises(Refusal, match=f"1 with “{named}"):
        edits.set_multi_label(corpus, False)
    assert not edits.set_multi_label(edits.set_labels(corpus, [0], None), False).multi_label
