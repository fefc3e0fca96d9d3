import gc
import os
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from explorer.gui.shell.window import Window
from explorer.gui.theme import theme
from explorer.gui.theme.style import apply_theme
from tests.gui.driver import Driver


def load_windows_fonts():
    """On Windows, Qt's offscreen platform finds none by itself."""
    import winreg

    place = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"
    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
        for at in range(winreg.QueryInfoKey(key)[1]):
            name, file, _ = winreg.EnumValue(key, at)
            if name.startswith(("Inter ", "Segoe UI", "DejaVu Sans")):
                QFontDatabase.addApplicationFont(str(Path(os.environ["WINDIR"], "Fonts", file)))


@pytest.fixture(scope="session")
def themed(qapp):
    if sys.platform == "win32":
        load_windows_fonts()
    apply_theme(qapp, theme.LIGHT)


@pytest.fixture
def app(qtbot, qapp, themed):
    """The real window with its real worker, on the default sample. A leak fails the test."""
    window = Window()
    driver = Driver(qtbot, window)
    window.resize(1366, 700)
    window.opening.open_sample("reviews")
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    driver.settle()
    yield driver
    window.state.close()
    window.hide()
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    if theme.theme() != theme.LIGHT:
        apply_theme(qapp, theme.LIGHT)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
