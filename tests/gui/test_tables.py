from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

from explorer.gui.widgets.table import plain
from tests.gui.driver import middle_of


def test_figures_become_numbers_and_the_rest_stays():
    shown = ["1,200", "−0.250", "+3", "71.5%", "1.2e−7", "3/12", "–", "=1+1", "0/0"]
    numbers = [float(plain(cell)) for cell in shown[:6]]
    assert numbers == [1200, -0.25, 3, 0.715, 1.2e-7, 0.25]
    assert [plain(cell) for cell in shown[6:]] == shown[6:]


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
    table = app.add_learners().table
    app.click(table.horizontalHeader(), QPoint(table.columnViewportPosition(1) + 20, 8))
    accuracies = [plain(line.cells[0]) for line in table.lines if line.cells[0] != "–"]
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
