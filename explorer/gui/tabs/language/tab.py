"""The Language model tab: n-gram counts, smoothing and perplexity."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.state.state import State
from explorer.gui.state.worker import CANCELLED
from explorer.gui.tabs.language.controls import LanguageControls
from explorer.gui.tabs.language.method_card import MethodCard
from explorer.gui.tabs.language.next_word_card import NextWordCard
from explorer.gui.tabs.language.perplexity_cards import PerplexitiesCard, PerplexityCurveCard
from explorer.gui.tabs.language.sentence_card import SentenceCard
from explorer.gui.tabs.language.source import LanguageSource
from explorer.gui.tabs.language.zipf_cards import CommonestCard, ZipfCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, fill_room, holder, message_label, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Pages, View

VIEWS = {
    "zipf": "Zipf's law",
    "next": "Next word",
    "sentence": "A sentence",
    "perplexity": "Perplexity",
}


class LanguageTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = LanguageSource.shown_in(self)
        self.controls = LanguageControls(state, style)
        self.views = Choices(VIEWS, lambda name: state.scene.set(language_view=name))
        self.views.setAccessibleName("View")
        self.pages = Pages({name: partial(_lay_out, name, state, style) for name in VIEWS})
        self.message = message_label()
        self._again = button("Try again", self.source.jobs.resume)
        again = row(None, self._again, None)
        self._empty = holder(column(None, self.message, again, None, margin=12), "card")
        fill_room(self._empty)
        bar = holder(row(self.views, None, margin=6), "card")
        body = column(bar, (self.pages, 1), (self._empty, 1))
        self.setLayout(row(self.controls, (body, 1), margin=8))

    def refresh(self) -> None:
        name, trouble = self.state.scene.choices.language_view, self.source.trouble
        self.views.show_value(name)
        self.pages.open(name)
        self.message.setText(trouble)
        self._again.setVisible(trouble == CANCELLED)
        self._empty.setVisible(bool(trouble))
        self.pages.setVisible(not trouble)


def _lay_out(view: str, state: State, style: PanelStyle) -> QWidget:
    if view == "zipf":
        return _side_by_side(ZipfCard(state, style), CommonestCard(state, style), 320)
    if view == "next":
        width = 250 if style.compact else 320
        return _side_by_side(NextWordCard(state, style), MethodCard(state, style), width)
    if view == "sentence":
        return holder(row(SentenceCard(state, style)))
    bars, curve = PerplexitiesCard(state, style), PerplexityCurveCard(state, style)
    return holder(column((bars, 1), (curve, 1)))


def _side_by_side(main: QWidget, side: QWidget, side_width: int) -> QWidget:
    side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
    side.setFixedWidth(theme().px(side_width))
    return holder(row((main, 1), side))
