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
from explorer.gui.widgets.basics import button, column, holder, label, message, row
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.view import Card
from explorer.wording import brief, counted, one_line

_PARTS = {
    Part.TRAINING: "training",
    Part.VALIDATION: "validation",
    Part.TEST: "test",
    Part.UNUSED: "not labelled",
}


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
            self.trouble = "A text’s tokens and its vector appear here."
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
        super().__init__(state, style)
        self.source = BagSource.shown_in(self)
        self.bag: Bag | None = None
        self.back = button("", partial(self._move, -1), "quiet", tip="Previous text", icon="back")
        self.forward = button("", partial(self._move, 1), "quiet", tip="Next text", icon="forward")
        self.sentence = Readout(size="large")
        self.tokens = Chips("Tokens")
        self.vector = Chips("Bag of words", captions=True)
        self.one_hot = Chips("One-hot label", captions=True)
        self.token_note, self.vector_note, self.label_note = (label("", "note") for _ in range(3))
        self.message = message()
        for chips in (self.tokens, self.vector):
            chips.feature_clicked.connect(state.select_feature)
        self.vector_title = label("", "title")
        vector = _section(self.vector_title, self.vector_note, self.vector)
        one_hot = _section(label("Label y", "title"), self.label_note, self.one_hot)
        tokens = _section(label("Tokens", "title"), self.token_note, self.tokens)
        below = row((vector, 5 if style.compact else 7), (style.off_slide(one_hot), 2), spacing=18)
        self._body = holder(column((tokens, 4), (below, 7), spacing=4))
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
        source = self.source
        self.back.setEnabled(-1 in source.neighbours)
        self.forward.setEnabled(1 in source.neighbours)
        if source.bag is None:
            self._say(source.trouble)
        elif source.bag is not self.bag:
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
        self.tokens.show_items(bag.tokens + bag.pairs, partial(_token_chip, colour))
        self.vector.show_items(bag.stretches, partial(_vector_chip, bag, colour))
        for chips in (self.tokens, self.vector):
            chips.show_selected(self.state.selected_feature)
        self.token_note.setText(_token_summary(bag))
        designs = dataset.vocabulary.settings.designs
        self.vector_title.setText("Vector x" if designs else "Bag of words x")
        filled = sum(stretch.value != 0 for stretch in bag.stretches)
        columns = counted(len(dataset.vocabulary.features), "column")
        scaled = "" if dataset.vocabulary.scales is None else " · designed features scaled"
        self.vector_note.setText(f"{columns}, numbered from 0 · {filled:,} not zero{scaled}")

        ones = {at: Stretch(range(at, at + 1), 1) for at in classes}
        labelled = dataset.labelled[bag.row]
        target = with_zeros(ones, len(dataset.classes)) if labelled else []
        self.one_hot.show_items(target, partial(_label_chip, bag))
        kind = "multi-hot" if dataset.corpus.multi_label else "one-hot"
        part = "unused" if dataset.left_out[bag.row] else _PARTS[Part(dataset.parts[bag.row])]
        self.label_note.setText(f"{kind} · {part}" if labelled else "not labelled yet")


def _section(title: QLabel, note: QLabel, chips: Chips) -> QVBoxLayout:
    note.setMinimumWidth(1)
    return column(row(title, (note, 1)), (chips, 1), spacing=2)


def _token_summary(bag: Bag) -> str:
    fates = [token.fate for token in bag.tokens + bag.pairs]
    marks = fates.count("listed mark")
    parts = [counted(len(bag.tokens) - marks, "token")]
    if marks:
        parts[0] += f" and {counted(marks, 'mark')} found by lists"
    if bag.pairs:
        parts[0] += f", then {counted(len(bag.pairs), 'bigram')}"
    if stopped := fates.count("stop word"):
        parts.append(f"struck out: {counted(stopped, 'stop word')}")
    if unknown := fates.count("unknown"):
        parts.append(f"dashed: {unknown:,} outside the vocabulary")
    if "no feature" in fates:
        parts.append("tinted: behind a designed feature")
    return " · ".join(parts)


def _token_chip(colour: str, token: Token) -> Chip:
    if token.fate in ("designed", "listed mark"):
        return Chip(token.text, f"It is behind {token.feature}.", colour, token.feature)
    if token.fate == "no feature":
        return Chip(token.text, "The words are left out, so it has no feature of its own.")
    if token.fate == "stop word":
        return Chip(token.text, "A stop word, so it is not counted.", struck=True)
    if token.fate == "unknown":
        why = "Outside the vocabulary: the training texts use it less than the minimum count."
        return Chip(token.text, why, dashed=True)
    return Chip(token.text, token.text, colour, token.text)


def _zeros_chip(columns: range) -> Chip:
    tip = f"Columns {columns[0]} to {columns[-1]} are all zero."
    return Chip("0…0", tip, below=f"×{len(columns):,}")


def _vector_chip(bag: Bag, colour: str, stretch: Stretch) -> Chip:
    if len(stretch.columns) > 1:
        return _zeros_chip(stretch.columns)
    vocabulary, at = bag.dataset.vocabulary, stretch.columns[0]
    feature, value = vocabulary.features[at], str(brief(stretch.value, 6))
    tip = f"Column {at}, “{one_line(feature, 60)}”: used {counted(stretch.uses, 'time')}."
    if is_designed(feature):
        value = brief(stretch.value, 6 if stretch.value.is_integer() else 4)
        tip = f"Column {at}, {one_line(feature, 80)}: {brief(stretch.value, 6)}."
        scale = 1.0 if vocabulary.scales is None else float(vocabulary.scales[at])
        mean = 0.0 if vocabulary.means is None else float(vocabulary.means[at])
        raw = brief(round(stretch.value * scale + mean, 9), 6)
        if mean or (scale != 1 and stretch.value):
            value = f"{raw} → {value}"
            divided = f"({raw} − its mean, {brief(mean, 6)})" if mean else raw
            tip += f" It is {divided} ÷ its {'standard deviation' if mean else 'scale'}, "
            tip += f"{brief(scale, 6)}."
    elif vocabulary.idf is not None and stretch.uses:
        value = f"{stretch.value:.3f}"
        tip += (
            f" Count {stretch.uses} × idf {brief(vocabulary.idf[at])}, with the vector then scaled"
            f" to length 1, gives {brief(stretch.value)}."
        )
    return Chip(value, tip, colour if stretch.value else "", feature, feature, str(at))


def _label_chip(bag: Bag, stretch: Stretch) -> Chip:
    if len(stretch.columns) > 1:
        return _zeros_chip(stretch.columns)
    style = bag.dataset.styles[at := stretch.columns[0]]
    colour = theme().class_colour(style) if stretch.value else ""
    return Chip(brief(stretch.value), style.name, colour, above=style.name, below=str(at))
