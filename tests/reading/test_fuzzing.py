"""Whatever a file holds, reading it gives a sound corpus or a refusal."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.errors import Refusal
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read, read_pasted
from explorer.reading.survey import survey
from explorer.work import finish
from tests.reading.mutations import (
    MARKS,
    fuzzing,
    mutated_bytes,
    mutated_json,
    overwritten_bytes,
    pieces,
    values,
)
from tests.reading.packing import tarred, xlsx, zipped
from tests.reading.test_archives import ARCHIVES
from tests.reading.test_parquet import FOLDER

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
    "trees.txt": lines("(3 (2 {}) (4 (2 -LRB-) (1 {})))"),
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


XLSX = xlsx(ROWS)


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
    for name, content in (files | {"a.xlsx": zipped(XLSX), "a.ods": zipped(ODS)}).items():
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
    members = XLSX if name == "a.xlsx" else ODS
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


PARQUET = [
    path.read_bytes() for path in sorted(FOLDER.glob("*.parquet")) if "swelling" not in path.name
]


@pytest.mark.parametrize("files", [PARQUET, [*ARCHIVES.values()]], ids=["parquet", "archives"])
@fuzzing
@given(data=st.data())
def test_damaged_binary_files(write, files, data):
    content = files[data.draw(st.integers(0, len(files) - 1))]
    damaged = data.draw(overwritten_bytes(content) | mutated_bytes(content))
    check(write("download", damaged), ReadOptions())


member_names = st.lists(
    st.sampled_from(
        ["good", "test", "train.csv", "a.txt", "a.zip", "README", "__MACOSX", "..", ""]
    ),
    min_size=1,
    max_size=3,
).map("/".join)
member_contents = contents | st.sampled_from([*ARCHIVES.values(), PARQUET[0], zipped({})])


@fuzzing
@given(st.dictionaries(member_names, member_contents, max_size=4), st.booleans())
def test_archives_of_any_shape(write, files, as_tar):
    content = gzip.compress(tarred(files)) if as_tar else zipped(files)
    check(write("download", content), ReadOptions())
