"""The room under the header: the open tab, one of its panels alone, or a slide's panels."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.gui.shell.tabs import TABS
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, fill_room, holder, row
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Position
from explorer.gui.widgets.view import Pages
from explorer.lessons.scene import Panel, Tab

_USUAL_SLIDES: tuple[tuple[Panel, ...], ...] = (
    ("look",),
    ("map", "curves"),
    ("clusters",), ("text",), ("texts",), ("confusion",), ("learner",), ("results",), ("sweep",),
    ("zipf",), ("next_word",), ("sentence",), ("perplexities",),
)  # fmt: skip
"""For a page that names no panel: the first of these that its tab has."""
_MOST_CONTROLS = 2


def panels_alone(state: State, style: PanelStyle) -> tuple[Panel, ...]:
    """The panels that take the place of the tab, if any do."""
    choices = state.scene.choices
    entries = TABS[choices.tab].load().panels.items()
    offered = [name for name, it in entries if it.is_offered(choices) and it.is_present(state)]
    filling = (choices.fill,) if choices.fill else ()
    for names in (choices.slide, filling, *_USUAL_SLIDES) if style.slide else (filling,):
        if found := tuple(name for name in names if name in offered):
            return found
    return ()


class Stage(QWidget):
    """One or two panels of the open tab, built anew, with the controls that a slide is about."""

    def __init__(self, state: State, style: PanelStyle, names: tuple[Panel, ...]) -> None:
        super().__init__()
        self._state, self.tab, self.names = state, state.scene.choices.tab, names
        self._panels = [TABS[self.tab].load().panels[name].make(state, style) for name in names]
        fill_room(*self._panels)
        panels = column(*zip(self._panels, (4, 3), strict=False), spacing=5)
        self._controls: dict[str, Control] = {}
        self._control_row = row(spacing=24)
        position = Position(state)
        if style.slide:
            controls = holder(self._control_row)
            controls.setProperty("kept", True)
            parts = (panels, 1), controls, position
            self.setLayout(column(*parts, spacing=2, margin=8))
        else:
            leave = button("Show all panels (Esc)", lambda: state.scene.set(fill=None), "link")
            self.setLayout(column(row((position, 1), leave), (panels, 1), spacing=2, margin=8))
        position.setVisible(self.tab in ("train", "evaluate"))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def show_controls(self, settings: tuple[str, ...]) -> None:
        """Those that the tab has, unless one of the panels has them already."""
        makers = TABS[self.tab].load().controls
        wanted = [
            name
            for name in settings
            if name in makers and not any(panel.findChild(Control, name) for panel in self._panels)
        ][:_MOST_CONTROLS]
        if wanted != [*self._controls]:
            for control in self._controls.values():
                _discard(control)
            self._controls = {name: makers[name](self._state) for name in wanted}
            for control in self._controls.values():
                self._control_row.addWidget(control, 1)


class Workspace(QWidget):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__()
        self._state, self._style = state, style
        self.pages = Pages({name: partial(self._make_tab, name) for name in TABS})
        # A tab gives way to a small screen rather than push the window past its edge.
        fill_room(self.pages)
        self.stage: Stage | None = None
        self._layout = column((self.pages, 1), spacing=0)
        self.setLayout(self._layout)
        state.scene.changed.connect(self._follow_scene)
        self._follow_scene()

    def _make_tab(self, name: Tab) -> QWidget:
        return TABS[name].load().make(self._state, self._style)

    def _follow_scene(self) -> None:
        choices = self._state.scene.choices
        names = panels_alone(self._state, self._style)
        if self.stage and (self.stage.tab, self.stage.names) != (choices.tab, names):
            _discard(self.stage)
            self.stage = None
        if names:
            self._show_stage(names)
        elif choices.fill and not self._style.slide:
            self._state.scene.set(fill=None)  # The tab has no such panel.
        elif self.pages.isHidden() or choices.tab != self.pages.name:
            page = self.pages.open(choices.tab)
            self.pages.show()
            self._give_keys_to(page)

    def _show_stage(self, names: tuple[Panel, ...]) -> None:
        if self.stage is None:
            self.pages.hide()
            self.stage = Stage(self._state, self._style, names)
            self._layout.addWidget(self.stage, 1)
            self.stage.show()
            self._give_keys_to(self.stage)
        if self._style.slide:
            self.stage.show_controls(self._state.scene.choices.controls)

    def _give_keys_to(self, widget: QWidget) -> None:
        self.setFocusProxy(widget)
        self.setFocus()


def _discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
