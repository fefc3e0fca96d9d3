"""File > Mark a folder."""

import csv
import io

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from explorer.cli import main
from explorer.gui.shell.marking import MarkingDialog
from tests.gui.driver import choosing
from tests.marking.handing_in import KEY, hand_in, right_answers, write_key


def mark_folder(app, tmp_path, lesson):
    hand_in(tmp_path / "class" / "ada.sgdx", answers=right_answers(1), seed=1)
    (tmp_path / "class" / "essay.pdf").write_text("An essay")
    with app.answering(choosing(tmp_path / "class")):
        app.menu("File", "Mark a folder")
    dialog = app.window.findChild(MarkingDialog)
    with app.answering(choosing(write_key(tmp_path, lesson))):
        app.click(dialog.findChild(QPushButton, "key"))
    return dialog


def test_the_table_is_the_commands_and_a_row_opens_its_submission(app, tmp_path, capsys):
    dialog = mark_folder(app, tmp_path, KEY)
    assert dialog.status.text() == "2 files, 1 with a problem."
    with app.answering(choosing(tmp_path / "marks.csv")):
        app.click(app.button("Export the marks", dialog))
    main(["mark", str(tmp_path / "class"), "--starter", str(tmp_path / "key.sgdlesson")])
    exported = (tmp_path / "marks.csv").read_text(encoding="utf-8-sig")
    printed, warned = capsys.readouterr()
    assert "2 files, 1 with a problem." in warned
    assert dialog.table.model().columns[:4] == ["file", "author", "score", "out_of"]
    assert [*csv.reader(io.StringIO(exported))] == [*csv.reader(io.StringIO(printed))]

    table = dialog.table
    ada, essay = (table.visualRect(table.model().index(row, 0)).center() for row in (0, 1))
    app.click(table, essay)
    assert not app.button("Open this", dialog).isEnabled()
    app.click(table, ada)
    assert "=1+1 <b>because</b>" in dialog.details.toPlainText()
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=ada)
    app.settle()
    assert (app.state.path.name, dialog.isVisible()) == ("ada.sgdx", False)
    app.menu("File", "Mark a folder")
    assert dialog.isVisible() and table.chosen.path.name == "ada.sgdx"


def test_a_key_that_is_refused_says_why(app, tmp_path):
    dialog = mark_folder(app, tmp_path, KEY.for_students())
    assert "students' copy" in dialog.status.text()
    app.click(app.button("Remove", dialog))
    assert dialog.table.model().rowCount() == 2
