"""Workbooks, JSON, fastText, Orange, ARFF, folders and pasted text."""

import json
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from explorer import limits
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.reading import read, read_pasted
from explorer.work import finish
from tests.making import pairs

ROWS = [("A fine meal", "good"), ("A cold meal", "bad"), ("A nice room", "good")]
OBJECTS = [{"text": text, "label": label} for text, label in ROWS]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
ARFF = "@RELATION my reviews\n@attribute 'the words' string\n@attribute mood{good, bad}\n@data\n"


def opened(path, **options):
    return finish(read([path], ReadOptions(**options)))


def lines(template):
    return "".join(template.format(*row) + "\n" for row in ROWS)


def pasted(content):
    return finish(read_pasted(content if isinstance(content, str) else json.dumps(content)))


def workbook(path, corner=(0, 0), **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return path


def ods(path, rows, after=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}{padding}</table:table-row>"
        for row in rows
    )
    body += f'<table:table-row table:number-rows-repeated="1000000">{padding}</table:table-row>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="A">'
            f"{body}{after}</table:table></office:spreadsheet></office:body>"
            "</office:document-content>",
        )
    return path


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=1),
        "```json\n" + json.dumps(OBJECTS, indent=1) + "\n```\n",
        "\n\n".join(map(json.dumps, OBJECTS)),
        json.dumps({"version": 1, "data": OBJECTS}),
        json.dumps({"text": TEXTS, "label": LABELS}),
        json.dumps({"text": dict(enumerate(TEXTS)), "label": dict(enumerate(LABELS))}),
        json.dumps({"columns": ["text", "label"], "data": ROWS}),
        json.dumps(ROWS),
        "\n".join(map(json.dumps, ROWS)),
        lines('{{"id": 1, "text": "{}", "label": ["{}"], "Comments": []}}'),
        lines("__label__{1} {0}"),
        lines("__label__{1} , {0}"),
        lines("{0}\t__label__{1}"),
        ARFF + lines("'{}', {}"),
        "Words\tMood\nstring\tgood bad\nmeta\tclass\n" + lines("{}\t{}"),
        "Words\tMood\nstrnig\td\ninclude=True\tclass\n" + lines("{}\t{}"),
        "Words,Mood\nstring,discrete\n,\n" + lines("{},{}"),
        "Our survey\nWords\tMood\nstring\td\n \nmeta\tclass\n" + lines("{}\t{}"),
        "```\nWords\tMood\nstring\td\nmeta\tclass\n" + lines("{}\t{}") + "```",
        lines('{{"sentence": "{}", "label": "{}", "data": {{"page": 1}}}}'),
        lines("{}\t{}"),
    ],
)
def test_each_text_format_from_a_file_or_pasted(tmp_path, content, ending):
    content = content.replace("\n", ending)
    path = tmp_path / "texts.txt"
    path.write_bytes(content.encode("utf-16"))
    for reading in (opened(path), pasted(content)):
        assert pairs(reading) == ROWS
        assert not reading.corpus.multi_label


@pytest.mark.parametrize(
    "prose",
    ['[laughs] Well\n"So" what', "[1] A source\n[2] Another", "{sic} it was\nFine", "@relation hi"],
)
def test_prose_is_not_taken_for_a_format(prose):
    assert pasted(prose).corpus.texts == tuple(prose.split("\n"))


def test_a_pasted_cell_keeps_its_line_break():
    assert pasted('One text\n"Two\nlines"\nLast\n').corpus.texts[1] == "Two\nlines"


@pytest.mark.parametrize(
    ("key", "values", "labels", "multi_label"),
    [
        ("labels", [["a"], ["b"], None], (("a",), ("b",), None), True),
        ("labels", [["a"], [], "b"], (("a",), (), ("b",)), True),
        ("labels", [None, None], (None, None), True),
        ("label", [["a"], []], (("a",), None), False),
        ("label", [["a", "b"], [], ["a"]], (("a", "b"), (), ("a",)), True),
        ("label", [1, 0, -1], (("1",), ("0",), ("-1",)), False),
        ("label", ['["a"]', "[]"], (('["a"]',), ("[]",)), False),
    ],
)
def test_lists_of_labels(key, values, labels, multi_label):
    corpus = pasted([{"text": "Some words", key: value} for value in values]).corpus
    assert (corpus.labels, corpus.multi_label) == (labels, multi_label)


def test_label_studio_takes_only_what_was_chosen_and_agreed():
    def chose(name, **more):
        return {"result": [{"from_name": "mood", "value": {"choices": [name]}}], **more}

    tasks = [
        {"annotations": [chose("good"), chose("bad", was_cancelled=True)]},
        {"annotations": [chose("good"), chose("bad")]},
        {"annotations": [], "predictions": [chose("bad")]},
        {"annotations": [chose("bad"), chose("bad")]},
    ]
    reading = pasted([task | {"data": {"text": "Some words"}} for task in tasks])
    assert reading.corpus.labels == (("good",), None, None, ("bad",))
    assert "record 2: The annotations disagree" in reading.notes[0]


def test_missing_values_are_not_a_class():
    orange = "Words\tMood\nstring\td\nmeta\tclass\n" + lines("{}\t{}") + "?\t?\n"
    for content in (orange, ARFF + lines("'{}',{}") + "'?',?\n"):
        assert pairs(pasted(content)) == [*ROWS, ("?", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param("[" * 100_000, "nested too deeply", id="deep lists"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="deep objects"),
        ('{"text": "a"}\n{"text": oops}', "line 2.*not valid JSON"),
        ('[{"text": "a"},', "cut short"),
        ('{"text": "Ann came", "label": [[0, 3, "PER"]]}', "parts of a text"),
        ('{"name": 1}', "no list of texts"),
        (ARFF + "Warm, rich,good", "line 5.*not valid ARFF"),
        (ARFF + "{0 1}", "sparse"),
        (" \n", "no text to paste"),
    ],
)
def test_bad_text_is_refused_with_its_cause(content, message):
    with pytest.raises(Refusal, match=message):
        pasted(content)


def test_a_workbook_with_a_title_away_from_the_corner(tmp_path):
    rows = [["Survey"], [], ["Label", "Review"], [1, "Fine"], [], [0.5, 2024], [True, "So so"]]
    reading = opened(workbook(tmp_path / "a.xlsx", (2, 1), Blank=[], Data=rows))
    assert pairs(reading) == [("Fine", "1"), ("2024", "0.5"), ("So so", "TRUE")]
    assert "a.xlsx, row 3: Rows above the header are skipped." in reading.notes


def test_two_likely_sheets_are_a_doubt(tmp_path):
    path = workbook(tmp_path / "a.xlsx", First=ROWS[:2], Second=ROWS)
    with pytest.raises(AmbiguousFile, match="--sheet") as doubt:
        opened(path)
    assert doubt.value.likeliest == {"sheet": "Second"}
    assert pairs(opened(path, sheet="second")) == pairs(opened(path, sheet="2")) == ROWS
    with pytest.raises(Refusal, match="no sheet “3”"):
        opened(path, sheet="3")


def test_ods_padding_is_free_but_a_far_cell_is_refused(tmp_path):
    assert pairs(opened(ods(tmp_path / "a.ods", ROWS))) == ROWS
    far = (
        '<table:table-row><table:table-cell table:number-columns-repeated="50"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    with pytest.raises(Refusal, match="limit of 20,000,000 cells"):
        opened(ods(tmp_path / "b.ods", ROWS, far))


def test_workbooks_that_cannot_be_loaded_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(Refusal, match="1,048,576 rows and 16,384 columns"):
        opened(path)
    whole = workbook(path, Data=ROWS * 500).read_bytes()
    monkeypatch.setattr(limits, "FILE_BYTES", len(whole))
    with pytest.raises(Refusal, match="unpacks to more"):
        opened(path)
    path.write_bytes(whole[:-100])
    with pytest.raises(Refusal, match="damaged"):
        opened(path)


def test_folders_under_train_and_test(tmp_path):
    files = {
        "README": "About these",
        "test/bad/1.txt": "Cold\r\nsoup",
        "train/good/1.txt": "Fine",
        "train/good/2.txt": "",
        "train/good/photo.png": bytes(range(256)),
        "train/unsup/1.txt": "Hmm",
    }
    reading = opened(folder(tmp_path / "set", files))
    assert pairs(reading) == [("Cold\nsoup", "bad"), ("Fine", "good"), ("Hmm", None)]
    assert reading.corpus.parts == (Part.TEST, Part.TRAINING, Part.TRAINING)
    skipped = [note.split(":")[0].removeprefix("set, file ") for note in reading.notes]
    assert skipped == ["README", "train/good/photo.png", "train/good/2.txt"]


def test_a_class_may_be_called_test_and_folders_may_be_given_one_by_one(tmp_path):
    folder(tmp_path, {"exam/1.txt": "One", "test/1.txt": "Two"})
    for paths in ([tmp_path], [tmp_path / "exam", tmp_path / "test"]):
        reading = finish(read(paths))
        assert pairs(reading) == [("One", "exam"), ("Two", "test")]
        assert reading.corpus.parts == (None, None)


_KEYS = st.sampled_from(["text", "label", "labels", "data", "annotations", "train", "columns", "0"])
_VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
)


@given(
    st.sampled_from(["", ARFF, "__label__a ", "a\tb\ns\td\nm\tc\n"]), st.lists(_VALUES), st.text()
)
def test_anything_gives_texts_or_a_refusal(opening, values, noise):
    for content in (opening + noise, opening + "\n".join(map(json.dumps, values)), *values):
        try:
            assert all(pasted(content).corpus.texts)
        except Refusal as refusal:
            assert str(refusal).endswith(".")


@pytest.mark.parametrize(
    "content",
    [
        {"oos_train": ROWS[:2], "test": ROWS[2:], "version": 2},
        {"train": {"text": TEXTS[:2], "label": LABELS[:2]}, "dev": OBJECTS[2:]},
        [{"text": text, "cats": {"good": 0, "bad": 0} | {label: 1}} for text, label in ROWS],
        [{"text": text, "mood": {"choices": [label]}} for text, label in ROWS],
        [{"text": text, "accept": [label], "answer": "accept"} for text, label in ROWS],
        lines("__label__{1},{0}"),
        lines('__label__{1},"{0}"'),
        ARFF + lines("'{}'\t{} % isn't, checked"),
    ],
)
def test_what_tools_write(content):
    assert pairs(pasted(content)) == ROWS


def test_an_annotators_answers():
    def labels(*asked):
        answers = zip(TEXTS, asked, ("accept", "reject", "ignore"), strict=True)
        tasks = [dict(zip(("text", "label", "answer"), task, strict=True)) for task in answers]
        return [label for _, label in pairs(pasted(tasks))]

    assert labels("rude", "rude", "rude") == ["accept", "reject", None]
    assert labels("rude", "kind", "kind") == ["rude", None, None]


def test_a_merged_label_is_in_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("C3", ["text", *TEXTS])
        sheet.write("D3", "label")
        sheet.merge_range("D4:D5", "good")
    assert pairs(opened(path)) == list(zip(TEXTS, ["good", "good", None], strict=True))
    cell = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'
    more = (
        cell.format("", "Warm") + cell.format(' table:number-rows-spanned="2"', "good"),
        cell.format("", "Kind") + "<table:covered-table-cell/>",
    )
    more = "".join(f"<table:table-row>{row}</table:table-row>" for row in more)
    found = pairs(opened(ods(tmp_path / "a.ods", ROWS, more)))
    assert found == [*ROWS, ("Warm", "good"), ("Kind", "good")]
