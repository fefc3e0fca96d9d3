"""The panels and controls of the Evaluate tab."""

from collections.abc import Callable

from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.listing_card import ListingCard
from explorer.gui.tabs.evaluate.matrix_card import ConfusionCard
from explorer.gui.tabs.evaluate.scores_card import ScoresCard
from explorer.gui.tabs.evaluate.threshold_card import ThresholdCard
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel

PANELS: dict[Panel, PanelEntry] = {
    "scores": PanelEntry(ScoresCard),
    "confusion": PanelEntry(ConfusionCard),
    "threshold": PanelEntry(ThresholdCard),
    "mistakes": PanelEntry(ListingCard),
}
CONTROLS: dict[str, Callable[[State], Control]] = {}
