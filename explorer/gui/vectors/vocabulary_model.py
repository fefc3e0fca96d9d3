"""The vocabulary's cells: each feature's uses, in all and by class."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QTableView

from explorer.arrays import Indices
from explorer.gui.marks import mark_icon
from explorer.gui.phrasing import as_tooltip, one_line
from explorer.gui.theme import blend, theme
from explorer.gui.widgets.models import ROOT, Index, Role
from explorer.gui.widgets.painted import CENTRE
from explorer.insight.term_matrix import SortKey, TermMatrix

_TOTAL_TIP = "Uses in all texts, but for sealed test texts"


class VocabularyModel(QAbstractTableModel):
    """The words are the rows' headers, so they stay in sight however many classes scroll by."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.terms: TermMatrix | None = None
        self.columns: Indices = np.zeros(0, np.intp)
        """The matrix's column for each row of the table."""

    def keys(self) -> list[SortKey]:
        return ["uses", *range(len(self.terms.dataset.classes)), "column"] if self.terms else []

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
            name, tip = (
                ("All", _TOTAL_TIP) if key == "uses" else ("Column", "Its place in a vector")
            )
        elif role == Role.DecorationRole:
            return mark_icon(self.terms.style_of(key))
        else:
            name = self.terms.name_of(key)
            tip = f"Uses in the texts labelled “{name}”"
        if role == Role.ToolTipRole:
            return as_tooltip(one_line(tip))
        return one_line(name, 60) if role == Role.DisplayRole else None
