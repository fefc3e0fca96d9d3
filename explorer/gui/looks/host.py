"""The panel beside the map that holds one closer look at a time."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu, QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, off_slide, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.view import Pages, View, card_margins, made_from, make_panel
from explorer.lessons.scene import LookName


class Look(NamedTuple):
    title: str
    home: str
    """The module and class of its view, which are loaded when it is first opened."""


_HERE = "explorer.gui.looks"
GROUPS: tuple[dict[LookName, Look], ...] = (
    {
        "step": Look("Inside this step", f"{_HERE}.step.look.StepLook"),
        "sentence": Look("Why this prediction", f"{_HERE}.sentence.SentenceLook"),
        "word": Look("A word's history", f"{_HERE}.word.WordLook"),
    },
    {
        "losses": Look("The loss functions", f"{_HERE}.losses.LossesLook"),
        "squash": Look("Sigmoid and softmax", f"{_HERE}.squash.look.SquashLook"),
        "surface": Look("The loss surface", f"{_HERE}.surface.look.SurfaceLook"),
    },
)
LOOKS = {name: look for group in GROUPS for name, look in group.items()}


def open_look(state: State, name: LookName) -> None:
    state.scene.set(look=name)
    state.scene.set(tab="train")


def linear_run(state: State) -> tuple[Snapshot | None, str]:
    """For a look that follows a word's weight: the snapshot, or why there is none for it."""
    if state.snapshot and state.snapshot.network:
        return None, "This is for a linear model: behind a hidden layer, a word has no one weight."
    return state.snapshot, state.player.trouble


def _titles(state: State) -> dict[LookName, str]:
    return {name: state.notation.plain(look.title) for name, look in LOOKS.items()}


def looks_menu(parent: QWidget, state: State) -> QMenu:
    menu, actions = QMenu("&Look closer", parent), {}
    for group in GROUPS:
        menu.addSeparator()
        for name, look in group.items():
            actions[name] = menu.addAction(look.title, partial(open_look, state, name))

    def rename() -> None:
        for name, title in _titles(state).items():
            actions[name].setText(title)

    menu.aboutToShow.connect(rename)
    return menu


class LookHost(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.scene.changed)
        make_panel(self, "look", "Closer look")
        self.which = Dropdown("Closer look", then=lambda name: state.scene.set(look=name))
        self.dismiss = button(
            "", lambda: state.scene.set(look=None), "quiet", tip="Close (Esc)", icon="close"
        )
        self.pages = Pages(
            {name: partial(made_from, look.home, state) for name, look in LOOKS.items()}
        )
        top = off_slide(row(self.which, None, self.dismiss))
        self.setLayout(column(top, (self.pages, 1), spacing=6, margin=card_margins()))

    def figure_name(self) -> str:
        return self.which.currentText()

    def refresh(self) -> None:
        self.which.offer(_titles(self.state))
        if (name := self.state.scene.choices.look) and name != self.pages.name:
            self.which.show_value(name)
            self.pages.open(name)
