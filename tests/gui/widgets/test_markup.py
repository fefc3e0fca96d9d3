"""Users' text stays text wherever Qt would read it as HTML or as a mnemonic."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractButton, QLabel, QMenu, QWidget

from tests.gui.driver import TABS

TABLE = """text,label
I <3 it & <b>you</b>,R&D
=1+1 was the whole review,<spam>
@home +1 great<br />film,R&D
<img src=x> -5 stars,<spam>
"""
TYPED = ("<b>you</b>", "<spam>", "<img src=x>", "<br />", "R&D")


def as_shown(html):
    document = QTextDocument()
    document.setHtml(html)
    return document.toPlainText()


def assert_all_text_is_as_typed(window):
    for label in window.findChildren(QLabel):
        if any(typed in label.text() for typed in TYPED):
            assert label.textFormat() == Qt.TextFormat.PlainText
    actions = [action for menu in window.findChildren(QMenu) for action in menu.actions()]
    for captioned in (*window.findChildren(QAbstractButton), *actions):
        assert "R&D" not in captioned.text()
    for tip in (widget.toolTip() for widget in window.findChildren(QWidget)):
        assert all(typed in as_shown(tip) for typed in TYPED if typed in tip)


@pytest.fixture
def marked_up(app, tmp_path):
    (path := tmp_path / "R&D.csv").write_text(TABLE)
    app.open_files(path)
    app.press("End")
    app.state.select_row(0)
    return app


def test_markup_shows_as_typed_in_every_tab(marked_up):
    app = marked_up
    for name in TABS:
        app.tab(name)
        for menu in app.window.findChildren(QMenu):
            menu.aboutToShow.emit()
        assert_all_text_is_as_typed(app.window)
    assert app.window.header.texts.text().startswith("R&&D")
    legend = app.tab("Train").map.figure.classes
    assert as_shown(legend.toolTip()) == "<spam>, R&D"


def test_markup_shows_as_typed_on_an_axis(marked_up):
    plot = marked_up.tab("Train").map.plot
    plot.name_axes("<b>you</b>", "R&D")
    assert plot.plotItem.getAxis("bottom").label.toPlainText().strip() == "<b>you</b>"
