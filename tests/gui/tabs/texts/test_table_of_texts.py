import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.corpus.corpus import Corpus, Part
from explorer.gui.tabs.texts.model import LABEL, PART, TextsModel
from explorer.gui.tabs.texts.panels import PANELS
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import holder, row
from explorer.gui.widgets.panel_style import PanelStyle
from tests.gui.driver import count_of, middle_of, pixels
from tests.gui.texts_table import click_line, shown


@pytest.fixture
def tab(app):
    return app.tab("Texts")


@pytest.fixture
def few(app, tab):
    texts = ["Red fox", "blue sky", "red sky", "it’s green", "RED hen"]
    app.open_texts(texts, ["a", "b", None, None, None])
    app.click("Table")


def test_the_sample_shows_with_its_marks_parts_and_description(app, tab):
    assert "model-written" in tab.about.description.text() and tab.about.isVisible()
    assert shown(tab, PART).count("validation") == len(app.state.dataset.rows_of(Part.VALIDATION))
    for widget in (tab.table, tab.classes.classes):
        assert all(count_of(colour, pixels(widget), 35) > 20 for colour in theme().classes[:2])
    app.press("1")
    assert "Select a text" in app.notice and not app.state.unsaved


def test_from_nothing_to_a_model(app, tab):
    app.menu("File", "New")
    assert "no texts" in tab.table.advice[0] and not tab.about.isVisible()
    app.click(tab.adding.box)
    QApplication.clipboard().setText("good film\r\n\r\nbad film\n")
    app.press("Ctrl+V")
    QTest.keyClicks(tab.adding.box, "10 out of 10")
    app.press("Ctrl+Return")
    assert shown(tab) == ["good film", "bad film", "10 out of 10"]
    app.enter(tab.classes.name, "yes")
    app.enter(tab.classes.name, "no")
    app.press("Return", "1", "2", "1", settle=False)
    app.settle()
    assert sorted(app.state.corpus.labels) == [("no",), ("yes",), ("yes",)]
    assert tab.classes.labelled.text() == "3 of 3 texts labelled"
    assert app.snapshot is not None and app.state.unsaved


@pytest.mark.usefixtures("few")
def test_a_click_on_a_class_labels_and_the_keys_still_work(app, tab):
    classes = tab.classes.classes
    app.click(tab.listing.search)
    app.click(classes, classes.visualRect(classes.model().index(1)).center())
    app.press("1", "Home", "0", "7")
    assert shown(tab, LABEL) == ["not labelled", "b", "b", "a", "not labelled"]
    assert [classes.size_of(entry) for _, entry in classes.entries] == [1, 2, 2]


@pytest.mark.usefixtures("few")
def test_one_key_labels_every_selected_text(app, tab):
    click_line(app, tab.table, 0)
    click_line(app, tab.table, 3, Qt.KeyboardModifier.ControlModifier)
    assert "all 2 selected" in tab.reader.others.text() and app.state.selected_row == 3
    app.press("Ctrl+C", "2")
    assert QApplication.clipboard().text() == "Red fox\nit’s green"
    assert shown(tab, LABEL) == ["b", "b", "not labelled", "b", "not labelled"]
    assert tab.reader.text.toPlainText() == "RED hen" and not tab.reader.others.text()


@pytest.mark.usefixtures("few")
def test_search_and_filter_label_the_right_rows(app, tab):
    app.enter(tab.listing.search, "it's")
    assert shown(tab) == ["it’s green"]
    app.enter(tab.listing.search, "red")
    app.pick(tab.listing.filter, "Not labelled")
    assert shown(tab) == ["red sky", "RED hen"] and tab.listing.count.text() == "2 of 5"
    app.press("Ctrl+A", "2")
    assert app.state.corpus.labels == (("a",), ("b",), ("b",), None, ("b",))
    app.click("Filter again")
    assert shown(tab) == [] and tab.table.advice[0] == "No text matches your search"
    app.pick(tab.listing.filter, "a")
    assert shown(tab) == ["Red fox"]


def test_a_text_selected_elsewhere_comes_into_sight(app, tab):
    app.enter(tab.listing.search, "no such words at all zzz")
    app.tab("Train")
    app.state.select_row(350)
    app.tab("Texts")
    assert tab.table.selected_lines() == [350] and not tab.listing.search.text()
    assert tab.table.rect().contains(tab.table.visualRect(tab.table.currentIndex()))
    assert tab.reader.text.toPlainText() == app.state.corpus.texts[350]


@pytest.mark.usefixtures("few")
def test_refused_input_stays_in_its_box(app, tab):
    app.enter(tab.classes.name, "A")
    assert "already" in app.notice and tab.classes.name.text() == "A"
    tab.adding.box.setPlainText("long " * 20_001)
    app.click("Add")
    assert "limit" in app.notice and tab.adding.box.toPlainText()
    assert app.state.unsaved == ["texts waiting under New texts"]


def test_a_key_keeps_the_other_labels_of_a_multi_label_text(app, tab):
    app.open_texts(["x", "y"], [("a", "b"), ("c",)])
    click_line(app, tab.table, 0)
    app.press("3", "1")
    assert shown(tab, LABEL) == ["b, c", "c"]


def test_markup_shows_as_typed(app, tab, shared):
    app.open_files(shared / "inputs" / "markup.csv")
    click_line(app, tab.table, 0)
    assert tab.reader.text.toPlainText() == shown(tab)[0] == "I <3 it & <b>you</b>"
    assert "&lt;spam&gt;" in tab.table.texts.index(1, LABEL).data(Qt.ItemDataRole.ToolTipRole)


def test_the_table_looks_only_at_the_lines_in_sight(app, monkeypatch):
    size, calls, row_count = 100_000, [], TextsModel.rowCount
    monkeypatch.setattr(TextsModel, "rowCount", lambda *a: calls.append(1) or row_count(*a))
    tab = app.tab("Texts")
    corpus = Corpus.of(["word"] * size, [None] * size, columns={"source": ("web",) * size})
    app.open_corpus(corpus)
    app.press("End", "Ctrl+A")
    pixels(tab)
    assert "all 100,000" in tab.reader.others.text()
    assert tab.table.texts.index(size - 1, PART + 1).data() == "web"
    assert 0 < len(calls) < size / 10


def test_a_second_table_has_the_same_search_and_labels_without_its_tab(app, qtbot):
    tab = app.tab("Texts")
    app.enter(tab.listing.search, "wooden")
    found = shown(tab)
    app.tab("Train")
    table, classes = (PANELS[name].make(app.state, PanelStyle()) for name in ("texts", "classes"))
    both = holder(row(classes, table))
    qtbot.addWidget(both)
    both.resize(1200, 600)
    both.show()
    app.settle()
    assert (table.search.text(), shown(table)) == ("wooden", found)
    click_line(app, table.table, 1)
    app.click(classes.classes, middle_of(classes.classes, len(classes.classes.entries) - 1))
    rows = table.table.texts.rows
    assert app.state.corpus.labels[rows[1]] is None
    assert app.state.selected_row == rows[2] == table.table.leading_row()
    both.hide()
