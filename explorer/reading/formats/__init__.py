"""From a file, whatever its format, to a raw table. The content decides, not the extension."""

from typing import Protocol

from explorer.errors import Refusal
from explorer.reading.file import File
from explorer.reading.formats import (
    delimited,
    fasttext,
    folders,
    json_records,
    orange,
    parquet,
    trees,
    unsupported,
    weka,
    workbooks,
)
from explorer.reading.table import Table
from explorer.work import Progress, Work


class Format(Protocol):
    """A module with these two functions."""

    def recognises(self, file: File, /) -> bool: ...

    def read(self, file: File, /) -> Work[Table]: ...


FORMATS: tuple[Format, ...] = (
    folders, workbooks, parquet, unsupported, json_records, weka, fasttext, orange, trees,
    delimited,
)  # fmt: skip
"""The first that recognises a file reads it. Binary formats come before text formats."""


def read_table(file: File) -> Work[Table]:
    yield Progress(f"Opening {file.name}", 0.0)
    table = yield from next(form for form in FORMATS if form.recognises(file)).read(file)
    if not table.rows:
        cause = "has a header but no texts" if table.has_header else "is empty"
        raise Refusal(f"{table.source} {cause}. Choose a file with texts in it.")
    return table
