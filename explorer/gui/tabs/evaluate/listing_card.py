"""The most confident mistakes, or the texts of one cell of the matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.arrays import Indices
from explorer.explain.evaluation import Cell, Evaluation
from explorer.export.cells import Cells
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard, styles_of
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, label
from explorer.gui.widgets.painted import RIGHT, write
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table_view import ROOT, Index, Role, TableView
from explorer.wording import counted, number, one_line


class ListingModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.evaluation: Evaluation | None = None
        self.texts: Indices = np.zeros(0, np.intp)
        """Places in the evaluation's arrays."""
        self.long_names = False
        """Whether the true and the predicted class need a line each."""

    @property
    def rows(self) -> Indices:
        return self.evaluation.rows[self.texts] if self.evaluation else self.texts

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.texts)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not self.evaluation:
            return None
        row = self.evaluation.rows[self.texts[index.row()]]
        text = self.evaluation.trained.dataset.corpus.texts[row]
        if role == Role.ToolTipRole:
            return as_tooltip(f"{one_line(text, 1000)}\n{' '.join(self.verdict(index.row()))}")
        return one_line(text) if role == Role.DisplayRole else None

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        found = self.evaluation
        if not found:
            return []
        texts, names = found.trained.dataset.corpus.texts, found.names
        lines: Cells = [
            [
                texts[found.rows[at]],
                names[found.actual[at]],
                names[found.predicted[at]],
                number(found.probability(at)),
            ]
            for at in (self.texts[list(rows)] if rows else self.texts)
        ]
        return [["text", "true", "predicted", "p"], *lines]

    def verdict(self, place: int) -> tuple[str, str]:
        evaluation, text = self.evaluation, self.texts[place]
        assert evaluation is not None
        actual, predicted = (
            one_line(evaluation.names[side[text]], 60)
            for side in (evaluation.actual, evaluation.predicted)
        )
        return f"True: {actual}.", f"Predicted: {predicted}."


class EntryPainter(QStyledItemDelegate):
    """Two lines of the text, above its true and predicted class."""

    def __init__(self, model: ListingModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, evaluation, box = theme(), self._model.evaluation, QRectF(option.rect)
        if evaluation is None:
            return
        text, line = self._model.texts[index.row()], t.px(17)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(t.accent_wash))
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), QColor(t.line))
        box.adjust(t.px(4), t.px(5), -t.px(6), -t.px(5))
        words, small = _two_lines(index.data(), box.width(), option), t.font("small")
        place = QRectF(box.left(), box.top() + line / 2 * (2 - len(words)), box.width(), line)
        for some in words:
            write(painter, place, some, t.ink)
            place.translate(0, line)
        mark = Mark(styles_of(evaluation)[evaluation.actual[text]])
        paint_mark(painter, QPointF(box.left() + t.px(5), place.center().y()), t.px(4), mark)
        place.setLeft(box.left() + t.px(15))
        actual, answer = self._model.verdict(index.row())
        if self._model.long_names:
            write(painter, place, actual, t.muted, small)
            place.translate(0, line)
        else:
            answer = f"{actual} {answer}"
        write(painter, place.adjusted(0, 0, -t.px(62), 0), answer, t.muted, small)
        write(painter, place, f"p = {number(evaluation.probability(text))}", t.muted, small, RIGHT)


def _two_lines(text: str, width: float, option: QStyleOptionViewItem) -> list[str]:
    """The text as one line if it fits, or else as the part that fits and the rest."""
    fitted = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))
    if fitted == text:
        return [text]
    end = fitted.rfind(" ") + 1 or len(fitted) - 1
    return [text[:end], text[end:]]


def _note(evaluation: Evaluation, cell: Cell | None, amount: int) -> str:
    names = [one_line(name, 40) for name in evaluation.names]
    texts, mistakes = counted(amount, "text"), counted(amount, "mistake")
    if cell:
        actual, predicted = names[cell[0]], names[cell[1]]
        listed = f"The model predicts “{predicted}” for {texts} whose true class is “{actual}”."
    elif evaluation.trained.problem.multi_label:
        listed = f"The model makes {mistakes} on the label “{names[1]}”."
    else:
        listed = f"The model makes {mistakes}."
    if not amount:
        return listed
    if evaluation.trained.calibrated:
        return f"{listed} p is the probability that it gives to its prediction."
    return f"{listed} p is its score converted to the range 0 to 1, and is not a real probability."


class ListingCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.selection_changed)
        self._listed: object = None
        self.model = ListingModel()
        self.table = table = TableView("Texts listed", self.model)
        table.setItemDelegate(EntryPainter(self.model))
        table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        table.horizontalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        table.selectionModel().selectionChanged.connect(self._chosen)
        self.back = button("Show all mistakes", lambda: state.scene.set(evaluate_cell=None), "link")
        self.note = label("", "note", wrap=True)
        self.fill_body(
            "mistakes", "Most confident mistakes", [None, self.back], self.note, (table, 1)
        )

    def present(self, evaluation: Evaluation) -> None:
        cell, model, bar = self.chosen_cell(evaluation), self.model, self.table.verticalScrollBar()
        if evaluation is not model.evaluation or cell != self._listed:
            scrolled = bar.value() if cell == self._listed else 0
            model.beginResetModel()
            model.evaluation, model.texts, self._listed = evaluation, evaluation.listing(cell), cell
            model.long_names = self.panel_style.compact or max(map(len, evaluation.names)) > 10
            model.endResetModel()
            height = theme().px(79 if model.long_names else 62)
            self.table.verticalHeader().setDefaultSectionSize(height)
            bar.setValue(scrolled)
        self.title.setText("Texts in this cell" if cell else "Most confident mistakes")
        self.back.setVisible(cell is not None)
        self.note.setText(_note(evaluation, cell, len(model.texts)))
        places = np.flatnonzero(model.rows == self.state.selected_row)
        if not len(places):
            self.table.clearSelection()
        elif not self.table.selectionModel().isRowSelected(int(places[0])):
            self.table.setCurrentIndex(model.index(int(places[0])))

    def _chosen(self) -> None:
        if indexes := self.table.selectionModel().selectedIndexes():
            self.state.select_row(int(self.model.rows[indexes[0].row()]))
