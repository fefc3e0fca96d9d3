import os
import subprocess
import sys

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.gui.files.recovery import Recovery
from explorer.project.storing import load
from explorer.work import finish
from tests.gui.driver import Answer, choosing, pixels, pressing
from tests.making import disk_full

# Labels a text by its key every 50 ms, and is killed at it once its copy holds twenty labels.
LABELLING = """
import os, signal, sys
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from explorer.corpus.corpus import Corpus
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.gui.app import application
from explorer.project.storing import load
from explorer.work import finish
app = application(screen=False)
from explorer.gui.shell.window import Window
window = Window()
labels = [("a",), ("b",)] + [None] * 998
corpus = Corpus.of([f"text {number}" for number in range(1000)], labels, name=sys.argv[1])
window.state.open(Experiment(corpus, Settings()))
window.resize(1366, 700)
window.show()
tab = window.show_tab("texts")
window.state.select_row(2)
pressed, copy = [], window.saving.recovery._path
def label():
    QTest.keyClick(tab.focusProxy(), "1")
    pressed.append(1)
    kept = finish(load(copy)).experiment.corpus.labelled_count - 2 if copy.exists() else 0
    if kept >= 20:
        assert window.state.corpus.labelled_count == 2 + len(pressed)
        print(kept, flush=True)
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))  # As final on Windows.
timer = QTimer(interval=50)
timer.timeout.connect(label)
timer.start()
app.exec()
"""


def test_thirty_labels_by_thirty_keys_are_undone_redone_saved_and_reopened(app, tmp_path):
    texts = [f"{('fine', 'poor')[number % 2]} meal {number}" for number in range(32)]
    app.open_texts(texts, ["a", "b", *[None] * 30])
    app.pick(app.tab("Texts").single.order, "In file order")
    app.state.select_row(2)
    app.press(*"12" * 15)
    labelled = (("a",), ("b",)) * 16
    assert app.state.corpus.labels == labelled
    app.press(*["Ctrl+Z"] * 30)
    assert app.state.corpus.labelled_count == 2
    assert not app.state.unsaved
    app.press(*["Ctrl+Shift+Z"] * 30)
    assert app.state.corpus.labels == labelled
    assert "unsaved" in app.window.windowTitle()

    plot = app.tab("Train").map.plot
    app.press("Home", "Shift+Right", "Right")
    with app.answering(choosing(tmp_path / "meals")):
        app.press("Ctrl+S")
    assert app.window.windowTitle() == "meals.sgdx – SGD Explorer"
    app.state.select_row(None)
    app.click("Dismiss")
    before, picture = app.snapshot, pixels(plot)
    app.open_sample("tiny")
    app.menu("File", "Recent", "meals.sgdx")
    assert app.state.corpus.labels == labelled
    assert app.snapshot.step == before.step
    assert app.snapshot.weights.tobytes() == before.weights.tobytes()
    assert (pixels(plot) == picture).all()


def test_settings_are_unsaved_work_in_a_project_but_not_in_a_sample(app, tmp_path):
    app.click("L1")
    assert not app.state.unsaved
    with app.answering(choosing(tmp_path / "mine")):
        app.menu("File", "Save")
    app.click("Hinge")
    assert app.state.unsaved
    app.press("Ctrl+S")
    assert not app.state.unsaved
    assert '"hinge"' in (tmp_path / "mine.sgdx").read_text(encoding="utf-8")


def test_a_failed_save_keeps_the_window_open_and_the_work_in_it(app, tmp_path, monkeypatch):
    app.add_text("precious")
    app.settle()
    monkeypatch.setattr(os, "fsync", disk_full)
    with app.answering(pressing(Answer.Save), choosing(tmp_path / "mine")):
        assert not app.window.close()
    assert "No space left" in app.notice
    assert app.state.unsaved
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_an_export_opens_again(app, tmp_path, suffix):
    corpus, path = app.state.corpus, tmp_path / f"out{suffix}"
    with app.answering(choosing(path)):
        app.menu("File", "Export texts")
    app.open_files(path)
    assert app.state.corpus.name == "out"
    assert (app.state.corpus.texts, app.state.corpus.labels) == (corpus.texts, corpus.labels)


def test_a_table_pasted_from_a_spreadsheet_opens_as_unsaved_work(app):
    QApplication.clipboard().setText("text\tlabel\r\nfine food\tgood\r\ncold food\tbad\r\n")
    app.press("Ctrl+V")
    assert app.state.corpus.labels == (("good",), ("bad",))
    assert app.state.unsaved


def test_the_copy_of_a_living_window_is_not_offered_and_goes_with_it(app, own_folder):
    app.add_text("mine")
    app.settle()
    app.wait(lambda: list(own_folder.glob("recovery/[!.]*.sgdx")))
    assert Recovery(app.window, app.state).leftovers() == []
    with app.answering(pressing(Answer.Discard)):
        assert app.window.close()
    assert not list(own_folder.glob("recovery/*"))


def test_two_windows_killed_in_mid_labelling_are_both_recovered(app):
    windows = {
        name: subprocess.Popen([sys.executable, "-c", LABELLING, name], stdout=subprocess.PIPE)
        for name in ("one", "two")
    }
    older_labels = {
        name: int(window.communicate(timeout=120)[0]) for name, window in windows.items()
    }
    for discarding in ([], [pressing(Answer.Discard)]):
        app.window.opening.offer_recovery()
        with app.answering(*discarding):
            app.click("Recover")
        assert app.state.corpus.labelled_count - 2 >= older_labels.pop(app.state.corpus.name) > 0
        assert app.state.unsaved
    assert app.window.saving.recovery.leftovers() == []


def test_typed_texts_outlast_a_new_theme_and_are_saved_on_closing(app, tmp_path):
    box, path = app.tab("Texts").adding.box, tmp_path / "kept.sgdx"
    app.click(box)
    QTest.keyClicks(box, "not added yet")
    app.menu("View", "Theme", "Dark")
    assert app.tab("Texts").adding.box.toPlainText() == "not added yet"
    with app.answering(pressing(Answer.Save), choosing(path)):
        assert app.window.close()
    assert finish(load(path)).project.new_texts == "not added yet"
