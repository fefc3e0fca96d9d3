"""The awkward files in ../shared open in the window as they do in the commands."""

import json

import pytest

from explorer.cli import main
from explorer.gui.files.preview import PreviewDialog
from explorer.project.loading import LoadRequest, load
from explorer.reading.options import ReadOptions
from explorer.work import finish


def rows_of(corpus):
    rows = zip(corpus.texts, corpus.labels, strict=True)
    return [{"text": text, "labels": labels and list(labels)} for text, labels in rows]


def test_each_awkward_file_opens_as_expected(app, shared):
    expected = json.loads((shared / "inputs/expected.json").read_bytes())
    assert len(expected) > 20
    for name, entry in expected.items():
        app.open_files(shared / "inputs" / name)
        assert rows_of(app.state.corpus) == entry["texts"], name


def test_each_downloaded_file_opens_as_it_does_in_the_command(app, shared, capsys):
    folder = shared / "downloaded-files"
    cases = json.loads((folder / "expected.json").read_bytes())
    assert len(cases) > 15
    for names in cases:
        paths = [folder / name for name in names.split()]
        status = main(["inspect", "--json", *map(str, paths)])
        printed = capsys.readouterr()
        app.open_sample("reviews")
        app.open_files(*paths)
        questions = [one for one in app.window.findChildren(PreviewDialog) if one.isVisible()]
        if questions:
            assert status, names
            app.click(app.button("Cancel", questions[0]))
        elif status:
            assert app.notice[:40] in printed.err, names
            assert app.notice, names
        else:
            assert rows_of(app.state.corpus) == json.loads(printed.out)["texts"], names


@pytest.mark.parametrize(
    ("name", "text_column"),
    [
        ("table-and-readme.zip", None),
        ("pool.csv.gz", None),
        ("class-folders.tar.gz", None),
        ("train-00000-of-00001.parquet", None),
        ("title-and-body.csv", "title,body"),
    ],
)
def test_the_preview_keeps_the_reading_that_was_opened(app, shared, name, text_column):
    path = shared / "downloaded-files" / name
    request = LoadRequest([path], options=ReadOptions(text_column=text_column))
    app.window.opening.open(request)
    app.settle()
    app.click("Read it another way")
    dialog = app.window.findChild(PreviewDialog)
    expected = finish(load(request)).experiment.corpus
    assert dialog.rows.item(0, 0).text().split() == expected.texts[0].split()
    if text_column:
        assert dialog.controls["text_column"].currentText() == text_column
        app.pick(dialog.controls["header"], "Yes")
    before = app.state.corpus
    app.click(dialog.open_button)
    assert app.state.corpus is not before
    assert rows_of(app.state.corpus) == rows_of(expected)
