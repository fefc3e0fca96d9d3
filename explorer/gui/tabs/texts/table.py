"""The table of texts: how it is drawn, and what is selected in it."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from explorer.corpus.annotations import BY_MODEL, is_by_model
from explorer.gui.state.labelling import typed
from explorer.gui.tabs.texts.model import BY_THE_MODEL, GUESS, LABEL, NUMBER, PART, TEXT, TextsModel
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import DELETE_KEYS
from explorer.gui.widgets.painted import CENTRE, LEFT, width_of, write
from explorer.gui.widgets.table_view import Index, TableView

_MOST_MARKS = 4


class _Cells(QStyledItemDelegate):
    def __init__(self, texts: TextsModel) -> None:
        super().__init__(texts)
        self._texts = texts

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, box, column, corpus = theme(), QRectF(option.rect), index.column(), self._texts.corpus
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(t.accent_wash))
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), QColor(t.sunken))
        box.adjust(t.px(5), 0, -t.px(10), 0)
        row = self._texts.rows[index.row()]
        readable = row not in self._texts.sealed.rows
        colour = t.ink if column == TEXT and readable else t.muted
        if column == LABEL and readable and (labels := corpus.labels[row]):
            colour = t.muted if is_by_model(corpus, row) else t.ink
            for name in labels[:_MOST_MARKS]:
                centre = QPointF(box.left() + t.px(6), box.center().y())
                paint_mark(painter, centre, t.px(5), Mark(corpus.class_named[name]))
                box.adjust(t.px(18), 0, 0, 0)
        write(painter, box, index.data(), colour)


class TextsTable(TableView):
    selection_made = Signal()

    def __init__(self) -> None:
        self.texts = TextsModel()
        super().__init__("Texts", self.texts)
        self.advice = ("", "")
        """A heading and what to do next, for when there is no line."""
        self.setItemDelegate(_Cells(self.texts))
        self.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(TableView.ScrollMode.ScrollPerPixel)
        lines, header = self.verticalHeader(), self.horizontalHeader()
        lines.hide()
        lines.setDefaultSectionSize(theme().px(28))
        header.setDefaultAlignment(LEFT)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setMinimumSectionSize(-1)
        # A header that shares the selection visits every selected line whenever it is painted.
        header.setSelectionModel(QItemSelectionModel(self.texts, self))

    def selected_lines(self) -> list[int]:
        return sorted({line for span in self.spans() for line in span})

    def leading_row(self) -> int | None:
        """The selected text that was reached last."""
        spans, line = self.spans(), self.currentIndex().row()
        if not any(line in span for span in spans):
            line = min((span.start for span in spans), default=-1)
        return self.texts.rows[line] if spans else None

    def spans(self) -> set[range]:
        """The selected lines as runs, which are few even when the lines are many."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return {range(span.top(), span.bottom() + 1) for span in spans}

    def select_line(self, line: int) -> None:
        flag, index = QItemSelectionModel.SelectionFlag, self.texts.index(line, NUMBER)
        self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
        self.scrollTo(index)

    def fit(self) -> None:
        """The text takes the room that the other columns leave."""
        t, texts = theme(), self.texts
        names = [each.name[:40] for each in texts.corpus.classes[:100]]
        longest = max(width_of(name, t.font()) for name in ("no label applies", *names))
        if BY_MODEL in texts.corpus.columns:
            longest = max([longest, *(width_of(name + BY_THE_MODEL, t.font()) for name in names)])
        widths = dict.fromkeys(range(PART + 1, texts.columnCount()), t.px(130))
        widths[NUMBER] = round(width_of(f"{len(texts.corpus):,}", t.font())) + t.px(26)
        widths[LABEL] = t.px(260) if texts.corpus.multi_label else round(longest) + t.px(40)
        widths[LABEL], widths[PART] = min(widths[LABEL], t.px(260)), t.px(90)
        if texts.has_guesses:
            guess = max((width_of(f"{name} (100.0%)", t.font()) for name in names), default=0)
            widths[GUESS] = min(max(round(guess) + t.px(20), t.px(130)), t.px(260))
        room = self.viewport().width()
        widths[TEXT] = max(min(t.px(420), 2 * room // 5), room - sum(widths.values()))
        self.set_widths(widths[column] for column in sorted(widths))
        # Left to itself, Qt keeps a bar that has nothing to scroll once the columns have shrunk.
        policy, wide = Qt.ScrollBarPolicy, sum(widths.values()) > self.viewport().width()
        bar = policy.ScrollBarAlwaysOn if wide else policy.ScrollBarAlwaysOff
        self.setHorizontalScrollBarPolicy(bar)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.viewport().update()
        self.selection_made.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.texts.rows:
            self.select_line(0 if event.key() == Qt.Key.Key_Home else len(self.texts.rows) - 1)
        elif event.matches(QKeySequence.StandardKey.Copy):
            # Qt would copy one cell, cut short as it is shown.
            texts = (self.texts.cell(self.texts.rows[line], TEXT) for line in self.selected_lines())
            QApplication.clipboard().setText("\n".join(texts))
        elif typed(event) or event.key() in (*DELETE_KEYS, Qt.Key.Key_F2):
            # These are the tab's keys, and Space plays. Qt would search the lines for them.
            event.ignore()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.texts.rows:
            t, area, (heading, cure) = theme(), self.viewport().rect(), self.advice
            box = QRectF(0, area.center().y() - t.px(36), area.width(), t.px(28))
            with QPainter(self.viewport()) as painter:
                write(painter, box, heading, t.ink, t.font("large", bold=True), CENTRE)
                write(painter, box.translated(0, t.px(28)), cure, t.muted, align=CENTRE)
