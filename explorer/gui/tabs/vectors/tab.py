"""The Vectors tab: how texts become numbers."""

from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.controls import FeatureControls
from explorer.gui.tabs.vectors.matrix_card import TermMatrixCard
from explorer.gui.tabs.vectors.text_card import TextCard
from explorer.gui.tabs.vectors.vocabulary_card import VocabularyCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, fill_room, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View


class VectorsTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.controls = FeatureControls(state, style)
        self.text = TextCard(state, style)
        self.matrix = TermMatrixCard(state, style)
        self.vocabulary = VocabularyCard(state, style)
        fill_room(self.text, self.matrix, self.vocabulary)
        self.text.setMinimumHeight(theme().px(268))
        self.vocabulary.setMinimumWidth(theme().px(300 if style.compact else 410))
        body = column(
            (self.text, 3),
            (row((self.matrix, 1 if style.compact else 2), (self.vocabulary, 1)), 7),
        )
        self.setLayout(row(self.controls, (body, 1), margin=8))
