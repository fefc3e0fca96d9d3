"""The most confident mistakes, or the texts of one cell of the matrix."""

import numpy as np
from PySide6.QtWidgets import (
    QHeaderView,
    QTableView,
)

from explorer.engine.losses import calibrated
from explorer.gui.evaluate.card import CELL, EvaluationCard, has_long_names
from explorer.gui.evaluate.listing import EntryPainter, ListingModel
from explorer.gui.phrasing import counted, one_line
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, label
from explorer.insight.evaluation import Evaluation


class ListingCard(EvaluationCard):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.scene.changed, state.selection_changed)
        self._listed: object = None
        self.table = table = QTableView(showGrid=False)
        self.model = ListingModel(table)
        table.setModel(self.model)
        table.setItemDelegate(EntryPainter(table, self.model))
        table.setAccessibleName("Texts listed")
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.horizontalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        table.selectionModel().selectionChanged.connect(self._chosen)
        self.back = button("All mistakes", lambda: state.scene.set(CELL, None), "link")
        self.note = label("", "note", wrap=True)
        self.fill("Most confident mistakes", [None, self.back], self.note, (table, 1))

    def present(self, evaluation: Evaluation) -> None:
        cell, model, bar = self.chosen_cell(evaluation), self.model, self.table.verticalScrollBar()
        if evaluation is not model.evaluation or cell != self._listed:
            scrolled = bar.value() if cell == self._listed else 0
            model.beginResetModel()
            model.evaluation, model.texts, self._listed = evaluation, evaluation.listing(cell), cell
            model.long_names = has_long_names(evaluation.names)
            model.endResetModel()
            height = theme().px(79 if model.long_names else 62)
            self.table.verticalHeader().setDefaultSectionSize(height)
            bar.setValue(scrolled)
        self.title.setText("Texts of the cell" if cell else "Most confident mistakes")
        self.back.setVisible(cell is not None)
        amount, names = len(model.texts), [one_line(name, 40) for name in evaluation.names]
        if cell:
            note = f"{counted(amount, 'text')}: “{names[cell[0]]}”, predicted “{names[cell[1]]}”."
        else:
            about = f" about “{names[1]}”" if evaluation.snapshot.problem.multi_label else ""
            note = f"{counted(amount, 'mistake')}{about}."
        snapshot = evaluation.snapshot
        if amount and calibrated(snapshot.settings.loss, len(snapshot.problem.classes)):
            note += " p is the probability of the answer given."
        elif amount:
            note += " Under this loss, p is a squashed score, not a calibrated probability."
        self.note.setText(note)
        places = np.flatnonzero(model.rows == self.state.selected_row)
        if not len(places):
            self.table.clearSelection()
        elif not self.table.selectionModel().isRowSelected(int(places[0])):
            self.table.setCurrentIndex(model.index(int(places[0])))

    def _chosen(self) -> None:
        if indexes := self.table.selectionModel().selectedIndexes():
            self.state.select_row(int(self.model.rows[indexes[0].row()]))
