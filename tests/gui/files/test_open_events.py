"""macOS's file-open event, sent to the application that the `sgd-explorer` command makes."""

from explorer.lessons import library
from tests.gui.files.test_traces import write_trace
from tests.surroundings import VERSION_1, run_python

SCRIPT = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QDialog
from explorer.gui.app import application, run_window

project, trace, lesson = sys.argv[1:]
app = application()
assert app.desktopFileName() == "sgd-explorer"

def double_click(path):
    app.sendEvent(app, QFileOpenEvent(path))

def steps(window):
    state = window.state
    while state.path is None:
        yield
    print(state.path.name)

    dialog = QDialog(window, modal=True)
    dialog.show()
    double_click(trace)
    for _ in range(20):
        yield
    print("waits for a dialog:", bool(app.requested_files))
    dialog.close()
    while not state.experiment.replay:
        yield
    print("trace")

    double_click(lesson)
    while not window.teaching.course.lesson:
        yield
    print("lesson", flush=True)
    os._exit(0)

def set_up(window):
    window.opening.open_sample("reviews")
    timer, script = QTimer(window, interval=20), steps(window)
    timer.timeout.connect(lambda: next(script))
    timer.start()
    QTimer.singleShot(60_000, lambda: os._exit(1))

double_click(project)  # The file that starts the app may come before the window.
run_window(set_up)
"""


def test_a_project_a_trace_and_a_lesson_open(tmp_path):
    write_trace(trace := tmp_path / "my run.sgdtrace")
    printed = run_python("-c", SCRIPT, VERSION_1, trace, library.bundled()[0])
    assert printed.splitlines() == [VERSION_1.name, "waits for a dialog: True", "trace", "lesson"]
