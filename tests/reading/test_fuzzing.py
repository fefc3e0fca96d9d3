"""Whatever a file holds, reading it gives a sound corpus or a refusal."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from explorer.errors import Refusal
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read, read_pasted
from explorer.reading.survey import survey
from explorer.work import finish
from tests.reading.mutations import MARKS, fuzzing, mutated_bytes, mutated_json, pieces, values

ROWS = [("Warm and rich", "good"), ("Cold soup", "bad"), ("A café", "good"), ("Slow", "bad")]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
CHOICE = {"from_name": "mood", "value": {"choices": ["good"]}}
JSON = [
    RECORDS,
    [["text", "label"], *map(list, ROWS)],
    {"train": RECORDS, "test": RECORDS[:1]},
    {"columns": ["text", "label"], "data": list(map(list, ROWS))},
    {"text": {"0": "Warm", "1": "Cold"}, "label": {"0": "good", "1": "bad"}},
    {"good": ["Warm", "Rich"], "bad": ["Cold"]},
    [{"text": "Warm", "label": ["a", "b"]}, {"text": "Cold", "label": []}],
    [{"data": {"text": "Warm"}, "annotations": [{"result": [CHOICE]}]}],
]


def lines(pattern):
    return "".join(pattern.format(*row) + "\n" for row in ROWS)


FILES = {
    "typed.csv": "Title\ntext,label,split\n" + lines("{}, too,{},train"),
    "quoted.csv": "sep=;\n" + lines('"{}\n""so""";{}'),
    "export.csv": '\ufeff"text","labels"\r\n' + lines('"\'={}","[""{}""]"\r'),
    "lines.txt": "```\n" + lines("{}") + "```\n",
    "fasttext.txt": lines("__label__{1} {0}"),
    "orange.tab": "text\tmood\nstring\td\ninclude=True\tclass\n" + lines("{}\t{}"),
    "weka.arff": "@relation r\n@attribute t string\n@attribute c {good,bad}\n@data\n"
    + lines("'{}',{}"),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
}
ODS = {
    "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": b"<manifest:manifest/>",
    "content.xml": (
        '<office:document-content><table:table table:name="One">'
        + lines(
            '<table:table-row table:number-rows-repeated="2">'
            '<table:table-cell office:value-type="string"><text:p>{}<text:s text:c="2"/></text:p>'
            '</table:table-cell><table:table-cell table:number-columns-repeated="1" '
            'office:value-type="string"><text:p>{}</text:p></table:table-cell></table:table-row>'
        ).replace("\n", "")
        + "</table:table></office:document-content>"
    ).encode(),
}

columns = st.sampled_from([None, None, None, "1", "2", "3", "text", "none", "", "²", "9" * 5000])
options = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    text_column=columns,
    label_column=columns,
    split_column=columns,
    separator=st.sampled_from([None, None, None, "none", "space", "tab", *",;\\]^\0"]),
    encoding=st.sampled_from([None] * 9 + ["utf-16", "cp1252", "hex", "idna", "utf-7", "\0"]),
    header=st.none() | st.booleans(),
    quoting=st.none() | st.booleans(),
    sheet=columns,
)


@cache
def xlsx():
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("text", "label"), *ROWS]):
            sheet.write_row(number, 0, [*row, number])
        sheet.write(1, 3, 45000.5, book.add_format({"num_format": "yyyy-mm-dd"}))
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def assert_sound(corpus):
    lists = (corpus.labels, corpus.parts, *corpus.columns.values())
    assert {len(each) for each in lists} == {len(corpus)} != {0}
    assert all(text and text == text.strip() for text in corpus.texts)
    assert set(corpus.class_sizes) == set(corpus.class_named) - {""}
    assert corpus.multi_label or all(own is None or len(own) == 1 for own in corpus.labels)


def check(path, chosen):
    found = finish(survey([path], chosen, []))
    if found.reading:
        assert_sound(found.reading.corpus)
    else:
        assert found.problem


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")

    def write(name, content):
        (folder / name).write_bytes(content)
        return folder / name

    return write


def test_the_files_are_readable_before_they_are_damaged(write):
    files = {name: content.encode() for name, content in FILES.items()}
    files |= {f"{at}.json": json.dumps(whole).encode() for at, whole in enumerate(JSON)}
    for name, content in (files | {"a.xlsx": zipped(xlsx()), "a.ods": zipped(ODS)}).items():
        assert_sound(finish(read([write(name, content)])).corpus)


@pytest.mark.parametrize("name", FILES)
@fuzzing
@given(data=st.data(), chosen=options)
def test_damaged_text_files(write, name, data, chosen):
    check(write(name, data.draw(mutated_bytes(FILES[name].encode()))), chosen)


@fuzzing
@given(st.sampled_from([*FILES, "a.json"]), st.lists(pieces, max_size=30), options)
def test_jumbles(write, name, jumble, chosen):
    check(write(name, b"".join(jumble)), chosen)


@fuzzing
@given(st.lists(st.sampled_from([*MARKS, "\ud83d", *FILES.values()]), max_size=20), options)
def test_pasted_jumbles(jumble, chosen):
    with suppress(Refusal):
        assert_sound(finish(read_pasted("".join(jumble), chosen)).corpus)


@fuzzing
@given(values | st.sampled_from(JSON).flatmap(mutated_json), st.booleans(), options)
def test_json_of_any_shape(write, whole, a_line_each, chosen):
    items = whole if a_line_each and isinstance(whole, list) else [whole]
    check(write("a.json", "\n".join(map(json.dumps, items)).encode()), chosen)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
@fuzzing
@given(data=st.data(), chosen=options)
def test_damaged_workbooks(write, name, data, chosen):
    members = xlsx() if name == "a.xlsx" else ODS
    if member := data.draw(st.sampled_from([*members, None])):
        content = zipped(members | {member: data.draw(mutated_bytes(members[member]))})
    else:
        content = data.draw(mutated_bytes(zipped(members)))
    check(write(name, content), chosen)


folders = st.lists(
    st.sampled_from(["good", "Good", "train", "test", "unsup", ".a", "[]"]), max_size=3
)
contents = st.lists(pieces, max_size=5).map(b"".join)


@fuzzing
@given(
    st.lists(st.tuples(folders, st.sampled_from([".txt", ".csv"]), contents), max_size=5), options
)
def test_folders_of_any_shape(tmp_path_factory, files, chosen):
    root = tmp_path_factory.mktemp("folder")
    for number, (names, suffix, content) in enumerate(files):
        root.joinpath(*names).mkdir(parents=True, exist_ok=True)
        root.joinpath(*names, f"{number}{suffix}").write_bytes(content)
    check(root, chosen)
