"""What each tab says about its panels and controls, so that a slide can build its own."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from explorer.gui.state.state import State
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.lessons.scene import SceneChoices


class PanelEntry(NamedTuple):
    make: Callable[[State, PanelStyle], QWidget]
    is_offered: Callable[[SceneChoices], bool] = lambda choices: True
    """Whether its tab has it with these choices, as when the tab has several views."""
    is_present: Callable[[State], bool] = lambda state: True
    """Whether its tab has it with these texts, as when there is no description to show."""
