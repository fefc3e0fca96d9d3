"""Every table leaves the window as cells, Markdown or LaTeX."""

import csv
from typing import get_args

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QWidget

from explorer.export.cells import FORMATS, as_markdown, write_cells
from explorer.gui.looks.registry import LOOKS
from explorer.gui.looks.step.page import StepTable
from explorer.gui.plots.weights.table import WeightTable
from explorer.gui.tabs.compare.results_table import ResultsTable
from explorer.gui.tabs.vectors.vocabulary_card import VocabularyCard
from explorer.gui.widgets.table_menu import table_around
from explorer.lessons.scene import Tab
from tests.gui.driver import choosing
from tests.gui.pinning import pin_run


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


def tables_in_sight(app):
    widgets = (widget for widget in app.window.findChildren(QWidget) if widget.isVisible())
    return {table_around(widget) for widget in widgets} - {None}


VIEWS = [
    *({"tab": tab} for tab in get_args(Tab)),
    *({"tab": "train", "look": look} for look in LOOKS),
    *({"look": "step", "step_phase": phase} for phase in ("scores", "gradient", "update")),
    {"look": None, "weights": "table"},
    {"tab": "compare", "compare_view": "strength"},
    *({"tab": "language", "language_view": view} for view in ("zipf", "sentence", "perplexity")),
]


@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adam"])
def test_every_table_is_written_in_every_format(app, tmp_path, optimiser):
    words = ["Θεός α ą", "«good» it's", '"bad" 50% $_^', "great #1 & more"]
    texts = [f"{words[at % 4]} {words[at % 3]} w{at}" for at in range(40)]
    app.open_texts(texts, ["pos", "neg"] * 20, optimiser=optimiser, epochs=2)
    app.seek(5)
    app.add_learners()
    app.details("Naive Bayes")
    names = set()
    for number, view in enumerate(VIEWS):
        app.state.scene.set(**view)
        app.settle()
        for table in tables_in_sight(app):
            if len(cells := table.as_cells()) < 2:
                continue
            names.add(name := table.accessibleName())
            for suffix in FORMATS:
                write_cells(cells, path := tmp_path / f"{number} {name.replace('/', '')}{suffix}")
                lines = path.read_text(encoding="utf-8").splitlines()
                assert len(lines) == len(cells) + {".csv": 0, ".md": 1, ".tex": 6}[suffix]
            assert path.read_text(encoding="utf-8").isascii(), name
    assert len(names) >= 15


def test_the_results_table_has_each_model_once_with_the_screens_numbers(app):
    app.press("End")
    pin_run(app.state)
    table = app.tab("Compare").findChild(ResultsTable)
    assert [line.name.split(":")[0] for line in table.lines] == ["A", "Now", "Baseline"]
    rows = [row.split(" | ") for row in as_markdown(table.as_cells()).splitlines()[2:]]
    assert [row[0].split(":")[0] for row in rows] == ["| A", "| Baseline"]
    assert rows[0][1:-1] == [*table.lines[0].cells[:-1]]
