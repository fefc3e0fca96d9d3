"""Adding to the user's report, opening it, and exporting it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.errors import Refusal
from explorer.export.cells import Cells
from explorer.export.report import FORMATS, Report
from explorer.gui.export.report_dialog import ReportDialog
from explorer.gui.export.report_items import picture_item, table_item
from explorer.gui.state.state import Notice, State
from explorer.gui.widgets.dialogs import ask_where
from explorer.gui.widgets.panels import panel_around, visible_panels
from explorer.gui.widgets.table_menu import TableRequests
from explorer.project.report import MOST_ITEMS, ReportItem
from explorer.project.report_content import report_of
from explorer.work import Work


def write_report(report: Report, path: Path) -> Work[None]:
    """In the format that the path's suffix names. It must run on the window's thread."""
    from explorer.gui.export.report_page import write_page
    from explorer.gui.export.report_pdf import write_pdf

    if path.suffix.lower() not in FORMATS:
        raise Refusal("A report is a PDF or a web page. Use a name that ends in .pdf or .html.")
    return (write_pdf if path.suffix.lower() == ".pdf" else write_page)(report, path)


class Reporting(QObject):
    def __init__(self, window: QWidget, state: State, save: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._state, self._save = window, state, save
        self._dialog: ReportDialog | None = None
        TableRequests(self).add_to_report.connect(self._add_table)

    @classmethod
    def of(cls, widget: QWidget) -> "Reporting":
        reporting = widget.window().findChild(cls)
        assert reporting is not None
        return reporting

    def open(self) -> None:
        if self._dialog is None:
            self._dialog = ReportDialog(self._window, self._state, self._save, self.export)
            self._select_last()
        self._dialog.show()
        self._dialog.activateWindow()

    def add_picture(self, panel: QWidget, figure: QWidget) -> None:
        self._add(partial(picture_item, self._state, panel, figure))

    def export(self) -> None:
        state = self._state
        with state.complaining():
            report = report_of(state.document.project)
            if path := ask_where(self._window, "Export my report", report.title, FORMATS):
                work, news = write_report(report, path), f"Wrote your report to {path.name}."
                state.worker.submit("report", work, lambda _: state.tell(news), paints=True)

    def _add_table(self, table: QWidget, cells: Cells) -> None:
        name = panel_around(table)
        panel = visible_panels(self._window)[name] if name else table
        self._add(partial(table_item, self._state, panel, table, cells))

    def _add(self, make: Callable[[], ReportItem]) -> None:
        state = self._state
        with state.complaining():
            if len(state.document.project.report) >= MOST_ITEMS:
                raise Refusal(
                    f"A report can hold at most {MOST_ITEMS} figures and tables. Remove one in "
                    "File → My report."
                )
            item = make()
            if state.do("your report", lambda d: d.with_project(report=(*d.project.report, item))):
                self._select_last()
                news = f"Added “{item.title}” to your report."
                state.noticed.emit(Notice(news, offers=(("Open my report", self.open),)))

    def _select_last(self) -> None:
        if self._dialog:
            self._dialog.items.setCurrentRow(self._dialog.items.count() - 1)
