import csv
import io
import json

import pytest

from explorer import limits
from explorer.errors import Refusal
from explorer.experiment.model import Model
from explorer.project.storing import load
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read, read_pasted
from explorer.work import finish
from tests.benchmarks.refusals import QUICK_TO_WRITE, document
from tests.making import dataset_of, pairs

OPENERS = {
    ".sgdx": lambda path: finish(load(path)),
    ".model": Model.load,
}


def prepare(path):
    dataset_of(finish(read([path])).corpus).trainable()


@pytest.mark.parametrize("name", QUICK_TO_WRITE)
def test_the_refusal_names_the_limit(tmp_path, name):
    limit, write = QUICK_TO_WRITE[name]
    write(path := tmp_path / name)
    with pytest.raises(Refusal, match=f"limit of {limit}"):
        OPENERS.get(path.suffix, prepare)(path)
    path.unlink()


def test_a_model_with_too_many_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WEIGHTS", 11)
    path = tmp_path / "a.model"
    path.write_text(document("model") + f'"weights": {[[0, 1, 2]] * 4}}}')
    with pytest.raises(Refusal, match="limit of 11 weights"):
        Model.load(path)


def as_csv(rows, ending):
    file = io.StringIO()
    csv.writer(file, lineterminator=ending, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue()


def records(rows):
    return [{"text": text, "label": label} for text, label in rows]


HEADER = ("text", "label")
FORMS = {
    "lines": lambda rows: "\n\n".join(f"Text {at}" for at in range(len(rows))),
    "csv": lambda rows: as_csv(
        [("Title",), HEADER, *rows[:3], HEADER, ("", ""), *rows[3:]], "\r\n"
    ),
    "old Mac csv": lambda rows: as_csv([HEADER, *rows], "\r"),
    "fenced csv": lambda rows: "```csv\n" + as_csv([HEADER, *rows], "\n") + "```\n",
    "json": lambda rows: json.dumps(records(rows)),
    "indented json": lambda rows: json.dumps({"data": records(rows)}, indent=0),
    "json rows": lambda rows: json.dumps([HEADER, *rows]),
    "json lines": lambda rows: "\n".join(map(json.dumps, records(rows))),
    "json lines of rows": lambda rows: "\n".join(map(json.dumps, [HEADER, *rows])),
    "fasttext": lambda rows: "\n\n".join(f"__label__{label} Fine" for _, label in rows),
    "arff": lambda rows: (
        "@relation r\n@attribute text string\n@attribute label {a,b}\n@data\n"
        + "".join(f"% note\n'So good',{label}\n" for _, label in rows)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_limit_on_texts_is_exact(monkeypatch, form):
    monkeypatch.setattr(limits, "TEXTS", 10)
    rows = [(f'Text {at}, [so\n"good"\\\n{{and', "ab"[at % 2]) for at in range(11)]
    assert len(finish(read_pasted(FORMS[form](rows[:10]))).corpus) == 10
    with pytest.raises(Refusal, match="limit of 10 texts"):
        finish(read_pasted(FORMS[form](rows)))


@pytest.mark.parametrize("cell", ["c{}", "C{}.", '"[""c{}"", ""c0""]"'])
def test_a_large_table_may_reach_the_limits(cell):
    rows = [f"Text {at},{cell.format(at % 1000)}" for at in range(11_000)]
    last = "x" * limits.TEXT_CHARACTERS + "," + cell.format(1).upper()
    corpus = finish(read_pasted("\n".join(["text,label", *rows, last]))).corpus
    assert (len(corpus), len(corpus.classes)) == (11_001, 1000)


def test_short_rows_under_a_wide_header_are_not_padded_without_end(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 1000)
    with pytest.raises(Refusal, match="limit of 1,000 cells"):
        finish(read_pasted("text,label" + ",x" * 100 + "\n" + "Fine,good\n" * 50))


@pytest.mark.parametrize("form", ["csv", "json", "json lines"])
@pytest.mark.parametrize(
    ("last", "limit"), [(("x" * 100_001, "c0"), "100,000 characters"), (("x", "new"), "1,000 cl")]
)
def test_a_fault_at_the_end_of_a_large_file_is_found(form, last, limit):
    rows = [("so good " * 12, f"c{at % 1000}") for at in range(11_000)] + [("é" * 100_000, "C1.")]
    assert len(finish(read_pasted(FORMS[form](rows))).corpus.classes) == 1000
    with pytest.raises(Refusal, match=f"limit of {limit}"):
        finish(read_pasted(FORMS[form]([*rows, last])))


@pytest.mark.parametrize("form", ["csv", "json lines", "arff"])
def test_the_reading_stops_soon_after_too_many_texts(monkeypatch, form):
    monkeypatch.setattr(limits, "TEXTS", 10)
    text = FORMS[form]([("so good", "ab"[at % 2]) for at in range(50_000)])
    reports = []
    with pytest.raises(Refusal, match="limit of 10 texts"):
        finish(read_pasted(text), reports.append)
    assert max(report.share for report in reports if report.doing.startswith("Reading")) < 0.5


@pytest.mark.parametrize("shape", ["records", "splits", "columns"])
def test_large_json_is_read_whole(shape):
    texts = [f'{at} "so", [good] ' + "x" * 1000 for at in range(3000)]
    rows = [(text, "ab"[at % 2]) for at, text in enumerate(texts)]
    whole = {
        "records": {"version": 1, "data": records(rows)},
        "splits": {"train": rows[:2000], "test": rows[2000:]},
        "columns": {"text": texts, "label": [label for _, label in rows]},
    }[shape]
    assert pairs(finish(read_pasted(json.dumps(whole)))) == rows


def test_nesting_may_reach_its_limit():
    def nested(levels):
        return '{"text": "Fine", "more": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert len(finish(read_pasted(nested(100))).corpus) == 1
    with pytest.raises(Refusal, match="limit of 100 levels"):
        finish(read_pasted(nested(101)))


SPANS = [{"text": "a"}] * 3
MORE_LINES_THAN_TEXTS = {
    "blank lines": "".join(f"Text {at}\n \n\u00a0\n" for at in range(10)),
    "empty rows": "text,label\n" + "Fine,a\n,\n , \nPoor,b\n" * 5,
    "headers": "My title\ntext,label\n" + '"Fine",a\n"text",label\n"Poor",b\n"",""\n' * 5,
    "bare headers": ",text,label\n" + "1,Fine,a\n,text,label\n2,Poor,b\n" * 5,
    "line breaks": as_csv([HEADER, *[(f'So\n"good"\nand\n{at}\n', "a") for at in range(10)]], "\n"),
    "inner objects": json.dumps([{"text": "Fine", "spans": SPANS}] * 10, indent=0),
    "one inner list": json.dumps([{"text": "Fine", "spans": SPANS}] + [{"text": "Poor"}] * 9),
    "inner objects in lines": (json.dumps({"text": "Fine", "spans": SPANS}) + "\n") * 10,
    "json in texts": json.dumps([{"text": 'So }, {"text": }, {'}] * 10),
    "fasttext": "__label__a __label__b Fine\n\n" * 10,
}


@pytest.mark.parametrize("form", MORE_LINES_THAN_TEXTS)
def test_a_file_at_the_limit_is_not_refused_for_what_only_looks_like_rows(monkeypatch, form):
    monkeypatch.setattr(limits, "TEXTS", 10)
    reading = read_pasted(MORE_LINES_THAN_TEXTS[form], ReadOptions(label_column="none"))
    assert len(finish(reading).corpus) == 10


@pytest.mark.parametrize("length", [11, 200_010, 300_000])
def test_a_line_is_too_long_wherever_it_ends(monkeypatch, length):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 10)
    with pytest.raises(Refusal, match="line 20001, is longer than the limit of 10 characters"):
        finish(read_pasted("Very fine\n" * 20_000 + "x" * length + "\r\n"))
