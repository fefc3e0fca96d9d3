"""A project's author and notes, in a window that can stay open beside the run."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row


class NotesDialog(QDialog):
    """What is typed is in the project at once, so closing this loses nothing."""

    def __init__(self, parent: QWidget, state: State, save: Callable[[], None]) -> None:
        super().__init__(parent)
        self._state = state
        self.setWindowTitle("Author and notes")
        self.author = QLineEdit(placeholderText="Your name")
        self.author.setAccessibleName("Author")
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setPlaceholderText("Your answers, or what you tried and found")
        self.notes.setAccessibleName("Notes")
        close = button("Close", self.accept)
        close.setAutoDefault(False)
        self.setLayout(
            column(
                label("Author", "muted"),
                self.author,
                label("Notes", "muted"),
                (self.notes, 1),
                row(label("These are saved with the project.", "muted"), None, close),
                margin=16,
            )
        )
        self.resize(theme().px(460), theme().px(400))
        self._show()
        state.document_changed.connect(self._show)
        self.author.textEdited.connect(self._keep_author)
        self.notes.textChanged.connect(self._keep_notes)
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(save)

    def _show(self) -> None:
        project = self._state.document.project
        if self.author.text() != project.author:
            self.author.setText(project.author)
        if self.notes.toPlainText() != project.notes:
            with QSignalBlocker(self.notes):
                self.notes.setPlainText(project.notes)

    def _keep_author(self, author: str) -> None:
        self._state.do("the author's name", lambda d: d.with_project(author=author), self.author)

    def _keep_notes(self) -> None:
        notes = self.notes.toPlainText()
        self._state.do("the notes", lambda d: d.with_project(notes=notes), self.notes)
