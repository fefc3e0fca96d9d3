"""A box for naming a feature, which completes what is typed."""

from collections.abc import Sequence
from itertools import islice

from PySide6.QtCore import QStringListModel, Signal
from PySide6.QtWidgets import QCompleter

from explorer.experiment.dataset import Dataset
from explorer.explain.weights.choosing import BIAS
from explorer.features.tokens import typed_term
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.inputs import TextBox, Value
from explorer.wording import one_line
from explorer.work import in_one_go

_MOST_OFFERS = 30


class WordBox(TextBox):
    """Hands on only names that exist, and explains any other."""

    named = Signal(object)
    """A feature, `BIAS`, or None for an emptied box."""

    def __init__(self, state: State, name: str) -> None:
        """It takes what the model has a weight for."""
        super().__init__(name)
        self._state, self._offers = state, QStringListModel(self)
        self._shown: Value | None = None
        self.offers = QCompleter(self._offers, self)
        self.offers.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.offers.setWidget(self)
        if popup := self.offers.popup():
            popup.setStyleSheet(f"QListView {{ border: 1px solid {theme().faint}; }}")
        self.offers.highlighted.connect(self._take)
        self.offers.activated.connect(self._pick)
        self.textEdited.connect(self._search)
        self.chosen.connect(self._check)

    def show_value(self, value: Value | None) -> None:
        self._shown = value
        super().show_value(value)

    def _names(self, dataset: Dataset) -> Sequence[str]:
        if dataset.problem:
            return [BIAS, *dataset.problem.features]
        return dataset.vocabulary.features

    def _check(self, typed: str) -> None:
        self.show_value(self._shown)
        if (dataset := self._state.dataset) is None:
            return
        names, term = self._names(dataset), typed_term(typed, dataset.vocabulary.settings)
        spellings = (typed, f"[{typed}]", term, f"({typed.lower()})")
        name = next((each for each in spellings if each in names), None)
        if name or not typed:
            self.named.emit(name)
        elif plane := dataset.input_plane:
            self._state.complain(
                f"“{one_line(typed, 60)}” has no weight, because the model uses only two features. "
                f"Pick {' or '.join(plane.names)}."
            )
        else:
            self._state.complain(
                f"“{one_line(typed, 60)}” is not in the vocabulary. "
                "Type its first letters to see similar words that are."
            )

    def _search(self, typed: str) -> None:
        if dataset := self._state.dataset:
            work = in_one_go(
                lambda: _starting_with(typed, self._names(dataset)), "Looking for words"
            )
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


def _starting_with(typed: str, names: Sequence[str]) -> list[str]:
    """The brackets around the bias or a designed feature need not be typed."""
    start = typed.lstrip().casefold()
    found = (
        name
        for name in names
        if (folded := name.casefold()).startswith(start) or folded.lstrip("[{(").startswith(start)
    )
    return list(islice(found, _MOST_OFFERS))
