"""The user's word lists, and the words whose presence is a feature."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.features.word_lists import asks_presence, presence_of, tidied
from explorer.gui.phrasing import as_tooltip, undo_hint
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, row
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.inputs import TextBox
from explorer.wording import one_line

_PRESENCE_TIP = (
    "Type a word or a punctuation mark and press Enter. This adds a feature that is 1 if a text "
    "contains it, and 0 if not."
)


class ListRow(QWidget):
    edited = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._shown = ("", "")
        self.name = TextBox("Name of the list")
        self.name.chosen.connect(self._renamed)
        self.remove = button("×", role="quiet", tip="Remove this list")
        self.remove.setFixedWidth(theme().px(28))
        self.words = QPlainTextEdit(placeholderText="Type the words, separated by spaces.")
        self.words.setAccessibleName("Words of the list")
        self.words.setTabChangesFocus(True)
        self.words.setFixedHeight(theme().px(66))
        self.words.textChanged.connect(self._typed)
        self.setLayout(column(row((self.name, 1), self.remove, spacing=2), self.words, spacing=2))
        # Tab leads from the name to the words. On the button, a typed space would remove the list.
        self.setTabOrder(self.name, self.words)
        self.setTabOrder(self.words, self.remove)

    def show_list(self, name: str, words: str) -> None:
        self._shown = (name, words)
        self.name.show_value(name)
        # What is being typed is left alone if it comes to the same words.
        if tidied([(name, self.words.toPlainText())]) != (self._shown,):
            self.words.blockSignals(True)
            self.words.setPlainText(words)
            self.words.blockSignals(False)
        self.words.setVisible(self.words.hasFocus() or self._shown != presence_of(words))

    def _renamed(self, name: str) -> None:
        words = self._shown[1]
        if self._shown == presence_of(words) and asks_presence(name):
            words = name.partition(" ")[2]
        self.edited.emit(name, words)

    def _typed(self) -> None:
        self.edited.emit(self._shown[0], self.words.toPlainText())


class ListEditor(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "word_lists")
        self.rows: list[ListRow] = []
        self._rows = column(spacing=6)
        self.has = TextBox("Has a word or mark…")
        self.has.chosen.connect(self._add_presence)
        adding = row(button("Add a list", self._add_list), (self.has, 1), spacing=4)
        self.has.setPlaceholderText("Has a word…")
        self.has.setToolTip(as_tooltip(_PRESENCE_TIP))
        self.setLayout(column(self._rows, adding, spacing=6))

    def refresh(self) -> None:
        lists = self.value
        while len(self.rows) < len(lists):
            place, new = len(self.rows), ListRow()
            new.edited.connect(partial(self._replace, place))
            new.remove.clicked.connect(partial(self._remove, place))
            self.rows.append(new)
            self._rows.addWidget(new)
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(lists))
            if place < len(lists):
                each.show_list(*lists[place])

    def _choose(self, lists: Sequence[tuple[str, str]]) -> None:
        try:
            self.choose(tidied(lists))
        except ValueError as fault:
            self.state.complain(f"{fault}.")
            self.invalidate()

    def _replace(self, place: int, name: str, words: str) -> None:
        if place < len(self.value):
            self._choose([*self.value[:place], (name, words), *self.value[place + 1 :]])

    def _add_list(self) -> None:
        names = (f"list {number}" for number in count(1))
        self._choose([*self.value, (next(n for n in names if n not in dict(self.value)), "")])
        name = self.rows[len(self.value) - 1].name
        name.setFocus()
        name.selectAll()

    def _add_presence(self, typed: str) -> None:
        self.has.clear()
        words = tidied([("typed", typed)])[0][1].split()
        new = dict(map(presence_of, words)).items()
        self._choose([*self.value, *(each for each in new if each[0] not in dict(self.value))])

    def _remove(self, place: int, _checked: bool = False) -> None:
        # A name that is half typed must not land on the list that moves up.
        self.rows[place].name.clearFocus()
        gone = self.value[place]
        self._choose([*self.value[:place], *self.value[place + 1 :]])
        self.state.tell(f"Removed “{one_line(gone[0], 40)}”. {undo_hint()}")
