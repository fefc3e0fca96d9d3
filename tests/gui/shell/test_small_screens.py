"""Small screens, and keyboards with few keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.gui.looks.registry import LOOKS
from explorer.gui.shell.menus import run_keys
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.transport import Transport
from explorer.lessons import library
from explorer.lessons.schema import Lesson
from explorer.project.storing import stored_corpus
from tests.gui.driver import TABS
from tests.gui.legibility import cut_off, written_on
from tests.making import corpus_of


def shrink(app, size):
    app.window.resize(*size)
    app.wait(lambda: app.window.appearance.style.compact)
    app.settle()
    assert app.window.size().toTuple() == size


def check_fit(app):
    for _ in range(3):
        app.settle()
    assert not cut_off(app.window)
    for bar in filter(Transport.isVisible, app.window.findChildren(Transport)):
        boxes = [own.geometry() for own in (*bar.moves, bar.play, bar.timeline)]
        assert not any(
            one.intersects(other) for at, one in enumerate(boxes) for other in boxes[:at]
        )
        assert bar.timeline.width() >= 70


# 1920×1080 at 200% and 1366×768 at 125%, less a title bar and a task bar.
@pytest.mark.parametrize("size", [(960, 480), (1093, 550)])
def test_every_tab_and_look_fits_a_small_screen(app, size):
    app.seek(900)
    shrink(app, size)
    for name in TABS:
        app.tab(name)
        check_fit(app)
    tab = app.tab("Train")
    assert app.snapshot.step == 900
    assert tab.curves.plot.coords.box.height() >= 70
    assert tab.map.plot.coords.box.height() >= 170
    assert tab.transport.position.isVisible() and tab.transport.speed_box.isVisible()
    for look in LOOKS.values():
        app.look(look.title)
        check_fit(app)
    app.press("Esc")
    app.state.scene.set(lessons="open")
    check_fit(app)


def test_the_speed_stays_in_reach_beside_a_lesson(app):
    app.press("Ctrl+L")
    check_fit(app)
    assert app.tab("Train").transport.speed_box.isVisible()


def test_a_window_that_grows_again_is_laid_out_in_full(app):
    shrink(app, (960, 480))
    app.window.resize(1366, 700)
    app.wait(lambda: not app.window.appearance.style.compact)
    assert app.button("Inside this step").isVisible()


def test_a_notice_outlasts_the_change_of_layout_until_it_is_dismissed(app):
    app.state.complain("A file could not be read.")
    shrink(app, (960, 480))
    assert app.notice == "A file could not be read."
    app.click("Dismiss")
    app.window.resize(1366, 700)
    app.wait(lambda: not app.window.appearance.style.compact)
    assert not app.notice


def test_presenting_from_full_screen_stays_there(app):
    app.window.setWindowState(Qt.WindowState.WindowFullScreen)
    for presenting in (True, False):
        app.press("Ctrl+Shift+P")
        assert app.window.isFullScreen() and theme().presenting == presenting


def test_letters_do_what_the_page_keys_do(app):
    app.press("N", "N", "N", "P")
    assert app.snapshot.step == 2


def test_the_menus_have_all_that_home_and_end_do(app):
    actions = [own for menu in app.window.findChildren(QMenu) for own in menu.actions()]
    titles = {own.text().partition("\t")[0] for own in actions}
    assert {title for title, _ in run_keys(app.player).values()} <= titles


def test_backspace_deletes_a_text_and_the_notice_names_the_systems_keys(app, monkeypatch):
    native = QKeySequence.SequenceFormat.NativeText
    written = QKeySequence.toString

    class OnAMac(QKeySequence):
        def toString(self, way):
            return written(self).replace("Ctrl+", "⌘" if way == native else "Ctrl+")

    monkeypatch.setattr("explorer.gui.phrasing.QKeySequence", OnAMac)
    table = app.tab("Texts").table
    app.click(table, table.visualRect(table.model().index(0, 1)).center())
    app.press("Backspace")
    assert len(app.state.corpus) == 399
    assert "⌘Z" in app.notice


def test_four_classes_fit_beside_a_lesson(app, tmp_path):
    texts = [f"text{row} " + " ".join(f"w{row}x{n}" for n in range(20)) for row in range(100)]
    corpus = corpus_of(texts, ["Austen", "Carroll", "Doyle", "Shelley"] * 25)
    goal, setup = {"kind": "goal", "goal": {"most_weights": 1000}}, {"texts": "own"}
    pages = [{"note": "Look.", "setup": setup}, {"question": "Try.", "ask": goal, "setup": setup}]
    lesson = Lesson(title="Authors", pages=pages, texts={"own": stored_corpus(corpus)})
    library.save(lesson, path := tmp_path / "a.sgdlesson")
    app.window.resize(1366, 768)
    app.open_files(path)
    tab = app.tab("Train")
    zeros, size = tab.weights.zeros, app.snapshot.model.size
    check_fit(app)
    assert [one.text for one in written_on(zeros)] == [zeros.text] and zeros.text.endswith("are 0")
    app.look("Inside this step")
    check_fit(app)
    assert tab.map.focus.isVisible() and tab.map.focus.width() >= tab.map.focus.sizeHint().width()
    app.click(app.button("Next", app.window.body.lessons))
    app.seek(5)
    others = size - app.snapshot.zeros
    assert zeros.text.startswith(f"{others:,} ") and zeros.text.endswith("non-zero")
    assert f"Non-zero weights: {others:,}." in zeros.tip
    assert tab.map.focus.y() < tab.map.maps.geometry().bottom()
