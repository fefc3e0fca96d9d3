"""The first rows of a reading, or of the raw table where there is no reading."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from explorer.corpus.corpus import Corpus
from explorer.corpus.table import Table
from explorer.gui.marks import mark_icon
from explorer.gui.phrasing import as_tooltip, one_line
from explorer.gui.theme import theme

_ROWS = 50
_COLUMNS = 8


class PreviewRows(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("First rows")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(theme().px(26))
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_corpus(self, corpus: Corpus) -> None:
        labels = corpus.labels[:_ROWS]
        columns = [
            ("Text", corpus.texts[:_ROWS]),
            ("Label", tuple("–" if own is None else ", ".join(own) or "(none)" for own in labels)),
        ]
        if corpus.parts.count(None) < len(corpus):
            parts = ("" if part is None else part.name.lower() for part in corpus.parts[:_ROWS])
            columns.append(("Split", tuple(parts)))
        self._fill(columns)
        header = self.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, theme().px(190))
        for place, own in enumerate(labels):
            if own and (item := self.item(place, 1)):
                item.setIcon(mark_icon(corpus.class_named[own[0]]))

    def show_cells(self, table: Table | None) -> None:
        rows = table.rows[:_ROWS] if table else []
        names = table.names[:_COLUMNS] if table else ()
        self._fill(
            [(name, ["".join(row[at : at + 1]) for row in rows]) for at, name in enumerate(names)]
        )
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def _fill(self, columns: Sequence[tuple[str, Sequence[str]]]) -> None:
        self.clear()
        self.setColumnCount(len(columns))
        self.setRowCount(len(columns[0][1]) if columns else 0)
        self.setHorizontalHeaderLabels([one_line(name, 40) for name, _ in columns])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for column, (_, cells) in enumerate(columns):
            for place, cell in enumerate(cells):
                item = QTableWidgetItem(one_line(cell))
                item.setToolTip(as_tooltip(one_line(cell, 600)))
                self.setItem(place, column, item)
