"""Why this prediction: any sentence, with the contributions that add up to its score."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit

from explorer.arrays import largest
from explorer.corpus.corpus import Part
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.explain.prediction.sentence import Explanation, Sentence, explain, read_sentence
from explorer.gui.looks.opening import open_look
from explorer.gui.looks.source import LookSource
from explorer.gui.state.scene import TypedText
from explorer.gui.state.sealed_texts import SEALED_TEXT
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, sign_colours
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label, message_label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import TableLine, Tally
from explorer.gui.widgets.tinted_text import TintedText
from explorer.gui.widgets.view import View
from explorer.wording import brief, counted, number, one_line, percent, term

_MOST_FEATURES = 100
_CLASSES_IN_SIGHT = 4


class SentenceSource(LookSource):
    """Reads the sentence, explains its score, and marks it on the map."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed, state.seal_changed, quiet=True)
        self.text = ""
        self.sealed = False
        self.explanation: Explanation | None = None
        self._typed_text: TypedText | None = None

    def update(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self._follow_selection()
        self.sealed = snapshot is not None and self._is_sealed(snapshot)
        if snapshot is None or self.sealed:
            self.clear()
            return
        self.text = self._text(snapshot)
        key = snapshot.dataset, self.text, state.selected_row
        sentence = self.newest("sentence", key, partial(read_sentence, *key))
        if sentence is None or sentence.dataset is not snapshot.dataset:
            self.explanation = None
            if self.stopped:
                self.clear()
            return
        names, name = snapshot.problem.columns, state.scene.choices.sentence_class
        self.explanation = explain(sentence, snapshot, names.index(name) if name in names else None)
        self._mark_on_map(sentence, snapshot)

    def clear(self) -> None:
        self.explanation = self._typed_text = None
        self.state.scene.show_typed_text(None)

    def _mark_on_map(self, sentence: Sentence, snapshot: Snapshot) -> None:
        if self._typed_text is None or self._typed_text.inputs is not sentence.inputs:
            name = one_line(sentence.text, 22) or "(no words)"
            self._typed_text = TypedText(sentence.dataset.trainable(), sentence.inputs, name)
        # The map already rings a selected text, and a second mark would hide its label.
        selected = self.state.selected_row
        ringed = (
            selected is not None
            and selected in snapshot.map_layout.rows
            and snapshot.dataset.corpus.texts[selected] == sentence.text
        )
        self.state.scene.show_typed_text(None if ringed else self._typed_text)

    def _follow_selection(self) -> None:
        """A newly selected text takes the place of what was typed."""
        scene, selected = self.state.scene, self.state.selected_row
        if selected != scene.choices.sentence_row:
            if selected is not None:
                scene.set(sentence_text=None)
            scene.set(sentence_row=selected)

    def _is_sealed(self, snapshot: Snapshot) -> bool:
        """Whether the text to explain is a test text that may not be read."""
        state, row, parts = self.state, self.state.selected_row, snapshot.dataset.parts
        if state.unsealed or row is None or state.scene.choices.sentence_text is not None:
            return False
        return row < len(parts) and bool(parts[row] == Part.TEST)

    def _text(self, snapshot: Snapshot) -> str:
        typed, selected = self.state.scene.choices.sentence_text, self.state.selected_row
        texts, problem = snapshot.dataset.corpus.texts, snapshot.problem
        if typed is not None:
            return typed
        if selected is not None and selected < len(texts):
            return texts[selected]
        return texts[int((problem.validation or problem.training).rows[0])]


class SentenceLook(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = SentenceSource.shown_in(self)
        self.explanation: Explanation | None = None
        self.box = QLineEdit(placeholderText="Type any sentence, or click a text on the map")
        self.box.setAccessibleName("Sentence")
        self.box.setMaxLength(2**31 - 1)
        self.box.textEdited.connect(lambda value: state.scene.set(sentence_text=value))
        self.box.returnPressed.connect(self.box.clearFocus)
        self.scored = Dropdown(
            "Class whose score is explained",
            then=lambda value: state.scene.set(sentence_class=value),
        )
        self.text, self.unknown = TintedText(lines=2, most_lines=6), Readout(size="small")
        self.text.word_clicked.connect(self._open_history)
        self.classes, self.tally = Tally("Classes"), Tally("The terms of the score")
        self.classes.terms.picked.connect(self._class_clicked)
        self.tally.terms.picked.connect(self._feature_clicked)
        self.note, self.trouble = label("", "note", wrap=True), message_label()
        self.body = holder(
            column(
                self.text,
                style.off_slide(self.unknown),
                self.classes,
                style.off_slide(self.note),
                (self.tally, 1),
                spacing=5,
            )
        )
        self.setLayout(
            column(
                style.off_slide(row((self.box, 1), self.scored)), (self.body, 1), (self.trouble, 1)
            )
        )

    def refresh(self) -> None:
        source, snapshot = self.source, self.state.snapshot
        readable = snapshot is not None and not (source.sealed or source.stopped)
        self.body.setVisible(readable)
        self.trouble.setVisible(not readable)
        self.scored.setVisible(snapshot is not None and len(snapshot.problem.columns) > 1)
        if snapshot is None:
            self.explanation = None
            self.trouble.setText(self.state.player.trouble)
            return
        if source.sealed:
            self.explanation = None
            self.box.clear()
            self.trouble.setText(SEALED_TEXT)
            return
        if source.text != self.box.text():
            self.box.setText(source.text)
            self.box.setCursorPosition(0)
        if source.stopped:
            self.explanation = None
            self.trouble.setText(source.stopped)
        elif source.explanation:
            self._show(source.explanation, snapshot)

    def _show(self, why: Explanation, snapshot: Snapshot) -> None:
        self.explanation = why
        names, chosen = snapshot.problem.columns, self.state.scene.choices.sentence_class
        self.scored.offer({None: "for the highest score"} | {name: f"for {name}" for name in names})
        self.scored.show_value(chosen if chosen in names else None)
        self.text.show_pieces(why.pieces, *sign_colours(snapshot, why.column))
        self.unknown.show_text(_unknown(why), theme().muted)
        in_sight = min(len(why.probabilities), _CLASSES_IN_SIGHT)
        self.classes.setFixedHeight((1 + in_sight) * self.classes.terms.pitch)
        self.classes.show_sum(*_classes(why, snapshot))
        self.note.setText(_note(snapshot))
        self.tally.show_sum(*_sum_of(why, snapshot))

    def _class_clicked(self, index: int) -> None:
        if snapshot := self.state.snapshot:
            self.state.scene.set(sentence_class=snapshot.problem.classes[index])

    def _feature_clicked(self, index: int) -> None:
        if self.explanation and self.explanation.units is None:
            self._open_history(self.explanation.sentence.features[index])

    def _open_history(self, feature: str) -> None:
        state, why = self.state, self.explanation
        state.select_feature(feature)
        if why and not why.sentence.dataset.input_plane:
            state.scene.set(word_class=why.sentence.dataset.trainable().columns[why.column])
            open_look(state, "word")


def _unknown(why: Explanation) -> str:
    sentence = why.sentence
    if sentence.unknown:
        ignored = ", ".join(sentence.unknown[:40])
        return f"These words are ignored, because they are not in the vocabulary: {ignored}"
    if why.units is not None:
        return "The words determine the values of the hidden units, which determine the score."
    if not sentence.features:
        return ""
    return "A word with a stronger colour has a larger effect on the score."


def _note(snapshot: Snapshot) -> str:
    problem, loss = snapshot.problem, snapshot.settings.loss
    if problem.output == "softmax":
        notes = ["Softmax turns the scores z into probabilities that add up to 100%."]
    elif problem.shares_a_column:
        notes = [
            "The probability of the second class is the sigmoid of the score z. The first class "
            "gets the rest of the 100%."
        ]
    else:
        notes = [
            "Each probability is the sigmoid of that class's score z, so they do not have to add "
            "up to 100%."
        ]
    if not snapshot.calibrated:
        notes.append(f"With the {loss} loss, these probabilities are not calibrated.")
    if snapshot.dataset.input_plane and not snapshot.network:
        notes.append(
            "The model is trained on two axes. The table shows the equivalent bias and the "
            "equivalent weight for each word."
        )
    notes.append("Each contribution below is a value multiplied by its weight.")
    if snapshot.zeros == snapshot.model.size:
        notes.append(
            "Every weight is 0." + ("" if snapshot.step else hint(" Press Play to train."))
        )
    return " ".join(notes)


def _classes(why: Explanation, snapshot: Snapshot) -> tuple[TableLine, list[TableLine]]:
    styles = snapshot.dataset.styles
    scores = [""] * (len(styles) - len(why.scores)) + [term(z) for z in why.scores.tolist()]
    lines = [
        TableLine(
            one_line(style.name, 60) + ("  ← predicted" if index in why.predicted else ""),
            (scores[index], percent(probability)),
            probability,
            theme().class_colour(style),
            Mark(style),
            key=index if len(why.scores) > 1 else None,
            strong=index in why.predicted,
        )
        for index, (style, probability) in enumerate(
            zip(styles, why.probabilities.tolist(), strict=True)
        )
    ]
    if len(lines) > _CLASSES_IN_SIGHT:
        lines = [lines[index] for index in largest(why.scores, len(lines))]
    return TableLine("Class", ("score z", "probability")), lines


def _unit_names(sentence: Sentence, snapshot: Snapshot) -> list[str]:
    """Each with the features of this sentence that raise and lower it most."""
    inputs, features, names = sentence.inputs, snapshot.problem.features, []
    amounts = inputs.data[:, None] * snapshot.model.layers[0].weights[inputs.indices]
    for name, to_unit in zip(snapshot.first_columns, amounts.T, strict=True):
        words = (
            f"{one_line(features[inputs.indices[at]], 14)} {number(to_unit[at], 2, signed=True)}"
            for at in largest(np.abs(to_unit), 2).tolist()
        )
        names.append(f"{name}: {', '.join(words)}".rstrip(": "))
    return names


def _sum_of(
    why: Explanation, snapshot: Snapshot
) -> tuple[TableLine, list[TableLine], list[TableLine]]:
    amounts, kind = why.contributions, "feature" if why.units is None else "unit"
    names = why.sentence.features if why.units is None else _unit_names(why.sentence, snapshot)
    lowering, raising = sign_colours(snapshot, why.column)
    sizes = np.abs(amounts)
    shown, longest = largest(sizes, _MOST_FEATURES), float(sizes.max(initial=0)) or 1.0
    terms = [
        TableLine(
            names[at],
            (brief(why.values[at], 5), number(why.weights[at], 4), term(amounts[at])),
            sizes[at] / longest,
            raising if amounts[at] > 0 else lowering,
            key=at,
        )
        for at in shown.tolist()
    ]
    if others := len(amounts) - len(shown):
        rest = float(np.delete(amounts, shown).sum())
        terms.append(TableLine(counted(others, "other feature"), (term(rest),)))
    scored = one_line(snapshot.problem.columns[why.column], 40)
    totals = [
        TableLine(f"The contributions of {counted(len(amounts), kind)}", (term(amounts.sum()),)),
        TableLine("+ The bias", (term(why.bias),)),
        TableLine(f"= The score z for “{scored}”", (term(why.scores[why.column]),), strong=True),
    ]
    return TableLine(kind.title(), ("value", "weight", "contribution")), terms, totals
