import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QTableView,
)

from explorer.gui.looks.registry import LOOKS
from explorer.gui.plots.map.figure import MapFigure
from explorer.gui.plots.plot import Plot
from explorer.gui.theme import themes
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.panels import visible_panels
from explorer.gui.widgets.table import RuledTable
from tests.gui.driver import TABS, count_of, pixels
from tests.making import random_corpus, snapshots


def every_view(app):
    for tab in TABS:
        app.tab(tab)
        yield tab
    app.tab("Train")
    for look in LOOKS:
        app.state.scene.set(look=look)
        app.settle()
        yield look
    app.state.scene.set(look=None)


@pytest.mark.parametrize("name", ["Dark", "High contrast"])
def test_a_theme_redraws_everything_and_changes_nothing(app, name):
    app.press("Shift+Right")
    list(every_view(app))
    snapshot = app.snapshot
    app.menu("View", "Theme", name)
    assert app.snapshot is snapshot
    assert themes.remembered() == name
    for _ in every_view(app):
        assert count_of(themes.THEMES[name].card, pixels(app.window), 0) > 200_000
    app.press("Right")
    assert app.snapshot.step == snapshot.step + 1


def test_one_key_presents_and_the_clicker_steps(app):
    width = theme().pen("black").widthF()
    app.press("F5")
    assert app.window.isFullScreen()
    assert theme().pen("black").widthF() > 1.3 * width
    app.press("PgDown", "PgDown", "PgUp")
    assert app.snapshot.step == 1
    app.menu("View", "Look closer", "Inside this step")
    phase = app.state.scene.choices.step_phase
    app.press("PgDown")
    assert app.state.scene.choices.step_phase != phase
    app.press("Escape", "Escape")
    assert not app.window.isFullScreen()


def test_any_panel_fills_the_window_and_goes_back(app):
    train = app.tab("Train")
    place = train.curves.geometry()
    middle = train.curves.mapTo(app.window, train.curves.rect().center())
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(app.window, QContextMenuEvent(reason, middle, middle))
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    app.window.activateWindow()
    app.settle()
    assert visible_panels(app.window)["curves"].width() > 1300
    assert not train.map.isVisible()
    app.press("Right", "Escape")
    assert app.snapshot.step == 1
    assert train.curves.geometry() == place
    app.menu("View", "Fill the window with", "Map")
    app.menu("View", "Look closer", "The loss f")
    assert visible_panels(app.window)["map"].width() > 1300
    app.tab("Vectors")
    assert "map" not in visible_panels(app.window)


@pytest.mark.parametrize("tab", TABS)
def test_every_panel_fills_the_window_and_returns_to_its_place(app, tab):
    app.tab(tab)
    places = {name: panel.geometry() for name, panel in visible_panels(app.window).items()}
    assert len(places) > 1 and min(place.width() for place in places.values()) > 200
    for name in places:
        app.menu("View", "Fill the window with", visible_panels(app.window)[name].accessibleName())
        ((shown, panel),) = visible_panels(app.window).items()
        assert shown == name and panel.width() > 1300
        app.state.scene.set(fill=None)
        app.settle()
        assert {name: own.geometry() for name, own in visible_panels(app.window).items()} == places


def test_a_panel_that_fills_the_window_follows_the_run_and_the_settings(app):
    app.tab("Evaluate")
    app.menu("View", "Fill the window with", "Scores")
    app.press("End")
    scores = visible_panels(app.window)["scores"]
    assert scores.headline.figure.text == f"{app.snapshot.measures.validation.accuracy:.1%}"
    app.tab("Language model")
    assert app.state.scene.choices.fill is None
    app.menu("View", "Fill the window with", "Next word")
    card = visible_panels(app.window)["next_word"]
    app.enter(card.box, "film")
    assert "“film” occurs" in card.summary.text()
    app.menu("File", "New")
    assert "next_word" not in visible_panels(app.window)


def test_presenting_gives_a_panel_alone_larger_type(app, monkeypatch):
    monkeypatch.setattr(type(app.window.screen()), "size", lambda _: QSize(1366, 768))
    app.press("F5")
    app.tab("Evaluate")
    whole_tab = theme().scale
    app.menu("View", "Fill the window with", "Confusion matrix")
    app.settle()
    assert theme().scale > 1.3 * whole_tab
    assert [*visible_panels(app.window)] == ["confusion"]
    app.press("Escape")
    assert theme().scale == whole_tab and app.window.isFullScreen()


def test_the_sheet_of_shortcuts_lists_the_menus_keys(app):
    app.press("F1")
    dialog = QApplication.activeModalWidget()
    rows = [tuple(row) for table in dialog.findChildren(RuledTable) for row in table.rows]
    dialog.accept()
    assert {
        ("Play or pause", "Space"),
        ("Present", "F5"),
        ("Label the text with that class", "1 to 9"),
    } < {*rows}


def test_controls_have_names_and_plots_a_summary(app):
    app.press("Shift+Right")
    nameless = set()
    for view in every_view(app):
        for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, Plot):
            for widget in filter(lambda widget: widget.isVisible(), app.window.findChildren(kind)):
                words = widget.accessibleName() or (kind is QAbstractButton and widget.text())
                words = widget.accessibleDescription() if kind is Plot else words
                if (
                    not words
                    and not isinstance(widget, QScrollBar)
                    and not isinstance(widget.parent(), QTableView)
                ):
                    nameless.add((view, type(widget).__name__))
    assert not nameless


def test_a_narrow_map_keeps_every_sign_in_its_legend(qtbot):
    (snapshot,) = snapshots(random_corpus(2), [9], loss="hinge", validation_share=0.2)
    qtbot.addWidget(figure := MapFigure())
    figure.resize(900, 400)
    figure.show()
    figure.show_snapshot(snapshot)
    entries, first_line = [*figure.classes.entries, *figure.signs.entries], figure.classes.entries
    figure.resize(400, 400)
    assert [*figure.classes.entries, *figure.signs.entries] == entries
    assert len(figure.classes.entries) > len(first_line)
    assert all(legend.holds(legend.entries) for legend in (figure.classes, figure.signs))


def test_the_header_drops_a_button_before_it_squeezes_the_menus(app):
    header = app.window.header
    app.window.resize(header.sizeHint().width() + 5, 700)
    app.settle()
    assert header.lessons.isVisible()
    app.state.change(flip_share=0.1)
    app.wait(header.lessons.isHidden)
    app.wait(lambda: header.menus.width() == header.menus.sizeHint().width())
    app.click("Undo")
    app.wait(header.lessons.isVisible)
