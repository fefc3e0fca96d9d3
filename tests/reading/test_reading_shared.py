"""The awkward files and the public data sets in ../shared."""

import csv
import json
from collections import Counter

import pytest

from explorer.corpus.corpus import Part
from explorer.reading.reading import read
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
