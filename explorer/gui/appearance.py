"""The theme in use, and presenting: full screen, with large type, thick lines and big points."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from explorer.gui import themes
from explorer.gui.style import apply_theme


class Appearance(QObject):
    """Widgets read the theme as they are made, so a change of it makes them all anew."""

    changing = Signal()
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.name = themes.remembered()
        self.presenting = False

    def choose(self, name: str) -> None:
        self.name = name
        themes.remember(name)
        self._apply()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._apply()

    def _apply(self) -> None:
        self.changing.emit()
        app, screen = QApplication.instance(), self._window.screen().size()
        assert isinstance(app, QApplication)
        apply_theme(app, themes.sized(self.name, screen, presenting=self.presenting))
        self.changed.emit()
