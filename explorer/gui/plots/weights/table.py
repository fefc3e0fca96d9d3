"""Words by classes: a table of weights to read, sort, copy, type over and paste into."""

from functools import partial
from typing import Literal

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QEvent, QItemSelectionModel
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from explorer.arrays import Indices
from explorer.engine.plan import SetWeight
from explorer.errors import Refusal
from explorer.experiment.snapshot import Snapshot
from explorer.export.cells import Cells
from explorer.gui.plots.weights.table_model import WeightModel, read_weights
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import ENTER_KEYS
from explorer.gui.widgets.painted import RIGHT, width_of, write_message
from explorer.gui.widgets.table_view import MOST_CELLS, Index, TableView, check_size, copy_cells
from explorer.wording import counted, figure, one_line

_COPY_WITH_NAMES = QKeySequence("Ctrl+Shift+C")


class _WeightEditor(QStyledItemDelegate):
    def __init__(self, table: "WeightTable", state: State) -> None:
        super().__init__(table)
        self._player = state.player

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        self._player.pause()
        editor = QLineEdit(parent, alignment=RIGHT)
        editor.setStyleSheet("padding: 0; border-radius: 0")
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Looking into a cell is not a change."""
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())


class WeightTable(TableView):
    """The words are its row headings, so that they stay in sight beside any number of classes."""

    def __init__(self, state: State, name: str) -> None:
        self.cells = WeightModel()
        super().__init__(name, self.cells)
        t, self._state = theme(), state
        self.setItemDelegate(_WeightEditor(self, state))
        self.setStyleSheet(
            f"QHeaderView {{ background: {t.card}; }}"
            f"QTableCornerButton::section {{ background: {t.card}; border: none; }}"
            f"QHeaderView::section:vertical {{ color: {t.ink}; border: none; padding: 0 2px;"
            f" font-size: {t.font().pixelSize()}px; }}"
            f"QTableView::item:selected {{ background: {t.accent}; color: {t.on_accent}; }}"
        )
        for header in (self.verticalHeader(), self.horizontalHeader()):
            # A heading would otherwise ask every cell under it whether it is selected.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.verticalHeader().setDefaultSectionSize(t.px(20))
        self._place: tuple[int, str, int] | None = None
        """The cursor's feature, by number and by name, and its column."""
        self._scrolled = (0, 0)
        self._refused = False
        """What was just typed was no weight, so the cursor stays for another try."""
        self.cells.typed.connect(self._set_from)
        self.cells.modelAboutToBeReset.connect(self._note_place)
        self.cells.modelReset.connect(self._return_to_place)

    def show_weights(self, snapshot: Snapshot | None, rows: Indices) -> None:
        old = self.cells.snapshot
        # Rows must not move from under someone who is typing down a column.
        typing = self.state() == QTableView.State.EditingState or bool(
            old
            and snapshot
            and snapshot.step == old.step
            and snapshot.set_by_hand
            and snapshot.settings == old.settings
        )
        self.cells.show_weights(snapshot, rows, hold=typing)
        self.viewport().update()

    def event(self, event: QEvent) -> bool:
        # Elsewhere in the window, pasting opens new texts.
        pasting = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
        if pasting and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        named = QKeySequence(event.keyCombination()) == _COPY_WITH_NAMES
        text, current = event.text(), self.currentIndex()
        if named or event.matches(QKeySequence.StandardKey.Copy):
            self._copy(named=named)
        elif event.matches(QKeySequence.StandardKey.Paste):
            rows, columns = self._selected()
            if len(rows):
                self._set_from(int(rows[0]), int(columns[0]), QApplication.clipboard().text())
            else:
                self._state.complain("Click the cell for the first weight, then paste.")
        elif event.key() in ENTER_KEYS:
            if current.isValid() and self.state() != QTableView.State.EditingState:
                self.edit(current)
        elif text.isprintable() and text not in "0123456789+-−.,[(":
            event.ignore()  # Space still plays.
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        entered = hint == QStyledItemDelegate.EndEditHint.SubmitModelCache
        if entered and below.isValid() and not self._refused:
            self.setCurrentIndex(below)
        self._refused = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.rowCount():
            text = (
                "No feature matches the search."
                if self.cells.snapshot
                else "There is no model yet."
            )
            with QPainter(self.viewport()) as painter:
                write_message(painter, self.viewport().rect(), text)

    def _selected(self) -> tuple[Indices, Indices]:
        """Rows and columns."""
        selection = self.selectionModel().selection()
        spans = [selection.at(at) for at in range(selection.count())]
        if not spans:
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        return (
            np.arange(min(s.top() for s in spans), max(s.bottom() for s in spans) + 1),
            np.arange(min(s.left() for s in spans), max(s.right() for s in spans) + 1),
        )

    def _copy(self, *, named: bool) -> None:
        (rows, columns), snapshot = self._selected(), self.cells.snapshot
        if len(rows) * len(columns) > MOST_CELLS:
            self._state.complain(
                f"You can copy at most {MOST_CELLS:,} weights at a time. "
                "Select fewer, or use File → Export → Weights as CSV."
            )
        elif snapshot and len(rows):
            cells = self._named(snapshot, rows, columns)
            copy_cells(cells if named else (line[1:] for line in cells[1:]))

    def as_cells(self) -> Cells:
        snapshot, rows, columns = (
            self.cells.snapshot,
            len(self.cells.rows),
            self.cells.columnCount(),
        )
        check_size(rows, columns, "Search for fewer, or use File → Export → Weights as CSV.")
        return self._named(snapshot, np.arange(rows), np.arange(columns)) if snapshot else []

    def _named(self, snapshot: Snapshot, rows: Indices, columns: Indices) -> Cells:
        lines = zip(rows, self.cells.values(rows, columns).tolist(), strict=True)
        signed = partial(figure, signed=True)
        heading = ["feature", *(snapshot.first_columns[at] for at in columns)]
        return [heading, *([self.cells.name(row), *map(signed, line)] for row, line in lines)]

    def _set_from(self, row: int, column: int, text: str) -> None:
        """All of `text` as one change, from that cell on, or none of it."""
        if (snapshot := self.cells.snapshot) is None:
            return
        try:
            block = self._fitted(read_weights(text), row, column)
        except Refusal as refusal:
            self._state.complain(f"{refusal} Nothing was changed.")
            self._refused = self.state() == QTableView.State.EditingState
            return
        weights = []
        layer: Literal["hidden"] | None = "hidden" if snapshot.network else None
        for down, line in enumerate(block, row):
            for across, value in enumerate(line, column):
                place, scored = (
                    self.cells.weight(down, across).feature,
                    snapshot.first_columns[across],
                )
                feature = None if place is None else snapshot.problem.features[place]
                weights.append(SetWeight(feature=feature, column=scored, value=value, layer=layer))
        self._state.set_weights(weights)

    def _fitted(self, block: list[list[float]], row: int, column: int) -> list[list[float]]:
        """One line of numbers runs down a table of one column, and across any other."""
        rows, columns = self.cells.rowCount() - row, self.cells.columnCount() - column
        selected = [len(some) for some in self._selected()]
        in_a_column = self.cells.columnCount() == 1 or selected[0] > selected[1] == 1
        if len(block) == 1 and in_a_column:
            block = [[value] for value in block[0]]
        if len(block) > rows:
            raise Refusal(
                f"You gave {len(block):,} rows of weights, but the table has "
                f"{counted(rows, 'row')} "
                f"from “{one_line(self.cells.name(row), 30)}” down. "
                "Start in a higher row, or give fewer rows."
            )
        if len(block[0]) > columns:
            raise Refusal(
                f"You gave {len(block[0]):,} columns of weights, but the table has "
                f"{counted(columns, 'column')} from this cell on. Start further left. "
                "To fill a column from a list, select its cells first."
            )
        return block

    def _note_place(self) -> None:
        current = self.currentIndex()
        self._place = None
        if (row := current.row()) >= 0:
            self._place = int(self.cells.rows[row]), self.cells.name(row), current.column()
        self._scrolled = self.horizontalScrollBar().value(), self.verticalScrollBar().value()

    def _return_to_place(self) -> None:
        """The cursor stays on its word when the rows change places."""
        self.fit()
        if self._place:
            feature, name, column = self._place
            for row in np.flatnonzero(self.cells.rows == feature).tolist():
                if self.cells.name(row) == name:
                    self.setCurrentIndex(self.cells.index(row, column))
        self.updateGeometries()
        self.horizontalScrollBar().setValue(self._scrolled[0])
        self.verticalScrollBar().setValue(self._scrolled[1])

    def fit(self) -> None:
        t, snapshot, room = theme(), self.cells.snapshot, self.width() - 12
        classes = snapshot.first_columns if snapshot else ("",)
        names = max(width_of(one_line(name, 60), t.font("small")) for name in classes)
        least = min(max(t.px(66), names + t.px(34)), t.px(120))
        words = int(min(max(room - least * len(classes), t.px(78)), t.px(170)))
        self.verticalHeader().setFixedWidth(words)
        width = min(max(least, (room - words) / len(classes)), t.px(190))
        self.horizontalHeader().setDefaultSectionSize(int(width))
