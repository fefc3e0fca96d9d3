"""Why this prediction: any sentence, with the contributions that add up to its score."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from explorer.arrays import largest
from explorer.corpus.corpus import Part
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.explain.prediction.sentence import Explanation, Sentence, explain, read_sentence
from explorer.gui.looks.opening import open_look
from explorer.gui.state.scene import TypedText
from explorer.gui.state.sealed_texts import SEALED_TEXT
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, sign_colours
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label, message, off_slide, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import TableLine, Tally
from explorer.gui.widgets.tinted_text import TintedText
from explorer.gui.widgets.view import AskingView
from explorer.wording import brief, counted, number, one_line, percent, term

_MOST_FEATURES = 100
_CLASSES_IN_SIGHT = 4


class SentenceLook(AskingView):
    quiet = forgets = True

    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, "read a sentence", state.selection_changed, state.seal_changed)
        self.explanation: Explanation | None = None
        self._sentence: Sentence | None = None
        self._typed_text: TypedText | None = None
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
        self.note, self.trouble = label("", "note", wrap=True), message()
        self.body = holder(
            column(
                self.text,
                off_slide(self.unknown),
                self.classes,
                off_slide(self.note),
                (self.tally, 1),
                spacing=5,
            )
        )
        self.setLayout(
            column(off_slide(row((self.box, 1), self.scored)), (self.body, 1), (self.trouble, 1))
        )

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self._follow_selection()
        self.body.setVisible(snapshot is not None)
        self.trouble.setVisible(snapshot is None)
        self.scored.setVisible(snapshot is not None and len(snapshot.problem.columns) > 1)
        if snapshot is None:
            self.trouble.setText(state.player.trouble)
            self.forget()
            return
        if self._is_sealed(snapshot):
            self.box.clear()
            self.body.hide()
            self.trouble.setText(SEALED_TEXT)
            self.trouble.show()
            self.forget()
            return
        text = self._text(snapshot)
        if text != self.box.text():
            self.box.setText(text)
            self.box.setCursorPosition(0)
        question = snapshot.dataset, text, state.selected_row
        self.ask(question, read_sentence(*question))
        if self._sentence and self._sentence.dataset is snapshot.dataset:
            self._show(self._sentence, snapshot)

    def forget(self) -> None:
        super().forget()
        self.explanation = self._sentence = self._typed_text = None
        self.state.scene.show_typed_text(None)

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

    def take(self, answer: Sentence) -> None:
        self._sentence = answer
        name = one_line(answer.text, 22) or "(no words)"
        self._typed_text = TypedText(answer.dataset.trainable(), answer.inputs, name)

    def _show(self, sentence: Sentence, snapshot: Snapshot) -> None:
        state, columns = self.state, snapshot.problem.columns
        name = state.scene.choices.sentence_class
        chosen = columns.index(name) if name in columns else None
        self.explanation = why = explain(sentence, snapshot, chosen)
        self.scored.offer({None: "for the top class"} | {own: f"for {own}" for own in columns})
        self.scored.show_value(None if chosen is None else name)
        self.text.show_pieces(why.pieces, *sign_colours(snapshot, why.column))
        self.unknown.show_text(_unknown(why), theme().muted)
        in_sight = min(len(why.probabilities), _CLASSES_IN_SIGHT)
        self.classes.setFixedHeight((1 + in_sight) * self.classes.terms.pitch)
        self.classes.show_sum(*_classes(why, snapshot))
        self.note.setText(_note(snapshot))
        self.tally.show_sum(*_sum_of(why, snapshot))
        # The map already rings a selected text, and a second mark would hide its label.
        selected = state.selected_row
        ringed = (
            selected is not None
            and selected in snapshot.map_layout.rows
            and snapshot.dataset.corpus.texts[selected] == sentence.text
        )
        state.scene.show_typed_text(None if ringed else self._typed_text)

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
        return f"Not in the vocabulary, so adding nothing: {', '.join(sentence.unknown[:40])}"
    if why.units is not None:
        return "The words set the units' values, and the units add up to the score."
    return "A word's tint is what it adds to the score." if sentence.features else ""


def _note(snapshot: Snapshot) -> str:
    problem, loss = snapshot.problem, snapshot.settings.loss
    if problem.output == "softmax":
        notes = ["The probabilities are softmax(z)."]
    elif problem.shares_a_column:
        notes = ["The second probability is σ(z), and the first is the rest."]
    else:
        notes = ["Each probability is its own σ(z), so they need not add up to 100%."]
    if not snapshot.calibrated:
        notes.append(f"Under the {loss} loss they are only squashed scores, and not calibrated.")
    if snapshot.dataset.input_plane and not snapshot.network:
        notes.append("The weights and the bias below are what the two axes come to, word by word.")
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
    for name, own in zip(snapshot.first_columns, amounts.T, strict=True):
        words = (
            f"{one_line(features[inputs.indices[at]], 14)} {number(own[at], 2, signed=True)}"
            for at in largest(np.abs(own), 2).tolist()
        )
        names.append(f"{name}: {', '.join(words)}".rstrip(": "))
    return names


def _sum_of(
    why: Explanation, snapshot: Snapshot
) -> tuple[TableLine, list[TableLine], list[TableLine]]:
    amounts, kind = why.contributions, "feature" if why.units is None else "unit"
    names = why.sentence.features if why.units is None else _unit_names(why.sentence, snapshot)
    colours, sizes = sign_colours(snapshot, why.column), np.abs(amounts)
    shown, longest = largest(sizes, _MOST_FEATURES), float(sizes.max(initial=0)) or 1.0
    terms = [
        TableLine(
            names[at],
            (brief(why.values[at], 5), number(why.weights[at], 4), term(amounts[at])),
            sizes[at] / longest,
            colours[bool(amounts[at] > 0)],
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
        TableLine(f"= The score z for {scored}", (term(why.scores[why.column]),), strong=True),
    ]
    return TableLine(kind.title(), ("value", "× weight", "= contribution")), terms, totals
