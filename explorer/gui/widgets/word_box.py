"""A box that completes the name of a feature."""

from collections.abc import Sequence
from itertools import chain, islice

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QCompleter

from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.inputs import TextBox
from explorer.insight.one_weight import BIAS
from explorer.work import in_one_go

_MOST_OFFERS = 30


class WordBox(TextBox):
    def __init__(self, state: State) -> None:
        super().__init__("Type a word, or “bias”")
        self._state, self._offers = state, QStringListModel(self)
        self.offers = QCompleter(self._offers, self)
        self.offers.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.offers.setWidget(self)
        if popup := self.offers.popup():
            popup.setStyleSheet(f"QListView {{ border: 1px solid {theme().faint}; }}")
        self.offers.highlighted.connect(self._take)
        self.offers.activated.connect(self._pick)
        self.textEdited.connect(self._search)

    def typed(self) -> str:
        name, snapshot = self.text().strip(), self._state.snapshot
        features = snapshot.problem.features if snapshot else ()
        return f"[{name}]" if name not in features and f"[{name}]" in features else name

    def _search(self, typed: str) -> None:
        if snapshot := self._state.snapshot:
            features = snapshot.problem.features
            work = in_one_go(lambda: _starting_with(typed, features), "Looking for words")
            self._state.worker.submit("complete a word", work, self._offer, quiet=True)

    def _offer(self, names: list[str]) -> None:
        if self.hasFocus() and self.isModified():
            self._offers.setStringList(names)
            self.offers.complete()

    def _take(self, name: str) -> None:
        self.setText(name)
        self.setModified(True)

    def _pick(self, name: str) -> None:
        self.setText(name)
        self.clearFocus()
        self.chosen.emit(name)


def _starts(feature: str, length: int) -> tuple[str, str]:
    """A designed feature's name is in brackets, which need not be typed."""
    name = feature.casefold()
    return name[:length], name.lstrip("[{")[:length]


def _starting_with(typed: str, features: Sequence[str]) -> list[str]:
    start = typed.lstrip().casefold()
    bias = [BIAS] if "bias".startswith(start.strip("()")) else []
    found = (feature for feature in features if start in _starts(feature, len(start)))
    return list(islice(chain(bias, found), _MOST_OFFERS))
