"""The room under the header: the open tab, one of its panels alone, or a slide's."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QStackedLayout, QWidget

from explorer.gui.state.state import State
from explorer.gui.tabs.compare.tab import CompareTab
from explorer.gui.tabs.evaluate.tab import EvaluateTab
from explorer.gui.tabs.language.tab import LanguageTab
from explorer.gui.tabs.texts.tab import TextsTab
from explorer.gui.tabs.train.tab import TrainTab
from explorer.gui.tabs.vectors.tab import VectorsTab
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import Item, button, column, fill_room, holder, off_slide, row
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Position
from explorer.gui.widgets.view import Pages, View
from explorer.lessons.scene import Panel, Tab

TABS: dict[Tab, tuple[str, Callable[[State, PanelStyle], QWidget]]] = {
    "texts": ("Texts", TextsTab),
    "vectors": ("Vectors", VectorsTab),
    "train": ("Train", TrainTab),
    "evaluate": ("Evaluate", EvaluateTab),
    "compare": ("Compare", CompareTab),
    "language": ("Language model", LanguageTab),
}


_USUAL_SLIDES: tuple[tuple[Panel, ...], ...] = (
    ("look",),
    ("map", "curves"),
    ("clusters",), ("text",), ("texts",), ("confusion",), ("learner",), ("results",), ("sweep",),
    ("zipf",), ("next_word",), ("sentence",), ("perplexities",),
)  # fmt: skip
"""For a page that names no panel: the first of these that its tab has."""
_MOST_CONTROLS = 2


class _Borrowed(NamedTuple):
    """A panel or a control that is out of its tab."""

    widget: QWidget
    placeholder: QWidget
    owners: list[View]
    least: QSize
    most: QSize
    policy: QSizePolicy
    """How it is sized in its place."""


class Workspace(QWidget):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__()
        self._state = state
        self.pages = Pages({tab: partial(make, state, style) for tab, (_, make) in TABS.items()})
        # A tab gives way to a small screen rather than push the window past its edge.
        fill_room(self.pages)
        leave = button("Show all panels (Esc)", lambda: state.scene.set(fill=None), "link")
        self._position, self._panels, self._controls = (
            Position(state),
            column(spacing=5),
            row(spacing=24),
        )
        line = row((self._position, 1), off_slide(leave))
        parts: list[Item] = [(self._panels, 1), holder(self._controls), line]
        self._alone = holder(
            column(*(parts if theme().slide else parts[::-1]), spacing=2, margin=8)
        )
        self._alone.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._alone.hide()
        self._borrowed: list[_Borrowed] = []
        self._shown: object = None
        self.setLayout(column((self.pages, 1), (self._alone, 1), spacing=0))
        state.scene.changed.connect(self._before_views_follow)
        state.scene.followed.connect(self.follow)
        # A panel may come and go with an answer from the worker.
        state.worker.progressed.connect(self.follow)
        self._before_views_follow()

    def follow(self) -> None:
        state = self._state
        if (
            not (self._borrowed or theme().slide or state.scene.choices.fill)
            or not self.isVisible()
        ):
            return
        panels, controls = self._wanted()
        if [*panels, *controls] != [own.widget for own in self._borrowed]:
            self._put_back()
            if panels:
                self._bring_out(panels, controls)
        if not (panels or theme().slide) and state.player.settled and state.worker.idle:
            state.scene.set(fill=None)

    def _wanted(self) -> tuple[list[QWidget], list[QWidget]]:
        """The panels that take the tab's place, and the controls that go with them."""
        choices, tab = self._state.scene.choices, self.pages.open(self.pages.name)
        places: dict[QWidget, QWidget] = {own: own for own in tab.findChildren(QFrame)}
        places |= {own.widget: own.placeholder for own in self._borrowed}
        found = {
            name: own
            for own, place in places.items()
            if (name := own.property("panel")) and place.isVisibleTo(tab)
        }
        if not theme().slide:
            return [found[choices.fill]] if choices.fill in found else [], []
        options = (choices.slide, (choices.fill,), *_USUAL_SLIDES)
        slides = ([found[name] for name in names if name in found] for names in options)
        bound = {own.objectName(): own for own in places if isinstance(own, Control)}
        controls: list[QWidget] = [bound[name] for name in choices.controls if name in bound]
        panels = next(filter(None, slides), [])
        inside = [own for own in controls if any(panel.isAncestorOf(own) for panel in panels)]
        return panels, [own for own in controls if panels and own not in inside][:_MOST_CONTROLS]

    def _before_views_follow(self) -> None:
        """This runs before any view hears of a change, so each finds its panels in their places."""
        choices = self._state.scene.choices
        views = (
            choices.compare_view,
            choices.compare_details,
            choices.language_view,
            choices.texts_clusters,
        )
        shown = choices.tab, choices.look, choices.fill, choices.slide, views
        if shown != self._shown:
            self._shown = shown
            self._put_back()
        if choices.tab != self.pages.name:
            self.setFocusProxy(self.pages.open(choices.tab))
            self.setFocus()

    def _bring_out(self, panels: list[QWidget], controls: list[QWidget]) -> None:
        for panel, stretch in zip(panels, (4, 3), strict=False):
            self._borrow(panel, self._panels, stretch)
            fill_room(panel)
        for control in controls:
            self._borrow(control, self._controls, 1)
        self._position.setVisible(self.pages.name in ("train", "evaluate"))
        self._swap(self.pages, self._alone, self._alone)
        for own in self._borrowed:
            own.widget.show()

    def _borrow(self, widget: QWidget, into: QBoxLayout, stretch: int) -> None:
        parent, placeholder = widget.parentWidget(), QWidget()
        if parent and (layout := parent.layout()) and layout.replaceWidget(widget, placeholder):
            owners = [view for view in self.findChildren(View) if view.isAncestorOf(parent)]
            sizes = widget.minimumSize(), widget.maximumSize(), widget.sizePolicy()
            self._borrowed.append(_Borrowed(widget, placeholder, owners, *sizes))
            placeholder.show()
            if isinstance(layout, QStackedLayout):
                layout.setCurrentWidget(placeholder)
            into.addWidget(widget, stretch)
            widget.setMinimumSize(0, 0)
            widget.setMaximumSize(placeholder.maximumSize())
            for view in owners:
                view.has_enlarged_panel = True
                view.catch_up()

    def _put_back(self) -> None:
        borrowed, self._borrowed = self._borrowed, []
        for widget, placeholder, owners, least, most, policy in borrowed:
            for view in owners:
                view.has_enlarged_panel = False
            self._panels.removeWidget(widget)
            self._controls.removeWidget(widget)
            if (parent := placeholder.parentWidget()) and (layout := parent.layout()):
                layout.replaceWidget(placeholder, widget)
                if isinstance(layout, QStackedLayout):
                    layout.setCurrentWidget(widget)
            placeholder.hide()
            placeholder.deleteLater()
            widget.setMinimumSize(least)
            widget.setMaximumSize(most)
            widget.setSizePolicy(policy)
            widget.show()
        if borrowed:
            self._swap(self._alone, self.pages, self.pages.open(self.pages.name))

    def _swap(self, old: QWidget, new: QWidget, focus: QWidget) -> None:
        old.hide()
        new.show()
        self.setFocusProxy(focus)
        self.setFocus()
