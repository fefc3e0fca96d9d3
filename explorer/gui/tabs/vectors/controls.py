"""The feature settings, and the size of the matrix that they give."""

import math
from functools import partial

from PySide6.QtWidgets import QCheckBox, QSizePolicy

from explorer.explain.vectors.term_matrix import TermMatrix
from explorer.gui.phrasing import as_caption
from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.list_editor import ListEditor
from explorer.gui.widgets.basics import column, label, tick_box
from explorer.gui.widgets.bound import (
    ChoiceControl,
    Control,
    ListControl,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.inputs import whole_stops
from explorer.gui.widgets.settings_panel import Fold, SettingsPanel
from explorer.wording import counted, one_line

_MOST_COLUMNS = 200


class ColumnSwitches(Control):
    """A switch for each of the file's other columns."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "other_columns")
        state.corpus_changed.connect(self.invalidate)
        self._names: list[str] = []
        self._boxes: list[QCheckBox] = []
        self._title = label("", "muted")
        self._rows = column(self._title, spacing=6)
        self.setLayout(self._rows)

    def refresh(self) -> None:
        # A chosen column that the texts lack is listed too, so that it can be turned off.
        offered = list(self.state.corpus.columns)[:_MOST_COLUMNS]
        self._names = list(dict.fromkeys([*offered, *self.value]))
        self._title.setText("Other columns" if self._names else "The file has no other columns")
        while len(self._boxes) < len(self._names):
            box = tick_box()
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.clicked.connect(partial(self._toggle, len(self._boxes)))
            self._boxes.append(box)
            self._rows.addWidget(box)
        for place, box in enumerate(self._boxes):
            box.setVisible(place < len(self._names))
        for name, box in zip(self._names, self._boxes, strict=False):
            box.setText(as_caption(one_line(name, 28)))
            box.setChecked(name in self.value)

    def _toggle(self, place: int, _checked: bool = False) -> None:
        chosen = set(self.value) ^ {self._names[place]}
        self.choose([name for name in self._names if name in chosen])


def design_fold(state: State) -> Fold:
    reaches = {0: "Off", 1: "1", 2: "2", 3: "3"}
    sizes = {0: "Off", 2: "2", 3: "3", 4: "4", 5: "5"}
    scalings = {None: "Standardise if over 10", True: "All to at most 1", False: "None"}
    return Fold(
        "Designed features",
        "Lengths, word lists, positions, neighbours, letters and other columns",
        SwitchControl(state, "words", "Use the words too"),
        ListControl(state, "scale", "Scaling", scalings),
        SwitchControl(state, "standardise", "Standardise every column"),
        label("Word lists", "muted"),
        ListEditor(state),
        label("Length in tokens", "muted"),
        SwitchControl(state, "length", "Length"),
        SwitchControl(state, "log_length", "Log of the length"),
        SwitchControl(state, "sentence_length", "Mean sentence length"),
        label("Position", "muted"),
        SwitchControl(state, "first_word", "First word"),
        SwitchControl(state, "last_word", "Last word"),
        SwitchControl(state, "first_sentence", "Words of the first sentence"),
        ChoiceControl(state, "neighbours", "Neighbours of a [target]", reaches),
        SwitchControl(state, "endings", "Last letters of a [target]"),
        ChoiceControl(state, "character_ngrams", "Character n-grams", sizes),
        ColumnSwitches(state),
    )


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
            SwitchControl(state, "informal", "Read informal writing"),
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
