"""The user's named regular expressions."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from PySide6.QtWidgets import QWidget

from explorer.features.patterns import checked
from explorer.gui.phrasing import undo_hint
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.inputs import TextBox
from explorer.wording import one_line


class ExpressionBox(TextBox):
    def typed(self) -> str:
        """A space at either end is part of a regular expression."""
        return self.text()


class PatternRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name = TextBox("Name of the pattern")
        self.expression = ExpressionBox("Regular expression")
        self.remove = button("×", role="quiet", tip="Remove this pattern")
        self.remove.setFixedWidth(theme().px(28))
        heading = row((self.name, 1), self.remove, spacing=2)
        self.setLayout(column(heading, self.expression, spacing=2))
        self.setTabOrder(self.name, self.expression)
        self.setTabOrder(self.expression, self.remove)


class PatternEditor(Control):
    """A pattern is used when Enter is pressed, because a half-typed one is seldom valid."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "pattern")
        self.rows: list[PatternRow] = []
        self._rows = column(spacing=6)
        self.new = ExpressionBox("Add a pattern")
        self.new.setPlaceholderText("Add one, such as [0-9]+")
        self.new.chosen.connect(self._add)
        self.fault = label("", "note", wrap=True)
        self.fault.hide()
        title = label("Regular expressions", "muted")
        self.setLayout(column(title, self._rows, self.new, self.fault, spacing=6))

    def refresh(self) -> None:
        patterns = self.value
        self.fault.hide()
        while len(self.rows) < len(patterns):
            place, new = len(self.rows), PatternRow()
            new.name.chosen.connect(partial(self._rename, place))
            new.expression.chosen.connect(partial(self._rewrite, place))
            new.remove.clicked.connect(partial(self._remove, place))
            self.rows.append(new)
            self._rows.addWidget(new)
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(patterns))
        for each, (name, expression) in zip(self.rows, patterns, strict=False):
            each.name.show_value(name)
            each.expression.show_value(expression)

    def _choose(self, patterns: Sequence[tuple[str, str]]) -> bool:
        """What cannot be used stays in its box, so that it can be corrected."""
        try:
            patterns = checked(patterns)
        except ValueError as fault:
            self.fault.setText(f"{fault}.")
            self.fault.show()
            return False
        self.fault.hide()
        self.choose(patterns)
        return True

    def _add(self, expression: str) -> None:
        taken, first = dict(self.value), one_line(expression, 30)
        names = (first if number == 1 else f"{first} {number}" for number in count(1))
        name = next(name for name in names if name and name not in taken)
        if not expression:
            self.fault.hide()
        elif self._choose([*self.value, (name, expression)]):
            self.new.clear()

    def _rename(self, place: int, name: str) -> None:
        if place < len(self.value):
            self._replace(place, (name, self.value[place][1]))

    def _rewrite(self, place: int, expression: str) -> None:
        if place < len(self.value):
            self._replace(place, (self.value[place][0], expression))

    def _replace(self, place: int, *patterns: tuple[str, str]) -> None:
        self._choose([*self.value[:place], *patterns, *self.value[place + 1 :]])

    def _remove(self, place: int, _checked: bool = False) -> None:
        # What is half typed must not land on the pattern that moves up.
        self.rows[place].name.clearFocus()
        self.rows[place].expression.clearFocus()
        name = self.value[place][0]
        self._replace(place)
        self.state.tell(f"Removed “{one_line(name, 40)}”. {undo_hint()}")
