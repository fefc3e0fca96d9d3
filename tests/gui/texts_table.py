"""Clicking and reading the table of the Texts tab."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.gui.tabs.texts.model import TEXT


def click_line(app, table, line, modifier=Qt.KeyboardModifier.NoModifier):
    place = table.visualRect(table.texts.index(line, TEXT)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, place)
    app.settle()


def shown(tab, column=TEXT):
    texts = tab.table.texts
    return [texts.index(line, column).data() for line in range(texts.rowCount())]
