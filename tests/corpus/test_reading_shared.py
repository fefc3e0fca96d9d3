"""The awkward files and the public data sets in ../shared."""

import csv
import json
from collections import Counter

import pytest

from explorer.corpus.corpus import Part
from explorer.corpus.reading import read
from explorer.errors import Refusal
from explorer.work import finish

OTHER_FORMATS = (".json", ".jsonl", ".arff", ".xlsx", ".tab", "fasttext.txt", "folders")


def test_awkward_files_open_as_expected_and_other_formats_are_refused(shared):
    expected = json.loads((shared / "inputs/expected.json").read_text("utf-8"))
    assert len(expected) > 20
    for name, entry in expected.items():
        work = read([shared / "inputs" / name])
        if name.endswith(OTHER_FORMATS):
            with pytest.raises(Refusal, match=name):
                finish(work)
            continue
        corpus = finish(work).corpus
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
