"""The figures and tables that the user keeps for a report."""

import base64
from typing import Self

from pydantic import model_validator

from explorer.options import Options
from explorer.pictures import checked_picture

MOST_ITEMS = 100
MOST_ROWS = 1_000
"""Not counting the headings."""
MOST_COLUMNS = 100
MOST_CELLS = 20_000
MOST_CELL_CHARACTERS = 2_000


class ReportItem(Options):
    """A figure or a table as it was when it was added. Only its caption changes afterwards."""

    title: str
    caption: str = ""
    settings: str = ""
    """The texts, the model and the settings that made it, in plain words."""
    picture: str = ""
    """A PNG file in base64."""
    cells: tuple[tuple[str, ...], ...] = ()
    """The headings, and then the rows."""

    @model_validator(mode="after")
    def _is_a_picture_or_a_table(self) -> Self:
        if bool(self.picture) == bool(self.cells):
            raise ValueError("an item of the report must have either a picture or cells")
        if self.picture:
            checked_picture(self.picture)
        else:
            _check_cells(self.cells)
        return self

    @property
    def png(self) -> bytes:
        return base64.b64decode(self.picture)

    def with_caption(self, caption: str) -> Self:
        """Unlike `changed`, it does not decode the picture again at every key press."""
        return self.model_copy(update={"caption": caption})


def _check_cells(cells: tuple[tuple[str, ...], ...]) -> None:
    rows, columns = len(cells) - 1, len(cells[0])
    if not columns or any(len(row) != columns for row in cells):
        raise ValueError("each row of a table must have one cell per heading")
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise ValueError(
            f"a table exceeds the limit of {MOST_ROWS:,} rows, {MOST_COLUMNS} columns or "
            f"{MOST_CELLS:,} cells"
        )
    if any(len(cell) > MOST_CELL_CHARACTERS for row in cells for cell in row):
        raise ValueError(f"a cell exceeds the limit of {MOST_CELL_CHARACTERS:,} characters")
