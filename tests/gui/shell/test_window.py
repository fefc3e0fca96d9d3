import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from explorer.experiment import samples
from explorer.gui.shell.error_reporter import ErrorReporter
from explorer.work import in_one_go
from tests.gui.driver import Answer, choosing, count_of, pressing
from tests.surroundings import virtual_screen


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("text,label\nfine food,good\ncold food,bad\n,bad\n")
    return path


def test_it_opens_on_a_sample_that_fits_a_small_screen(app):
    assert app.window.pages.name == "train"
    assert app.snapshot.step == 0
    for name in ("Texts", "Vectors", "Train"):
        app.tab(name)
        assert app.window.minimumSizeHint().width() <= 1280
        assert app.window.minimumSizeHint().height() <= 640


def test_every_sample_opens_from_the_menu_with_its_settings(app):
    for sample in map(samples.Sample.named, samples.NAMES):
        app.menu("File", "Samples", sample.title)
        assert app.window.header.texts.text().startswith(sample.title)
        assert app.snapshot.settings.strength == sample.settings["strength"]


def test_a_file_opens_from_the_menu_with_its_notes(app, table):
    with app.answering(choosing(table)):
        app.menu("File", "Open")
    assert app.state.corpus.texts == ("fine food", "cold food")
    assert "2 texts" in app.notice
    app.click("1 note")
    assert "line 4" in app.window.banner.details.toPlainText()


def test_a_dropped_file_opens(app, table):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(table))])
    rest = (Qt.DropAction.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(app.window, QDragEnterEvent(QPoint(9, 9), *rest))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(9, 9), *rest))
    app.settle()
    assert app.state.corpus.name == "mine"


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (bytes(range(256)) * 9, "text")])
def test_a_bad_file_is_explained_and_what_was_open_stays(app, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    app.open_files(tmp_path / "bad.csv")
    assert cause in app.notice
    assert len(app.state.corpus) == 400


def test_closing_never_drops_labels_unasked(app, tmp_path):
    app.add_text("my own words")
    with app.answering(pressing(Answer.Cancel)):
        assert not app.window.close()
    with app.answering(pressing(Answer.Cancel)):
        app.menu("File", "New")
    assert len(app.state.corpus) == 401
    with app.answering(pressing(Answer.Save), choosing(tmp_path / "kept")):
        assert app.window.close()
    assert "my own words" in next(tmp_path.glob("kept.*")).read_text(encoding="utf-8")


def test_closing_mid_run_stops_the_worker(app):
    app.state.change(epochs=10_000)
    app.player.set_speed("max")
    app.press("Space", settle=False)
    app.wait(lambda: app.snapshot.step > 100)
    assert app.window.close()
    assert app.state.worker._thread.isFinished()


def test_an_error_on_the_worker_is_logged_and_shown_and_the_work_kept(app, monkeypatch, own_folder):
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(app.state))
    app.add_text("my own words")
    app.state.worker.submit("fault", in_one_go(lambda: 1 / 0, "Failing"), print)
    app.settle()
    assert "ZeroDivisionError" in app.notice
    assert "1 / 0" in (own_folder / "errors.log").read_text()
    app.press("Right")
    assert app.snapshot.step == 1
    assert app.snapshot.dataset.corpus.texts[-1] == "my own words"


def test_space_trains_the_public_reviews(app, shared):
    app.open_files(*sorted(shared.glob("data/reviews/*_labelled.txt")))
    app.player.set_speed("max")
    app.press("Space")
    assert len(app.state.corpus) == 3000
    assert app.player.point == 10
    assert app.snapshot.measures.validation.accuracy > 0.8


@pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")
def test_a_real_window_under_xvfb_draws_and_plays(tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Xvfb or xdotool is missing")
    with virtual_screen("1366x768", "-fbdir", tmp_path) as screen:
        environment = os.environ | screen
        command = [sys.executable, "-m", "explorer", "--speed", "max"]
        window = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)

        def xdotool(*words):
            subprocess.run(["xdotool", *words], env=environment, check=True, timeout=60)

        def wait_for_pixels(colour, count):
            for _ in range(300):
                blue_green_red = np.fromfile(tmp_path / "Xvfb_screen0", np.uint8).reshape(-1, 4)
                if count_of(colour, blue_green_red[:, 2::-1].astype(int), 3) > count:
                    return
                time.sleep(0.1)
            pytest.fail(f"The screen never showed {colour}")

        try:
            wait_for_pixels("#f7e1cf", 20_000)  # The first class's region.
            xdotool("search", "--onlyvisible", "--name", "SGD Explorer", "windowfocus", "--sync")
            xdotool("key", "space")
            wait_for_pixels("#f1c8a8", 5000)  # Its words' bars, which only training gives.
            xdotool("key", "ctrl+q")
            assert window.wait(60) == 0
            assert "Traceback" not in window.stderr.read()
        finally:
            window.kill()
            window.communicate()
