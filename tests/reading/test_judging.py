"""Kinds of files that can be read in several ways. Model-written and model-labelled."""

import pytest

from explorer.errors import Refusal
from explorer.experiment.starting import start_on
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import dataset_of

TEXTS = [
    f"{start} {end}"
    for start in ("The soup was", "Our table felt", "Every dish came", "My coffee looked")
    for end in ("warm and rich", "cold , sadly", "quite fine today")
]
SEVERAL = [("food", "price"), ("food",), ("staff",), ("price", "staff"), ("price",), ("food",)] * 2


@pytest.fixture
def open_files(tmp_path):
    def open_files(*contents, test=0, **options):
        paths = [tmp_path / f"{'abcd'[at]}.txt" for at in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, "utf-8")
        cut = len(paths) - test
        return finish(read(paths[:cut], ReadOptions(**options), paths[cut:]))

    return open_files


def written(form, labels, header=""):
    rows = enumerate(zip(TEXTS, labels * 12, strict=False))
    return header + "".join(form.format(n=n, text=t, label=own) + "\n" for n, (t, own) in rows)


def assert_read(reading, labels):
    assert list(reading.corpus.texts) == TEXTS
    expected = [(own,) if isinstance(own, str) else own for own in labels * 12]
    assert list(reading.corpus.labels) == expected[:12]


@pytest.mark.parametrize(
    ("form", "labels", "header"),
    [
        ("{label} {text}", ["NUM:date", "LOC:city", "NUM:count", "HUM:ind", "LOC:other"], ""),
        ("{label} {text}", ["+1", "-1"], ""),
        ("{label} {text}", ["lunch", "dinner"], ""),
        ("{label}: {text}", ["very good", "poor"], ""),
        ("{label}:{text}", ["A", "B"], ""),
        ("{text}@{label}", ["up", "down", "flat"], ""),
        ("{text} {label}", ["0", "1"], ""),
        ("{label} ||| {text}", ["0", "4"], ""),
        ("{n} ::: {label} ::: {text}", ["drama", "comedy"], ""),
        ("{label}\tNO_QUERY\tweb\t{text}", ["0", "0", "4"], ""),
        ("{text}\t{label}", ["very good", "good", "bad", "very bad"], ""),
        ("{text}\t{label}", ["FOOD#PRICE", "FOOD#TASTE", "DRINK#PRICE"], ""),
        ("{text}\t{label}", ["Arts, crafts", "Sport"], ""),
        ("{text}\t{label}", ["1", "1,5", "2", "2,5"], ""),
        ("{text}\t{label}", ["C#", "C", "F#"], ""),
        ("{text}\t{label}", ["fit", "unfit"], "Reviews\tfit\n"),
        ("{n}\t{text}\tx{label}\t{label}", ["a", "b"], "id\ttext\tshop\tmealCategory\n"),
        (
            "1/2/2024 10:00:{n}\t{text}\t{label}",
            ["Yes", "No"],
            "Timestamp\tTell us about your meal.\tWould you come again?\n",
        ),
    ],
)
def test_one_label_a_text(open_files, form, labels, header):
    assert_read(open_files(written(form, labels, header)), labels)


@pytest.mark.parametrize(
    "spell",
    [",".join, ", ".join, "#".join, "|".join, "; ".join, lambda own: f"[{', '.join(own)}]", list],
)
@pytest.mark.parametrize("header", ["", "text\tlabel\n", "text\taspects\n"])
def test_several_labels_a_cell(open_files, spell, header):
    content = written("{text}\t{label}", list(map(spell, SEVERAL)), header)
    assert_read(open_files(content), SEVERAL)
    assert len(open_files(content, label_separator="none", label_column="2").corpus.classes) == 5


def test_lists_whose_combinations_are_unique(open_files):
    labels = [(a, b) for a in "abcd" for b in "abcde" if a < b] + [("a",), ("b",)]
    assert_read(open_files(written("{text}\t{label}", list(map(list, labels)))), labels)


def test_a_close_call_names_the_option_that_decides(open_files):
    content = written("{label} {text}", ["lunch", "dinner"]).lower()
    with pytest.raises(AmbiguousFile, match="--labels-in first-word"):
        open_files(content)
    assert len(open_files(content, labels_in="first-word").corpus.classes) == 2
    assert open_files(content, labels_in="none").corpus.texts == tuple(content.splitlines())


@pytest.mark.parametrize(
    ("form", "labels", "named"),
    [
        ("{text} #{label}", ["joy", "fear"], "--labels-in last-word"),
        ("{text}\t{label}", list(map(" ".join, SEVERAL)), "--label-separator space"),
        ("{text}\t{label}", ["1", "2", "3,4"], "--label-separator comma"),
    ],
)
def test_what_may_be_labels_is_asked_about(open_files, form, labels, named):
    with pytest.raises(AmbiguousFile, match=named):
        open_files(written(form, labels))


def test_prose_keeps_its_first_word(open_files):
    assert_read(open_files("\n".join(TEXTS)), [None])


def test_two_columns_of_flags_are_a_close_call(open_files):
    content = written("{text}\t{label}", ["1\t0", "1\t1", "0\t0"], "text\tfood\tprice\n")
    with pytest.raises(AmbiguousFile, match="--label-column food,price"):
        open_files(content)
    assert_read(open_files(content, label_column="food,price"), ["food", ("food", "price"), ()])


def test_labels_in_another_file(open_files):
    texts, labels = "\n".join(TEXTS), "joy\nanger\n" * 6
    assert_read(open_files(labels, texts), ["joy", "anger"])
    with pytest.raises(AmbiguousFile, match="has 13 labels for 12 texts"):
        open_files(texts, labels + "joy")
    assert open_files(texts, labels, labels_in="file-name").corpus.class_sizes == {"a": 12, "b": 12}


@pytest.mark.parametrize("options", [{}, {"label_column": "target"}])
def test_a_file_without_the_label_column(open_files, options):
    train = written("k{label}\t{text}\t{label}", ["0", "1"], "keyword\ttext\ttarget\n")
    test = written("k{label}\t{text}", ["0", "1"], "keyword\ttext\n")
    assert open_files(train, test, test=1, **options).corpus.labels[12:] == (None,) * 12
    assert open_files(test, train, **options).corpus.labels[:13] == (None,) * 12 + (("0",),)


def test_minus_one_is_a_class_where_training_has_it(open_files):
    train, test = (written("{text}\t{label}", labels) for labels in (["-1", "0", "1"], ["-1"]))
    assert open_files(train, test, test=1).corpus.class_sizes["-1"] == 16


@pytest.mark.parametrize("label", ['{{"score": 0.{}5}}', "name{}"])
def test_implausible_classes_are_never_silent(open_files, label):
    content = "text\tlabel\n" + "".join(f"A fine meal\t{label.format(n)}\n" for n in range(200))
    with pytest.raises(AmbiguousFile, match="--label-column"):
        open_files(content)
    assert "Check the labels" in open_files(content, label_column="label").notes[0]


@pytest.mark.parametrize(
    "options",
    [
        {"sheet": "1"},
        {"labels_in": "first-word"},
        {"labels_in": "elsewhere"},
        {"label_separator": "comma", "label_column": "none"},
    ],
)
def test_an_option_that_cannot_apply_is_an_error(open_files, options):
    with pytest.raises(Refusal, match="--" + next(iter(options)).replace("_", "-")):
        open_files(written("{text}\t{label}", ["a", "b"]), **options)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("x1,x2,label\n", "{n}.5,-{m},{label}"),
        ("id,x1,x2,y\n", "{n},{n}.5,-{m},{label}"),
        ("x1;x2;kind\n", "{n},5;-{m};{label}"),
        ("", "{n}.5,-{m},{label}"),
    ],
)
def test_a_table_of_numbers_has_its_columns_for_features(open_files, header, row):
    rows = [row.format(n=n, m=n % 3, label=n % 2) for n in range(20)]
    reading = open_files(header + "\n".join(rows))
    assert reading.corpus.labels == (("0",), ("1",)) * 10
    assert [reading.corpus.columns[name][1] for name in reading.features] == ["1.5", "-1"]
    settings = finish(start_on(reading.corpus, {}, reading.features)).experiment.settings
    assert settings.plane == "features"
    assert dataset_of(reading.corpus, **dict(settings)).vectors.matrix.shape == (20, 2)
