"""My report: the author, the notes and the kept items, in a window that can stay open."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QImage, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from explorer.export.report import PICTURE_SCALE
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, fill_room, holder, label, message_label, row
from explorer.gui.widgets.painted import Painted
from explorer.project.report import ReportItem
from explorer.project.report_content import numbered_captions
from explorer.wording import counted, one_line

_PREVIEWED_ROWS = 100


class _Picture(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def paint(self, painter: QPainter) -> None:
        if not self.image.isNull():
            ratio = self.devicePixelRatioF()
            room = (self.size() * ratio).boundedTo(self.image.size() * (ratio / PICTURE_SCALE))
            keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode
            fitted = self.image.scaled(room, keep, smooth.SmoothTransformation)
            box = QRectF(QPointF(), fitted.size().toSizeF() / ratio)
            box.moveCenter(QRectF(self.rect()).center())
            painter.drawImage(box.toRect(), fitted)


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._content: object = ()
        self.picture, self.table = _Picture(), QTableWidget()
        self.table.setWordWrap(False)
        self.table.setShowGrid(False)
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.picture.setAccessibleName("Preview of the figure")
        self.table.setAccessibleName("Preview of the table")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setMaximumSectionSize(theme().px(280))
        self.empty = message_label()
        self.empty.setText(
            "Your report has no figures or tables yet. Right-click one in the main window, and "
            "choose “Add to my report”."
        )
        fill_room(self.picture, self.table, self.empty)
        self.setLayout(column(self.picture, self.table, self.empty))

    def show_item(self, item: ReportItem | None) -> None:
        content = item and (item.picture, item.cells)
        if content == self._content:
            return
        self._content = content
        self.empty.setVisible(item is None)
        self.picture.setVisible(bool(item and item.picture))
        self.table.setVisible(bool(item and item.cells))
        if item and item.picture:
            self.picture.image = QImage.fromData(item.png)
            self.picture.update()
        elif item:
            headings, *rows = item.cells[: _PREVIEWED_ROWS + 1]
            self.table.setRowCount(len(rows))
            self.table.setColumnCount(len(headings))
            self.table.setHorizontalHeaderLabels(headings)
            for at, cells in enumerate(rows):
                for place, cell in enumerate(cells):
                    self.table.setItem(at, place, QTableWidgetItem(cell))
            self.table.resizeColumnsToContents()


class ReportDialog(QDialog):
    """What is typed is in the project at once, so closing this loses nothing."""

    def __init__(
        self, parent: QWidget, state: State, save: Callable[[], None], export: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self._state = state
        self.setWindowTitle("My report")
        self.author = QLineEdit(placeholderText="Your name")
        self.author.setAccessibleName("Author")
        self.notes = _text_box("Notes", "What you tried, and what you found")
        self.items = QListWidget()
        self.items.setStyleSheet(f"QListView::item {{ padding: {theme().px(4)}px }}")
        self.items.setAccessibleName("Figures and tables")
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.preview = _Preview()
        self.caption = _text_box("Caption", "What should the reader notice here?")
        self.settings = _text_box("Settings that made it", "")
        self.settings.setReadOnly(True)
        self.caption.setFixedHeight(theme().px(56))
        self.settings.setFixedHeight(theme().px(84))
        self._up = button("Move up", lambda: self._move(-1))
        self._down = button("Move down", lambda: self._move(1))
        self._removing = button("Remove", self._remove)
        self._answers = label("", "muted", wrap=True)
        self._lay_out(export)
        self._show()
        state.document_changed.connect(self._show)
        self.author.textEdited.connect(self._keep_author)
        self.notes.textChanged.connect(self._keep_notes)
        self.caption.textChanged.connect(self._keep_caption)
        self.items.currentRowChanged.connect(self._show_item)
        keys = {"Ctrl+S": save, "Ctrl+Z": state.undo, "Ctrl+Shift+Z": state.redo}
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(act)

    def _lay_out(self, export: Callable[[], None]) -> None:
        left = column(
            label("Author", "muted"),
            self.author,
            label("Notes", "muted"),
            (self.notes, 1),
            label("Figures and tables", "muted"),
            (holder(column(self.items, margin=6), "card"), 1),
            row(self._up, self._down, None, self._removing),
        )
        right = column(
            (holder(column(self.preview, margin=8), "card"), 1),
            label("Caption", "muted"),
            self.caption,
            label("Settings that made it", "muted"),
            self.settings,
        )
        exporting = button("Export as PDF or web page…", export, "primary")
        foot = row((self._answers, 1), exporting, button("Close", self.accept))
        body = row((left, 2), (right, 3), spacing=16)
        self.setLayout(column((body, 1), foot, spacing=12, margin=16))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        room = self.screen().availableSize() * 0.9
        self.resize(min(theme().px(940), room.width()), min(theme().px(600), room.height()))

    @property
    def _report(self) -> tuple[ReportItem, ...]:
        return self._state.document.project.report

    def _show(self) -> None:
        project = self._state.document.project
        if self.author.text() != project.author:
            self.author.setText(project.author)
        _show_text(self.notes, project.notes)
        answers = sum(len(work.answers) for work in project.lessons.values())
        also = f" The report includes your {counted(answers, 'answer')} from lessons."
        self._answers.setText("To keep all this, save the project." + (also if answers else ""))
        captions = [one_line(caption, 120) for caption in numbered_captions(project.report)]
        if captions != [self.items.item(at).text() for at in range(self.items.count())]:
            with QSignalBlocker(self.items):
                at = self.items.currentRow()
                self.items.clear()
                self.items.addItems(captions)
                self.items.setCurrentRow(min(max(at, 0), len(captions) - 1))
        self._show_item()

    def _show_item(self) -> None:
        at = self.items.currentRow()
        item = self._report[at] if at >= 0 else None
        self.preview.show_item(item)
        _show_text(self.caption, item.caption if item else "")
        _show_text(self.settings, item.settings if item else "")
        for part in (self.caption, self.settings, self._removing):
            part.setEnabled(item is not None)
        self._up.setEnabled(at > 0)
        self._down.setEnabled(0 <= at < len(self._report) - 1)

    def _keep_author(self, author: str) -> None:
        self._state.do("the author's name", lambda d: d.with_project(author=author), self.author)

    def _keep_notes(self) -> None:
        notes = self.notes.toPlainText()
        self._state.do("the notes", lambda d: d.with_project(notes=notes), self.notes)

    def _keep_caption(self) -> None:
        items, at = list(self._report), self.items.currentRow()
        items[at] = items[at].with_caption(self.caption.toPlainText())
        self._keep("a caption", items, (self.caption, at))

    def _move(self, by: int) -> None:
        items, at = list(self._report), self.items.currentRow()
        items.insert(at + by, items.pop(at))
        self._keep("the order of your report", items)
        self.items.setCurrentRow(at + by)

    def _remove(self) -> None:
        items = list(self._report)
        del items[self.items.currentRow()]
        self._keep("your report", items)

    def _keep(self, what: str, items: Sequence[ReportItem], gesture: object = None) -> None:
        self._state.do(what, lambda d: d.with_project(report=tuple(items)), gesture)


def _text_box(name: str, placeholder: str) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True)
    box.setPlaceholderText(placeholder)
    box.setAccessibleName(name)
    return box


def _show_text(box: QPlainTextEdit, text: str) -> None:
    if box.toPlainText() != text:
        with QSignalBlocker(box):
            box.setPlainText(text)
