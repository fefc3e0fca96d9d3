import csv
import errno
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.corpus.corpus import Corpus, Part
from explorer.corpus.reading import read
from explorer.corpus.writing import write_csv
from explorer.errors import Refusal
from explorer.work import finish

PIECES = [*"=+-@'\",;\t\n\r \x00\x85\ufeffé😀", "text", "label", "good", "train", "\r\n"]
cells = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=20)
texts = cells.map(str.strip).filter(bool)
names = st.sampled_from(["-1", "1", "'-1", "=x", "good", "label", "train", "a,b", '["x"]'])
single = st.none() | st.tuples(names)
several = st.none() | st.lists(names, unique=True, max_size=3).map(tuple)
parts = st.none() | st.sampled_from(Part)


@settings(max_examples=200)
@given(
    st.lists(st.tuples(texts, single, parts, cells), min_size=1, max_size=6)
    | st.lists(st.tuples(texts, several, parts, cells), min_size=1, max_size=6),
    st.sampled_from(["note", "-x", "class", "texts", "part", "two\nlines"]),
)
def test_an_export_reads_back_unchanged(tmp_path_factory, rows, name):
    texts, labels, parts, others = zip(*rows, strict=True)
    path = tmp_path_factory.getbasetemp() / "export.csv"
    write_csv(Corpus.of(texts, labels, parts=parts, columns={name: others}), path)
    back = finish(read([path])).corpus
    assert (back.texts, back.labels, back.parts) == (texts, labels, parts)
    assert back.columns == {name: others}
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(
            cell.lstrip().startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row
        )


def test_the_bytes_are_what_excel_expects(tmp_path):
    write_csv(Corpus.of(["=1+1", "Café"], [("-1",), None]), tmp_path / "out.csv")
    expected = '\ufeff"text","label"\r\n"\'=1+1","\'-1"\r\n"Café",""\r\n'
    assert (tmp_path / "out.csv").read_bytes() == expected.encode()


def test_apostrophes_in_other_files_are_kept(tmp_path):
    (tmp_path / "out.csv").write_text("text,label\n'--or so' he said,-1\n'tis fine,1\n")
    corpus = finish(read([tmp_path / "out.csv"])).corpus
    assert (corpus.texts, corpus.labels) == (("'--or so' he said", "'tis fine"), (("-1",), ("1",)))


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal, match="No space left"):
        write_csv(Corpus.of(["New"], [None]), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", [".", "absent/out.csv"])
def test_a_place_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match="Cannot write"):
        write_csv(Corpus(), tmp_path / name)
