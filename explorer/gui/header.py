"""The top line of the window: menus, tabs, slow work, and which texts are open."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QTabBar

from explorer.gui.activity import Activity
from explorer.gui.phrasing import as_caption, as_tooltip, counted, one_line
from explorer.gui.stage import TABS, tab_of
from explorer.gui.state import State
from explorer.gui.tamper_mark import TamperMark
from explorer.gui.widgets.basics import button, row
from explorer.gui.widgets.view import View

_GAP = 10


class Header(View):
    def __init__(self, state: State, menus: Iterable[QMenu], texts: QMenu):
        super().__init__(state, state.corpus_changed, state.scene.changed)
        self.setProperty("role", "bar")
        self.menus = QMenuBar()
        self.menus.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        for menu in menus:
            self.menus.addMenu(menu)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.tabs.setAccessibleName("Tabs")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The View menu has a key for each.
        for name in TABS:
            self.tabs.addTab(name)
        self.tabs.tabBarClicked.connect(self._choose_tab)
        self.tampering = TamperMark(state)
        self.activity = Activity(state)
        self.texts = button("Texts that are open", role="menu")
        self.texts.setMenu(texts)
        self.lessons = button("Lessons", lambda: state.scene.set("lessons", "open"))
        layout = row(
            self.menus,
            self.tabs,
            None,
            self.tampering,
            self.activity,
            self.texts,
            self.lessons,
            spacing=_GAP,
        )
        layout.setContentsMargins(8, 0, 8, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        corpus = self.state.corpus
        self.tabs.setCurrentIndex(list(TABS).index(tab_of(self.state)))
        self.texts.setText(
            as_caption(f"{one_line(corpus.name, 30)} · {counted(len(corpus), 'text')}")
        )
        self.texts.setToolTip(as_tooltip(corpus.description or "Open a sample or your own texts"))
        self._fit_buttons()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit_buttons()
        return super().event(event)

    def _fit_buttons(self) -> None:
        """The two buttons only repeat the menus, so they give way to all else."""
        scene, others = self.state.scene, (self.menus, self.tabs, self.tampering, self.activity)
        room = self.width() - sum(w.sizeHint().width() + _GAP for w in others if not w.isHidden())
        for own, wanted in ((self.texts, True), (self.lessons, not scene.get("lessons"))):
            room -= own.sizeHint().width() + _GAP
            own.setVisible(wanted and room >= _GAP and not scene.get("fill"))

    def _choose_tab(self, index: int) -> None:
        if index >= 0:
            self.state.scene.set("tab", list(TABS)[index])
