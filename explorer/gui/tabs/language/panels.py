"""The panels and controls of the Language model tab."""

from explorer.gui.tabs.language.card import LanguageCard
from explorer.gui.tabs.language.controls import CONTROLS
from explorer.gui.tabs.language.method_card import MethodCard
from explorer.gui.tabs.language.next_word_card import NextWordCard
from explorer.gui.tabs.language.perplexity_cards import PerplexitiesCard, PerplexityCurveCard
from explorer.gui.tabs.language.sentence_card import SentenceCard
from explorer.gui.tabs.language.zipf_cards import CommonestCard, ZipfCard
from explorer.gui.widgets.registry import PanelEntry
from explorer.lessons.scene import Panel

__all__ = ["CONTROLS", "PANELS"]


def _in_view(view: str, card: type[LanguageCard]) -> PanelEntry:
    return PanelEntry(card, lambda choices: choices.language_view == view)


PANELS: dict[Panel, PanelEntry] = {
    "zipf": _in_view("zipf", ZipfCard),
    "commonest": _in_view("zipf", CommonestCard),
    "next_word": _in_view("next", NextWordCard),
    "method": _in_view("next", MethodCard),
    "sentence": _in_view("sentence", SentenceCard),
    "perplexities": _in_view("perplexity", PerplexitiesCard),
    "perplexity_curve": _in_view("perplexity", PerplexityCurveCard),
}
