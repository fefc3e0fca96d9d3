"""Parquet, in which Hugging Face hands out its data sets."""

import json
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import IO, Any

from explorer import limits
from explorer.errors import Refusal
from explorer.reading.bounds import check_columns
from explorer.reading.file import File
from explorer.reading.formats import parquet_rows
from explorer.reading.formats.json_records import table_of_objects
from explorer.reading.formats.parquet_pages import measure
from explorer.reading.sources import too_large
from explorer.reading.table import Table
from explorer.work import Work


def recognises(file: File) -> bool:
    return file.data.startswith(b"PAR1") and b"\0" in file.data[:1000]


def read(file: File) -> Work[Table]:
    file.notes.unit = "row"
    try:
        extent = measure(file.data)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise _damaged(file) from None
    if extent.unpacked_bytes > limits.FILE_BYTES:
        raise too_large(f"{file.name}, once unpacked,")
    # Every row may repeat a value that is stored once, and is as large as a page.
    batch_rows = min(1024, limits.FILE_BYTES // max(1, extent.largest_page))
    with closing(_records(file, batch_rows)) as records:
        table = yield from table_of_objects(enumerate(records, 1), max(1, extent.rows), file)
    table.from_text = False
    return table


def _records(file: File, batch_rows: int) -> Generator[dict[str, Any], None, None]:
    program = [] if getattr(sys, "frozen", False) else ["-P", parquet_rows.__file__]
    with subprocess.Popen(
        [sys.executable, *program, parquet_rows.ARGUMENT, str(batch_rows)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        assert child.stdin and child.stdout
        try:
            # If it has already ended, its exit status says why.
            with suppress(OSError), child.stdin:
                child.stdin.write(file.data)
            rows = _rows(child.stdout, file)
            check_columns(file.name, len(columns := next(rows, [])))
            yield from (dict(zip(columns, row, strict=True)) for row in rows)
            status = child.wait()
        finally:
            child.kill()
    if status == parquet_rows.NOT_STARTED:
        raise Refusal(f"The Parquet reader could not start for {file.name}. Install the app again.")
    if status:
        raise _damaged(file)


def _rows(lines: IO[bytes], file: File) -> Iterator[list[Any]]:
    room = limits.FILE_BYTES
    while line := lines.readline(room + 1):
        if (room := room - len(line)) < 0:
            raise too_large(f"{file.name}, once unpacked,")
        if line.endswith(b"\n"):  # A process that crashes may leave half a line.
            yield json.loads(line)


def _damaged(file: File) -> Refusal:
    return Refusal(
        f"{file.name} is a Parquet file that is damaged or cut short. Download it again."
    )
