"""Opening and exporting texts, without ever dropping labels unasked."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from explorer.corpus.corpus import Corpus
from explorer.corpus.options import ReadOptions
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.lab import Experiment
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.gui.phrasing import counted
from explorer.gui.state import State

if TYPE_CHECKING:
    from explorer.corpus.reading import Reading


class Files(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state

    def start_empty(self) -> None:
        if self.may_discard():
            self._state.open(Experiment(Corpus(), Settings()))

    def open_sample(self, name: str) -> None:
        if self.may_discard():
            self._state.worker.drop("open")
            self._state.open(Experiment(*Sample.named(name).load()))

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open texts")
        if names:
            self.open_paths([Path(name) for name in names])

    def open_paths(
        self,
        paths: Sequence[Path],
        options: ReadOptions | None = None,
        test: Sequence[Path] = (),
        settings: Settings | None = None,
        *,
        play: bool = False,
    ) -> None:
        from explorer.corpus.reading import read

        work = read(paths, options or ReadOptions(), test)
        opened = partial(self._opened, settings or Settings(), play)
        self._state.worker.submit("open", work, opened, self._not_opened)

    def export(self) -> bool:
        """Ask where, and write the texts with their labels. Returns whether they were written."""
        from explorer.corpus.writing import write_csv

        corpus = self._state.corpus
        dialog = QFileDialog(self._window, "Export texts and labels", "", "CSV (*.csv)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        if not dialog.exec():
            return False
        path = Path(dialog.selectedFiles()[0])
        try:
            write_csv(corpus, path)
        except Refusal as refusal:
            self._state.complain(str(refusal))
            return False
        self._state.mark_saved(self._state.version, None)
        self._state.tell(f"Exported {counted(len(corpus), 'text')} to {path.name}.")
        return True

    def may_discard(self) -> bool:
        """Whether the open texts may go: they are saved, or the user says so."""
        if not self._state.unsaved:
            return True
        choice = QMessageBox.StandardButton
        box = QMessageBox(self._window)
        box.setWindowTitle("Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText("Your changes to the texts and labels are not saved.")
        box.setStandardButtons(choice.Save | choice.Discard | choice.Cancel)
        answer = box.exec()
        return self.export() if answer == choice.Save else answer == choice.Discard

    def _opened(self, settings: Settings, play: bool, reading: "Reading") -> None:
        # Asked only now, so that labels made while the file was being read are covered too.
        if not self.may_discard():
            return
        corpus = reading.corpus
        self._state.open(Experiment(corpus, settings))
        classes = counted(len(corpus.classes), "class", "classes")
        self._state.tell(f"Read {counted(len(corpus), 'text')} and {classes}.", reading.notes)
        if play:
            self._state.player.play()

    def _not_opened(self, reason: str) -> None:
        if not len(self._state.corpus) and not self._state.unsaved:
            self.open_sample(samples.DEFAULT)
        self._state.complain(reason)
