"""The classes with their marks, keys and counts, and a box to make another."""

from functools import partial

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPointF,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QProgressBar,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, LabelClass
from explorer.gui.marks import Mark, paint_mark
from explorer.gui.phrasing import as_tooltip, one_line
from explorer.gui.state import State
from explorer.gui.texts.model import Index
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, label, row
from explorer.gui.widgets.painted import CENTRE, RIGHT, width_of, write
from explorer.gui.widgets.view import Card


def key_of(label_class: LabelClass | None) -> str:
    """The first nine slots have a number key, and 0 takes a label away."""
    if label_class is None:
        return "0"
    return str(label_class.slot + 1) if label_class.slot < 9 else ""


class _Lines(QStyledItemDelegate):
    def __init__(self, classes: "ClassList") -> None:
        super().__init__(classes)
        self._classes = classes

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, theme().px(32))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, box, classes = theme(), QRectF(option.rect).adjusted(0, 1, 0, -1), self._classes
        own, pointed = classes.entries[index.row()], QStyle.StateFlag.State_MouseOver
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        held = own is not None and own.name in classes.held
        if held or option.state & (pointed | QStyle.StateFlag.State_HasFocus):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(t.accent_wash if held else t.sunken))
            painter.drawRoundedRect(box, 7, 7)
        if key := key_of(own):
            cap = QRectF(t.px(5) + 0.5, box.top() + t.px(4) + 0.5, t.px(21), t.px(21))
            painter.setPen(t.pen(t.faint))
            painter.setBrush(QColor(t.card))
            painter.drawRoundedRect(cap, 5, 5)
            write(painter, cap, key, t.ink, t.font("small", bold=True), CENTRE)
        paint_mark(painter, QPointF(t.px(41), box.center().y()), t.px(5), Mark(own))
        size = f"{classes.size_of(own):,}"
        room = box.adjusted(t.px(54), 0, -width_of(size, t.font()) - t.px(14), 0)
        write(painter, room, index.data(), t.ink if own else t.muted)
        write(painter, box.adjusted(0, 0, -t.px(7), 0), size, t.muted, align=RIGHT)
        painter.restore()


class ClassList(QListView):
    chosen = Signal(object)
    """A class, or None for "not labelled"."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: tuple[LabelClass | None, ...] = ()
        self.held: tuple[str, ...] = ()
        """The labels of the selected text."""
        self._corpus, self._names = Corpus(), QStringListModel(self)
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

    def show_classes(self, corpus: Corpus, held: tuple[str, ...]) -> None:
        entries = (*corpus.classes, None) if corpus.classes else ()
        self._corpus, self.held = corpus, held
        if entries != self.entries:
            self.entries = entries
            self._names.setStringList([one_line(e.name) if e else "Not labelled" for e in entries])
        self.viewport().update()

    def size_of(self, entry: LabelClass | None) -> int:
        corpus = self._corpus
        return corpus.class_sizes[entry.name] if entry else len(corpus) - corpus.labelled_count

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._choose(self.currentIndex())
        elif event.text().isdigit():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self.entries[index.row()])

    def _explain(self, index: QModelIndex) -> None:
        entry = self.entries[index.row()]
        tip = f"Label as “{one_line(entry.name)}”" if entry else "Take the label away"
        self.setToolTip(as_tooltip(tip))


class ClassesCard(Card):
    ready = Signal()
    """The user has no more classes to make."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.corpus_changed, state.selection_changed)
        self.classes = ClassList()
        self.hint = label(role="note", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Texts labelled")
        self.labelled = label(role="note")
        self.name = QLineEdit(placeholderText="New class")
        self.name.setAccessibleName("The name of a new class")
        self.name.returnPressed.connect(self._add)
        self.name.installEventFilter(self)
        adding = row(self.name, button("", self._add, tip="Make the class", icon="add"), spacing=6)
        body = (self.hint, adding, (self.classes, 1), self.progress, self.labelled)
        self.fill("Classes", [None], *body, spacing=8)

    def refresh(self) -> None:
        corpus, selected = self.state.corpus, self.state.selected_row
        self.classes.show_classes(corpus, () if selected is None else corpus.labels[selected] or ())
        self.progress.setRange(0, max(1, len(corpus)))
        self.progress.setValue(corpus.labelled_count)
        self.labelled.setText(f"{corpus.labelled_count:,} of {len(corpus):,} labelled")
        if len(corpus.classes) < 2:
            hint = "Make two classes or more: type a name and press Enter."
        elif self.name.hasFocus():
            hint = "Name another class, or press Enter to go on to labelling."
        elif corpus.multi_label:
            hint = "Press a number or click a class to add or remove its label."
        else:
            hint = "Press a number or click a class to label the selected text."
        self.hint.setText(hint)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.invalidate()
        return False

    def _add(self) -> None:
        # The focus stays here after a class is made, or the digits of the next name would label.
        if not self.name.text() and self.state.corpus.classes:
            self.ready.emit()
        elif self.state.edit(partial(edits.add_class, name=self.name.text())):
            self.name.clear()
            self.classes.scrollToBottom()
