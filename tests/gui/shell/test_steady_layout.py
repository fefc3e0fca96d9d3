"""Hints, folds, buttons and notices do not move, clip or cover what is next to them."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QStatusTipEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from explorer.gui.state.state import Notice
from explorer.gui.widgets.settings_panel import Fold, SettingsPanel
from tests.gui.driver import pixels

WRAPPED = Qt.TextFlag.TextWordWrap
TABS_WITH_SETTINGS = ["Train", "Vectors", "Language model"]


def settings_panel(app, tab):
    app.window.resize(1366, 768)
    app.settle()
    return app.tab(tab).findChild(SettingsPanel)


@pytest.mark.parametrize("tab", TABS_WITH_SETTINGS)
def test_every_hint_fits_and_leaves_the_controls_in_place(app, tab):
    panel = settings_panel(app, tab)
    area, foot = panel.findChild(QScrollArea), panel.explanation
    before = area.geometry()
    tips = {widget.statusTip() for widget in panel.findChildren(QWidget)} - {""}
    assert len(tips) > 3
    for tip in tips:
        QApplication.sendEvent(area, QStatusTipEvent(tip))
        app.settle()
        assert area.geometry() == before
        assert tip.startswith(foot.text())
        room = foot.contentsRect()
        assert foot.fontMetrics().boundingRect(room, WRAPPED, foot.text()).height() <= room.height()


@pytest.mark.parametrize("tab", TABS_WITH_SETTINGS)
def test_open_folds_stay_within_the_width_of_the_panel(app, tab):
    panel = settings_panel(app, tab)
    area = panel.findChild(QScrollArea)
    for fold in panel.findChildren(Fold):
        if fold.isVisible() and fold.body.isHidden():
            app.click(fold.title)
    app.settle()
    assert area.widget().width() <= area.viewport().width()


def test_the_menu_button_of_a_table_covers_no_heading(app):
    app.press("End")
    tab = app.tab("Evaluate")
    for table in (tab.scores.table, tab.listing.table, tab.matrix.grid):
        app.hover(app.window.header, QPoint(1, 1))
        app.hover(table, QPoint(40, 40))
        assert table.more.isVisible()
        table.more.hide()
        box = table.more.geometry()
        under = pixels(table)[: box.height(), box.left() : box.right() + 1]
        assert box.top() == 0
        assert (under == under[:, :1]).all()


def test_a_notice_stays_on_its_tab_unless_it_asks_a_question(app):
    app.tab("Texts")
    app.state.tell("Opened the file.", ("Quote marks were kept.",))
    app.settle()
    assert app.window.banner.isVisible()
    app.tab("Train")
    app.wait(app.window.banner.isHidden)
    app.state.noticed.emit(Notice("Recover your work?", "question"))
    app.settle()
    app.tab("Texts")
    assert app.window.banner.isVisible()


def test_the_step_strip_leaves_out_whole_sentences_and_keeps_them_in_its_tooltip(app):
    app.window.resize(1366, 768)
    app.state.change(loss="hinge", batch_size=8, average=True)
    app.seek(3)
    about = app.tab("Train").strip.about
    assert about.text.endswith(".")
    assert about.fontMetrics().horizontalAdvance(about.text) <= about.width()
    assert about.tip.startswith(about.text)
    assert "before averaging" in about.tip
