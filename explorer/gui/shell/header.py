"""The top line of the window: menus, tabs, slow work, a spoiled training set, the open texts."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QMenu, QMenuBar, QProgressBar, QSizePolicy, QTabBar

from explorer.features.settings import CorruptionSettings
from explorer.gui.phrasing import as_caption, as_tooltip
from explorer.gui.shell.tabs import TABS
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, holder, label, row
from explorer.gui.widgets.painted import RIGHT, Readout
from explorer.gui.widgets.view import View
from explorer.wording import counted, one_line


class Activity(QFrame):
    """Whatever has kept the user waiting, with a way to cancel it."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.doing = Readout("Choosing the vocabulary…", "small", RIGHT)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(theme().px(70))
        self.cancel = button("Cancel", self._cancel, "link")
        self.setLayout(row(self.doing, self.bar, self.cancel, spacing=6))
        state.worker.progressed.connect(self._refresh)
        state.player.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        slow, behind = self._state.worker.slowest(), self._state.player.catching_up
        progress = (
            ("Training to this step", behind) if behind is not None else slow and slow.progress
        )
        if progress:
            self.doing.show_text(f"{progress[0]}…", theme().muted)
            self.bar.setValue(round(100 * progress[1]))
        if self.isHidden() == bool(progress):
            self.setVisible(bool(progress))

    def _cancel(self) -> None:
        if self._state.player.catching_up is not None:
            self._state.player.stop_catching_up()
        elif slow := self._state.worker.slowest():
            self._state.worker.cancel(slow.kind)


class CorruptionMark(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed)
        self.text = label("", "warning")
        restore = button("Undo", lambda: state.change(**dict(CorruptionSettings())), "link")
        self.chip = holder(row(self.text, restore, spacing=2, margin=(10, 0, 2, 0)), "alert")
        self.setLayout(row(self.chip, margin=(0, 6, 0, 6)))

    def refresh(self) -> None:
        settings, ways = self.state.settings, []
        if settings.flip_share:
            ways.append(f"about {settings.flip_share:.0%} of labels flipped")
        if settings.planted_word:
            ways.append(f"“{one_line(settings.planted_word, 14)}” planted")
        if settings.training_share < 1:
            ways.append(f"about {settings.training_share:.0%} of texts kept")
        self.text.setText(
            f"Spoiled: {ways[0]}" if len(ways) == 1 else f"Spoiled in {len(ways)} ways"
        )
        self.chip.setToolTip(
            as_tooltip(f"The training set is spoiled on purpose: {', '.join(ways)}.")
        )
        self.chip.setVisible(bool(ways))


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
        for title, *_ in TABS.values():
            self.tabs.addTab(title)
        self.tabs.tabBarClicked.connect(self._choose_tab)
        self.corruption = CorruptionMark(state)
        self.activity = Activity(state)
        self.texts = button("", role="menu", tip="Texts that are open")
        self.texts.setMenu(texts)
        self.lessons = button("Lessons", lambda: state.scene.set(lessons="open"))
        buttons = self.corruption, self.activity, self.texts, self.lessons
        self.setLayout(
            row(self.menus, self.tabs, None, *buttons, spacing=_GAP, margin=(8, 0, 8, 0))
        )

    def refresh(self) -> None:
        corpus = self.state.corpus
        self.tabs.setCurrentIndex(list(TABS).index(self.state.scene.choices.tab))
        self.texts.setText(
            as_caption(f"{one_line(corpus.name, 30)} ({counted(len(corpus), 'text')})")
        )
        self.texts.setToolTip(as_tooltip(corpus.description or "Open a sample or your own texts"))
        self._fit_buttons()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit_buttons()
        return super().event(event)

    def _fit_buttons(self) -> None:
        """The two buttons only repeat the menus, so they give way to all else."""
        scene, others = self.state.scene, (self.menus, self.tabs, self.corruption, self.activity)
        room = self.width() - sum(w.sizeHint().width() + _GAP for w in others if not w.isHidden())
        for widget, wanted in ((self.texts, True), (self.lessons, not scene.choices.lessons)):
            room -= widget.sizeHint().width() + _GAP
            widget.setVisible(wanted and room >= _GAP and not scene.choices.fill)

    def _choose_tab(self, index: int) -> None:
        if index >= 0:
            self.state.scene.set(tab=list(TABS)[index], words_alone=False)
