"""Label Studio exports, lists of tokens, folders with a key, and weighted ARFF."""

import json
import zipfile

import pytest

from explorer.errors import Refusal
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import pairs

ROWS = [("Warm water", "good"), ("A cold shower", "bad"), ("Wide lanes", "good"), ("Loud", "bad")]


@pytest.fixture
def open_records(tmp_path):
    def open_records(records, **options):
        (path := tmp_path / "texts.json").write_text(json.dumps(records))
        return finish(read([path], ReadOptions(**options)))

    return open_records


@pytest.fixture
def open_folder(tmp_path):
    def open_folder(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content)
        return finish(read([tmp_path], ReadOptions(**options)))

    return open_folder


def task(data, **answers):
    results = [{"from_name": name, "value": value} for name, value in answers.items()]
    return {"data": data, "annotations": [{"result": results}] if results else []}


@pytest.mark.parametrize("question", ["label", "sentiment", "q"])
@pytest.mark.parametrize("column", ["label", "sentiment", "gold_label"])
def test_an_annotation_wins_over_an_imported_label(open_records, question, column):
    tasks = [task({"text": text, column: label}) for text, label in ROWS]
    tasks[1] = task({"text": ROWS[1][0], column: "good"}, **{question: {"choices": ["bad"]}})
    assert pairs(open_records(tasks)) == pairs(open_records(tasks, label_column=question)) == ROWS


def test_an_imported_column_of_other_classes_is_not_mixed_in(open_records):
    tasks = [task({"text": "Warm", "topic": "pool"}, q={"choices": ["good"]})]
    reading = open_records([*tasks, task({"text": "Cold", "topic": "sauna"})])
    assert reading.corpus.labels == (("good",), None)
    assert "not from the imported “topic”" in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("answer", "label"), [({"rating": 5}, "5"), ({"taxonomy": [["Pool", "Water"]]}, "Pool / Water")]
)
def test_ratings_and_taxonomies_are_labels(open_records, answer, label):
    for record in (task({"text": "Warm"}, q=answer), {"text": "Warm", "label": [answer]}):
        assert pairs(open_records([record])) == [("Warm", label)]


def test_the_user_chooses_between_two_questions(open_records):
    tasks = [task({"text": "Warm", "label": "x"}, mood={"choices": ["good"]}, stars={"rating": 4})]
    with pytest.raises(AmbiguousFile, match="several questions"):
        open_records(tasks)
    assert pairs(open_records(tasks, label_column="stars")) == [("Warm", "4")]


@pytest.mark.parametrize("key", ["tokens", "words", "text", "sentence", "post_tokens"])
def test_tokens_are_joined(open_records, key):
    records = [
        {"id": number, key: text.split(), "tags": ["X"] * len(text.split()), "label": label}
        for number, (text, label) in enumerate(ROWS)
    ]
    assert pairs(open_records(records)) == ROWS


@pytest.mark.parametrize("key", ["ner_tags", "labels"])
def test_one_tag_per_token_is_refused(open_records, key):
    records = [{"tokens": text.split(), key: [0] * len(text.split())} for text, _ in ROWS]
    with pytest.raises(Refusal, match="one tag for each token"):
        open_records(records)
    assert pairs(open_records(records, label_column="none")) == [(text, None) for text, _ in ROWS]


@pytest.mark.parametrize("inside", ["", "reviews/"])
@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("answers", "", "{0}\t{1}"),
        ("key.txt", "", "{0}.txt {1}"),
        ("labels.csv", "file,label\n", "{0}.txt,{1}"),
        ("labels.csv", ",mood,file\n", "{0},{1},reviews/{0}.txt"),
        ("meta.tsv", "id\tauthor\tsentiment\n", "{0}\tAnn {0}\t{1}"),
    ],
)
def test_a_key_gives_each_file_its_label(open_folder, inside, name, header, row):
    files = {f"{inside}{number}.txt": text for number, (text, _) in enumerate(ROWS)}
    key = header + "\n".join(row.format(number, label) for number, (_, label) in enumerate(ROWS))
    assert pairs(open_folder(files | {name: key})) == ROWS


def test_what_a_key_leaves_out_is_noted(open_folder):
    files = {f"reviews/{number}": text for number, (text, _) in enumerate(ROWS)}
    reading = open_folder(files | {"key": "0,good\n1,bad\n2,good\n9,bad\n"})
    assert pairs(reading) == [*ROWS[:3], ("Loud", None)]
    assert "reviews/3: A text is not labelled if it has no row" in " ".join(reading.notes)
    assert "were skipped (1 in all)" in " ".join(reading.notes)


def test_class_folders_win_over_a_list_of_other_facts(open_folder):
    reading = open_folder({"bad/1": "Cold", "good/2": "Warm", "authors.csv": "1,Ann\n2,Bo\n"})
    assert pairs(reading) == [("Cold", "bad"), ("Warm", "good")]


def test_a_single_class_folder_is_noted(open_folder):
    reading = open_folder({"reviews/1.txt": "Warm", "reviews/2.txt": "Cold"})
    assert "“reviews” is the only class" in " ".join(reading.notes)


@pytest.mark.parametrize("weight", [",{2}", ", { 0.5 } % heavy", "\t{2}", " {2}"])
def test_arff_weights_are_ignored_with_a_note(tmp_path, weight):
    (path := tmp_path / "pool.arff").write_text(
        "@relation pool\n@attribute text string\n@attribute class {good,bad}\n@data\n"
        f"'Warm, {{2}}',good\n'Cold',bad{weight}\n"
    )
    reading = finish(read([path]))
    assert pairs(reading) == [("Warm, {2}", "good"), ("Cold", "bad")]
    assert "line 6: The instance weight was ignored" in reading.notes[0]


def test_a_flat_archive_of_texts_with_a_key(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "pool.zip", "w") as archive:
        for number in range(6):
            archive.writestr(f"{number}.txt", f"Visit {number} to the pool")
        archive.writestr("labels.csv", "".join(f"{n}.txt,{'ab'[n % 2]}\n" for n in range(6)))
    assert finish(read([path])).corpus.labels == (("a",), ("b",)) * 3
