"""Terms are explained where they stand, in Help, and in the manual."""

import runpy

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from explorer import glossary
from explorer.gui.shell.glossary_dialog import GlossaryDialog
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.painted import width_of
from explorer.gui.widgets.terms import term_at, written_on
from tests.surroundings import ROOT


def tooltip_at(widget, place, monkeypatch):
    shown = []
    monkeypatch.setattr(QToolTip, "showText", lambda _, text, *rest: shown.append(text))
    event = QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place))
    QApplication.sendEvent(widget, event)
    return "".join(shown)


def test_the_manual_has_the_same_entries():
    page = runpy.run_path(str(ROOT / "docs/make_glossary.py"))["page"]()
    assert (ROOT / "docs/reference/glossary.md").read_text(encoding="utf-8") == page
    assert len(glossary.entries()) >= 50


def test_the_longest_term_wins_and_parts_of_words_are_not_terms():
    found = glossary.terms_in("Hinge loss over 3 epochs, with glossy L2 weights")
    assert [entry.term for _, entry in found] == ["Hinge loss", "Epoch", "L2", "Weight"]


@pytest.mark.parametrize(
    ("before", "term"),
    [("The ", "Bias"), ("The bias changes the ", "Margin"), ("The bias c", None)],
)
def test_the_word_under_the_pointer_decides(qtbot, before, term):
    qtbot.addWidget(text := label("The bias changes the margin."))
    text.resize(400, 40)
    entry = term_at(text, QPoint(round(width_of(before, text.font())) + 8, 20))
    assert (entry and entry.term) == term


def test_buttons_headings_painted_text_and_axes_explain_their_terms(app, monkeypatch):
    sigmoid = app.button("Sigmoid")
    assert "σ(0) = 0.5" in tooltip_at(sigmoid, sigmoid.rect().center(), monkeypatch)
    plot = app.tab("Train").curves.plot
    title = plot.mapFromScene(plot.plotItem.getAxis("bottom").label.sceneBoundingRect().center())
    assert "One pass through" in tooltip_at(plot.viewport(), title, monkeypatch)
    table = app.tab("Evaluate").scores.table
    header = table.horizontalHeader()
    recall = QPoint(header.sectionViewportPosition(2) + 10, 8)
    assert "<b>Recall." in tooltip_at(header.viewport(), recall, monkeypatch)
    cell = next(text for text in written_on(table.viewport()) if text.text.startswith("Macro"))
    place = QPoint(round(cell.box.left()) + 12, round(cell.box.center().y()))
    assert term_at(table.viewport(), place).term == "Macro F1"


def test_help_lists_every_term_and_searches_them(app, qtbot):
    app.menu("Help", "Glossary")
    dialog = app.window.findChild(GlossaryDialog)
    assert all(entry.meaning in dialog.entries.toPlainText() for entry in glossary.entries())
    qtbot.keyClicks(dialog.search, "margin")
    assert dialog.entries.toPlainText().startswith("Margin.")
    assert "Epoch." not in dialog.entries.toPlainText()
    dialog.accept()
