"""Starting Qt and opening the window."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from explorer.bundled import RESOURCES
from explorer.errors import Refusal
from explorer.gui import system_libraries

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from explorer.gui.shell.window import Window

SWITCH_SECONDS = 0.0005
"""Work that cannot be sliced still lets the window paint: it gives up the lock this often."""


def application(*, screen: bool = True) -> "QApplication":
    """The themed application. What Qt would abort over, without a word, is checked first."""
    if not screen:
        # On Windows the offscreen platform has no fonts, and the usual one needs no window.
        os.environ["QT_QPA_PLATFORM"] = "windows" if sys.platform == "win32" else "offscreen"
        os.environ["QT_ENABLE_HIGHDPI_SCALING"] = "0"
    windowed = os.environ.get("QT_QPA_PLATFORM", "xcb").partition(":")[0] not in (
        "offscreen",
        "minimal",
        "vnc",
    )
    if packages := system_libraries.missing(windowed and "WAYLAND_DISPLAY" not in os.environ):
        command = system_libraries.install_command(packages)
        raise Refusal(f"Qt needs system libraries that are not installed. Run: {command}")
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and windowed and not has_screen:
        raise Refusal("There is no screen to open a window on. `train` and `render` need none.")

    from PySide6.QtWidgets import QApplication

    from explorer.desktop import identity
    from explorer.gui.files.open_events import Application

    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = Application()
        sys.setswitchinterval(SWITCH_SECONDS)
        app.setApplicationName(identity.NAME)
        # Wayland finds the name and the icon by this. Without it, the app is called "python3".
        app.setDesktopFileName(identity.PROGRAM)
        dress(app, screen=screen)
    return app


def dress(app: "QApplication", *, screen: bool = True) -> None:
    """Apply the theme that was last chosen. A picture's size does not depend on the screen's."""
    from explorer.gui.theme import themes
    from explorer.gui.theme.style import apply_theme

    name, display = themes.remembered(), app.primaryScreen()
    fitted = themes.sized(name, display.size(), compact=themes.is_small(display.availableSize()))
    apply_theme(app, fitted if screen else themes.THEMES[name])


def run_window(set_up: Callable[["Window"], object]) -> int:
    """Open the window, let `set_up` say what it shows, and run until it is closed."""
    app = application()
    from explorer.gui.files.open_events import Application, OpenRequests
    from explorer.gui.shell.error_reporter import ErrorReporter
    from explorer.gui.shell.window import Window

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()

    sys.excepthook = ErrorReporter(window.state)
    set_up(window)
    put_on_screen(window)
    if isinstance(app, Application):
        OpenRequests(app, window, window.state, window.opening)
    freeze_start_up()
    return app.exec()


def freeze_start_up() -> None:
    """What exists by now stays to the end, so no later garbage collection need look at it."""
    gc.freeze()
    gc.set_threshold(2000)


def put_on_screen(window: "Window") -> None:
    from PySide6.QtGui import QIcon

    window.setWindowIcon(QIcon(str(RESOURCES / "icons" / "sgd-explorer.svg")))
    window.recovery_offer.start()
    room = window.screen().availableSize()
    if room.height() < 900:
        window.resize(room)
        window.showMaximized()
    else:
        window.resize(room * 0.9)
        window.show()
