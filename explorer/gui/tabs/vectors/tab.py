"""The Vectors tab: how texts become numbers."""

from explorer.explain.vectors.term_matrix import TermMatrix, lay_out_matrix
from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.controls import FeatureControls
from explorer.gui.tabs.vectors.matrix_card import TermMatrixCard
from explorer.gui.tabs.vectors.text_card import TextCard
from explorer.gui.tabs.vectors.vocabulary_card import VocabularyCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, fill_room, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View

_JOB = "term matrix"


class VectorsTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.player.dataset_changed)
        self.controls = FeatureControls(state)
        self.text = TextCard(state, style)
        self.matrix = TermMatrixCard(state, style)
        self.vocabulary = VocabularyCard(state, style)
        fill_room(self.text, self.matrix, self.vocabulary)
        self.text.setMinimumHeight(theme().px(252))
        self.vocabulary.setMinimumWidth(theme().px(300 if theme().compact else 410))
        body = column(
            (self.text, 3),
            (row((self.matrix, 1 if theme().compact else 2), (self.vocabulary, 1)), 7),
        )
        self.setLayout(row(self.controls, (body, 1), margin=8))

    def refresh(self) -> None:
        if dataset := self.state.dataset:
            self.state.worker.submit(_JOB, lay_out_matrix(dataset), self._show, self._hand_out)
        else:
            self.state.worker.drop(_JOB)
            self._hand_out(self.state.player.trouble)

    def _show(self, terms: TermMatrix) -> None:
        trouble = ""
        if not len(terms.dataset.corpus):
            trouble = terms.dataset.trouble
        elif not len(terms.rows):
            trouble = "Every text is sealed for the test. Add a text that is for training."
        elif not terms.features and not terms.dataset.vocabulary.settings.words:
            trouble = "There are no features. Under Designed features, add one or use the words."
        elif not terms.features:
            trouble = (
                "The vocabulary is empty. Lower the minimum count, keep stop words, "
                "or add training texts with words."
            )
        self._hand_out(trouble, terms)

    def _hand_out(self, trouble: str, terms: TermMatrix | None = None) -> None:
        self.controls.show_size(terms)
        self.matrix.show_terms(None if trouble else terms, trouble)
        self.vocabulary.show_terms(None if trouble else terms)
