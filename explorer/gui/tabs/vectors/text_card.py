"""The selected text, as tokens, as a bag of words and with its one-hot label."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLabel, QVBoxLayout

from explorer.corpus.corpus import Part
from explorer.explain.vectors.bag import Bag, Stretch, Token, fill_bag, with_zeros
from explorer.features.designed import is_designed
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.sealed_texts import HOW_TO_UNSEAL
from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.chips import Chip, Chips
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import Item, button, column, holder, label, message_label, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.view import Card
from explorer.wording import brief, counted, one_line

_PARTS = {
    Part.TRAINING: "This text is in the training set.",
    Part.VALIDATION: "This text is in the validation set.",
    Part.TEST: "This text is in the test set.",
    Part.UNUSED: "The model does not use this text.",
}
_VIEWS = {"words": "Words", "full": "Full vector"}


class BagSource(Source):
    """The bag of words of the selected text or, if none is selected, of the first."""

    def __init__(self, state: State) -> None:
        watched = state.player.dataset_changed, state.selection_changed, state.seal_changed
        super().__init__(state, *watched)
        self.bag: Bag | None = None
        self.trouble = ""
        self.neighbours: dict[int, int] = {}
        """The rows of the previous text, under −1, and of the next, under 1."""

    def update(self) -> None:
        state, dataset = self.state, self.state.dataset
        shown = dataset.unsealed if dataset else np.zeros(0, np.intp)
        chosen = state.selected_row
        if chosen is None or not dataset or chosen >= len(dataset.corpus):
            chosen = int(shown[0]) if len(shown) else 0
        sides = {-1: shown[shown < chosen][-1:], 1: shown[shown > chosen][:1]}
        self.neighbours = {way: int(rows[0]) for way, rows in sides.items() if len(rows)}
        self.bag = None
        if not dataset or not len(dataset.corpus):
            self.trouble = "When there is a text, its tokens and its vector appear here."
        elif dataset.parts[chosen] == Part.TEST and not state.unsealed:
            self.trouble = f"Text {chosen + 1:,} is a sealed test text. {HOW_TO_UNSEAL}"
        else:
            question = dataset, chosen, state.selected_feature
            bag = self.jobs.newest("bag", question, partial(fill_bag, *question))
            self.trouble = self.jobs.stopped if self.jobs.is_stopped else ""
            # A test text must go as soon as the seal closes, and not wait for the next answer.
            sealed = bag and bag.dataset.parts[bag.row] == Part.TEST and not state.unsealed
            self.bag = None if sealed or self.trouble else bag


class TextCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.scene.changed)
        self.source = BagSource.shown_in(self)
        self.bag: Bag | None = None
        self.back = button("", partial(self._move, -1), "quiet", tip="Previous text", icon="back")
        self.forward = button("", partial(self._move, 1), "quiet", tip="Next text", icon="forward")
        self.sentence = Readout(size="large")
        self.tokens = Chips("Tokens")
        self.vector = Chips("Bag of words", captions=True)
        self.one_hot = Chips("One-hot label", captions=True)
        self.views = Choices(_VIEWS, lambda view: state.scene.set(vector_view=view))
        self.views.setAccessibleName("How the vector is shown")
        self._shown_view = ""
        notes = (label("", "note", wrap=True) for _ in range(3))
        self.token_note, self.vector_note, self.label_note = notes
        self.message = message_label()
        for chips in (self.tokens, self.vector):
            chips.feature_clicked.connect(state.select_feature)
        self.vector_title, self.label_title = label("", "title"), label("", "title")
        vector = _section(
            self.vector_title, self.vector_note, self.vector, style.off_slide(self.views)
        )
        one_hot = column(self.label_title, self.label_note, (self.one_hot, 1), spacing=2)
        tokens = _section(label("Tokens", "title"), self.token_note, self.tokens)
        below = row((vector, 5 if style.compact else 7), (style.off_slide(one_hot), 2), spacing=18)
        self._sections = column((tokens, 4), (below, 7 if style.slide else 8), spacing=4)
        self._body = holder(self._sections)
        controls = style.off_slide(row(self.back, self.forward, spacing=0))
        self.fill(
            "text",
            "Text",
            [controls, (self.sentence, 1)],
            (self._body, 1),
            (self.message, 1),
            spacing=3,
            on_slide="all",
        )

    def refresh(self) -> None:
        source, view = self.source, self.state.scene.choices.vector_view
        self.views.show_value(view)
        self.back.setEnabled(-1 in source.neighbours)
        self.forward.setEnabled(1 in source.neighbours)
        if source.bag is None:
            self._say(source.trouble)
        elif source.bag is not self.bag or view != self._shown_view:
            self._shown_view = view
            self._show(source.bag)

    def _move(self, way: int) -> None:
        self.state.select_row(self.source.neighbours[way])

    def _say(self, reason: str) -> None:
        self.bag = None
        self.title.setText("Text")
        self.sentence.show_text("")
        self.sentence.setToolTip("")
        self.message.setText(reason)
        self._body.hide()
        self.message.show()

    def _show(self, bag: Bag) -> None:
        self.bag, dataset = bag, bag.dataset
        self.message.hide()
        self._body.show()
        text = dataset.corpus.texts[bag.row]
        self.title.setText(f"Text {bag.row + 1:,} of {len(dataset.corpus):,}")
        self.sentence.show_text(one_line(text))
        self.sentence.setToolTip(as_tooltip(one_line(text, 1500)))

        classes = np.flatnonzero(dataset.members[bag.row]).tolist()
        colour = theme().class_colour(dataset.styles[classes[0]] if classes else None)
        self.tokens.show_items(bag.tokens + bag.ngrams, partial(_token_chip, colour))
        has_short_vector = len(dataset.vocabulary.features) < len(bag.tokens)
        self._sections.setStretch(0, 12 if has_short_vector else 4)
        full = self._shown_view == "full"
        if full:
            self.vector.show_items(bag.stretches, partial(_column_chip, bag, colour))
        else:
            self.vector.show_items(bag.entries, partial(_feature_chip, bag, colour))
        for chips in (self.tokens, self.vector):
            chips.show_selected(self.state.selected_feature)
        self.token_note.setText(_token_summary(bag))
        designs = dataset.vocabulary.settings.designs
        self.vector_title.setText("Vector x" if designs else "Bag of words x")
        self.views.buttons["words"].setText("Features" if designs else "Words")
        self.vector_note.setText(_full_summary(bag) if full else _entries_summary(bag))

        ones = {at: Stretch(range(at, at + 1), 1) for at in classes}
        labelled = dataset.labelled[bag.row]
        target = with_zeros(ones, len(dataset.classes)) if labelled else []
        self.one_hot.show_items(target, partial(_label_chip, bag))
        multi_label = dataset.corpus.multi_label
        self.label_title.setText("Multi-hot label y" if multi_label else "One-hot label y")
        part = Part.UNUSED if dataset.left_out[bag.row] else Part(dataset.parts[bag.row])
        self.label_note.setText(_PARTS[part] if labelled else "This text has no label yet.")


def _section(title: QLabel, note: QLabel, chips: Chips, *controls: Item) -> QVBoxLayout:
    return column(row(title, *controls, (note, 1)), (chips, 1), spacing=2)


def _token_summary(bag: Bag) -> str:
    fates = [token.fate for token in bag.tokens + bag.ngrams]
    marks = fates.count("listed mark")
    tokens = counted(len(bag.tokens) - marks, "token")
    sizes = [token.text.count(" ") + 1 for token in bag.ngrams]
    bigrams, trigrams = counted(sizes.count(2), "bigram"), counted(sizes.count(3), "trigram")
    if 3 in sizes:
        sentences = [f"The text has {tokens}, {bigrams} and {trigrams}."]
    elif sizes:
        sentences = [f"The text has {tokens} and {bigrams}."]
    else:
        sentences = [f"The text has {tokens}."]
    if marks:
        sentences.append(f"The designed features also find {counted(marks, 'punctuation mark')}.")
    if "stop word" in fates:
        sentences.append("Stop words are crossed out.")
    if "unknown" in fates:
        sentences.append("A dashed box is not in the vocabulary.")
    if "no feature" in fates:
        sentences.append("A grey token counts only towards a length, if that is a feature.")
    return " ".join(sentences)


def _entries_summary(bag: Bag) -> str:
    vocabulary = bag.dataset.vocabulary
    if vocabulary.settings.designs:
        meaning = "Each box shows the value of a feature."
    elif vocabulary.settings.values == "counts":
        meaning = "Each box shows how often the text uses a word."
    elif vocabulary.settings.values == "presence":
        meaning = "A 1 means that the text uses the word."
    else:
        meaning = "Each box shows the TF-IDF value of a word."
    return f"{meaning} {_size_summary(bag)}"


def _full_summary(bag: Bag) -> str:
    return f"{_size_summary(bag)} The column numbers are under the boxes."


def _size_summary(bag: Bag) -> str:
    length = len(bag.dataset.vocabulary.features)
    filled = sum(entry.value != 0 for entry in bag.entries)
    verb = "is" if filled == 1 else "are"
    return f"The vector has {counted(length, 'column')}, of which {filled:,} {verb} not zero."


def _token_chip(colour: str, token: Token) -> Chip:
    if token.fate in ("designed", "listed mark"):
        tip = f"This token counts towards the feature {token.feature}."
        return Chip(token.text, tip, colour, token.feature)
    if token.fate == "no feature":
        return Chip(token.text, "“Use the words too” is off, so this token has no column.")
    if token.fate == "stop word":
        return Chip(token.text, "This is a stop word, so it is not counted.", struck=True)
    if token.fate == "unknown":
        tip = (
            "This is not in the vocabulary, because it occurs in the training set fewer times "
            "than the minimum count."
        )
        return Chip(token.text, tip, dashed=True)
    return Chip(token.text, token.text, colour, token.text)


def _zeros_chip(columns: range) -> Chip:
    tip = f"Columns {columns[0]} to {columns[-1]} are all zero."
    return Chip(f"{len(columns):,} zeros", tip, below=f"{columns[0]}–{columns[-1]}")


def _column_chip(bag: Bag, colour: str, stretch: Stretch) -> Chip:
    if len(stretch.columns) > 1:
        return _zeros_chip(stretch.columns)
    return _feature_chip(bag, colour, stretch)._replace(below=str(stretch.columns[0]))


def _feature_chip(bag: Bag, colour: str, stretch: Stretch) -> Chip:
    vocabulary, at = bag.dataset.vocabulary, stretch.columns[0]
    feature, value = vocabulary.features[at], str(brief(stretch.value, 6))
    times = counted(stretch.uses, "time")
    tip = f"Column {at} is for “{one_line(feature, 60)}”, which this text uses {times}."
    if is_designed(feature) or not vocabulary.settings.words:
        tip = f"Column {at} is the feature {one_line(feature, 80)}. Its value is {value}."
        value = brief(stretch.value, 6 if stretch.value.is_integer() else 4)
        scale = 1.0 if vocabulary.scales is None else float(vocabulary.scales[at])
        mean = 0.0 if vocabulary.means is None else float(vocabulary.means[at])
        raw = brief(round(stretch.value * scale + mean, 9), 6)
        if mean:
            value = f"{raw} → {value}"
            tip += (
                f" It was {raw} before it was standardised by subtracting the mean, "
                f"{brief(mean, 6)}, and dividing by the standard deviation, {brief(scale, 6)}."
            )
        elif scale != 1 and stretch.value:
            value = f"{raw} → {value}"
            tip += f" It was {raw} before it was scaled by dividing by {brief(scale, 6)}."
    elif vocabulary.idf is not None and stretch.uses:
        value = f"{stretch.value:.3f}"
        tip += (
            f" This count is multiplied by the word's idf, {brief(vocabulary.idf[at])}. The vector"
            f" is then scaled to length 1, which gives {brief(stretch.value)}."
        )
    return Chip(value, tip, colour if stretch.value else "", feature, feature)


def _label_chip(bag: Bag, stretch: Stretch) -> Chip:
    if len(stretch.columns) > 1:
        return _zeros_chip(stretch.columns)._replace(below="")
    style = bag.dataset.styles[stretch.columns[0]]
    colour = theme().class_colour(style) if stretch.value else ""
    return Chip(brief(stretch.value), style.name, colour, above=style.name)
