"""The theme in use, and presenting: full screen, with large type, thick lines and big points."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from explorer.gui.state.scene import Scene
from explorer.gui.theme import themes
from explorer.gui.theme.style import apply_theme
from explorer.gui.theme.theme import Theme, theme
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.project import preferences


class Appearance(QObject):
    """Widgets read the theme as they are made, so a change of it makes them all anew."""

    about_to_present = Signal()
    changing = Signal()
    changed = Signal()

    def __init__(self, window: QWidget, scene: Scene) -> None:
        super().__init__(window)
        self._window, self._scene = window, scene
        scene.changed.connect(self._fit_type_size, Qt.ConnectionType.QueuedConnection)
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self._fit_window)
        window.installEventFilter(self)
        self.name = themes.remembered()
        self.style = PanelStyle(compact=theme().scale == themes.COMPACT_SCALE)
        self.presenting = False
        self._state_before = window.windowState()

    @property
    def has_slide(self) -> bool:
        return self.presenting and self._scene.choices.hidden is not None

    def choose(self, name: str) -> None:
        self.name = name
        preferences.remember("theme", name)
        self._apply()

    def toggle_presenting(self) -> None:
        window, self.presenting = self._window, not self.presenting
        self._scene.set(full_app=False)
        if self.presenting:
            self._state_before = window.windowState()
            self.about_to_present.emit()
        full = Qt.WindowState.WindowFullScreen if self.presenting else Qt.WindowState.WindowNoState
        window.setWindowState(self._state_before | full)
        self._apply()

    def toggle_slide(self) -> None:
        self._scene.set(full_app=self.has_slide and not self._scene.choices.full_app)
        self._fit_type_size()

    def return_to_slide(self) -> None:
        if self._scene.choices.full_app:
            self.toggle_slide()

    def _wanted(self) -> tuple[Theme, PanelStyle]:
        choices, screen = self._scene.choices, self._window.screen().size()
        slide = self.has_slide and not choices.full_app
        room = screen if self.presenting else self._window.size()
        style = PanelStyle(slide, compact=themes.is_small(room) and not slide)
        wanted = themes.sized(
            self.name,
            screen,
            compact=style.compact,
            presenting=self.presenting,
            alone=choices.fill not in (None, "look"),  # A closer look is as tall as a whole tab.
            lessons=bool(choices.lessons),
            slide=slide,
        )
        return wanted, style

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._resized.start()
        return False

    def _fit_window(self) -> None:
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._resized.start()  # It may belong to a widget that would be made anew.
        elif self._wanted()[1] != self.style:
            self._apply()

    def _fit_type_size(self) -> None:
        """The type is as large as fits, which depends on what shares the screen."""
        if self.presenting and self._wanted() != (theme(), self.style):
            self._apply()

    def _apply(self) -> None:
        self.changing.emit()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        wanted, self.style = self._wanted()
        apply_theme(app, wanted)
        self.changed.emit()
