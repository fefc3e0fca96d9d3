"""Matching the test texts' classes with the training texts'."""

from functools import partial

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from explorer.corpus.class_matching import ClassSets, guesses, match_classes
from explorer.gui.phrasing import undo_hint
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.inputs import Dropdown
from explorer.wording import counted, one_line

_MOST_ROWS = 100


class MatchDialog(QDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self._state, t = state, theme()
        self.setWindowTitle("Match the test classes")
        sets = ClassSets.of(state.corpus)
        sets = sets._replace(test=(*sets.unknown[:_MOST_ROWS], *set(sets.test) & set(sets.known)))
        self._matches: dict[str, str | None] = {**guesses(sets)}
        self.choices: dict[str, Dropdown] = {}
        form = QFormLayout(verticalSpacing=t.px(8), horizontalSpacing=t.px(16))
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(
            label("Class in the test set", "muted"), label("Class in the training set", "muted")
        )
        for name in sets.unknown:
            choice = self.choices[name] = Dropdown(f"The class that {one_line(name, 30)} means")
            choice.offer({None: "No match", **{known: known for known in sets.known}})
            choice.show_value(self._matches.get(name))
            choice.chosen.connect(partial(self._matches.__setitem__, name))
            size = counted(state.corpus.class_sizes[name], "text")
            form.addRow(label(f"{one_line(name, 30)} ({size})"), choice)
        about = "A test text whose class has no match counts as a mistake."
        match = button("Match", self.accept, "primary")
        match.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), match)
        self.setLayout(
            column(
                (scrolling(holder(form)), 1), label(about, "note", wrap=True), buttons, margin=16
            )
        )
        self.resize(t.px(420), t.px(130 + 38 * min(len(self.choices), 9)))
        self.accepted.connect(self._match)
        self.finished.connect(self.deleteLater)

    def _match(self) -> None:
        matches = {name: known for name, known in self._matches.items() if known is not None}
        if matches and self._state.edit(partial(match_classes, matches=matches)):
            self._state.tell(f"Matched {counted(len(matches), 'class', 'classes')}. {undo_hint()}")
