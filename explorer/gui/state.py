"""What the user is working on. Views read it and ask it for changes; nothing else changes it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.dataset import Dataset
from explorer.experiment.lab import Experiment
from explorer.experiment.settings import Settings
from explorer.experiment.snapshot import Snapshot
from explorer.gui.player import Player
from explorer.gui.worker import Worker
from explorer.maps.settings import MapSettings

_LEAVE_NO_GHOST = MapSettings.model_fields.keys() - {"train_on_axes"} | {"epochs"}


class Notice(NamedTuple):
    text: str
    kind: Literal["news", "problem"] = "news"
    details: tuple[str, ...] = ()


class State(QObject):
    opened = Signal()
    """Other texts took the place of the old. The `_changed` signals follow."""
    corpus_changed = Signal()
    settings_changed = Signal()
    selection_changed = Signal()
    saved_changed = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.experiment = Experiment(Corpus(), Settings())
        self.selected_row: int | None = None
        self.selected_feature: str | None = None
        self._saved = self.corpus
        self.worker = Worker(self)
        self.worker.refused.connect(self.complain)
        self.player = Player(self, self.worker, lambda: self.experiment)
        self.player.wants_epochs.connect(self._set_epochs)

    @property
    def corpus(self) -> Corpus:
        return self.experiment.corpus

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def dataset(self) -> Dataset | None:
        """It follows an edit a moment later, so take its texts from `dataset.corpus`."""
        return self.player.dataset

    @property
    def snapshot(self) -> Snapshot | None:
        return self.player.snapshot

    @property
    def unsaved(self) -> bool:
        return self.corpus is not self._saved

    def open(self, experiment: Experiment, point: Fraction = Fraction(0)) -> None:
        self.experiment, self._saved = experiment, experiment.corpus
        self.selected_row = self.selected_feature = None
        self.player.start_over(point)
        self.opened.emit()
        self.corpus_changed.emit()
        self.settings_changed.emit()
        self.selection_changed.emit()
        self.saved_changed.emit()

    def change(self, **changes: Any) -> None:
        """Change settings. A value that cannot be is explained, and the controls spring back."""
        try:
            settings = self.settings.changed(**changes)
        except Refusal as refusal:
            self.complain(str(refusal))
        else:
            if differing := settings.differences(self.settings):
                self.experiment = replace(self.experiment, settings=settings)
                self.player.redo(leave_ghost=not differing <= _LEAVE_NO_GHOST)
        self.settings_changed.emit()

    def edit(self, edit: Callable[[Corpus], Corpus]) -> bool:
        """Apply an edit to the texts or classes. If it is refused, say why and return False."""
        try:
            corpus = edit(self.corpus)
        except Refusal as refusal:
            self.complain(str(refusal))
            return False
        self.experiment = replace(self.experiment, corpus=corpus)
        self.player.redo(leave_ghost=True)
        self.corpus_changed.emit()
        self.saved_changed.emit()
        return True

    def mark_saved(self, corpus: Corpus) -> None:
        self._saved = corpus
        self.saved_changed.emit()

    def select_row(self, row: int | None) -> None:
        if row != self.selected_row:
            self.selected_row = row
            self.selection_changed.emit()

    def select_feature(self, feature: str | None) -> None:
        if feature != self.selected_feature:
            self.selected_feature = feature
            self.selection_changed.emit()

    def tell(self, text: str, details: tuple[str, ...] = ()) -> None:
        self.noticed.emit(Notice(text, "news", details))

    def complain(self, text: str) -> None:
        self.noticed.emit(Notice(text, "problem"))

    def close(self) -> None:
        self.player.stop()
        self.worker.stop()

    def _set_epochs(self, epochs: int) -> None:
        self.change(epochs=epochs)
