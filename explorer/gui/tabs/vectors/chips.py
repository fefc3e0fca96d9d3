"""Tokens, or the cells of a vector, as small boxes that wrap like words."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import ENTER_KEYS, fill_room
from explorer.gui.widgets.painted import CENTRE, draw_box, draw_focus, width_of, write
from explorer.gui.widgets.table_view import ROOT, Index, Role
from explorer.wording import one_line

T = TypeVar("T")


class Chip(NamedTuple):
    text: str
    tip: str
    colour: str = ""
    """Empty for a token that is not counted, and for a zero."""
    feature: str | None = None
    above: str = ""
    below: str = ""
    struck: bool = False
    dashed: bool = False


class _ChipsModel(QAbstractListModel):
    """Chips are made as they are asked for: a long text has tens of thousands."""

    def __init__(self, parent: "Chips") -> None:
        super().__init__(parent)
        self.items: Sequence[Any] = ()
        self.make: Callable[[Any], Chip] = Chip._make
        self.selected: str | None = None

    def chip(self, place: int) -> Chip:
        return self.make(self.items[place])

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        chip = self.chip(index.row())
        if role == Role.ToolTipRole:
            return as_tooltip(one_line(chip.tip))
        return chip.text if role == Role.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _ChipsModel, caption: int) -> None:
        super().__init__(model)
        self._model, self._caption = model, caption
        self.height = theme().px(24) + 2 * caption

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        t, chip = theme(), self._model.chip(index.row())
        captions = [width_of(text[:60], t.font("small")) for text in (chip.above, chip.below)]
        width = max(width_of(chip.text[:60], t.font()) + t.px(7), *captions, t.px(18))
        return QSize(min(round(width) + t.px(9), t.px(170)), self.height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, chip, whole = theme(), self._model.chip(index.row()), QRectF(option.rect)
        box = whole.adjusted(1.5, self._caption + 1.5, -1.5, -self._caption - 1.5)
        ink = t.ink if chip.colour else t.muted
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill = blend(t.card, chip.colour, 0.24) if chip.colour else QColor(t.sunken)
        pen = t.pen(t.muted, dashed=True) if chip.dashed else t.pen(fill)
        if chip.feature is not None and chip.feature == self._model.selected:
            pen = t.pen(t.accent, 2)
        draw_box(painter, box, 5, t.card if chip.dashed else fill, pen)
        font = QFont(t.font())
        font.setStrikeOut(chip.struck)
        write(painter, box.adjusted(3, 0, -3, 0), one_line(chip.text, 60), ink, font, CENTRE)
        line = QRectF(box.left(), whole.top() + 1, box.width(), self._caption)
        write(painter, line, one_line(chip.above, 60), ink, t.font("small"), CENTRE)
        line.moveTop(box.bottom())
        write(painter, line, chip.below, t.muted, t.font("small"), CENTRE)
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_focus(painter, whole)
        painter.restore()


class Chips(QListView):
    feature_clicked = Signal(object)

    def __init__(self, name: str, *, captions: bool = False) -> None:
        super().__init__()
        self.chips = _ChipsModel(self)
        painter = _Painter(self.chips, theme().px(15) if captions else 0)
        self.setModel(self.chips)
        self.setItemDelegate(painter)
        self.setAccessibleName(name)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        fill_room(self)
        self.setMinimumHeight(painter.height)
        self.clicked.connect(self._clicked)

    def show_items(self, items: Sequence[T], make: Callable[[T], Chip]) -> None:
        self.chips.make = make
        # Starting afresh would lose the place that the user has scrolled to.
        if items != self.chips.items:
            self.chips.beginResetModel()
            self.chips.items = items
            self.chips.endResetModel()
        else:
            self.scheduleDelayedItemsLayout()

    def show_selected(self, feature: str | None) -> None:
        self.chips.selected = feature
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and self.currentIndex().isValid():
            self._clicked(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        if (feature := self.chips.chip(index.row()).feature) is not None:
            self.feature_clicked.emit(None if feature == self.chips.selected else feature)
