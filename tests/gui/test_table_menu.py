"""Every table leaves the window as cells, Markdown or LaTeX."""

import csv
from decimal import Decimal

from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from explorer.export.cells import as_latex, as_markdown, write_cells
from explorer.gui.looks.step.page import StepTable
from explorer.gui.plots.weights.table import WeightTable
from explorer.gui.tabs.vectors.vocabulary_card import VocabularyCard
from tests.gui.driver import choosing


def choose(title):
    menu = QApplication.activePopupWidget()
    menu.close()
    next(own for own in menu.actions() if own.text().startswith(title)).trigger()


def right_click(widget, title):
    at = QPoint(30, 30)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
    QApplication.sendEvent(widget, event)
    choose(title)


def copied(widget):
    right_click(widget, "Copy table as cells")
    return list(csv.reader(QApplication.clipboard().text().splitlines(), delimiter="\t"))


def test_text_stays_text_in_each_form(tmp_path):
    cells = [["name", "n"], ["=a|<b>\n*50%_\\x", Decimal("-0.5")], ["[1]", 1200]]
    assert as_markdown(cells).splitlines()[1:3] == [
        "| --- | ---: |",
        r"| =a\|\<b\> \*50%\_\\x | -0.5 |",
    ]
    assert as_latex(cells).splitlines()[4:6] == [
        r"=a$|$$<$b$>$ {*}50\%\_$\backslash$x & -0.5 \\",
        r"{[}1] & 1200 \\",
    ]
    write_cells(cells, path := tmp_path / "table.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [["'" + cells[1][0], "-0.5"], ["[1]", "1200"]]


def test_evaluates_tables_leave_whole(app, tmp_path):
    app.press("End")
    tab = app.tab("Evaluate")
    found = tab.evaluation
    counts = [[int(cell) for cell in row[1:]] for row in copied(tab.matrix.grid)[1:]]
    assert counts == found.confusion.tolist()
    texts = [app.state.corpus.texts[row] for row in found.rows[found.listing(None)]]
    assert [row[0] for row in copied(tab.listing.table.viewport())[1:]] == texts
    with app.answering(choosing(tmp_path / "scores.tex")):
        right_click(tab.scores.table.viewport(), "Export table")
    app.settle()
    assert f"Macro average & {found.assessment.report.macro.precision:.3f}" in (
        (tmp_path / "scores.tex").read_text()
    )
    app.click(tab.scores.table.more, settle=False)
    choose("Copy table as Markdown")
    assert "| Macro average |" in QApplication.clipboard().text()


def test_the_weights_the_step_and_the_vocabulary_leave_whole(app):
    app.seek(3)
    app.state.scene.set(weights="table")
    app.settle()
    table = next(own for own in app.window.findChildren(WeightTable) if own.isVisible())
    weights = {name: float(value) for name, value in copied(table.viewport())[1:]}
    features = app.snapshot.problem.features
    assert [weights[name] for name in features] == app.snapshot.weights[:, 0].tolist()
    table = app.look("Inside this step").findChild(StepTable)
    figures = [float(row[1]) for row in copied(table.viewport())[1:]]
    assert figures == table.cells.table.columns[0].values.tolist()
    table = app.tab("Vectors").findChild(VocabularyCard).table
    assert {row[0]: features[int(row[-1])] for row in copied(table.viewport())[1:]} == {
        name: name for name in features
    }
