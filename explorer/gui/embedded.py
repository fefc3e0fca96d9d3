"""The window inside somebody else's Python, which must be left as it was found."""

import atexit
import signal
import sys
import threading
from fractions import Fraction
from typing import TYPE_CHECKING

from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.gui.app import SWITCH_SECONDS, application, dress, put_on_screen

if TYPE_CHECKING:
    from explorer.gui.shell.window import Window

_open: dict[int, "Window"] = {}
"""Without a reference, a window that nobody waits for would be collected."""


def show_window(
    experiment: Experiment, notes: tuple[str, ...], epochs_done: Fraction, *, wait: bool
) -> None:
    if threading.current_thread() is not threading.main_thread():
        raise Refusal("Qt opens windows only on the main thread. Call show from there.")
    interval = sys.getswitchinterval()
    app = application()
    sys.setswitchinterval(interval)
    from PySide6.QtCore import Qt

    from explorer.gui.shell.window import Window

    if not app.styleSheet():  # IPython made the application.
        dress(app)
    window = Window()
    key = id(window)
    _open[key] = window
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _open.pop(key, None))
    atexit.unregister(_stop_workers)
    atexit.register(_stop_workers)
    window.state.open(experiment, epochs_done)
    put_on_screen(window)
    if notes:
        window.state.tell(notes[0], notes)
    if wait:
        _wait_for(window)


def _wait_for(window: "Window") -> None:
    """Run until the window is closed. Ctrl+C closes it, rather than ending the user's Python."""
    from PySide6.QtCore import QEventLoop, QTimer

    from explorer.gui.shell.error_reporter import ErrorReporter

    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    # Python handles a signal only while it runs code of its own.
    pulse = QTimer(loop, interval=200)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    hook, interval = sys.excepthook, sys.getswitchinterval()
    handler = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    sys.excepthook = ErrorReporter(window.state)
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        loop.exec()
    finally:
        pulse.stop()
        signal.signal(signal.SIGINT, handler)
        sys.excepthook = hook
        sys.setswitchinterval(interval)


def _stop_workers() -> None:
    """Qt aborts if Python ends while a thread runs. Unsaved work stays in its recovery copy."""
    for window in list(_open.values()):
        window.state.close()
