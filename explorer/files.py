"""Writing files, so that a failure never damages one and a spreadsheet never runs a text."""

import csv
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeAlias

from explorer.errors import Refusal

# Apostrophes count too, or a text that begins with '= could not be told from a guarded =.
_FORMULA = re.compile(r"[\s']*[=+\-@]")
_EXPORT = re.compile(rb'\xef\xbb\xbf"text","labels?"(,"|\r\n)')
_XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def is_export(data: bytes) -> bool:
    """Whether a file begins as our export does. Elsewhere, '- may be a quotation and a dash."""
    return bool(_EXPORT.match(data))


def guard(cell: str) -> str:
    """The cell, with an apostrophe before it if it starts with =, +, - or @."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def escape_for_xlsx(cell: str) -> str:
    """The cell with _xHHHH_ for each character that XML cannot hold, and each _ that looks so."""
    return _XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", cell)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` if the block succeeds."""
    target = Path(os.path.realpath(path))
    # The extension is kept for writers that choose their format by it.
    temporary = target.parent / f".{uuid.uuid4().hex}{target.suffix}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(f"Cannot write {path}: it is read-only or not a file. Save elsewhere.")
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise Refusal(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed. "
            "Close the file if another program has it open, or save elsewhere."
        ) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def open_text(path: Path, encoding: str = "utf-8") -> TextIO:
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")


AddRow: TypeAlias = Callable[[Iterable[str | float]], object]


def row_adder(file: TextIO, shown: Callable[[str], str] = str) -> AddRow:
    """Adds rows of CSV to `file`. Strings are guarded and quoted, numbers are not."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    return lambda row: writer.writerow(
        [shown(guard(cell)) if isinstance(cell, str) else cell for cell in row]
    )


@contextmanager
def csv_rows(path: Path) -> Iterator[AddRow]:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with open_text(path, "utf-8-sig") as file:
        yield row_adder(file)


def write_rows(rows: Iterable[Iterable[str | float]], path: Path) -> None:
    """Write CSV for a spreadsheet."""
    with replacing(path) as temporary, csv_rows(temporary) as add:
        for row in rows:
            add(row)
