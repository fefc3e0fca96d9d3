"""The weights as rows of words by columns of classes, and weights as they are typed or pasted."""

import re
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor

from explorer.arrays import Floats, Indices
from explorer.engine.model import LinearModel
from explorer.engine.plan import LARGEST_WEIGHT
from explorer.errors import Refusal
from explorer.experiment.snapshot import Snapshot
from explorer.explain.weights.choosing import BIAS, OneWeight
from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.marks import sign_colours
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.painted import LEFT, RIGHT
from explorer.gui.widgets.table_view import ROOT, Index, Role
from explorer.wording import figure, in_full, one_line

MOST_WEIGHTS = 1000
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_MINUS_SIGNS = str.maketrans("−–", "--")


def read_weights(text: str) -> list[list[float]]:
    """Rows of equal length. Tabs part cells; spaces, commas or semicolons part a list."""
    lines = text.translate(_MINUS_SIGNS).rstrip("\r\n").splitlines() or [""]
    rows = [line.split("\t") if "\t" in line else _items(line) for line in lines]
    if (count := sum(map(len, rows))) > MOST_WEIGHTS:
        raise Refusal(f"You gave {count:,} weights. Set at most {MOST_WEIGHTS:,} at a time.")
    block = [[_weight(cell.strip()) for cell in row] for row in rows]
    if len({*map(len, block)}) > 1:
        raise Refusal("Those lines differ in length. Give each line as many weights as the first.")
    return block


def _items(line: str) -> list[str]:
    items: list[str] = []
    for part in re.split(r"\s*;\s*|\s*,\s+|\s+", line.strip(" [](),;")):
        whole = _DECIMAL_COMMA.fullmatch(part) or _THOUSANDS.fullmatch(part)
        items += [part] if whole else part.split(",")
    return items


def _weight(cell: str) -> float:
    if not cell:
        raise Refusal("A weight is missing. Give a number for each cell, such as 0 or −1.5.")
    if _THOUSANDS.fullmatch(cell):
        raise Refusal(
            f"The comma in “{one_line(cell, 30)}” can be read in more than one way. "
            "Use a point for decimals, no separator for thousands, "
            "and a space between weights."
        )
    try:
        if abs(value := float(cell.replace(",", "."))) <= LARGEST_WEIGHT:
            return value + 0.0
    except ValueError:
        pass
    raise Refusal(
        f"“{one_line(cell, 30)}” is not a weight. A weight is a number between "
        f"−{LARGEST_WEIGHT:,.0f} and {LARGEST_WEIGHT:,.0f}. Type one such as −1.5, "
        "or a list such as 2.5, −5, −1.2."
    )


_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
BIAS_ROW = -1
_HOW = "Type or paste a number to set this weight. A list such as 2.5, −5 sets several weights."
_OF_THE_VALUE = {
    int(role)
    for role in (
        Role.DisplayRole,
        Role.EditRole,
        Role.ToolTipRole,
        Role.ForegroundRole,
        Role.BackgroundRole,
    )
}


class WeightModel(QAbstractTableModel):
    typed = Signal(int, int, str)
    """A row, a column, and what was typed there."""

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.rows: Indices = np.zeros(0, np.intp)
        """The feature in each row, or `BIAS_ROW`."""
        self._given = self.rows
        self._sorted_by, self._descending = -1, True

    def show_weights(self, snapshot: Snapshot | None, rows: Indices, *, hold: bool) -> None:
        """`hold` keeps the rows in their order, though the weights have changed."""
        old = self.snapshot
        same_rows = np.array_equal(rows, self._given)
        same_rows &= bool(old and snapshot and old.first_columns == snapshot.first_columns)
        if old and snapshot and old.problem is snapshot.problem and same_rows:
            self.snapshot = snapshot
            if not hold and snapshot.model is not old.model:
                self._arrange()
            return
        self.beginResetModel()
        self.snapshot, self._given = snapshot, rows
        self.rows = self._in_order()
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorted_by, self._descending = column, order == Qt.SortOrder.DescendingOrder
        self._arrange()
        if columns := self.columnCount():
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)

    def name(self, row: int) -> str:
        assert self.snapshot is not None
        feature = int(self.rows[row])
        return BIAS if feature == BIAS_ROW else self.snapshot.problem.features[feature]

    def weight(self, row: int, column: int) -> OneWeight:
        feature = int(self.rows[row])
        return OneWeight(None if feature == BIAS_ROW else feature, column)

    def values(self, rows: Indices, columns: Indices) -> Floats:
        features = self.rows[rows]
        values = self._layer.weights[np.ix_(features, columns)]
        values[features == BIAS_ROW] = self._layer.bias[columns]
        return values

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._layer.bias) if self.snapshot else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        count = self.columnCount() if across else self.rowCount()
        if (snapshot := self.snapshot) is None or not 0 <= section < count:
            return None
        if role in (Role.DisplayRole, Role.ToolTipRole):
            name = snapshot.first_columns[section] if across else self.name(section)
            arrow = "↑↓"[self._descending] + " " if across and section == self._sorted_by else ""
            return arrow + one_line(name, 60) if role == Role.DisplayRole else as_tooltip(name)
        if role == Role.TextAlignmentRole:
            return RIGHT if across else LEFT
        if role == Role.InitialSortOrderRole:
            return Qt.SortOrder.DescendingOrder.value
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT
        if (snapshot := self.snapshot) is None or role not in _OF_THE_VALUE:
            return None
        t, column = theme(), index.column()
        value = self.weight(index.row(), column).read(self._layer.weights, self._layer.bias)
        if role == Role.DisplayRole:
            return figure(value, signed=True)
        if role == Role.EditRole:
            return in_full(value)
        if role == Role.ToolTipRole:
            where = f"{self.name(index.row())}, for {snapshot.first_columns[column]}"
            return as_tooltip(f"{where}: {in_full(value)}\n{_HOW}")
        if role == Role.ForegroundRole:
            return QColor(t.ink if value else t.muted)
        share = round(0.5 * abs(value) / (0.6 + abs(value)), 2)
        colours = (t.faint, t.accent) if snapshot.network else sign_colours(snapshot, column)
        return blend(t.card, colours[value > 0], share)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), value)
        return True

    @property
    def _layer(self) -> LinearModel:
        """The one that the features feed."""
        assert self.snapshot is not None
        return self.snapshot.model.layers[0]

    def _arrange(self) -> None:
        rows = self._in_order()
        if not np.array_equal(rows, self.rows):
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def _in_order(self) -> Indices:
        """The bias stays last, as on a slide."""
        rows = self._given
        if self.snapshot is None or not 0 <= self._sorted_by < self.columnCount():
            return rows
        keys = self._layer.weights[rows, self._sorted_by] * (-1 if self._descending else 1)
        keys[rows == BIAS_ROW] = np.inf
        return rows[np.argsort(keys, kind="stable")]


def place_of(feature: str | None, snapshot: Snapshot) -> int | None:
    if feature is None:
        return None
    if plane := snapshot.dataset.input_plane:
        return plane.names.index(feature) if feature in plane.names else None
    return snapshot.dataset.vocabulary.column_of.get(feature)


def rows_matching(snapshot: Snapshot, search: str) -> Indices:
    """The features that hold any of the terms between its commas, whole matches first."""
    features = snapshot.problem.features
    terms = [term for part in search.casefold().split(",") if (term := part.strip())]
    if not terms and not (terms := search.split()):
        return np.append(np.arange(len(features)), BIAS_ROW)
    names = [name.casefold() for name in features]
    found = [(term, at) for term in terms for at, name in enumerate(names) if term in name]
    rows = dict.fromkeys([at for term, at in found if names[at] == term] + [at for _, at in found])
    bias = [BIAS_ROW] if any(term in BIAS for term in terms) else []
    return np.array([*rows, *bias], np.intp)
