"""What the reader of the figures must know about the held-out texts."""

from PySide6.QtWidgets import QFrame, QWidget

from explorer.experiment.checks import held_out_notes
from explorer.experiment.dataset import Dataset
from explorer.gui.files.class_matching import MatchDialog
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, label, row


class Cautions(QFrame):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.setProperty("role", "alert")
        self.text = label("", "warning", wrap=True)
        self.match = button("Match classes…", lambda: MatchDialog(parent, state).open(), "link")
        layout = row((self.text, 1), self.match)
        layout.setContentsMargins(12, 5, 10, 5)
        self.setLayout(layout)
        self._dataset: Dataset | None = None
        self.hide()

    def show_dataset(self, dataset: Dataset | None) -> None:
        if dataset is not self._dataset:
            self._dataset = dataset
            notes = held_out_notes(dataset) if dataset and dataset.problem else []
            self.text.setText(" ".join(notes))
            self.match.setVisible(bool(dataset and dataset.unknown_test_classes))
            self.setVisible(bool(notes))
