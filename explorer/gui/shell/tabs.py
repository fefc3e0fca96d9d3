"""Every tab, with the panels and the controls that a slide can take from it.

A tab's code is imported when it is first needed, which keeps the launch short.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from explorer.gui.state.state import State
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel, Tab


class TabParts(NamedTuple):
    make: Callable[[State, PanelStyle], QWidget]
    panels: Mapping[Panel, PanelEntry]
    controls: Mapping[str, Callable[[State], Control]]


class TabEntry(NamedTuple):
    title: str
    load: Callable[[], TabParts]


def _texts() -> TabParts:
    from explorer.gui.tabs.texts import panels, tab

    return TabParts(tab.TextsTab, panels.PANELS, panels.CONTROLS)


def _vectors() -> TabParts:
    from explorer.gui.tabs.vectors import panels, tab

    return TabParts(tab.VectorsTab, panels.PANELS, panels.CONTROLS)


def _train() -> TabParts:
    from explorer.gui.tabs.train import panels, tab

    return TabParts(tab.TrainTab, panels.PANELS, panels.CONTROLS)


def _evaluate() -> TabParts:
    from explorer.gui.tabs.evaluate import panels, tab

    return TabParts(tab.EvaluateTab, panels.PANELS, panels.CONTROLS)


def _compare() -> TabParts:
    from explorer.gui.tabs.compare import panels, tab

    return TabParts(tab.CompareTab, panels.PANELS, panels.CONTROLS)


def _language() -> TabParts:
    from explorer.gui.tabs.language import panels, tab

    return TabParts(tab.LanguageTab, panels.PANELS, panels.CONTROLS)


TABS: dict[Tab, TabEntry] = {
    "texts": TabEntry("Texts", _texts),
    "vectors": TabEntry("Vectors", _vectors),
    "train": TabEntry("Train", _train),
    "evaluate": TabEntry("Evaluate", _evaluate),
    "compare": TabEntry("Compare", _compare),
    "language": TabEntry("Language model", _language),
}
