"""A panel's picture or table as an item of the report, with the settings that made it."""

from base64 import b64encode

from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QWidget

from explorer import pictures
from explorer.errors import Refusal
from explorer.export.cells import Cells
from explorer.export.report import PICTURE_SCALE
from explorer.gui.export.rendering import picture_of, title_height
from explorer.gui.export.titles import panel_settings, panel_title, table_title
from explorer.gui.state.state import State
from explorer.project import report
from explorer.project.report import ReportItem
from explorer.wording import one_line


def picture_item(state: State, panel: QWidget, figure: QWidget) -> ReportItem:
    """`figure` is the panel itself, or one of its plots."""
    title = panel_title(state, panel)
    side = max(figure.width(), figure.height() + title_height(title, figure.width()))
    image = picture_of(figure, title, min(PICTURE_SCALE, (pictures.MOST_PIXELS - 1) / side))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    if buffer.size() > pictures.MOST_BYTES - 2:
        raise Refusal(
            f"This picture is over the report's limit of {pictures.MOST_BYTES // 10**6} MB. "
            "Make the window smaller, and add it again."
        )
    return ReportItem(
        title=title.heading,
        settings=f"{title.subject} {panel_settings(state, panel)}".strip(),
        picture=b64encode(buffer.data().data()).decode(),
    )


def table_item(state: State, panel: QWidget, table: QWidget, cells: Cells) -> ReportItem:
    """Of a very long table, the first rows. Its settings then say so."""
    columns, title = max(map(len, cells)), table_title(state, panel, table)
    if columns > report.MOST_COLUMNS:
        raise Refusal(
            f"A table in the report can have at most {report.MOST_COLUMNS} columns. Add this one "
            "as a picture, or export it as CSV."
        )
    rows, most = len(cells) - 1, min(report.MOST_ROWS, report.MOST_CELLS // columns)
    cut = f"These are the first {most:,} of {rows:,} rows." if rows > most else ""
    padded = ([*row, *[""] * (columns - len(row))] for row in cells[: most + 1])
    longest = report.MOST_CELL_CHARACTERS - 1
    return ReportItem(
        title=title.heading,
        settings=" ".join(filter(None, (cut, title.subject, panel_settings(state, panel)))),
        cells=tuple(tuple(one_line(str(cell), longest) for cell in row) for row in padded),
    )
