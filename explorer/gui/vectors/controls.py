"""The feature settings, and the size of the matrix that they give."""

import math

from PySide6.QtCore import QEvent
from PySide6.QtGui import QStatusTipEvent
from PySide6.QtWidgets import QFrame

from explorer.experiment.term_matrix import TermMatrix
from explorer.gui.phrasing import counted
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import column, holder, label, scrolling
from explorer.gui.widgets.bound import ChoiceControl, SliderControl, SwitchControl
from explorer.gui.widgets.inputs import whole_stops

_HINT = "These settings decide what the model sees. Training follows them at once."


class FeatureControls(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(theme().px(244))
        self.dimensions = label("", "heading", wrap=True)
        self.sparsity = label("", "note", wrap=True)
        values = {"counts": "Counts", "presence": "Presence", "tfidf": "TF-IDF"}
        settings = column(
            ChoiceControl(state, "values", "Values", values),
            SwitchControl(state, "ngrams", "Add bigrams", (1, 2)),
            SwitchControl(state, "keep_case", "Keep case"),
            SwitchControl(state, "punctuation", "Count punctuation"),
            SwitchControl(state, "stop_words", "Leave out stop words"),
            SliderControl(state, "min_count", "Minimum count", whole_stops(100)),
            column(label("Size", "muted"), self.dimensions, self.sparsity, spacing=3),
            None,
            spacing=10,
            margin=11,
        )
        self.explanation = label(_HINT, "note", wrap=True)
        self.explanation.setContentsMargins(11, 4, 11, 10)
        self.setLayout(column((scrolling(holder(settings)), 1), self.explanation, margin=1))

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

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QStatusTipEvent):
            self.explanation.setText(event.tip() or _HINT)
            return True
        return super().event(event)
