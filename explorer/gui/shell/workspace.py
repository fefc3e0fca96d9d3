"""The room under the header: the open tab, or one of its panels alone."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, fill_room, holder, row
from explorer.gui.widgets.panels import visible_panels
from explorer.gui.widgets.transport import Position
from explorer.gui.widgets.view import Pages, View, made_from
from explorer.lessons.scene import Tab

# A tab's code is loaded when the tab is first shown, to keep the launch short.
TABS: dict[Tab, tuple[str, str]] = {
    "texts": ("Texts", "explorer.gui.tabs.texts.tab.TextsTab"),
    "vectors": ("Vectors", "explorer.gui.tabs.vectors.tab.VectorsTab"),
    "train": ("Train", "explorer.gui.tabs.train.tab.TrainTab"),
    "evaluate": ("Evaluate", "explorer.gui.tabs.evaluate.tab.EvaluateTab"),
    "compare": ("Compare", "explorer.gui.tabs.compare.tab.CompareTab"),
    "language": ("Language model", "explorer.gui.tabs.language.tab.LanguageTab"),
}


class _EnlargedPanel(NamedTuple):
    """A panel that is out of its tab."""

    panel: QWidget
    placeholder: QWidget
    owners: list[View]
    widest: int
    policy: QSizePolicy
    """How it is sized in its place."""


class Workspace(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.pages = Pages(
            {tab: partial(made_from, home, state) for tab, (_, home) in TABS.items()}
        )
        # A tab gives way to a small screen rather than push the window past its edge.
        fill_room(self.pages)
        leave = button("Show all panels (Esc)", lambda: state.scene.set(fill=None), "link")
        self._position = Position(state)
        self._alone_layout = column(row((self._position, 1), None, leave), spacing=2, margin=8)
        self._alone = holder(self._alone_layout)
        self._alone.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._alone.hide()
        self._enlarged: _EnlargedPanel | None = None
        self._shown: object = None
        self.setLayout(column((self.pages, 1), (self._alone, 1), spacing=0))
        state.scene.changed.connect(self._before_views_follow)
        state.scene.followed.connect(self.follow)
        # A panel may come and go with an answer from the worker.
        state.worker.progressed.connect(self.follow)
        self._before_views_follow()

    def follow(self) -> None:
        state, wanted = self._state, self._state.scene.choices.fill
        if self._enlarged and not self._enlarged.placeholder.isVisibleTo(self.pages):
            self._put_back()
        if wanted and not self._enlarged and self.isVisible():
            if panel := visible_panels(self.pages).get(wanted):
                self._fill(panel)
            elif state.player.settled and state.worker.idle:
                state.scene.set(fill=None)

    def _before_views_follow(self) -> None:
        """This runs before any view hears of a change, so each finds its panels in their places."""
        choices = self._state.scene.choices
        shown = choices.tab, choices.look, choices.fill
        if shown != self._shown:
            self._shown = shown
            self._put_back()
        if choices.tab != self.pages.name:
            self.setFocusProxy(self.pages.open(choices.tab))
            self.setFocus()

    def _fill(self, panel: QWidget) -> None:
        parent, placeholder = panel.parentWidget(), QWidget()
        if parent and (layout := parent.layout()) and layout.replaceWidget(panel, placeholder):
            owners = [view for view in self.findChildren(View) if view.isAncestorOf(parent)]
            self._enlarged = _EnlargedPanel(
                panel, placeholder, owners, panel.maximumWidth(), panel.sizePolicy()
            )
            placeholder.show()
            self._position.setVisible(self.pages.name in ("train", "evaluate"))
            self._alone_layout.addWidget(panel, 1)
            panel.setMaximumWidth(placeholder.maximumWidth())
            fill_room(panel)
            for view in owners:
                view.has_enlarged_panel = True
            self._swap(self.pages, self._alone, self._alone)
            panel.show()

    def _put_back(self) -> None:
        if self._enlarged:
            (panel, placeholder, owners, widest, policy), self._enlarged = self._enlarged, None
            for view in owners:
                view.has_enlarged_panel = False
            self._alone_layout.removeWidget(panel)
            if (parent := placeholder.parentWidget()) and (layout := parent.layout()):
                layout.replaceWidget(placeholder, panel)
            placeholder.hide()
            placeholder.deleteLater()
            panel.setMaximumWidth(widest)
            panel.setSizePolicy(policy)
            panel.show()
            self._swap(self._alone, self.pages, self.pages.open(self.pages.name))

    def _swap(self, old: QWidget, new: QWidget, focus: QWidget) -> None:
        old.hide()
        new.show()
        self.setFocusProxy(focus)
        self.setFocus()
