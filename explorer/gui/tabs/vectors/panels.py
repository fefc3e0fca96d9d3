"""The panels and controls of the Vectors tab."""

from explorer.gui.tabs.vectors.controls import CONTROLS
from explorer.gui.tabs.vectors.matrix_card import TermMatrixCard
from explorer.gui.tabs.vectors.text_card import TextCard
from explorer.gui.tabs.vectors.vocabulary_card import VocabularyCard
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel

__all__ = ["CONTROLS", "PANELS"]

PANELS: dict[Panel, PanelEntry] = {
    "text": PanelEntry(TextCard),
    "matrix": PanelEntry(TermMatrixCard),
    "vocabulary": PanelEntry(VocabularyCard),
}
