import csv
import io
from pathlib import Path

import pytest

from explorer.cli import main

MODEL = Path(__file__).parents[1] / "project" / "0.2.0" / "bayes.json"


@pytest.fixture
def predicted(tmp_path, capsys):
    def run(*contents, suffix=".csv"):
        paths = [tmp_path / f"new{number}{suffix}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, "utf-8")
        assert main(["predict", str(MODEL), *map(str, paths)]) == 0
        printed = capsys.readouterr()
        assert "skipped" not in printed.err
        return list(csv.reader(io.StringIO(printed.out)))

    return run


def test_every_row_is_kept_with_its_id(predicted):
    heading, *rows = predicted("id,text\n1,warm and clean\n2,\n,\n3,cold floor\n4,!!!\n5,\n")
    assert heading == ["text", "predicted", "negative", "positive", "id"]
    assert [row[-1] for row in rows] == ["1", "2", "", "3", "4", "5"]
    assert [bool(row[1]) for row in rows] == [True, False, False, True, True, False]


def test_other_columns_are_guarded_and_get_free_names(predicted):
    heading, row, _ = predicted("text,predicted,split\nso good,=1+1,test\nso bad,no,train\n")
    assert heading[4:] == ["predicted 2", "split"]
    assert row[4:] == ["'=1+1", "test"]


def test_rows_that_two_files_share_are_all_kept(predicted):
    content = "id,text\n1,warm and clean\n2,cold floor\n"
    assert [row[-1] for row in predicted(content, content)] == ["id", "1", "2", "1", "2"]


@pytest.mark.parametrize(("header", "suffix"), [("", ".txt"), ("text\n", ".csv")])
def test_a_blank_line_in_one_column_is_a_row(predicted, header, suffix):
    rows = predicted(header + "warm and clean\n\ncold floor\n", suffix=suffix)
    assert [row[0] for row in rows[1:]] == ["warm and clean", "", "cold floor"]
