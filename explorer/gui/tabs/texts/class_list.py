"""The classes as a list, with their marks, keys and counts."""

from PySide6.QtCore import QModelIndex, QPoint, QPointF, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.corpus.corpus import Corpus, LabelClass, Labels
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state.labelling import NO_LABEL_KEY, answer_name, answers
from explorer.gui.tabs.texts.keys import paint_cap
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import ENTER_KEYS
from explorer.gui.widgets.painted import CENTRE, RIGHT, draw_box, width_of, write
from explorer.gui.widgets.table_view import Index

_MENU_WIDTH = 26


class _Lines(QStyledItemDelegate):
    def __init__(self, classes: "ClassList") -> None:
        super().__init__(classes)
        self._classes = classes

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, theme().px(32))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, box, classes = theme(), QRectF(option.rect).adjusted(0, 1, 0, -1), self._classes
        (key, answer), pointed = classes.entries[index.row()], QStyle.StateFlag.State_MouseOver
        label_class = classes.class_of(answer)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        held = (
            label_class.name in (classes.held or ())
            if label_class
            else answer == classes.held == ()
        )
        if held or option.state & (pointed | QStyle.StateFlag.State_HasFocus):
            draw_box(painter, box, 7, t.accent_wash if held else t.sunken)
        paint_cap(painter, t.px(5), box.center().y(), key)
        paint_mark(painter, QPointF(t.px(41), box.center().y()), t.px(5), Mark(label_class))
        box.setRight(box.right() - t.px(_MENU_WIDTH))
        if label_class:
            dots = QRectF(box.right(), box.top(), t.px(_MENU_WIDTH), box.height())
            write(painter, dots, "···", t.muted, t.font(bold=True), CENTRE)
        size = f"{classes.size_of(answer):,}"
        room = box.adjusted(t.px(54), 0, -width_of(size, t.font()) - t.px(8), 0)
        write(painter, room, index.data(), t.ink if label_class else t.muted)
        write(painter, box, size, t.muted, align=RIGHT)
        painter.restore()


class ClassList(QListView):
    chosen = Signal(object)
    """What to give the selected text, as `Labels`."""
    menu_wanted = Signal(LabelClass, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[str, Labels]] = []
        self.held: Labels = None
        """The labels of the selected text."""
        self._corpus, self._names = Corpus(), QStringListModel(self)
        self._sizes: dict[Labels, int] = {}
        self.setModel(self._names)
        self.setItemDelegate(_Lines(self))
        self.setAccessibleName("Classes")
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._choose)
        self.entered.connect(self._explain)

    def show_classes(self, corpus: Corpus, held: Labels) -> None:
        entries = answers(corpus)
        self._corpus, self.held = corpus, held
        if entries != self.entries:
            self.entries = entries
            self._names.setStringList([answer_name(answer) for _, answer in entries])
        self._sizes = {None: len(corpus) - corpus.labelled_count}
        if corpus.multi_label:
            self._sizes[()] = corpus.labels.count(())
        self.viewport().update()

    def class_of(self, answer: Labels) -> LabelClass | None:
        return self._corpus.class_named[answer[0]] if answer else None

    def size_of(self, answer: Labels) -> int:
        return self._corpus.class_sizes[answer[0]] if answer else self._sizes[answer]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if place.x() < self.viewport().width() - theme().px(_MENU_WIDTH):
            super().mouseReleaseEvent(event)
        else:
            self._ask_for_menu(self.indexAt(place))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        self._ask_for_menu(self.currentIndex() if by_key else self.indexAt(event.pos()))

    def _ask_for_menu(self, index: QModelIndex) -> None:
        label_class = self.class_of(self.entries[index.row()][1]) if index.isValid() else None
        if label_class:
            corner = self.visualRect(index).bottomRight() - QPoint(theme().px(_MENU_WIDTH), 0)
            self.menu_wanted.emit(label_class, self.viewport().mapToGlobal(corner))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and self.currentIndex().isValid():
            self._choose(self.currentIndex())
        elif event.text().isdigit() or event.text() == NO_LABEL_KEY:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self.entries[index.row()][1])

    def _explain(self, index: QModelIndex) -> None:
        answer = self.entries[index.row()][1]
        if answer is None:
            tip = "Remove the label from the selected text."
        elif answer:
            tip = (
                f"Label the selected text as “{answer_name(answer)}”. Click the three dots to "
                "rename, recolour, merge or remove this class."
            )
        else:
            tip = "Record that none of the labels applies to the selected text."
        self.setToolTip(as_tooltip(tip))
