"""A box for naming one of the model's weights."""

import unicodedata

from PySide6.QtCore import Signal

from explorer.gui.phrasing import one_line
from explorer.gui.state import State
from explorer.gui.widgets.word_box import WordBox
from explorer.insight.one_weight import BIAS


class WeightBox(WordBox):
    """Hands on only names that the model has, and explains any other."""

    named = Signal(object)
    """A feature, `BIAS`, or None for an emptied box."""

    def __init__(self, state: State, name: str) -> None:
        super().__init__(state)
        self.setPlaceholderText(name)
        self.setAccessibleName(name)
        self.chosen.connect(self._check)

    def _check(self, typed: str) -> None:
        snapshot = self._state.snapshot
        names = [BIAS, *snapshot.problem.features] if snapshot else []
        plain = unicodedata.normalize("NFC", typed).lower().replace("’", "'")
        name = next((each for each in (typed, plain, f"({plain})") if each in names), None)
        if typed and name is None:
            self._state.complain(
                f"The model has no weight for “{one_line(typed, 40)}”. "
                "Type the first letters, and pick from the list."
            )
        else:
            self.named.emit(name)
