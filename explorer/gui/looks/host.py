"""The panel beside the map that holds one closer look at a time."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from explorer.gui.looks.opening import open_look
from explorer.gui.looks.registry import LOOKS
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Pages, View, make_panel


def _titles(state: State) -> dict[str, str]:
    return {name: state.notation.plain(look.title) for name, look in LOOKS.items()}


def looks_menu(parent: QWidget, state: State) -> QMenu:
    menu, actions = QMenu("&Look closer", parent), {}
    for name, look in LOOKS.items():
        if look.starts_group:
            menu.addSeparator()
        actions[name] = menu.addAction(look.title, partial(open_look, state, name))

    def rename() -> None:
        for name, title in _titles(state).items():
            actions[name].setText(title)

    menu.aboutToShow.connect(rename)
    return menu


class LookHost(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.scene.changed)
        make_panel(self, "look", "Closer look")
        self.which = Dropdown("Closer look", then=lambda name: state.scene.set(look=name))
        self.dismiss = button(
            "", lambda: state.scene.set(look=None), "quiet", tip="Close (Esc)", icon="close"
        )
        self.pages = Pages({name: partial(look.make, state, style) for name, look in LOOKS.items()})
        top = style.off_slide(row(self.which, None, self.dismiss))
        self.setLayout(column(top, (self.pages, 1), spacing=6, margin=style.card_margins))

    def figure_name(self) -> str:
        return self.which.currentText()

    def refresh(self) -> None:
        self.which.offer(_titles(self.state))
        if (name := self.state.scene.choices.look) and name != self.pages.name:
            self.which.show_value(name)
            self.pages.open(name)
