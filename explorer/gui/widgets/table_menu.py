"""The ways out that every table has in its right-click menu."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from explorer.errors import Refusal
from explorer.export.cells import FORMATS, Cells, as_latex, as_markdown, write_cells
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import add_action
from explorer.gui.widgets.dialogs import ask_where
from explorer.gui.widgets.table_view import copy_cells
from explorer.work import in_one_go


@runtime_checkable
class Tabular(Protocol):
    def as_cells(self) -> Cells: ...

    def accessibleName(self) -> str: ...


class TableRequests(QObject):
    """Carries a table and its cells to the window's report, which is in a higher layer."""

    add_to_report = Signal(object, object)


def table_around(widget: QWidget | None) -> Tabular | None:
    """The outermost, so that a sum leaves with its totals."""
    if widget is None:
        return None
    return table_around(widget.parentWidget()) or (widget if isinstance(widget, Tabular) else None)


def add_table_actions(menu: QMenu, window: QWidget, state: State, table: Tabular) -> None:
    def hand_to(use: Callable[[Cells], object]) -> None:
        with state.complaining():
            if len(cells := table.as_cells()) < 2:
                raise Refusal("This table has no rows yet.")
            use(cells)

    def copy_as(write: Callable[[Cells], str], cells: Cells) -> None:
        QApplication.clipboard().setText(write(cells))

    def export(cells: Cells) -> None:
        if path := ask_where(window, "Export the table", table.accessibleName(), FORMATS):
            writing = in_one_go(partial(write_cells, cells, path), "Writing the table")
            state.write(writing, f"Wrote {path.name}.")

    def add_to_report(cells: Cells) -> None:
        requests = window.window().findChild(TableRequests)
        assert requests is not None
        requests.add_to_report.emit(table, cells)

    for title, use in (
        ("Copy table as cells", copy_cells),
        ("Copy table as Markdown", partial(copy_as, as_markdown)),
        ("Copy table as LaTeX", partial(copy_as, as_latex)),
        ("Export table as CSV, Markdown or LaTeX…", export),
        ("Add to my report as a table", add_to_report),
    ):
        add_action(menu, title, partial(hand_to, use))
