"""The limits on a table's size."""

from explorer import limits
from explorer.errors import Refusal, message
from explorer.reading.table import Table


def check_size(table: Table) -> None:
    """A format calls this as its rows arrive, so that a huge file never fills the memory."""
    if len(table.rows) > limits.TEXTS:
        raise too_many_texts(table.source)
    check_cells(table.source, len(table.rows), len(table.names))


def too_many_texts(source: str) -> Refusal:
    return Refusal(
        f"{source} goes past the limit of {limits.TEXTS:,} texts. Open a smaller part of it."
    )


def too_long(where: str) -> Refusal:
    return Refusal(
        f"{where}: The text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters. "
        "Shorten it, or split it into several texts."
    )


def check_columns(source: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise Refusal(
            message(
                "{source} goes past the limit of {limit:,} columns. Copy the texts and labels to "
                "a new file, or check {--separator}.",
                source=source,
                limit=limits.COLUMNS,
            )
        )


def check_cells(source: str, rows: int, columns: int) -> None:
    if rows * columns > limits.CELLS:
        raise Refusal(
            f"{source} has {rows:,} rows and {columns:,} columns, which is past the limit of "
            f"{limits.CELLS:,} cells. Copy the texts and labels to a new file."
        )
    check_columns(source, columns)
