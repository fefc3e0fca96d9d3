"""The room under the header: the open tab, or one of its panels alone."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.panels import visible_panels
from explorer.gui.state import State
from explorer.gui.widgets.basics import button, column, holder, row
from explorer.gui.widgets.view import Pages, made_from

# A tab's code is loaded when the tab is first shown, to keep the launch short.
TABS = {
    "Texts": "explorer.gui.texts.tab.TextsTab",
    "Vectors": "explorer.gui.vectors.tab.VectorsTab",
    "Train": "explorer.gui.train.tab.TrainTab",
    "Evaluate": "explorer.gui.evaluate.tab.EvaluateTab",
    "Language model": "explorer.gui.language.tab.LanguageTab",
}


def tab_of(state: State) -> str:
    name = state.scene.get("tab")
    return name if isinstance(name, str) and name in TABS else "Train"


class Stage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.pages = Pages({name: partial(made_from, home, state) for name, home in TABS.items()})
        # A tab gives way to a small screen rather than push the window past its edge.
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        leave = button("Show all panels (Esc)", lambda: state.scene.set("fill", None), "link")
        self._alone_layout = column(row(None, leave), spacing=2, margin=8)
        self._alone = holder(self._alone_layout)
        self._alone.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._alone.hide()
        self._filling: tuple[QWidget, QWidget] | None = None
        """The panel that fills the room, and what keeps its place in its tab."""
        self._shown: object = None
        self.setLayout(column((self.pages, 1), (self._alone, 1), spacing=0))
        state.scene.changed.connect(self._before_views_follow)
        state.scene.followed.connect(self.follow)
        self._before_views_follow()

    def follow(self) -> None:
        wanted = self._state.scene.get("fill")
        if wanted and not self._filling and (panel := visible_panels(self.pages).get(wanted)):
            self._fill(panel)

    def _before_views_follow(self) -> None:
        """This runs before any view hears of a change, so each finds its panels in their places."""
        scene = self._state.scene
        shown = [scene.get(name) for name in ("tab", "look", "fill")]
        if shown != self._shown:
            self._shown = shown
            self._put_back()
        if (name := tab_of(self._state)) != self.pages.name:
            self.setFocusProxy(self.pages.open(name))
            self.setFocus()

    def _fill(self, panel: QWidget) -> None:
        parent, placeholder = panel.parentWidget(), QWidget()
        if parent and (layout := parent.layout()) and layout.replaceWidget(panel, placeholder):
            self._filling = panel, placeholder
            self._alone_layout.addWidget(panel, 1)
            self.pages.hide()
            self._alone.show()
            panel.show()
            self.setFocusProxy(self._alone)
            self.setFocus()

    def _put_back(self) -> None:
        if self._filling:
            (panel, placeholder), self._filling = self._filling, None
            self._alone_layout.removeWidget(panel)
            if (parent := placeholder.parentWidget()) and (layout := parent.layout()):
                layout.replaceWidget(placeholder, panel)
            placeholder.hide()
            placeholder.deleteLater()
            panel.show()
            self._alone.hide()
            self.pages.show()
            self.setFocusProxy(self.pages.open(self.pages.name))
            self.setFocus()
