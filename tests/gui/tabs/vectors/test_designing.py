"""Designing features in the Vectors tab, by clicks and keys."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import chips


def test_lists_are_typed_renamed_removed_and_put_back(app):
    app.open_texts(["Good, good fun!", "bad"], ["a", "b"])
    tab = app.tab("Vectors")
    app.click("Designed features")
    app.click("Use the words too")
    assert "no features" in tab.matrix.map.message
    assert not app.control("values").isEnabled()
    app.click("Add a list")
    editor = app.control("word_lists")
    app.enter(editor.rows[0].name, "praise")
    QTest.keyClicks(editor.rows[0].words, "good, fun")
    app.enter(editor.has, "!")
    app.click("Length")

    def vector():
        return [(chip.above, chip.text) for chip in chips(tab.text.vector)]

    whole = [("[list: praise]", "3"), ("[has !]", "1"), ("[length]", "3")]
    assert vector() == whole
    assert [chip.feature for chip in chips(tab.text.tokens)] == ["[list: praise]"] * 3 + ["[has !]"]
    assert tab.text.token_note.text().startswith(
        "The text has 3 tokens. The designed features also find 1 punctuation mark."
    )
    app.enter(editor.rows[0].name, "has !")
    assert "Two lists" in app.notice
    assert editor.rows[0].name.text() == "praise"
    app.click(editor.rows[0].remove)
    assert vector() == whole[1:]
    assert "Removed “praise”" in app.notice
    app.menu("Edit", "Undo")
    assert vector() == whole
    app.pick(app.control("scale").list, "Divide by the maximum")
    assert [value for _, value in vector()] == ["3 → 1", "1", "3 → 1"]


def test_a_column_is_switched_off_and_on(app):
    app.open_sample("aspects")
    app.tab("Vectors")
    app.click("Designed features")
    for wanted in (False, True):
        app.click("source")
        assert ("{source = website}" in app.snapshot.problem.features) == wanted


def test_tab_leads_from_the_name_of_a_list_to_its_words(app):
    app.tab("Vectors")
    app.click("Designed features")
    app.click("Add a list")
    QTest.keyClicks(QApplication.focusWidget(), "praise")
    app.press("Tab")
    for key in "good fun":
        QTest.keyClicks(QApplication.focusWidget(), key)
    app.settle()
    assert app.state.settings.word_lists == (("praise", "good fun"),)
