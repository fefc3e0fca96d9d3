import csv
import io
import itertools

import pytest

from explorer import limits
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.reading.options import ReadOptions
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import pairs

ROWS = [
    ("Warm, rich; and cheap", "good"),
    ('She said "never again" twice', "bad"),
    ("A lovely café | with a view", "good"),
    ("Nobody came\nto take our order", "bad"),
    ("I would eat here every day", "good"),
    ("The bill had three mistakes", "bad"),
]
PLAIN = "A fine meal,good\nA cold meal,bad\nA nice room,good\nA dark room,bad\n"


@pytest.fixture
def open_text(tmp_path):
    def open_text(content, name="texts.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return finish(read([path], ReadOptions(**options)))

    return open_text


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", [None, ("Text", " LABEL"), ("Satz", "Stimmung")])
def test_any_way_of_saving_gives_the_same_texts(open_text, separator, header):
    for quoting, ending, encoding, order in itertools.product(
        [csv.QUOTE_MINIMAL, csv.QUOTE_ALL], ["\n", "\r\n", "\r"], ["utf-8", "utf-16"], [1, -1]
    ):
        file = io.StringIO()
        rows = [["Our survey"], [], header, *ROWS] if header else ROWS
        writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator="\n")
        writer.writerows(row[::order] for row in rows)
        content = file.getvalue().replace("\n", ending).encode(encoding)
        assert pairs(open_text(content)) == ROWS, content


@pytest.mark.parametrize("header", ["", "text,label\n"])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Warm, rich, cheap,good", [("Warm, rich, cheap", "good")]),
        ("It cost 1,000 pounds,bad", [("It cost 1,000 pounds", "bad")]),
        ("Warm, but odd,new", [("Warm, but odd", "new")]),
        ("Well, not sure", [("Well, not sure", None)]),
        ("Well, not sure,", [("Well, not sure", None)]),
        ("Not sure", [("Not sure", None)]),
        ("Tasty, good", [("Tasty", "good")]),
        ("Tasty,Good.", [("Tasty", "good")]),
        ("Tasty,ｇｏｏｄ", [("Tasty", "good")]),
        ('"It was, good\nreally",good', [("It was, good\nreally", "good")]),
        ("Tasty,good,", [("Tasty", "good")]),
        ("Tasty,good,check this", [("Tasty", "good")]),
        ('"Warm, rich" ,good', [("Warm, rich", "good")]),
        ('"Fresh", they said,bad', [('"Fresh", they said', "bad")]),
        ('"Best pie,bad\n"Warm, rich",good', [('"Best pie', "bad"), ("Warm, rich", "good")]),
        ('"Best pie,bad\nA full 12",good', [('"Best pie', "bad"), ('A full 12"', "good")]),
        ('"Dear all, hello\nand bye",good', [("Dear all, hello\nand bye", "good")]),
    ],
)
def test_typed_rows(open_text, header, typed, expected):
    assert pairs(open_text(f"{header}{PLAIN}{typed}\n{PLAIN}"))[4:-4] == expected


def test_a_space_after_each_comma(open_text):
    content = 'good, "Warm, rich"\nbad, Cold, late\ngood, A fine meal\nbad, A dark room\n'
    expected = [("Warm, rich", "good"), ("Cold, late", "bad"), ("A fine meal", "good")]
    assert pairs(open_text(content))[:3] == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["Well, that was quick", "Cold, late and wrong", "Fine, I suppose", "Yes, please"],
        ["it flows so long,", "and that is why,", "the lonesome day,", "is over now"],
        ["We came; we ate", "It rained; we left", "He paid; I did not"],
        ["It cost 1,000 pounds", "About 2,500 people came", "We walked 3,200 miles"],
        ["hi,how are you", "ok,see you later", "no way,that is mad"],
        ['"Hello', "there", 'you"', '"Quite so."'],
        ["Slow\x85 start", "One\u2028two"],
        ["Only one text"],
    ],
)
def test_prose_is_one_text_a_line(open_text, lines):
    assert pairs(open_text("\n".join(lines), "prose.txt")) == [(line, None) for line in lines]


@pytest.mark.parametrize(
    "content",
    [
        f"```csv\ntext,label\n{PLAIN}```\n",
        "sep=~\n" + PLAIN.replace(",", "~"),
        f"text,label\n{PLAIN}".replace(",", ", ").replace("A fine meal", '"A fine meal"'),
        "n/a," + PLAIN.replace("\n", "\n{},", 3).format(2, 3, 4),
    ],
)
def test_wrappings_and_slips_lose_no_row(open_text, content):
    assert pairs(open_text(content)) == [tuple(line.split(",")) for line in PLAIN.splitlines()]


def test_a_class_of_one_is_pointed_out(open_text):
    (note,) = open_text(f"text,label\n{PLAIN * 3}The end,12\n").notes
    assert note == "texts.csv, line 14: No other text has the label “12”. Check that it is correct."


def test_a_spreadsheets_single_column(open_text):
    assert open_text('Text\n"Warm, rich"\nCold\n').corpus.texts == ("Warm, rich", "Cold")


def test_a_class_with_a_columns_name_is_no_header(open_text):
    content = "Is it open,question\nShut it,order\nWho is there,question\nSit down,order\n"
    assert pairs(open_text(content))[0] == ("Is it open", "question")


@pytest.mark.parametrize("closing", ["", '"'])
def test_a_late_stray_quote_swallows_nothing_and_progress_is_steady(tmp_path, closing):
    rows = [(f"Text number {number}", "ab"[number % 2]) for number in range(20_000)]
    rows[15_000] = ('"Best pie', "a")
    rows[15_500] = (f"A full 12{closing}", "b")
    path = tmp_path / "long.tsv"
    path.write_text("".join(f"{text}\t{label}\n" for text, label in rows))
    reports = []
    assert pairs(finish(read([path]), reports.append)) == rows
    assert len(reports) > 80
    assert all(0 <= report.share <= 1 for report in reports)


def test_notes_give_the_line_of_everything_skipped_or_merged(open_text):
    content = 'Survey\ntext,label\n"Two\nlines",1\n\n,0\ntext,label\nOne more,1.0\nLast,1\n'
    assert open_text(content).notes == (
        "texts.csv, line 1: Rows above the header are skipped.",
        "texts.csv, line 5: Empty rows are skipped.",
        "texts.csv, line 7: Rows that repeat the header are skipped.",
        "texts.csv, line 6: Rows with no text are skipped.",
        "texts.csv, line 8: The label “1.0” was merged into “1”.",
    )


def test_several_tables_keep_their_other_columns(tmp_path):
    (tmp_path / "a.csv").write_text("id,text,label,split\n007,One,x,Dev\n008,Two,y,\n")
    (tmp_path / "b.csv").write_text("Class;Sentence;who;;\nX;Three;Ann;;\n")
    corpus = finish(read([tmp_path / "a.csv"], test=[tmp_path / "b.csv"])).corpus
    assert corpus.labels == (("x",), ("y",), ("x",))
    assert corpus.parts == (Part.VALIDATION, None, Part.TEST)
    assert corpus.columns == {"id": ("007", "008", ""), "who": ("", "", "Ann")}


def test_options_settle_doubts(open_text):
    content = "first,second,mood,place\n" + "".join(
        f"One long text {n},Another long text {n},{'ab'[n % 2]},{'xy'[n // 4]}\n" for n in range(8)
    )
    with pytest.raises(Refusal, match="--text-column"):
        open_text(content)
    with pytest.raises(Refusal, match="--label-column"):
        open_text(content, text_column="Second")
    chosen = open_text(content, text_column="2", label_column="place")
    assert pairs(chosen)[0] == ("Another long text 0", "x")
    assert pairs(open_text(PLAIN, label_column="none"))[0] == ("A fine meal", None)
    assert pairs(open_text(PLAIN, separator="none"))[0] == ("A fine meal,good", None)
    assert pairs(open_text(PLAIN.replace(",", "~"), separator="~"))[0] == ("A fine meal", "good")
    assert len(open_text(PLAIN, header=True).corpus) == 3
    assert len(open_text("text,label\n" + PLAIN, header=False).corpus) == 5
    assert pairs(open_text(PLAIN + '"Odd",bad', quoting=False))[-1] == ('"Odd"', "bad")
    assert open_text("Grüße".encode("cp850"), encoding="cp850").corpus.texts == ("Grüße",)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("\ufeff \n\n", {}, "is empty"),
        ("text,label\n", {}, "no texts"),
        ("text,label\n,good\n", {}, "--text-column"),
        (bytes(range(256)), {}, "binary"),
        (PLAIN, {"encoding": "klingon"}, "--encoding"),
        (PLAIN, {"separator": "ab"}, "--separator"),
        (PLAIN, {"label_column": "3"}, "--label-column"),
        (PLAIN, {"text_column": "1", "label_column": "1"}, "must all name different columns"),
        (PLAIN + '"Open,bad\n', {"quoting": True}, "line 5.*--quoting"),
        (PLAIN + "Tasty,odd,check\n", {}, "line 5.*3 cells"),
        ("text,split\nA,train\nB,test\nC,tset\n", {}, "line 4.*--split-column"),
        pytest.param("x " * 50_001, {}, "100,000 characters", id="long line"),
        pytest.param('text,label\n"' + "x\n" * 90_000 + '",a', {}, "100,000 char", id="long cell"),
        pytest.param(
            "text,label\n" + "".join(f"A,{n}\n" for n in range(1_001)),
            {},
            "1,000 classes",
            id="many",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(open_text, content, options, message):
    with pytest.raises(Refusal, match=message):
        open_text(content, **options)


@pytest.mark.parametrize(("limit", "size"), [("TEXTS", 4), ("FILE_BYTES", len(PLAIN))])
def test_a_limit_may_be_reached_but_not_passed(open_text, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert len(open_text(PLAIN).corpus) == 4
    with pytest.raises(Refusal, match="limit of"):
        open_text(PLAIN + "More,good")


def test_bad_paths_are_refused(tmp_path):
    absent = tmp_path / "absent.csv"
    for paths, message in [([], "no file"), ([absent], "Cannot read"), ([absent] * 2, "twice")]:
        with pytest.raises(Refusal, match=message):
            finish(read(paths))


def test_a_typographic_minus_is_the_same_class(open_text):
    assert open_text("text,label\nA,-1\nB,−1\nC,-1.0\n").corpus.class_sizes == {"-1": 3}


STORIES = [
    ("Council votes to close the old bridge", "Traffic will go by the ring road from May."),
    ("Rain stops play for a third day", "The match is now certain to be drawn."),
    ("Bakery wins a national prize again", "Its rye loaf beat two hundred others."),
    ("New library opens on the quay", "It has room for a thousand readers."),
]


@pytest.mark.parametrize("row", ["{},{}", "{};{}", "{}|{}", "{}\t{}", '"{}","{}"', '{},"{}"'])
@pytest.mark.parametrize("names", [("headline", "summary"), ("first", "second")])
def test_two_columns_of_sentences_are_a_table(open_text, row, names):
    content = "\n".join(row.format(*cells) for cells in [names, *STORIES])
    headlines, summaries = zip(*STORIES, strict=True)
    if names[0] == "first":
        with pytest.raises(Refusal, match=r"“first”, column 2 “second”.*--text-column"):
            open_text(content)
    else:
        assert open_text(content).corpus.texts == headlines
    corpus = open_text(content, text_column="2").corpus
    assert (corpus.texts, corpus.columns) == (summaries, {names[0]: headlines})


def test_two_columns_of_sentences_need_no_header(open_text):
    with pytest.raises(Refusal, match="--text-column"):
        open_text("\n".join(map(",".join, STORIES)))


@pytest.mark.parametrize("header", ["first, second", "first,second"])
def test_what_may_be_a_table_is_not_read_as_lines_in_silence(open_text, header):
    reading = open_text("\n".join([header, *map(", ".join, STORIES)]))
    assert len(reading.corpus) == 5
    assert "line 1: This line may be a header" in reading.notes[0]
    assert "--separator comma and --header yes" in reading.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_encoding_is_found_however_late_it_shows(open_text, encoding):
    last = "Le café était très agréable, et la crème brûlée délicieuse"
    content = ("so good " * 1000 + "\n") * 450 + last
    assert open_text(content.encode(encoding), "late.txt").corpus.texts[-1] == last


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
def test_a_quoted_cell_that_starts_with_a_space_is_its_own_column(open_text, separator, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(
        (at % 2, f"Inn {at}", f" {text}") for at, (text, _) in enumerate(ROWS)
    )
    expected = [(text, str(at % 2)) for at, (text, _) in enumerate(ROWS)]
    assert pairs(open_text(file.getvalue())) == expected


@pytest.mark.parametrize("last", ["Total,12", ",Total", "GRAND TOTAL:,"])
def test_a_row_of_totals_is_skipped(open_text, last):
    reading = open_text(f"text,label\n{PLAIN * 3}{last}\n")
    assert len(reading.corpus) == 12
    assert reading.notes == ("texts.csv, line 14: The row holds totals, so it was skipped.",)


def test_a_last_text_that_says_total_and_has_a_usual_label_stays(open_text):
    rows = PLAIN.replace("good", "1").replace("bad", "0")
    assert open_text(f"text,label\n{rows}Total,1\n").corpus.texts[-1] == "Total"


def test_several_text_columns_are_joined(open_text):
    content = "title,body,label\nSoup,It was cold,bad\n,A fine meal,good\n"
    corpus = open_text(content, text_column="title, body").corpus
    assert corpus.texts == ("Soup It was cold", "A fine meal") and not corpus.columns


def test_an_encoding_that_is_named_is_obeyed_and_damage_is_located(open_text):
    reading = open_text("It’s fine\n".encode() + b"caf\xe9 au lait\n", encoding="utf-8")
    assert reading.corpus.texts == ("It’s fine", "caf\ufffd au lait")
    assert "line 2" in reading.notes[0]


@pytest.mark.parametrize(
    ("last", "encoding"),
    [("Бассейн был тёплым и очень чистым", "cp1251"), ("游泳池很温暖而且非常干净", "gb18030")],
)
def test_letters_after_much_ascii_are_read(open_text, last, encoding):
    content = f"text,label\n{PLAIN * 400}{last},good\n".encode(encoding)
    assert open_text(content).corpus.texts[-1] == last


def test_annotators_who_disagree_leave_a_text_unlabelled(tmp_path):
    paths = [tmp_path / "ann.csv", tmp_path / "bo.csv"]
    paths[0].write_text("id,text,label\n1,A fine meal,good\n2,A meal,good\n3,A cold meal,\n")
    paths[1].write_text("id,text,label\n3,A cold meal,bad\n2,A meal,bad\n1,A fine meal,good\n")
    reading = finish(read(paths))
    assert reading.corpus.labels == (("good",), None, ("bad",))
    assert any("line 3" in note and "disagree" in note for note in reading.notes)
