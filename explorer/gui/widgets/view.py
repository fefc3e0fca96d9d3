"""The bases of whatever shows the state."""

from collections.abc import Callable
from typing import Literal

import shiboken6
from PySide6.QtCore import QEvent, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from explorer.gui.state.state import State
from explorer.gui.widgets.basics import Item, column, label, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.lessons.scene import Panel


class View(QFrame):
    """Refreshes on the signals that it watches, but only while in sight: hidden, it costs nothing.

    Connect the state's signals only to methods of widgets, never to lambdas, so that the connection
    ends with the widget.
    """

    turn: int | None = None
    """In play too quick to read, views with a turn refresh one a frame, to keep the map smooth."""

    def __init__(self, state: State, *watched: SignalInstance) -> None:
        super().__init__()
        self.state = state
        self._stale = True
        for signal in watched:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        """Show the state as it is now."""

    def advance(self, forward: bool) -> bool:
        """Take a click of the presenter's clicker. Returns False if the view has no use for one."""
        return False

    def invalidate(self) -> None:
        self._stale = not (self.isVisible() and self.state.player.is_turn_of(self.turn))
        if not self._stale:
            self.refresh()

    def catch_up(self) -> None:
        if self._stale:
            self.invalidate()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.catch_up()


def make_panel(card: QWidget, panel: Panel, title: str) -> None:
    """Let a card fill the window, be exported, and be pointed at by a lesson."""
    card.setProperty("role", "card")
    card.setProperty("panel", panel)
    card.setAccessibleName(title)


class Card(View):
    """A panel: a title and its own controls in one line, above a body."""

    def __init__(self, state: State, style: PanelStyle, *watched: SignalInstance) -> None:
        super().__init__(state, *watched)
        self.panel_style = style

    def fill(
        self,
        panel: Panel,
        title: str,
        controls: list[Item],
        *body: Item,
        spacing: int = 6,
        on_slide: Literal["nothing", "title", "all"] = "title",
    ) -> None:
        """`on_slide` says how much of the first line a slide shows."""
        make_panel(self, panel, title)
        self.title = label(title, "title")
        style = self.panel_style
        bare = style.slide and on_slide == "title"
        top = row(self.title, *([style.off_slide(row(*controls))] if bare else controls))
        first = style.off_slide(top) if on_slide == "nothing" else top
        self.setLayout(column(first, *body, spacing=spacing, margin=style.card_margins))
        self._top = top

    def figure_name(self) -> str:
        """What an exported figure of it is called."""
        return self.title.text()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and self.layout():
            self._fit_title()
        return super().event(event)

    def _fit_title(self) -> None:
        """In a small window, the title gives its room to controls that would be cut off."""
        if self.panel_style.compact and self._top.count() > 1:
            needed = self._top.sizeHint().width()
            if self.title.isHidden():
                needed += self.title.sizeHint().width() + self._top.spacing()
            # The extra pixels keep a title that only just fits from coming and going for ever.
            spare = 22 if self.title.isHidden() else 18
            self.title.setVisible(needed <= self.width() - spare)


class Pages(QStackedWidget):
    """One of several pages, each made when it is first shown."""

    def __init__(self, makers: dict[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._makers = makers
        self._made: dict[str, QWidget] = {}
        self.name = ""

    def open(self, name: str) -> QWidget:
        if name not in self._made:
            self._made[name] = self._makers[name]()
            self.addWidget(self._made[name])
        self.name = name
        self.setCurrentWidget(self._made[name])
        return self._made[name]

    def delete_others(self) -> None:
        """At once. A page that is out of sight is not handling any event."""
        for name in self._made.keys() - {self.name}:
            shiboken6.delete(self._made.pop(name))
