"""The awkward files and the public data sets in ../shared."""

import csv
import io
import itertools
import json
from collections import Counter

import pytest

from explorer.corpus.corpus import Corpus, Part
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read
from explorer.reading.survey import survey
from explorer.work import finish


def test_awkward_files_open_as_expected(shared):
    expected = json.loads((shared / "inputs/expected.json").read_text("utf-8"))
    assert len(expected) > 20
    for name, entry in expected.items():
        corpus = finish(read([shared / "inputs" / name])).corpus
        assert corpus.multi_label == (name == "fasttext.txt"), name
        assert [
            {"text": text, "labels": labels and list(labels)}
            for text, labels in zip(corpus.texts, corpus.labels, strict=True)
        ] == entry["texts"], name


@pytest.mark.parametrize("saved", ["as it is", "CRLF", "UTF-16", "semicolons", "upper case"])
def test_course_files_open_as_expected(shared, tmp_path, saved):
    folder = shared / "course-files"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert len(expected) > 20
    wrong = []
    for names, entry in expected.items():
        paths = [saved_again(folder / name, tmp_path, saved) for name in names.split()]
        found = finish(survey(paths, ReadOptions(), []))
        corpus = found.reading.corpus if found.reading else Corpus()
        rows = [
            {"text": text, "labels": None if labels is None else sorted(labels)}
            for text, labels in zip(corpus.texts, corpus.labels, strict=True)
        ]
        right = rows == entry["texts"]
        if saved == "upper case":
            right = str(rows).lower() == str(entry["texts"]).lower()
        if not right or (found.doubts and not entry.get("may_ask")):
            wrong.append((names, found.problem, found.doubts, rows[:2]))
    assert not wrong


@pytest.mark.parametrize("saved", ["as it is", "CRLF", "UTF-16", "semicolons"])
def test_downloaded_files_open_as_expected(shared, tmp_path, saved):
    folder = shared / "downloaded-files"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert len(expected) > 15
    for names, entry in expected.items():
        paths = [saved_again(folder / name, tmp_path, saved) for name in names.split()]
        reading = finish(read(paths))
        if "may_note" in entry:
            assert entry["may_note"] in " ".join(reading.notes), names
            reading = finish(read(paths, ReadOptions(label_column=entry["may_note"])))
        rows = [
            {"text": text, "labels": labels and sorted(labels)}
            for text, labels in zip(reading.corpus.texts, reading.corpus.labels, strict=True)
        ]
        for place in entry.get("loose", ()):
            assert entry["texts"][place]["text"].strip('"')[:15] in rows[place]["text"], names
            rows[place]["text"] = entry["texts"][place]["text"]
        if entry.get("any_order"):
            rows, entry["texts"] = sorted(rows, key=str), sorted(entry["texts"], key=str)
        assert rows == entry["texts"], names


def saved_again(path, folder, how):
    if how == "as it is" or path.is_dir() or path.suffix in (".xlsx", ".zip", ".gz", ".parquet"):
        return path
    old = "mac-roman" if "mac" in path.name else "cp1251" if "cyrillic" in path.name else "utf-8"
    text = path.read_text(old, errors="replace")
    if how == "upper case" and "json" not in path.suffix:
        text = text.upper()
    if how == "semicolons" and path.suffix in (".csv", ".tsv") and "single" not in path.name:
        quoting = csv.QUOTE_NONE if "reported" in path.name else csv.QUOTE_MINIMAL
        separator = "," if path.suffix == ".csv" else "\t"
        rows = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting)
        csv.writer(file := io.StringIO(), delimiter=";", lineterminator="\n").writerows(rows)
        text = file.getvalue()
    encoding, ending = "utf-16" if how == "UTF-16" else "utf-8", "\r\n" if how == "CRLF" else "\n"
    (folder / path.name).write_text(text, encoding, newline=ending)
    return folder / path.name


@pytest.mark.parametrize(
    ("pattern", "count", "classes"),
    [
        ("reviews/*_labelled.txt", 3_000, 2),
        ("poems/*.tsv", 996, 4),
        ("banking77/*.csv", 13_083, 77),
        ("intents.csv", 14_445, 7),
        ("authors.csv", 4_000, 4),
    ],
)
def test_tables_equal_the_csv_module_told_their_dialect(shared, pattern, count, classes):
    paths = sorted((shared / "data").glob(pattern))
    rows = []
    for path in paths:
        with path.open(encoding="utf-8", newline=None) as file:
            if path.suffix == ".csv":
                rows += [row[:2] for row in csv.reader(file)][1:]
            else:
                literal = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
                rows += [row[-2:] for row in literal]
    corpus = finish(read(paths)).corpus
    assert (len(corpus), len(corpus.classes)) == (count, classes)
    assert corpus.texts == tuple(text.strip() for text, _ in rows)
    assert corpus.labels == tuple((label,) for _, label in rows)


def test_the_multi_label_set(shared):
    path = shared / "data/multilabel.jsonl"
    corpus = finish(read([path])).corpus
    assert (len(corpus), len(corpus.classes), corpus.labels.count(())) == (2_071, 48, 88)
    records = map(json.loads, path.read_text("utf-8").splitlines())
    assert list(corpus.labels) == [tuple(dict.fromkeys(record["labels"])) for record in records]
    assert corpus.multi_label


def test_line_files_are_a_class_each(shared):
    paths = sorted((shared / "data/languages").iterdir())
    corpus = finish(read(paths)).corpus
    assert corpus.class_sizes == {"deu": 1_000, "eng": 1_000}
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    assert list(corpus.texts) == lines


def test_split_column_and_test_file(shared):
    intents = finish(read([shared / "data/intents.csv"])).corpus
    assert Counter(intents.parts) == {Part.TRAINING: 13_749, Part.TEST: 696}
    folder = shared / "data/poems"
    poems = finish(read([folder / "train.tsv"], test=[folder / "test.tsv"])).corpus
    assert poems.parts == (None,) * 892 + (Part.TEST,) * 104


def contents(path):
    corpus = finish(read([path])).corpus
    return corpus.texts, corpus.labels, corpus.parts


def check_saved_again(text, path, expected):
    for encoding, ending in [
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\n"),
        ("cp1252", "\r\n"),
    ]:
        if encoding == "cp1252" and text.isupper():
            continue  # chardet knows a language by its small letters.
        if text.encode(encoding, "replace").decode(encoding) == text:
            path.write_text(text, encoding, newline=ending)
            assert contents(path) == expected, (path.name, encoding, ending, text[:60])


def check_other_separators(rows, path, expected):
    for separator in ",;\t|":
        file = io.StringIO()
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
        check_saved_again(file.getvalue(), path, expected)


def text_of(path):
    encodings = {"utf16.txt": "utf-16", "windows-1252.csv": "cp1252"}
    return path.read_text(encodings.get(path.name, "utf-8-sig"))


def test_awkward_files_in_another_encoding_line_end_and_case_of_name(shared, tmp_path):
    for name in json.loads((shared / "inputs/expected.json").read_bytes()):
        path = shared / "inputs" / name
        if path.is_file() and path.suffix != ".xlsx":
            check_saved_again(text_of(path), tmp_path / name.upper(), contents(path))


@pytest.mark.parametrize(
    ("pattern", "separator", "quoted", "header"),
    [
        ("inputs/bom-semicolons.csv", ";", True, 0),
        ("inputs/label-spelling.csv", ",", True, 0),
        ("inputs/literal-quotes.tsv", "\t", False, None),
        ("inputs/markup.csv", ",", True, 0),
        ("inputs/na-words.csv", ",", True, 0),
        ("inputs/no-header.tsv", "\t", True, None),
        ("inputs/partly-labelled.csv", ",", True, 0),
        ("inputs/real-quoting.tsv", "\t", True, 0),
        ("inputs/tabs-named.csv", "\t", True, 0),
        ("inputs/title-rows.csv", ",", True, 2),
        ("inputs/utf16.txt", "\t", True, 0),
        ("inputs/windows-1252.csv", ",", True, 0),
        ("data/*.csv", ",", True, 0),
        ("data/banking77/*.csv", ",", True, 0),
        ("data/poems/*.tsv", "\t", False, None),
        ("data/reviews/*.txt", "\t", False, None),
    ],
)
def test_tables_with_another_separator_and_letter_case(
    shared, tmp_path, pattern, separator, quoted, header
):
    paths = sorted(shared.glob(pattern))
    assert paths
    for path in paths:
        lines = io.StringIO(text_of(path)).readlines()
        quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        reader = csv.reader(lines, delimiter=separator, quoting=quoting)
        rows = list(itertools.islice(reader, 300))
        copy = tmp_path / path.name
        copy.write_text("".join(lines[: reader.line_num]), "utf-8")
        expected = contents(copy)
        if header is not None:
            rows[header] = [name.swapcase() for name in rows[header]]
        check_other_separators(rows, copy, expected)
        texts, labels, parts = expected
        capitals = (
            tuple(text.upper() for text in texts),
            tuple(own and tuple(label.upper() for label in own) for own in labels),
            parts,
        )
        check_other_separators([[cell.upper() for cell in row] for row in rows], copy, capitals)


@pytest.mark.parametrize(
    "name", ["multilabel.jsonl", "languages/tatoeba.deu-eng.deu", "languages/tatoeba.deu-eng.eng"]
)
def test_public_line_files_in_another_encoding_and_line_end(shared, tmp_path, name):
    path = shared / "data" / name
    text = "".join(io.StringIO(text_of(path)).readlines()[:300])
    copy = tmp_path / path.name
    copy.write_text(text, "utf-8")
    check_saved_again(text, copy, contents(copy))
