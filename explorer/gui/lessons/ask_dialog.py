"""Where a lecturer says what kind of answer a page takes, and gives its key."""

from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from explorer.errors import Refusal
from explorer.explain.answers import read_number
from explorer.explain.step.quantities import TITLES
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row, tick_box
from explorer.gui.widgets.inputs import Dropdown, parsed
from explorer.lessons.asking import Ask, Goal, Key
from explorer.wording import brief

KINDS = {
    "": "No answer",
    "number": "A number",
    "run": "A number from the step",
    "choice": "A choice",
    "text": "Free text",
    "goal": "A goal to reach",
}
_RIGHT, _ARROW = "*", "->"
_HELP = {
    "": "Students only think about the question, and then press Reveal.",
    "number": "Without a tolerance, an answer may differ by one in the last decimal place that "
    f"you type. Write each hint on its own line, like this: 0.4 {_ARROW} You left out the bias.",
    "run": "The app works the number out from the page's step, hides it, and recognises common "
    "slips. The weight is the one that is chosen in “Inside this step”. Use short texts and "
    "two classes, or the number is too much work to find by hand.",
    "choice": f"Write each choice on its own line. Put {_RIGHT} before the right one. A wrong one "
    f"may have a hint, like this: It rises {_ARROW} Look at the sign of the gradient.",
    "text": "You read and mark this answer yourself. It is listed beside the other marks.",
    "goal": "Students change the settings until their model reaches the goal on the validation "
    "set. Leave a box empty if it does not matter.",
}


def kind_of(ask: Ask | None) -> str:
    return "" if ask is None else "run" if ask.quantity else ask.kind


class AskDialog(QDialog):
    def __init__(self, parent: QWidget, ask: Ask | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("The student's answer")
        self.ask = ask
        self.kind = Dropdown("Students answer with", KINDS, self._show_kind)
        self.quantity = Dropdown("Ask for", TITLES)
        self.quantity.setMaximumWidth(theme().px(400))
        self.personal = tick_box("Give each student a different text")
        self.right, self.tolerance, self.points = QLineEdit(), QLineEdit(), QLineEdit("1")
        self.accuracy = QLineEdit(placeholderText="such as 80%")
        self.macro_f1, self.most_weights = QLineEdit(placeholderText="such as 0.7"), QLineEdit()
        self.hints, self.choices = (QPlainTextEdit(tabChangesFocus=True) for _ in range(2))
        self._rows: list[tuple[str, QWidget, tuple[str, ...]]] = [
            ("Students answer with", self.kind, (*KINDS,)),
            ("The right number", self.right, ("number",)),
            ("Tolerance (±)", self.tolerance, ("number",)),
            ("Hints", self.hints, ("number",)),
            ("Ask for", self.quantity, ("run",)),
            ("", self.personal, ("run",)),
            ("Choices", self.choices, ("choice",)),
            ("Lowest accuracy", self.accuracy, ("goal",)),
            ("Lowest macro F1", self.macro_f1, ("goal",)),
            ("Most non-zero weights", self.most_weights, ("goal",)),
            ("Points", self.points, ("number", "run", "choice", "goal")),
        ]
        self._form = QFormLayout()
        for title, widget, _ in self._rows:
            widget.setAccessibleName(title)
            self._form.addRow(title, widget)
        self._help, self.fault = label("", "muted", wrap=True), label("", "warning", wrap=True)
        done = button("OK", self.accept, "primary")
        done.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), done)
        self.setLayout(column(self._form, self._help, None, self.fault, buttons, margin=16))
        self.resize(theme().px(520), theme().px(380))
        if ask:
            self._fill(ask)
        self.kind.show_value(kind_of(ask))
        self._show_kind()

    def accept(self) -> None:
        try:
            ask = self._typed()
        except Refusal as refusal:
            self.fault.setText(str(refusal))
            return
        self.fault.setText(ask.fault() if ask else "")
        if not self.fault.text():
            self.ask = ask
            super().accept()

    def _show_kind(self) -> None:
        for _, widget, kinds in self._rows:
            self._form.setRowVisible(widget, self.kind.value in kinds)
        self._help.setText(_HELP[self.kind.value])
        self.fault.clear()

    def _fill(self, ask: Ask) -> None:
        key, goal = ask.key or Key(), ask.goal or Goal()
        self.quantity.show_value(ask.quantity)
        self.personal.setChecked(ask.personal)
        for box, value in (
            (self.points, ask.points),
            (self.tolerance, key.tolerance),
            (self.accuracy, goal.accuracy),
            (self.macro_f1, goal.macro_f1),
            (self.most_weights, goal.most_weights),
        ):
            box.setText("" if value is None else brief(value, 12))
        lines = {typed: f"{typed} {_ARROW} {hint}" for typed, hint in key.hints.items()}
        if ask.kind == "choice":
            lines[key.right] = f"{_RIGHT} {key.right}"
            self.choices.setPlainText("\n".join(lines.get(one, one) for one in ask.choices))
        else:
            self.right.setText(key.right)
            self.hints.setPlainText("\n".join(lines.values()))

    def _typed(self) -> Ask | None:
        if not (kind := self.kind.value):
            return None
        fields: dict[str, Any] = {}
        if kind == "number":
            tolerance, hints = _number_in(self.tolerance), _lines_of(self.hints)
            key = Key(right=self.right.text().strip(), hints={t: h for t, h in hints if h})
            fields["key"] = key.changed(tolerance=tolerance)
            if not all(hint for _, hint in hints):
                raise Refusal(f"Write each hint as a wrong number, then {_ARROW}, then the hint.")
        elif kind == "run":
            fields = {"quantity": self.quantity.value, "personal": self.personal.isChecked()}
        elif kind == "choice":
            fields = self._typed_choices()
        elif kind == "goal":
            accuracy, weights = _number_in(self.accuracy), self.most_weights.text().strip()
            fields["goal"] = Goal().changed(
                accuracy=accuracy / 100 if accuracy and accuracy > 1 else accuracy,
                macro_f1=_number_in(self.macro_f1),
                most_weights=parsed(weights) if weights else None,
            )
        points = _number_in(self.points)
        ask = Ask(kind="number" if kind == "run" else kind)
        return ask.changed(points=1 if points is None else points, **fields)

    def _typed_choices(self) -> dict[str, Any]:
        choices, right, hints = list[str](), list[str](), dict[str, str]()
        for typed, hint in _lines_of(self.choices):
            # Two stars begin bold words.
            is_right = typed.startswith(_RIGHT) and not typed.startswith(2 * _RIGHT)
            choices.append(typed[is_right:].strip())
            right += choices[-1:] * is_right
            hints |= {choices[-1]: hint} if hint and not is_right else {}
        if len(right) != 1:
            raise Refusal(f"Put {_RIGHT} before exactly one of the choices.")
        return {"choices": tuple(choices), "key": Key(right=right[0], hints=hints)}


def _number_in(box: QLineEdit) -> float | None:
    return read_number(box.text()) if box.text().strip() else None


def _lines_of(box: QPlainTextEdit) -> list[tuple[str, str]]:
    """Each line's answer and hint."""
    parts = (line.partition(_ARROW) for line in box.toPlainText().split("\n") if line.strip())
    return [(answer.strip(), hint.strip()) for answer, _, hint in parts]
