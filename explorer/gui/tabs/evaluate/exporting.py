"""Saving the model of this step, and its predictions for a file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.experiment.model import Model
from explorer.gui.phrasing import counted, naming_controls
from explorer.gui.state.opened_files import Inputs
from explorer.gui.state.state import State
from explorer.gui.widgets.dialogs import ask_where, ask_which
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions, or_doubt
from explorer.work import in_one_go

if TYPE_CHECKING:
    from explorer.reading.reading import Reading


class Exporting(QObject):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self._parent, self._state = parent, state

    def save_model(self) -> None:
        model, when = self._model()
        name = f"{self._state.corpus.name} model"
        if path := ask_where(self._parent, "Save the model", name, {".json": "Model"}):
            saving = in_one_go(partial(model.save, path), "Saving the model")
            self._state.write(saving, f"Saved {path.name}, {when}.")

    def predict(self) -> None:
        from explorer.export.predictions import read_texts

        model, when = self._model()
        if paths := ask_which(self._parent, "Predict the texts of a file"):
            Inputs.of(self._parent).add(paths)
            was_read = partial(self._was_read, model, when, paths)
            reading = or_doubt(read_texts(paths, ReadOptions()))
            self._state.worker.submit("read to predict", reading, was_read)

    def _model(self) -> tuple[Model, str]:
        """The model on screen, and words that say which it is."""
        state, snapshot = self._state, self._state.snapshot
        assert snapshot is not None
        state.player.pause()
        model = Model.of(snapshot.dataset, snapshot.weights, snapshot.bias)
        moved = state.scene.choices.evaluate_threshold != 0.5 and (
            model.multi_label or len(model.classes) == 2
        )
        threshold = ", at its own threshold of 0.5" if moved else ""
        return model, f"the model of step {snapshot.step:,}{threshold}"

    def _was_read(
        self, model: Model, when: str, paths: Sequence[Path], reading: "Reading | AmbiguousFile"
    ) -> None:
        from explorer.export.predictions import write_predictions
        from explorer.gui.files.preview import PreviewDialog

        if isinstance(reading, AmbiguousFile):
            options = ReadOptions(label_column=NO_COLUMN)
            dialog = PreviewDialog(self._parent, self._state, paths, options, (), str(reading))
            dialog.ask(partial(self._was_read, model, when, paths))
            return
        name = f"{paths[0].stem} predictions"
        path = ask_where(self._parent, "Export the predictions", name, {".csv": "CSV"})
        if not path:
            return
        texts, notes = reading.corpus.texts, tuple(map(naming_controls, reading.notes))
        news = f"Wrote {counted(len(texts), 'prediction')} to {path.name}, by {when}."
        work = write_predictions(model, texts, path, reading.corpus.columns)
        self._state.write(work, news, notes)
