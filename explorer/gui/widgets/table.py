"""Tables of names and figures, as Qt's own views: they copy, sort and speak to a screen reader."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QPointF,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QPainter,
)
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from explorer.export.cells import Cells
from explorer.formatted import Formatted
from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import ENTER_KEYS, column
from explorer.gui.widgets.painted import LEFT, RIGHT, draw_focus, width_of, write
from explorer.gui.widgets.table_view import ROOT, Index, Role, TableView, copy_cells
from explorer.gui.widgets.terms import explain_terms_in


class TableLine(NamedTuple):
    name: str
    cells: tuple[str, ...] = ()
    """The last is at the right edge. A number is `Formatted`, so that it sorts and exports."""
    bar: float = 0.0
    """The length of a bar behind the name, from 0 to 1."""
    colour: str = ""
    mark: Mark | None = None
    key: int | str | None = None
    """What picking the line reports."""
    strong: bool = False
    wash: str = ""


class _LinesModel(QAbstractTableModel):
    headings: Sequence[str] = ()
    lines: Sequence[TableLine] = ()
    arrows: Mapping[int, str] = {}
    """Qt's own sort indicator would cover the end of a heading."""

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def texts(self, line: TableLine) -> list[str]:
        return [line.name, *[""] * (len(self.headings) - 1 - len(line.cells)), *line.cells]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == Role.TextAlignmentRole:
            return (
                RIGHT if section and any(self.texts(line)[section] for line in self.lines) else LEFT
            )
        heading = self.arrows.get(section, "") + self.headings[section]
        return heading if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        line = self.lines[index.row()]
        if role == Role.ToolTipRole and not index.column():
            return as_tooltip(line.name)
        return self.texts(line)[index.column()] if role == Role.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: "LineTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, table, box = theme(), self._table, QRectF(option.rect)
        line = table.lines[index.row()]
        painter.save()
        if table.hasFocus() and option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, blend(t.card, t.accent, 0.22))
        elif line.wash or (line.strong and not line.colour):
            painter.fillRect(box, QColor(line.wash or t.accent_wash))
        table.paint_cell(painter, box, index.row(), index.column())
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_focus(painter, box)
        painter.restore()


class LineTable(TableView):
    """Up and Down move, Enter or a click picks, and Ctrl+C copies. Other keys are the window's."""

    picked = Signal(object)

    def __init__(self, name: str, *, scrolls: bool = False, sorts_from: int | None = None) -> None:
        """Unless it `scrolls`, it is as tall as its lines. Those before `sorts_from` stay put."""
        self._model = _LinesModel()
        self.pitch = theme().px(22)
        super().__init__(name, self._model)
        self._scrolls, self._sorts_from = scrolls, sorts_from
        self._given: Sequence[TableLine] = ()
        self.setItemDelegate(_Delegate(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.pitch)
        header = self.horizontalHeader()
        header.setFixedHeight(self.pitch)
        header.setStyleSheet("QHeaderView::section { padding: 0 2px; }")
        header.setHighlightSections(False)
        explain_terms_in(header.viewport())
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setSectionsClickable(sorts_from is not None)
        header.sortIndicatorChanged.connect(self._sort)
        self.clicked.connect(self._pick)
        self.setMouseTracking(True)
        self.entered.connect(self._point_at)

    @property
    def lines(self) -> Sequence[TableLine]:
        """In the order shown."""
        return self._model.lines

    def show_lines(self, heading: TableLine, lines: Sequence[TableLine]) -> None:
        model, headings = self._model, (heading.name, *heading.cells)
        assert all(len(line.cells) < len(headings) for line in lines), "A column has no heading."
        self._given, lines = lines, self._sorted(lines, len(headings))
        if (headings, lines) == (model.headings, model.lines):
            model.lines = lines  # Their numbers may differ beyond the digits that are shown.
            return
        shape = [len(line.cells) for line in lines]
        if headings == model.headings and shape == [len(line.cells) for line in model.lines]:
            model.lines = lines
            model.dataChanged.emit(
                model.index(0, 0), model.index(len(lines) - 1, len(headings) - 1)
            )
        else:
            current, position = self.currentIndex().row(), self.verticalScrollBar().value()
            model.beginResetModel()
            model.headings, model.lines = headings, lines
            model.endResetModel()
            self.clearSpans()
            for at, figures in enumerate(shape):
                if len(headings) - figures > 1:
                    self.setSpan(at, 0, 1, len(headings) - figures)
            if current >= 0:
                self.setCurrentIndex(model.index(min(current, len(lines) - 1), 0))
            self.updateGeometries()
            self.verticalScrollBar().setValue(position)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if lines else Qt.FocusPolicy.NoFocus)
            if not self._scrolls:
                self.setFixedHeight(
                    (len(lines) + (not self.horizontalHeader().isHidden())) * self.pitch
                )
        self.fit()

    def as_cells(self, rows: Iterable[int] = ()) -> Cells:
        """The headings, then `rows` or all."""
        chosen = [self.lines[at] for at in rows] or self.lines
        return [self._model.headings, *map(self._model.texts, chosen)]

    def fit(self) -> None:
        # Less a scroll bar, shown or not, so that the columns of a sum and its totals line up.
        t, figures = theme(), self._model.columnCount() - 1
        headings = [
            width_of(heading, t.font("small")) + t.px(10) for heading in self._model.headings[1:]
        ]
        cell = round(max([t.px(94), *headings]))
        shares = figures + (1.6 if figures > 3 else 1)  # Many figures must leave the names room.
        cell = min(cell, int((self.width() - 12) / (shares or 1)))
        self.set_widths([self.width() - 12 - cell * figures, *[cell] * figures])

    def paint_cell(self, painter: QPainter, box: QRectF, row: int, place: int) -> None:
        t, line = theme(), self.lines[row]
        if line.mark and not place:
            paint_mark(painter, QPointF(t.px(8), box.center().y()), t.px(4), line.mark)
            box = box.adjusted(t.px(18), 0, 0, 0)
        if line.bar and not place:
            bar = QRectF(box.left(), box.top() + 2, box.width() * line.bar, box.height() - 4)
            painter.fillRect(bar, blend(t.card, line.colour, 0.3))
        text, font = self._model.texts(line)[place], t.font(bold=line.strong)
        ink, room = t.danger if text == "∞" else t.ink, box.adjusted(0 if place else 4, 0, -4, 0)
        write(painter, room, text, ink, font, RIGHT if place else LEFT)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.pitch)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if event.matches(QKeySequence.StandardKey.Copy):
            copy_cells(self.as_cells(sorted({index.row() for index in self.selectedIndexes()})))
        elif event.key() in ENTER_KEYS:
            self._pick(self.currentIndex())
        elif moves or event.matches(QKeySequence.StandardKey.SelectAll):
            super().keyPressEvent(event)
            event.accept()
        else:
            event.ignore()

    def _pick(self, index: Index) -> None:
        if index.isValid() and (key := self.lines[index.row()].key) is not None:
            self.picked.emit(key)

    def _point_at(self, index: Index) -> None:
        idle, shape = self.lines[index.row()].key is None, Qt.CursorShape
        self.viewport().setCursor(shape.ArrowCursor if idle else shape.PointingHandCursor)

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        self._model.arrows = {place: "↑" if order == Qt.SortOrder.AscendingOrder else "↓"}
        self.horizontalHeader().viewport().update()
        self.show_lines(
            TableLine(self._model.headings[0], (*self._model.headings[1:],)), self._given
        )

    def _sorted(self, lines: Sequence[TableLine], columns: int) -> Sequence[TableLine]:
        header, first = self.horizontalHeader(), self._sorts_from
        place = header.sortIndicatorSection()
        if first is None or not 0 <= place < columns:
            return lines
        down = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def key(line: TableLine) -> tuple[bool, float | str]:
            """Lines with no number come last, either way."""
            cell = self._model.texts(line)[place]
            if isinstance(cell, Formatted) and not math.isnan(cell.value):
                return down, cell.value
            return not down, cell.casefold()

        return [*lines[:first], *sorted(lines[first:], key=key, reverse=down)]


class RuledTable(LineTable):
    """Ruled rows, of which the first is the heading. Columns are as wide as they need."""

    rows: Sequence[Sequence[str]] = ()
    most_for_names = 0.45

    def show_rows(self, rows: Sequence[Sequence[str]], strong: Container[int] = ()) -> None:
        self.rows = rows
        lines = [TableLine(row[0], (*row[1:],), strong=at in strong) for at, row in enumerate(rows)]
        self.show_lines(lines[0] if lines else TableLine(""), lines[1:])

    def fit(self) -> None:
        if not self.rows:
            return
        t, room, font = theme(), self.viewport().width(), theme().font(bold=True)
        words, *figures = zip(*self.rows, strict=True)
        names = max(width_of(word, font) for word in words) + t.px(16)
        needs = [width_of(max(cells, key=len), font) + t.px(12) for cells in figures]
        # Figures must be read whole, so they get their room before the names do.
        names = min(names, room * self.most_for_names, max(room - sum(needs), t.px(70)))
        spare = min((room - names - sum(needs)) / max(1, len(needs)), t.px(80))
        self.set_widths([names, *(need + spare for need in needs)])

    def paint_cell(self, painter: QPainter, box: QRectF, row: int, place: int) -> None:
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), QColor(theme().line))
        super().paint_cell(painter, box, row, place)


class Tally(QWidget):
    """A sum set out as a table: its terms scroll, and its heading and totals stay in sight."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.terms, self.totals = LineTable(name, scrolls=True), LineTable(f"{name}: totals")
        self.totals.horizontalHeader().hide()
        self._rule = QWidget(autoFillBackground=True)
        self._rule.setPalette(QColor(theme().muted))
        self._rule.setFixedHeight(1)
        rule = column(self._rule, margin=(0, 0, 12, 0))
        self.setLayout(column((self.terms, 1), rule, self.totals, spacing=0))
        self.totals.setFixedHeight(0)

    def as_cells(self) -> Cells:
        return [*self.terms.as_cells(), *self.totals.as_cells()[1:]]

    def show_sum(
        self, heading: TableLine, terms: Sequence[TableLine], totals: Sequence[TableLine] = ()
    ) -> None:
        self.terms.show_lines(heading, terms)
        self.totals.show_lines(heading, totals)
        self._rule.setVisible(bool(totals))
