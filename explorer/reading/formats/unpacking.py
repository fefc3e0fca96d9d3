"""Measuring a zipped workbook before it is loaded.

Calamine holds a sheet as one rectangle, and ends the process if it cannot get the memory. One stray
cell in a far corner is enough for that, however small the file.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, TypeAlias

from explorer import limits
from explorer.errors import Refusal
from explorer.reading.bounds import check_cells
from explorer.work import Progress, Work

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""")
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?/?>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d+)""")
_ODS_SPAN = re.compile(rb"""number-rows-spanned=["'](\d+)""")

Merges: TypeAlias = dict[tuple[int, int], int]
"""The last row of each merged cell, by its first row and column. All count from 0."""


def check_unpacked_size(data: bytes, source: str) -> Work[list[Merges]]:
    """Returns each OpenDocument sheet's merged cells, which Calamine does not report."""
    merges: list[Merges] = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
            raise Refusal(
                f"{source} unpacks to more than the limit of {limits.FILE_BYTES // 1_000_000} MB "
                "per file. Open a smaller part of it."
            )
        for member in archive.infolist():
            # Reading to the end checks the checksum, and so the size that the archive claims.
            with archive.open(member) as file:
                is_ods = member.filename == "content.xml"
                for rows, columns in _ods_extents(file, merges) if is_ods else _xlsx_extents(file):
                    check_cells(source, rows, columns)
                    yield Progress(f"Unpacking {source}", file.tell() / max(1, member.file_size))
    return merges


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    """The XML in pieces that cut no tag in two."""
    rest = b""
    while block := file.read(100_000):
        whole, mark, last = (rest + block).rpartition(b"<")
        rest = (mark + last)[:100_000]
        yield whole
    yield rest


def _xlsx_extents(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    """The last row and column with a value, after each piece."""
    rows = columns = 0
    for piece in _pieces(file):
        cells = _XLSX_CELL.findall(piece)
        rows = max([rows, *(int(digits) for _, digits in cells)])
        for letters in {letters for letters, _ in cells}:
            number = sum((code - 64) * 26**at for at, code in enumerate(reversed(letters[:7])))
            columns = max(columns, number)
        yield rows, columns


def _ods_extents(file: IO[bytes], merges: list[Merges]) -> Iterator[tuple[int, int]]:
    """Likewise, with the rows of all sheets added up, as they are loaded together."""
    rows = columns = row = column = top = 0
    for piece in _pieces(file):
        for kind, attributes in _ODS_PART.findall(piece):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if kind == b"table":
                row = top = rows
                merges.append({})
            elif kind == b"table-row":
                row, column = row + repeats, 0
            else:
                if merges and (span := _ODS_SPAN.search(attributes)):
                    merges[-1][row - top - 1, column] = row - top - 2 + int(span[1])
                column += repeats
                if b"value" in attributes or b"formula" in attributes:
                    rows, columns = row, max(columns, column)
        yield rows, columns
