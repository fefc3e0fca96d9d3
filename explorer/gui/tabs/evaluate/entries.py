"""A list of texts, each with its label, a prediction and a figure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.arrays import Indices
from explorer.corpus.corpus import LabelClass
from explorer.export.cells import Cells
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.labelling import typed
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import RIGHT, width_of, write
from explorer.gui.widgets.table_view import Index, Role, TableView
from explorer.wording import one_line


class ListEntry(NamedTuple):
    text: str
    style: LabelClass | None
    label: str
    prediction: str
    figure: str
    remark: str = ""


class EntryModel(QAbstractListModel):
    long_names = False
    """Whether the label and the prediction need a line each."""
    has_remarks = False
    """Whether every entry has a line for a remark."""

    @property
    def rows(self) -> Indices:
        """The corpus's row for each place in the list."""
        raise NotImplementedError

    def entry(self, place: int) -> ListEntry:
        raise NotImplementedError

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        raise NotImplementedError

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole:
            entry = self.entry(index.row())
            return as_tooltip(f"{one_line(entry.text, 1000)}\n{entry.label} {entry.prediction}")
        return one_line(self.entry(index.row()).text) if role == Role.DisplayRole else None


class _EntryPainter(QStyledItemDelegate):
    """Two lines of the text, above its label and the prediction."""

    def __init__(self, model: EntryModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, entry, box = theme(), self._model.entry(index.row()), QRectF(option.rect)
        line = t.px(17)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(t.accent_wash))
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), QColor(t.line))
        box.adjust(t.px(4), t.px(5), -t.px(6), -t.px(5))
        words, small = _two_lines(index.data(), box.width(), option), t.font("small")
        place = QRectF(box.left(), box.top() + line / 2 * (2 - len(words)), box.width(), line)
        for some in words:
            write(painter, place, some, t.ink)
            place.translate(0, line)
        centre = QPointF(box.left() + t.px(5), place.center().y())
        paint_mark(painter, centre, t.px(4), Mark(entry.style))
        place.setLeft(box.left() + t.px(15))
        answer = entry.prediction
        if self._model.long_names:
            write(painter, place, entry.label, t.muted, small)
            place.translate(0, line)
        else:
            answer = f"{entry.label} {answer}"
        room = place.adjusted(0, 0, -width_of(entry.figure, small) - t.px(6), 0)
        write(painter, room, answer, t.muted, small)
        write(painter, place, entry.figure, t.muted, small, RIGHT)
        if entry.remark:
            write(painter, place.translated(0, line), entry.remark, t.accent, small)


def _two_lines(text: str, width: float, option: QStyleOptionViewItem) -> list[str]:
    """The text as one line if it fits, or else as the part that fits and the rest."""
    fitted = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))
    if fitted == text:
        return [text]
    end = fitted.rfind(" ") + 1 or len(fitted) - 1
    return [text[:end], text[end:]]


class EntryList(TableView):
    """Its selection is the window's selected text."""

    def __init__(self, name: str, entries: EntryModel, state: State) -> None:
        super().__init__(name, entries)
        self._entries, self._state = entries, state
        self._followed: int | None = None
        self.setItemDelegate(_EntryPainter(entries))
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._chosen)

    def follow_state(self) -> None:
        entries, selected = self._entries, self._state.selected_row
        height = 62 + 17 * (entries.long_names + entries.has_remarks)
        self.verticalHeader().setDefaultSectionSize(theme().px(height))
        self.viewport().update()
        places = np.flatnonzero(entries.rows == selected)
        if not len(places):
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(int(places[0])):
            # A list that was only filled again stays where the user has scrolled it.
            self.setAutoScroll(selected != self._followed)
            self.setCurrentIndex(entries.index(int(places[0])))
            self.setAutoScroll(True)
        self._followed = selected if len(places) else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if typed(event):
            event.ignore()  # A number gives a label, and Space plays. Qt would search for them.
        else:
            super().keyPressEvent(event)

    def _chosen(self) -> None:
        if indexes := self.selectionModel().selectedIndexes():
            self._state.select_row(int(self._entries.rows[indexes[0].row()]))
