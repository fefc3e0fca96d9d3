"""Every widget of the window. It holds no state, so that a new theme can make it anew."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from explorer.gui.lessons.panel import LessonPanel
from explorer.gui.lessons.teaching import Teaching
from explorer.gui.shell.header import Header
from explorer.gui.shell.notices import Banner
from explorer.gui.shell.workspace import Workspace
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import column, row


class Body(QWidget):
    def __init__(self, state: State, teaching: Teaching, menus: Sequence[QMenu], texts: QMenu):
        super().__init__()
        self._state = state
        self.workspace = Workspace(state)
        self.header = Header(state, menus, texts)
        self.lessons = LessonPanel(state, teaching)
        below = row((self.workspace, 1), self.lessons, spacing=0)
        self.setLayout(column(self.header, (below, 1), spacing=0))
        self.banner = Banner(self.workspace, state)
        # A click on anything that takes no keys brings them back to the tab.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.workspace)
        state.scene.changed.connect(self._follow_scene)
        self._follow_scene()

    def focusNextPrevChild(self, next: bool) -> bool:
        """The keys of a widget that is hidden go to the tab, not to whatever slider comes next."""
        losing = self.window().focusWidget()
        if losing and not losing.isVisible() and not losing.isAncestorOf(self.workspace.pages):
            self.setFocus()
            return True
        return super().focusNextPrevChild(next)

    def _follow_scene(self) -> None:
        self.lessons.setVisible(bool(self._state.scene.choices.lessons))
