import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from explorer.gui.shell.window import Window
from explorer.gui.theme import theme
from explorer.gui.theme.style import apply_theme
from tests.gui.driver import Driver


@pytest.fixture
def app(qtbot, qapp):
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
