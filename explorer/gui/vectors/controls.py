"""The feature settings, and the size of the matrix that they give."""

import math

from explorer.gui.phrasing import counted
from explorer.gui.state import State
from explorer.gui.vectors.design_controls import design_fold
from explorer.gui.widgets.basics import column, label
from explorer.gui.widgets.bound import ChoiceControl, SliderControl, SwitchControl
from explorer.gui.widgets.settings_panel import SettingsPanel
from explorer.gui.widgets.values import whole_stops
from explorer.insight.term_matrix import TermMatrix

_HINT = "These settings decide what the model sees. Training follows them at once."
_NO_WORDS = "This applies to the words, which are turned off under Designed features."


class FeatureControls(SettingsPanel):
    def __init__(self, state: State) -> None:
        super().__init__(state, _HINT, state.settings_changed)
        self.dimensions = label("", "heading", wrap=True)
        self.sparsity = label("", "note", wrap=True)
        values = {"counts": "Counts", "presence": "Presence", "tfidf": "TF-IDF"}
        kind = ChoiceControl(state, "values", "Values", values)
        bigrams = SwitchControl(state, "ngrams", "Add bigrams", (1, 2))
        stop_words = SwitchControl(state, "stop_words", "Leave out stop words")
        self._for_words = (kind, bigrams, stop_words)
        self.fill(
            kind,
            bigrams,
            SwitchControl(state, "tidy", "Tidy markup and addresses"),
            SwitchControl(state, "keep_case", "Keep case"),
            SwitchControl(state, "punctuation", "Count punctuation"),
            stop_words,
            SliderControl(state, "min_count", "Minimum count", whole_stops(100)),
            column(label("Size", "muted"), self.dimensions, self.sparsity, spacing=3),
            design_fold(state),
        )

    def refresh(self) -> None:
        for control in self._for_words:
            control.allow("" if self.state.settings.words else _NO_WORDS)

    def show_size(self, terms: TermMatrix | None) -> None:
        if terms is None:
            self.dimensions.setText("–")
            self.sparsity.clear()
            return
        (texts, features), filled = terms.matrix.shape, terms.matrix.nnz
        self.dimensions.setText(f"{texts:,} × {features:,}")
        lines = [f"{counted(texts, 'text')} by {counted(features, 'feature')}"]
        if cells := texts * features:
            # Enough decimals that a very sparse matrix is not rounded to 100%.
            decimals = max(1, math.ceil(math.log10(cells / max(filled, 1))) - 1)
            lines.append(f"{1 - filled / cells:.{decimals}%} of the cells are zero")
            lines.append(f"{filled:,} of {cells:,} are not")
        if sealed := len(terms.dataset.corpus) - texts:
            lines.append(f"{counted(sealed, 'sealed test text')} left out")
        self.sparsity.setText("\n".join(lines))
