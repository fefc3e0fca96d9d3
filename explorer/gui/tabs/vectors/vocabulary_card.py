"""The vocabulary as a table to search and sort, with each feature's uses by class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit

from explorer.arrays import Indices
from explorer.explain.vectors.term_matrix import SortKey, TermMatrix
from explorer.export.cells import Cells
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.state import State
from explorer.gui.tabs.vectors.source import MatrixSource, VocabularyListing, VocabularyQuery
from explorer.gui.theme.marks import mark_icon
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import button, label
from explorer.gui.widgets.painted import CENTRE, LEFT, width_of
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table_view import ROOT, Index, Role, TableView, check_size
from explorer.gui.widgets.view import Card
from explorer.wording import counted, one_line

_TOTAL_TIP = "How often it occurs in all the texts. Sealed test texts are not counted."
_COLUMN_TIP = "The number of its column in the vector, counted from 0."


class VocabularyModel(QAbstractTableModel):
    """The words are the rows' headers, so they stay in sight however many classes scroll by."""

    def __init__(self) -> None:
        super().__init__()
        self.terms: TermMatrix | None = None
        self.columns: Indices = np.zeros(0, np.intp)
        """The matrix's column for each row of the table."""

    def keys(self) -> list[SortKey]:
        return ["uses", *range(len(self.terms.dataset.classes)), "column"] if self.terms else []

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        if not (terms := self.terms):
            return []
        columns, classes = self.columns[list(rows) or slice(None)], terms.dataset.classes
        check_size(len(columns), self.columnCount(), "Search for fewer words.")
        counts = (
            [terms.uses[at], *(terms.class_uses[group, at] for group in range(len(classes))), at]
            for at in columns
        )
        lines = ([terms.features[line[-1]], *map(round, map(float, line))] for line in counts)
        return [["word", "all", *map(terms.name_of, range(len(classes))), "column"], *lines]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.terms.dataset.classes) + 2 if self.terms else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return CENTRE
        if not self.terms or role not in (Role.DisplayRole, Role.BackgroundRole):
            return None
        terms, column, key = self.terms, int(self.columns[index.row()]), self.keys()[index.column()]
        if isinstance(key, str):
            text = f"{terms.uses[column]:,.0f}" if key == "uses" else str(column)
            return text if role == Role.DisplayRole else None
        uses = float(terms.class_uses[key, column])
        if role == Role.DisplayRole:
            return f"{uses:,.0f}"
        colour = theme().class_colour(terms.style_of(key))
        return blend(theme().card, colour, 0.4 * uses / terms.uses[column]) if uses else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if not self.terms:
            return None
        if orientation == Qt.Orientation.Vertical:
            name = tip = self.terms.features[self.columns[section]]
        elif isinstance(key := self.keys()[section], str):
            name, tip = ("All", _TOTAL_TIP) if key == "uses" else ("Column", _COLUMN_TIP)
        elif role == Role.DecorationRole:
            return mark_icon(self.terms.style_of(key))
        else:
            name = self.terms.name_of(key)
            tip = f"How often it occurs in the texts that are labelled “{name}”."
        if role == Role.ToolTipRole:
            return as_tooltip(one_line(tip))
        return one_line(name, 60) if role == Role.DisplayRole else None


class VocabularyCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.selection_changed)
        t = theme()
        self.source = MatrixSource.shown_in(self)
        self._listing: VocabularyListing | None = None
        self._wants_first = False
        """Enter was pressed before the list had caught up with the typing."""
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the vocabulary")
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._choose_first)
        self.model = VocabularyModel()
        self.table = table = TableView("Vocabulary", self.model)
        table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(TableView.ScrollMode.ScrollPerPixel)
        table.setStyleSheet("QAbstractScrollArea::corner { border: none; }")
        table.selectionModel().selectionChanged.connect(self._chosen)
        words, heads = table.verticalHeader(), table.horizontalHeader()
        words.setDefaultSectionSize(t.px(23))
        words.setDefaultAlignment(LEFT)
        words.setStyleSheet(
            f"QHeaderView::section {{ color: {t.ink}; border: none; padding: 0 4px;"
            f" font-size: {t.font().pixelSize()}px; }}"
            f"QHeaderView::section:checked {{ background: {t.accent_wash}; }}"
        )
        heads.setFixedHeight(t.px(26))
        heads.setHighlightSections(False)
        heads.setStretchLastSection(True)
        heads.sectionClicked.connect(self._sort_by_section)
        heads.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        heads.setMinimumSectionSize(-1)
        self.by_word = button("Word", lambda: self._sort("word"), tip="Sort alphabetically")
        self.by_word.setParent(table)
        self.by_word.setStyleSheet(
            f"border: none; border-bottom: 1px solid {t.line}; border-radius: 0; padding: 4px;"
            f"text-align: left; color: {t.muted}; font-size: {t.font('small').pixelSize()}px;"
        )
        self.note = label("", "note", wrap=True)
        self.fill("vocabulary", "Vocabulary", [(self.search, 1)], (table, 1), self.note)
        self._show(None)

    def refresh(self) -> None:
        query, listing = self.source.query, self.source.listing
        if self.search.text() != query.search:
            self.search.setText(query.search)
        if listing is not self._listing:
            self._show(listing)
        self._show_selection()
        if self._wants_first and listing and listing.query == query:
            self._wants_first = False
            self.table.selectRow(0)

    def _show_selection(self) -> None:
        terms, feature = self.model.terms, self.state.selected_feature
        column = terms.dataset.vocabulary.column_of.get(feature or "") if terms else None
        places = np.flatnonzero(self.model.columns == column)
        if not len(places):
            self.table.clearSelection()
        elif not self.table.selectionModel().isRowSelected(int(places[0])):
            self.table.selectRow(int(places[0]))

    def _show(self, listing: VocabularyListing | None) -> None:
        t, model, heads = theme(), self.model, self.table.horizontalHeader()
        self._listing, terms = listing, listing.terms if listing else None
        scrolled = self.table.horizontalScrollBar().value()
        model.beginResetModel()
        model.terms, model.columns = terms, listing.columns if listing else np.zeros(0, np.intp)
        model.endResetModel()
        designs = terms and terms.dataset.vocabulary.settings.designs
        names_width = t.px(164 if designs else 96)
        self.table.verticalHeader().setFixedWidth(names_width)
        self.by_word.setText("Feature" if designs else "Word")
        self.by_word.setGeometry(0, 0, names_width, t.px(26))
        keys = model.keys()
        # While the last column stretches, each new width has all the columns laid out again.
        heads.setStretchLastSection(False)
        for section, key in enumerate(keys):
            name = model.headerData(section, Qt.Orientation.Horizontal)
            width = width_of(name, t.font("small")) + t.px(12 if isinstance(key, str) else 32)
            heads.resizeSection(section, round(min(max(width, t.px(50)), t.px(170))))
        heads.setStretchLastSection(True)
        self.table.scrollToTop()
        self.by_word.setVisible(terms is not None)
        self.search.setEnabled(terms is not None)
        self.note.setText(_summary(listing) if listing else "There are no words yet.")
        self._show_selection()
        self.table.horizontalScrollBar().setValue(scrolled)

    def _search(self, text: str) -> None:
        self._wants_first = False
        self.source.list_words(self.source.query._replace(search=text))

    def _sort(self, key: SortKey) -> None:
        query = self.source.query
        descending = not query.descending if key == query.key else key not in ("word", "column")
        self.source.list_words(VocabularyQuery(query.search, key, descending))

    def _sort_by_section(self, section: int) -> None:
        self._sort(self.model.keys()[section])

    def _choose_first(self) -> None:
        self._wants_first = True
        self.invalidate()

    def _chosen(self) -> None:
        if self.model.terms and (rows := self.table.selectionModel().selectedRows()):
            self.state.select_feature(self.model.terms.features[self.model.columns[rows[0].row()]])


def _summary(listing: VocabularyListing) -> str:
    terms, found, key = listing.terms, len(listing.columns), listing.query.key
    if not found:
        return "No feature matches your search. Try fewer letters."
    if isinstance(key, int):
        order = f"count in “{one_line(terms.name_of(key), 20)}”"
    else:
        order = {"uses": "total count", "word": "name", "column": "column number"}[key]
    features, arrow = (
        counted(len(terms.features), "feature"),
        "↓" if listing.query.descending else "↑",
    )
    if found < len(terms.features):
        return f"Showing {found:,} of {features}, sorted by {order} {arrow}"
    return f"Showing {features}, sorted by {order} {arrow}"
