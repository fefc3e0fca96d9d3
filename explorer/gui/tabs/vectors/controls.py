"""The feature settings, and the size of the matrix that they give."""

import math
from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QSizePolicy

from explorer.corpus.annotations import ANNOTATIONS
from explorer.features.stemming import Stemmer
from explorer.gui.phrasing import as_caption
from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.list_editor import ListEditor
from explorer.gui.tabs.vectors.pattern_editor import PatternEditor
from explorer.gui.tabs.vectors.source import MatrixSource
from explorer.gui.widgets.basics import column, label, tick_box
from explorer.gui.widgets.bound import (
    ChoiceControl,
    Control,
    ListControl,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.inputs import whole_stops
from explorer.gui.widgets.panel_style import PanelStyle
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
        offered = [name for name in self.state.corpus.columns if name not in ANNOTATIONS][
            :_MOST_COLUMNS
        ]
        self._names = list(dict.fromkeys([*offered, *self.value]))
        self._title.setText("Other columns" if self._names else "The file has no other columns.")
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


_NO_WORDS = (
    "This setting applies only to words. “Use the words too” is off under Designed features."
)


class WordChoice(ChoiceControl):
    def refresh(self) -> None:
        super().refresh()
        self.allow("" if self.state.settings.words else _NO_WORDS)


class WordSwitch(SwitchControl):
    def refresh(self) -> None:
        super().refresh()
        self.allow("" if self.state.settings.words else _NO_WORDS)


class WordDropdown(ListControl):
    def refresh(self) -> None:
        super().refresh()
        self.allow("" if self.state.settings.words else _NO_WORDS)


class PunctuationSwitch(SwitchControl):
    def refresh(self) -> None:
        super().refresh()
        why_not = "Punctuation stays attached to the words while “Split on spaces only” is on."
        self.allow(why_not if self.state.settings.split_on_spaces else "")


_SWITCHES = {
    "tidy": "Clean up HTML and links",
    "informal": "Keep emoticons as tokens",
    "keep_case": "Keep capital letters",
    "split_on_spaces": "Split on spaces only",
    "words": "Use the words too",
    "standardise": "Standardise every column",
    "length": "Length",
    "log_length": "Log of the length",
    "sentence_length": "Mean sentence length",
    "first_word": "First word",
    "last_word": "Last word",
    "first_sentence": "Words of the first sentence",
    "endings": "Last letters of a [target]",
}
_VALUES = {"counts": "Counts", "presence": "Presence", "tfidf": "TF-IDF"}
_NGRAMS = {1: "1", 2: "2", 3: "3"}
_STEMMERS = {name: name.title() for name in get_args(Stemmer)} | {
    "none": "No stemming",
    "porter": "English (Porter)",
}
_REACHES = {0: "Off", 1: "1", 2: "2", 3: "3"}
_SIZES = {0: "Off", 2: "2", 3: "3", 4: "4", 5: "5"}
_SCALINGS = {None: "Standardise if over 10", True: "Divide by the maximum", False: "No scaling"}
CONTROLS: dict[str, Callable[[State], Control]] = {
    **{name: partial(SwitchControl, setting=name, title=text) for name, text in _SWITCHES.items()},
    "values": lambda state: WordChoice(state, "values", "Value for each word", _VALUES),
    "ngrams": lambda state: WordChoice(state, "ngrams", "Longest n-gram, in words", _NGRAMS),
    "negation": lambda state: WordSwitch(state, "negation", "Mark negation with NOT_"),
    "stem": lambda state: WordDropdown(state, "stem", "Stemming", _STEMMERS),
    "punctuation": lambda state: PunctuationSwitch(state, "punctuation", "Count punctuation"),
    "pattern": PatternEditor,
    "stop_words": lambda state: WordSwitch(state, "stop_words", "Leave out stop words"),
    "min_count": lambda state: SliderControl(state, "min_count", "Minimum count", whole_stops(100)),
    "scale": lambda state: ListControl(state, "scale", "Scaling", _SCALINGS),
    "word_lists": ListEditor,
    "neighbours": lambda state: ChoiceControl(
        state, "neighbours", "Neighbours of a [target]", _REACHES
    ),
    "character_ngrams": lambda state: ChoiceControl(
        state, "character_ngrams", "Character n-grams", _SIZES
    ),
    "other_columns": ColumnSwitches,
}
_HINT = (
    "These settings decide how a text becomes a vector. After a change, the model is trained again."
)


class FeatureControls(SettingsPanel):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, _HINT, state.settings_changed)
        self.source = MatrixSource.shown_in(self)
        self.dimensions = label("", "heading", wrap=True)
        self.sparsity = label("", "note", wrap=True)

        def controls(*settings: str) -> list[Control]:
            return [CONTROLS[setting](state) for setting in settings]

        self._tokens = Fold(
            "More about tokens",
            "Stem the words, or change how a text is cleaned up and cut into tokens.",
            *controls("stem", "split_on_spaces", "tidy", "informal"),
        )
        self.fill(
            *controls("values", "ngrams", "keep_case", "punctuation", "stop_words", "negation"),
            *controls("min_count"),
            column(label("Size of the matrix", "muted"), self.dimensions, self.sparsity, spacing=3),
            self._tokens,
            Fold(
                "Designed features",
                "Add features such as a text's length, or its count of words from a list.",
                *controls("words", "scale", "standardise"),
                label("Word lists", "muted"),
                *controls("word_lists", "pattern"),
                label("Length in tokens", "muted"),
                *controls("length", "log_length", "sentence_length"),
                label("Position in the text", "muted"),
                *controls("first_word", "last_word", "first_sentence", "neighbours", "endings"),
                *controls("character_ngrams", "other_columns"),
            ),
        )

    def refresh(self) -> None:
        settings = self.state.settings
        unusual = {
            f"{settings.stem.title()} stems": settings.stem != "none",
            "splitting on spaces": settings.split_on_spaces,
            "no clean-up": not settings.tidy,
            "no emoticons": not settings.informal,
        }
        self._tokens.summarise([name for name in unusual if unusual[name]])
        terms = self.source.laid_out
        if terms is None:
            self.dimensions.setText("–")
            self.sparsity.clear()
            return
        (texts, features), filled = terms.matrix.shape, terms.matrix.nnz
        self.dimensions.setText(f"{texts:,} × {features:,}")
        lines = [f"It has {counted(texts, 'text')} and {counted(features, 'feature')}."]
        if cells := texts * features:
            # Enough decimals that a very sparse matrix is not rounded to 100%.
            decimals = max(1, math.ceil(math.log10(cells / max(filled, 1))) - 1)
            zeros, verb = f"{1 - filled / cells:.{decimals}%}", "is" if filled == 1 else "are"
            lines.append(
                f"{zeros} of its cells are zero, and {filled:,} of {cells:,} {verb} not zero."
            )
        if sealed := len(terms.dataset.corpus) - texts:
            lines.append(f"It does not include the {counted(sealed, 'sealed test text')}.")
        self.sparsity.setText(" ".join(lines))
