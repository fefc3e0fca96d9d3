"""The panels and controls of the Texts tab."""

from explorer.gui.state.state import State
from explorer.gui.tabs.texts.classes_card import ClassesCard
from explorer.gui.tabs.texts.clusters_card import CONTROLS, ClustersCard
from explorer.gui.tabs.texts.focus_card import FocusCard
from explorer.gui.tabs.texts.partner_card import PartnerCard
from explorer.gui.tabs.texts.queue_source import QueueSource
from explorer.gui.tabs.texts.side_cards import AboutCard, AddCard, ReaderCard
from explorer.gui.tabs.texts.table_card import TableCard
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel, SceneChoices

__all__ = ["CONTROLS", "PANELS"]


def _labelling(choices: SceneChoices) -> bool:
    return not (choices.texts_clusters or choices.texts_partner)


def _comparing(choices: SceneChoices) -> bool:
    return choices.texts_partner and not choices.texts_clusters


def _in_table(state: State) -> bool:
    return not QueueSource.of(state).one_at_a_time


PANELS: dict[Panel, PanelEntry] = {
    "texts": PanelEntry(TableCard, _labelling, _in_table),
    "selected_text": PanelEntry(ReaderCard, _labelling, _in_table),
    "new_texts": PanelEntry(AddCard, _labelling, _in_table),
    "text": PanelEntry(FocusCard, _labelling, lambda state: not _in_table(state)),
    "classes": PanelEntry(ClassesCard, _labelling),
    "about": PanelEntry(AboutCard, _labelling, lambda state: bool(state.corpus.description)),
    "agreement": PanelEntry(PartnerCard, _comparing),
    "clusters": PanelEntry(ClustersCard, lambda choices: choices.texts_clusters),
}
