"""How scores become probabilities: a text's own scores, or any that the user types or drags."""

import numpy as np

from explorer.arrays import Floats
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.explain.prediction.squashing import LARGEST_SCORE, REFERENCE_SCORES, typed_scores
from explorer.gui.looks.squash.sigmoid_curve import Named, SigmoidPlot
from explorer.gui.looks.squash.softmax_bars import SoftmaxBars
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row, scrolling
from explorer.gui.widgets.inputs import Choices, TextBox
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View
from explorer.wording import one_line

_FUNCTIONS = {"sigmoid": "Sigmoid", "softmax": "Softmax"}
_DEFINITIONS = {
    "sigmoid": "The sigmoid σ turns a score z into a number between 0 and 1.",
    "softmax": "Softmax computes exp(z) for each score z, and divides each result by their sum.",
}
_NO_MODEL = "There is no model yet, so these scores come from the textbook."


class SquashLook(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(
            state, state.player.frame_shown, state.scene.changed, state.selection_changed
        )
        self.scores: Floats = np.zeros(1)
        self.function = Choices(_FUNCTIONS, lambda value: state.scene.set(squash_function=value))
        self.example = button(
            "Example scores",
            self._show_example,
            tip="Show the six scores of the softmax example in Jurafsky and Martin",
        )
        self.put_back = button(
            "Reset",
            lambda: state.scene.set(squash_scores=()),
            tip="Show the model's scores for the text again",
        )
        self.box = TextBox("Scores")
        self.box.chosen.connect(self._typed)
        self.source, self.note = Readout(), label("", "note", wrap=True)
        self.curve, self.bars = SigmoidPlot(), SoftmaxBars()
        self.curve.dragged.connect(self._dragged)
        self.bars.dragged.connect(self._dragged)
        self._scroller = scrolling(self.bars)
        self.setLayout(
            column(
                style.off_slide(row(self.function, None, self.example, self.put_back)),
                self.source,
                (self.curve, 1),
                (self._scroller, 1),
                style.off_slide(row(label("Scores"), (self.box, 1))),
                style.off_slide(self.note),
            )
        )

    def refresh(self) -> None:
        choices, snapshot = self.state.scene.choices, self.state.snapshot
        function = choices.squash_function or (snapshot.problem.output if snapshot else "softmax")
        edited = bool(choices.squash_scores)
        if edited:
            scores, source = (
                np.array(choices.squash_scores),
                "These are your own scores. They do not change the model.",
            )
        elif snapshot:
            scores, source = self._scores_of_text(snapshot)
        else:
            scores, source = np.array(REFERENCE_SCORES), _NO_MODEL
        self.scores = scores
        padded = function == "softmax" and len(scores) == 1
        shown = np.append(0.0, scores) if padded else scores
        picture = self.bars if function == "softmax" else self.curve
        picture.show_scores(shown, _named(snapshot, len(shown)))
        self.function.show_value(function)
        self.curve.setVisible(function == "sigmoid")
        self._scroller.setVisible(function == "softmax")
        self.put_back.setEnabled(edited)
        self.source.show_text(source)
        self.box.show_value("  ".join(f"{round(z, 3) + 0.0:.15g}" for z in scores.tolist()))
        self.note.setText(_note(None if edited else snapshot, function, len(scores)))

    def _scores_of_text(self, snapshot: Snapshot) -> tuple[Floats, str]:
        rows, selected = snapshot.map_layout.rows, self.state.selected_row
        if selected is not None and selected in rows:
            chosen, which = selected, "Selected text"
        elif len(snapshot.batch_rows):
            chosen, which = int(snapshot.batch_rows[0]), "Text of the last step"
        else:
            chosen, which = int(snapshot.problem.training.rows[0]), "First training text"
        text = one_line(snapshot.dataset.corpus.texts[chosen], 200)
        return snapshot.scores[rows.searchsorted(chosen)], f"{which}: “{text}”"

    def _show_example(self) -> None:
        self.state.scene.set(squash_scores=tuple(REFERENCE_SCORES), squash_function="softmax")

    def _typed(self, text: str) -> None:
        with self.state.complaining():
            self.state.scene.set(squash_scores=tuple(typed_scores(text)) if text else ())

    def _dragged(self, index: int, score: float) -> None:
        shown = self.bars.scores if self.function.value == "softmax" else self.curve.scores
        scores = shown.round(3).tolist()
        scores[index : index + 1] = [score]
        self.state.scene.set(squash_scores=tuple(np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE)))


def _named(snapshot: Snapshot | None, count: int) -> Named:
    t = theme()
    if snapshot and count in (len(snapshot.problem.classes), len(snapshot.problem.columns)):
        return [(style.name, t.class_colour(style)) for style in snapshot.dataset.styles[-count:]]
    return [(f"class {index + 1}", t.classes[index % len(t.classes)]) for index in range(count)]


def _note(model: Snapshot | None, function: str, count: int) -> str:
    """`model` is the snapshot that the scores come from, if they come from one."""
    notes = [_DEFINITIONS[function]]
    if function == "softmax" and count == 1:
        notes.append("With one score, the other class gets 0, and softmax equals the sigmoid.")
    elif model and model.problem.output != function:
        notes.append(f"The model uses {model.problem.output}, so these are not its probabilities.")
    elif function == "sigmoid" and count > 1:
        notes.append("It is applied to each score separately, so the results may not add up to 1.")
    if model and not model.calibrated:
        notes.append(
            f"With the {model.settings.loss} loss, these are not calibrated probabilities."
        )
    return " ".join([*notes, hint("Drag a score, or type your own.")])
