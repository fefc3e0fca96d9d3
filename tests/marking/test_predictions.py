"""Tables of predictions, as people save them."""

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from explorer.cli import main
from tests.marking.handing_in import GIVEN, TEST, marked, write_texts

GOLD = [name for (name,) in TEST.labels]
NEGATIVE, POSITIVE = TEST.used_classes
GUESSED = [NEGATIVE if at % 4 == 0 else name for at, name in enumerate(GOLD)]
RIGHT = [one == other for one, other in zip(GOLD, GUESSED, strict=True)]
FRAME = pd.DataFrame(
    {"id": range(1, len(GOLD) + 1), "text": TEST.texts, "label": GOLD, "predicted": GUESSED}
)
BY_ID, BY_TEXT = FRAME[["id", "predicted"]], FRAME[["text", "predicted"]]
NUMBERS = BY_ID.assign(predicted=[float(name == POSITIVE) for name in GUESSED])
WAYS = {
    "id.csv": lambda path: BY_ID[::-1].to_csv(path, index=False),
    "index.csv": BY_ID.to_csv,
    "headless.csv": lambda path: BY_ID.to_csv(path, index=False, header=False),
    "kaggle.csv": lambda path: BY_ID.to_csv(path, index=False, header=["Id", "Category"]),
    "numbers.csv": lambda path: NUMBERS.to_csv(path, index=False),
    "text.csv": lambda path: BY_TEXT[::-1].reset_index(drop=True).to_csv(path),
    "excel.csv": lambda path: BY_TEXT.to_csv(path, sep=";", index=False, encoding="utf-8-sig"),
    "upper.tsv": lambda path: BY_TEXT.map(str.upper).to_csv(path, sep="\t", index=False),
    "with gold.csv": FRAME.to_csv,
    "sheet.xlsx": BY_ID.to_excel,
    "lines.jsonl": lambda path: BY_ID.to_json(path, orient="records", lines=True),
}


@pytest.fixture
def mark(tmp_path):
    FRAME[["id", "text", "label"]].to_csv(hidden := tmp_path / "hidden.csv", index=False)

    def mark(write, name="a.csv"):
        write(tmp_path / name)
        (row,) = marked([tmp_path / name], test=[hidden]).values()
        return row

    return mark


@pytest.mark.parametrize("name", WAYS)
def test_each_way_of_saving_gives_scikit_learns_figures(mark, name):
    row = mark(WAYS[name], name)
    assert (row["kind"], row["problem"]) == ("predictions", "")
    assert row["test_accuracy"] == pytest.approx(sum(RIGHT) / len(RIGHT))
    assert row["test_macro_f1"] == pytest.approx(f1_score(GOLD, GUESSED, average="macro"))


def test_missing_repeated_and_stray_rows_are_named(mark):
    extra = pd.DataFrame({"id": [4, 4, 9999], "predicted": [NEGATIVE, POSITIVE, POSITIVE]})
    row = mark(lambda path: pd.concat([BY_ID[2:], extra]).to_csv(path, index=False))
    assert "no prediction count as wrong (2 in all): “1”, “2”." in row["problem"]
    assert "disagree (1 in all): “4”." in row["problem"]
    assert "left out (1 in all): “9999”." in row["problem"]
    assert row["test_accuracy"] == pytest.approx((RIGHT[2] + sum(RIGHT[4:])) / len(RIGHT))


def test_other_tables_are_not_scored(mark):
    assert "do not match" in mark(lambda path: write_texts(path, GIVEN))["problem"]
    assert "no column has predictions" in mark(FRAME.assign(predicted=0.37).to_csv)["problem"]
    assert not mark(lambda path: path.write_text(""))["kind"]


def test_what_predict_writes_scores_as_the_model_does(mark, tmp_path, capsys):
    model, texts = str(tmp_path / "model.json"), write_texts(tmp_path / "texts.csv", GIVEN)
    main(["train", str(texts), "--model", model])
    capsys.readouterr()
    main(["predict", model, str(tmp_path / "hidden.csv")])
    row = mark(lambda path: path.write_text(capsys.readouterr().out, encoding="utf-8"))
    right = pd.read_csv(tmp_path / "a.csv")["predicted"] == GOLD
    assert row["test_accuracy"] == pytest.approx(right.mean())
    assert right.mean() < 1


@pytest.mark.parametrize("name", ["banking77/test.csv", "poems/test.tsv", "multilabel.jsonl"])
def test_a_copy_of_a_public_test_file_is_all_right(shared, tmp_path, name):
    test = shared / "data" / name
    (copy := tmp_path / f"a{test.suffix}").write_bytes(test.read_bytes())
    row = marked([copy], test=[test])["a"]
    assert (row["problem"], row["test_accuracy"]) == ("", 1)
