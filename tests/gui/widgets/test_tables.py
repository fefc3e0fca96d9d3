from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

from explorer.export.cells import value_of
from explorer.wording import fraction, number, percent, whole
from tests.gui.driver import middle_of


def test_a_formatted_number_keeps_its_value():
    cells = [whole(1200), number(-0.25012), percent(0.71523), fraction(3, 12), fraction(0, 0)]
    assert cells == ["1,200", "−0.250", "71.5%", "3/12", "0/0"]
    assert [*map(value_of, cells)] == [1200, -0.25012, 0.71523, 0.25, "0/0"]


def test_scores_sort_copy_and_speak(app):
    sizes = {"=1+1": 50, "b": 10, "c": 25}
    labels = [name for name, size in sizes.items() for _ in range(size)]
    app.open_texts([f"word{at}" for at in range(len(labels))], labels)
    table = app.tab("Evaluate").scores.table
    header = table.horizontalHeader()
    app.click(header, QPoint(header.sectionViewportPosition(4) + 20, 8))
    app.click(table, middle_of(table, 2))
    app.press("Ctrl+C")
    assert [line[:2] for line in QApplication.clipboard().text().split("\n")] == ["\tp", "b\t"]
    app.press("Ctrl+A", "Ctrl+C")
    copied = [line.split("\t") for line in QApplication.clipboard().text().split("\n")]
    assert copied[1][0] == "Macro average"
    assert [(row[0], row[4]) for row in copied[3:]] == [("b", "2"), ("c", "5"), ("'=1+1", "10")]
    spoken = QAccessible.queryAccessibleInterface(table)
    cells = {spoken.child(at).text(QAccessible.Text.Name) for at in range(spoken.childCount())}
    assert {"recall", "=1+1", "10"} < cells


def test_a_table_leaves_the_run_its_keys_and_picks_what_is_shown(app):
    table = app.add_learners().results.table
    app.click(table.horizontalHeader(), QPoint(table.columnViewportPosition(1) + 20, 8))
    accuracies = [line.cells[0].value for line in table.lines if line.cells[0] != "–"]
    assert accuracies == sorted(accuracies)
    app.click(table, middle_of(table, 2))
    assert [bool(line.wash) for line in table.lines].index(True) == 2
    app.click(table.horizontalHeader(), QPoint(20, 8))
    names = [line.name for line in table.lines]
    assert names == sorted(names, key=str.casefold)
    app.click(table, middle_of(table, 1))
    assert [bool(line.wash) for line in table.lines].index(True) == 1
    step = app.snapshot.step
    app.press("Right")
    assert table.hasFocus() and app.snapshot.step == step + 1
