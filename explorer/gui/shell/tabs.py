"""Every tab, with the panels and the controls that a slide can take from it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from explorer.gui.state.state import State
from explorer.gui.tabs.compare import panels as compare
from explorer.gui.tabs.compare.tab import CompareTab
from explorer.gui.tabs.evaluate import panels as evaluate
from explorer.gui.tabs.evaluate.tab import EvaluateTab
from explorer.gui.tabs.language import panels as language
from explorer.gui.tabs.language.tab import LanguageTab
from explorer.gui.tabs.texts import panels as texts
from explorer.gui.tabs.texts.tab import TextsTab
from explorer.gui.tabs.train import panels as train
from explorer.gui.tabs.train.tab import TrainTab
from explorer.gui.tabs.vectors import panels as vectors
from explorer.gui.tabs.vectors.tab import VectorsTab
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel, Tab


class TabEntry(NamedTuple):
    title: str
    make: Callable[[State, PanelStyle], QWidget]
    panels: Mapping[Panel, PanelEntry]
    controls: Mapping[str, Callable[[State], Control]]


TABS: dict[Tab, TabEntry] = {
    "texts": TabEntry("Texts", TextsTab, texts.PANELS, texts.CONTROLS),
    "vectors": TabEntry("Vectors", VectorsTab, vectors.PANELS, vectors.CONTROLS),
    "train": TabEntry("Train", TrainTab, train.PANELS, train.CONTROLS),
    "evaluate": TabEntry("Evaluate", EvaluateTab, evaluate.PANELS, evaluate.CONTROLS),
    "compare": TabEntry("Compare", CompareTab, compare.PANELS, compare.CONTROLS),
    "language": TabEntry("Language model", LanguageTab, language.PANELS, language.CONTROLS),
}
