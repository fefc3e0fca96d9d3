import json

import pytest
import xlsxwriter
from PySide6.QtWidgets import QDialog

from explorer.errors import Refusal, message
from explorer.gui.files.preview import PreviewDialog
from explorer.gui.phrasing import naming_controls
from explorer.reading.options import ReadOptions

DOUBTFUL = "text,mood,place\n" + "".join(
    f"I <3 text {n},{'ab'[n % 2]},{'xyz'[n // 3]}\n" for n in range(9)
)


@pytest.fixture
def preview(app, tmp_path):
    def preview(content=None, name="texts.csv"):
        if content:
            (tmp_path / name).write_bytes(content)
        dialog = PreviewDialog(app.window, app.state, [tmp_path / name], ReadOptions(), (), "")
        dialog.open()
        app.settle()
        return dialog

    return preview


def test_the_likeliest_reading_is_shown_and_can_be_changed(app, preview):
    dialog = preview(DOUBTFUL.encode())
    assert dialog.message.text().endswith("Choose one with “Label column”.")
    assert dialog.controls["label_column"].currentText() == "mood (found)"
    assert dialog.summary.text() == "9 texts, 2 classes"
    app.pick(dialog.controls["label_column"], "place")
    assert dialog.summary.text() == "9 texts, 3 classes"
    assert [dialog.rows.item(8, column).text() for column in (0, 1)] == ["I <3 text 8", "z"]
    app.click(dialog.open_button)
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert dialog.reading.corpus.class_sizes == {"x": 3, "y": 3, "z": 3}


def test_a_reading_that_fails_cannot_be_opened_until_it_is_mended(app, preview):
    dialog = preview("text,label\nUn café,bon\nUn thé,bon\n".encode("cp1252"))
    app.pick(dialog.controls["text_column"], "None: numbers only")
    assert dialog.summary.text() == "Cannot be opened with these options"
    assert "“Text column”" in dialog.message.text()
    app.click(dialog.open_button)
    assert dialog.isVisible()
    app.pick(dialog.controls["text_column"], "Automatic")
    app.pick(dialog.controls["encoding"], "Western (Windows)")
    assert dialog.rows.item(0, 0).text() == "Un café"
    app.pick(dialog.controls["header"], "No")
    app.pick(dialog.controls["separator"], "None: one text per line")
    assert dialog.summary.text() == "3 texts, 0 classes, 3 not labelled"
    app.click(app.button("Cancel", dialog))
    assert dialog.reading is None


def test_choosing_a_sheet(app, preview, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Few").write_column(0, 0, ["text", "Only this"])
        book.add_worksheet("More").write_column(0, 0, ["text", "One", "Two"])
    dialog = preview(name="book.xlsx")
    assert dialog.controls["sheet"].currentText() == "More (found)"
    assert not dialog.controls["separator"].isVisible()
    app.pick(dialog.controls["sheet"], "Few")
    app.click(dialog.open_button)
    assert dialog.reading.corpus.texts == ("Only this",)


def test_messages_name_controls_but_leave_the_users_words():
    text = str(Refusal(message("“{name}”: use {--header no}.", name="--sheet")))
    assert text == "“--sheet”: use --header no."
    assert naming_controls(text) == "“--sheet”: use “Header: No”."


def test_a_refused_file_is_told_of_in_the_windows_words(app, tmp_path):
    (path := tmp_path / "noise.csv").write_bytes(bytes(range(256)) * 8)
    app.open_files(path)
    assert app.notice.endswith("name its encoding with “Encoding”.")


def test_a_label_inside_the_line_can_be_left_there(app, preview):
    dialog = preview("".join(f"{n % 2} The meal cost {n} pounds\n" for n in range(8)).encode())
    assert dialog.controls["labels_in"].currentText() == "first-word (found)"
    assert dialog.summary.text() == "8 texts, 2 classes"
    app.pick(dialog.controls["labels_in"], "None")
    assert dialog.rows.item(0, 0).text() == "0 The meal cost 0 pounds"


def test_joined_labels_and_columns_of_flags_can_be_picked(app, preview):
    rows = "A fine meal,a#b,1,0\nA cold meal,a,1,1\nA dark room,b,0,1\n"
    dialog = preview(f"text,label,food,room\n{rows}".encode())
    assert dialog.rows.item(0, 1).text() == "a, b"
    app.pick(dialog.controls["label_separator"], "None")
    assert dialog.rows.item(0, 1).text() == "a#b"
    app.pick(dialog.controls["label_column"], "Each 0/1 column")
    assert dialog.rows.item(1, 1).text() == "food, room"


def test_the_course_files_open_in_the_window(app, shared):
    folder = shared / "course-files"
    for names, entry in json.loads((folder / "expected.json").read_text("utf-8")).items():
        app.open_files(*(folder / name for name in names.split()))
        corpus = app.state.corpus
        assert [
            {"text": text, "labels": None if labels is None else sorted(labels)}
            for text, labels in zip(corpus.texts, corpus.labels, strict=True)
        ] == entry["texts"], names
