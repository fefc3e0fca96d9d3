import csv
import json
import os
import re
import tempfile
import threading
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal
from explorer.export.texts import FORMATS, export
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import disk_full

PIECES = [
    *"=+-@'\",;\t\n\r \x00\x01\x1b\x85\u2028\ufeff\uffffé😀<&\\",
    *["text", "label", "good", "train", "\r\n", "_x000D_", "_x005F", "_x0041", "007", "1.0"],
    *["<r>", "</r>", "{=1}", "mailto:a", "TRUE"],
]
cells = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=20)
texts = cells.map(str.strip).filter(bool)
names = st.sampled_from(["-1", "1", "'-1", "=x", "good", "label", "train", "a,b", '["x"]'])
parts = st.none() | st.sampled_from(Part)
every_format = pytest.mark.parametrize("suffix", FORMATS)


@st.composite
def corpora(draw):
    # Two arbitrary names could be spellings of one class, so a corpus has only one.
    name = draw(st.just(names) | texts.map(st.just))
    multi_label = draw(st.booleans())
    labels = st.lists(name, unique=True, max_size=3).map(tuple) if multi_label else st.tuples(name)
    rows = draw(
        st.lists(st.tuples(texts, st.none() | labels, parts, cells), min_size=1, max_size=6)
    )
    own_texts, own_labels, own_parts, others = zip(*rows, strict=True)
    column = draw(st.sampled_from([None, "note", "-x", "class", "texts", "part", "two\nlines"]))
    corpus = Corpus.of(own_texts, own_labels, parts=own_parts, columns=column and {column: others})
    return replace(corpus, multi_label=multi_label)


def cells_in(path):
    """A workbook's cells by address, decoded as the standard says. All must be plain strings."""
    with zipfile.ZipFile(path) as archive:
        assert sum("worksheets/" in name for name in archive.namelist()) == 1
        sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    assert not sheet.findall(".//{*}f") + sheet.findall(".//{*}hyperlink")
    assert {cell.get("t") for cell in sheet.findall(".//{*}c")} == {"inlineStr"}
    return {
        cell.get("r"): re.sub(
            "_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), "".join(cell.itertext())
        )
        for cell in sheet.findall(".//{*}c")
    }


@every_format
@settings(max_examples=200)
@given(corpora())
def test_an_export_reads_back_unchanged(tmp_path_factory, suffix, corpus):
    path = tmp_path_factory.getbasetemp() / f"export{suffix}"
    finish(export(corpus, path))
    back = finish(read([path])).corpus
    assert (back.texts, back.labels, back.parts) == (corpus.texts, corpus.labels, corpus.parts)
    assert back.columns == corpus.columns


@given(corpora())
def test_no_csv_cell_starts_as_a_formula(tmp_path_factory, corpus):
    path = tmp_path_factory.getbasetemp() / "guarded.csv"
    finish(export(corpus, path))
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(
            cell.lstrip().startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row
        )


def test_workbook_cells_are_strings_as_typed(tmp_path):
    typed = [(one + other).strip() or "x" for one in PIECES for other in PIECES]
    finish(export(Corpus.of(typed, [("-1",)] * len(typed)), tmp_path / "out.XLSX"))
    found = cells_in(tmp_path / "out.XLSX")
    assert [found[f"A{row + 1}"] for row in range(len(typed) + 1)] == ["text", *typed]
    assert (found["B1"], found["B2"]) == ("label", "-1")


@pytest.mark.parametrize("longest", ["a" * 32_767, "😀" * 16_383 + "a"], ids=["letters", "emoji"])
def test_a_text_too_long_for_a_cell_is_refused(tmp_path, longest):
    path = tmp_path / "out.xlsx"
    finish(export(Corpus.of([longest], [None]), path))
    with pytest.raises(Refusal, match=r"Text 2 .* 32,767"):
        finish(export(Corpus.of(["Short", longest + "a"], [None, None]), path))
    assert cells_in(path)["A2"] == longest
    assert list(tmp_path.iterdir()) == [path]


def test_the_bytes_are_what_excel_expects(tmp_path):
    finish(export(Corpus.of(["=1+1", "Café"], [("-1",), None]), tmp_path / "out.csv"))
    expected = '\ufeff"text","label"\r\n"\'=1+1","\'-1"\r\n"Café",""\r\n'
    assert (tmp_path / "out.csv").read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("labels", "key", "values"),
    [([("-1",), None], "label", ["-1", None]), ([(), None], "labels", [[], None])],
)
def test_json_lines_hold_one_object_a_text(tmp_path, labels, key, values):
    corpus = Corpus.of(["=é", "a\u2028b"], labels, parts=[Part.TEST, None], columns={"id": "78"})
    finish(export(corpus, tmp_path / "out.jsonl"))
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())) == [
        {"text": "=é", key: values[0], "split": "test", "id": "7"},
        {"text": "a\u2028b", key: values[1], "split": None, "id": "8"},
    ]


@every_format
def test_another_column_is_never_taken_for_one_of_ours(tmp_path, suffix):
    corpus = Corpus.of(["Fine"], [("good",)], columns={"split": ("test",), "labels": ("x",)})
    finish(export(corpus, tmp_path / f"out{suffix}"))
    back = finish(read([tmp_path / f"out{suffix}"])).corpus
    assert (back.labels, back.parts) == (corpus.labels, (None,))
    assert back.columns == {"split 2": ("test",), "labels 2": ("x",)}


def test_apostrophes_in_other_files_are_kept(tmp_path):
    (tmp_path / "out.csv").write_text("text,label\n'--or so' he said,-1\n'tis fine,1\n")
    corpus = finish(read([tmp_path / "out.csv"])).corpus
    assert (corpus.texts, corpus.labels) == (("'--or so' he said", "'tis fine"), (("-1",), ("1",)))


@pytest.fixture
def old(tmp_path, monkeypatch, suffix):
    """An earlier export, which must end up whole and alone, with no scratch file beside it."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    before = set(threading.enumerate())
    yield path
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("suffix", "owner", "call"),
    [*((suffix, os, "fsync") for suffix in FORMATS), (".xlsx", zipfile.ZipFile, "write")],
)
def test_a_full_disk_leaves_the_old_file_whole(old, monkeypatch, owner, call):
    monkeypatch.setattr(owner, call, disk_full)
    with pytest.raises(Refusal, match="No space left"):
        finish(export(Corpus.of(["New"], [None]), old))


@every_format
def test_cancelling_leaves_the_old_file_whole(old):
    work = export(Corpus.of(["New"] * 1_000, [None] * 1_000), old)
    assert [next(work).share for _ in range(3)] == [0, 0.1, 0.2]
    work.close()


@pytest.mark.parametrize("suffix", [".xlsx"])
def test_a_workbook_can_be_cancelled_while_it_is_packed(old, monkeypatch):
    cancelled, close = threading.Event(), xlsxwriter.Workbook.close
    monkeypatch.setattr(xlsxwriter.Workbook, "close", lambda own: cancelled.wait(30) and close(own))
    work = export(Corpus.of(["New"], [None]), old)
    assert [next(work).doing for _ in range(3)][1:] == ["Packing the workbook"] * 2
    work.close()
    cancelled.set()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("folder.csv", "Cannot write"),
        ("absent/out.csv", "Cannot write"),
        ("out.xls", "a name that ends in"),
    ],
)
def test_a_name_that_cannot_be_written_is_refused(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(Refusal, match=cause):
        finish(export(Corpus(), tmp_path / name))


@every_format
def test_every_pair_of_awkward_pieces_reads_back(tmp_path, suffix):
    pairs = tuple(one + other for one in PIECES for other in PIECES)
    typed = [f"a{pair}_" for pair in pairs] + [pair.strip() or "x" for pair in pairs]
    corpus = Corpus.of(typed, [("-1",), None] * len(pairs), columns={"note": pairs * 2})
    finish(export(corpus, tmp_path / f"out{suffix}"))
    back = finish(read([tmp_path / f"out{suffix}"])).corpus
    assert (back.texts, back.labels, back.columns) == (corpus.texts, corpus.labels, corpus.columns)


_AWKWARD = st.sampled_from(["\r", "\r\n", "\x00", "\x01", "_x000D_", "_x0041_", "=", "'", " ", "<"])
_CELLS = st.lists(_AWKWARD | st.text(max_size=3), max_size=5).map("".join)
_NAMES = st.sampled_from(["-1", "007", "=a", "[]", "label", "é, ü"])


@pytest.mark.parametrize("suffix", [".xlsx", ".jsonl"])
@pytest.mark.parametrize("multi_label", [False, True])
@given(data=st.data())
def test_having_several_labels_survives_an_export(tmp_path_factory, suffix, multi_label, data):
    own = st.lists(_NAMES, min_size=not multi_label, max_size=1 + multi_label, unique=True)
    row = st.tuples(
        _CELLS.map("a{}z".format),
        st.none() | own.map(tuple),
        st.sampled_from([None, *Part]),
        _CELLS,
    )
    texts, labels, parts, cells = zip(
        *data.draw(st.lists(row, min_size=1, max_size=5)), strict=True
    )
    corpus = Corpus("a", texts, labels, parts, multi_label=multi_label, columns={"class": cells})
    path = tmp_path_factory.mktemp("export") / f"a{suffix}"
    finish(export(corpus, path))
    back = finish(read([path])).corpus
    assert (back.texts, back.labels, back.parts) == (texts, labels, parts)
    assert (back.multi_label, back.columns) == (multi_label, corpus.columns)
