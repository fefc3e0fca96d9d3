"""The whole glossary, with a search box."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from explorer import glossary
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, row
from explorer.gui.widgets.terms import entry_as_html


class GlossaryDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Glossary")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(placeholderText="Search for a term", clearButtonEnabled=True)
        self.search.setAccessibleName("Search for a term")
        self.search.textChanged.connect(self._show_matches)
        self.entries = QTextBrowser()
        self.entries.setAccessibleName("The terms")
        self.entries.document().setDocumentMargin(theme().px(10))
        self.entries.document().setDefaultStyleSheet("p { margin: 3px 0; }")
        close = button("Close", self.accept)
        self.setLayout(column(self.search, (self.entries, 1), row(None, close), margin=16))
        self.resize(min(theme().px(620), window.width()), min(theme().px(560), window.height()))
        self._show_matches("")

    def _show_matches(self, query: str) -> None:
        matches = "<hr>".join(map(entry_as_html, glossary.search(query)))
        self.entries.setHtml(matches or "<p>No term matches. Try a shorter word.</p>")
