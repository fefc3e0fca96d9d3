"""Every closer look. One that is listed here is in the menu, and can be on a slide."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from explorer.gui.looks.losses import LossesLook
from explorer.gui.looks.sentence import SentenceLook
from explorer.gui.looks.squash.look import SquashLook
from explorer.gui.looks.step.look import StepLook
from explorer.gui.looks.surface.look import SurfaceLook
from explorer.gui.looks.word import WordLook
from explorer.gui.state.state import State
from explorer.gui.widgets.panel_style import PanelStyle


class Look(NamedTuple):
    title: str
    make: Callable[[State, PanelStyle], QWidget]
    starts_group: bool = False
    """Whether the menu has a line above it."""


LOOKS = {
    "step": Look("Inside this step", StepLook),
    "sentence": Look("Why this prediction", SentenceLook),
    "word": Look("A word's history", WordLook),
    "losses": Look("The loss functions", LossesLook, starts_group=True),
    "squash": Look("Sigmoid and softmax", SquashLook),
    "surface": Look("The loss surface", SurfaceLook),
}
"""Lesson files hold these names, so a rename needs a migration."""
