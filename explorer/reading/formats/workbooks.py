"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from explorer.errors import Refusal, message
from explorer.reading import clues
from explorer.reading.file import File
from explorer.reading.formats.grids import as_cell, table_of
from explorer.reading.formats.unpacking import Merges, check_unpacked_size
from explorer.reading.options import AmbiguousFile, place_numbered
from explorer.reading.table import Notes, Row, Table
from explorer.work import Progress, Work

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def recognises(file: File) -> bool:
    return file.data.startswith((_ZIP, _OLD_OR_ENCRYPTED))


def read(file: File) -> Work[Table]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data, source, options = file.data, file.name, file.options
    with _refusing_damage(source):
        ods = (yield from check_unpacked_size(data, source)) if data.startswith(_ZIP) else []
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if options.sheet is None:
        wanted = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        wanted = [_sheet_named(options.sheet, names, source)]
    tables = {}
    for name in wanted:
        yield Progress(f"Reading {source}", 0.0)
        with _refusing_damage(source):
            cells = book.get_sheet_by_name(name, load_merged_cells=not ods)
            ranges = () if ods else cells.merged_cell_ranges
            merges = ods[names.index(name)] if ods else {start: end[0] for start, end in ranges}
        rows, last = enumerate(_rows(cells, merges, source), 1), cells.total_height + 1
        table = yield from table_of(rows, last, source, options, Notes(unit="row"))
        if table.rows:
            tables[name] = table
    if not tables:
        raise Refusal(
            message(
                "{source} has no texts in {sheets}. Choose another file, or choose a sheet with "
                "{--sheet}.",
                source=source,
                sheets=_listed(wanted),
            )
        )
    name = _likeliest(tables, source)
    table = tables[name]
    table.sheets, table.sheet, table.from_text = names, name, False
    if options.sheet is None and len(names) > 1:
        table.notes.add(
            message(
                "Only the sheet “{name}” was read. To read another sheet, use {--sheet}.", name=name
            )
        )
    return table


@contextmanager
def _refusing_damage(source: str) -> Iterator[None]:
    try:
        yield
    except (Refusal, GeneratorExit, KeyboardInterrupt):
        raise
    # Calamine is written in Rust, whose panics do not derive from Exception.
    except BaseException:
        raise Refusal(
            f"{source} is damaged, has a password, or is not a workbook. Save it again as xlsx or "
            "CSV with no password."
        ) from None


def _sheet_named(given: str, names: tuple[str, ...], source: str) -> str:
    for name in names:
        if name.casefold() == given.casefold():
            return name
    if (place := place_numbered(given, len(names))) is not None:
        return names[place]
    raise Refusal(
        message(
            "{source} has no sheet “{given}”. Give {--sheet} the name or number of one of these: "
            "{sheets}.",
            source=source,
            given=given,
            sheets=_listed(list(names)),
        )
    )


def _rows(sheet: "CalamineSheet", last_rows: Merges, source: str) -> Iterator[Row]:
    """A cell merged downwards is in each row that it spans, unless that row adds nothing."""
    with _refusing_damage(source):
        carried: dict[int, tuple[int, str]] = {}
        for number, values in enumerate(sheet.iter_rows() if sheet.end else ()):
            row = list(map(as_cell, values))
            if last_rows and sheet.end and any(row):
                for at, column in enumerate(range(sheet.end[1] + 1 - len(row), sheet.end[1] + 1)):
                    if (number, column) in last_rows:
                        carried[at] = last_rows[number, column], row[at]
                    elif at in carried and number <= carried[at][0]:
                        row[at] = carried[at][1]
            yield tuple(row)


def _likeliest(tables: dict[str, Table], source: str) -> str:
    """The one sheet with data; or the largest, if it alone has a column named as texts are."""
    named = [
        name
        for name, table in tables.items()
        if any(clues.is_among(column, clues.TEXT_NAMES) for column in table.names)
    ]
    largest = max(tables, key=lambda name: len(tables[name].rows))
    if len(tables) == 1 or named == [largest]:
        return largest
    raise AmbiguousFile(
        message(
            "In {source}, any of these sheets could hold the texts: {sheets}. Choose one with "
            "{--sheet}.",
            source=source,
            sheets=_listed(list(tables)),
        ),
        sheet=max(named or tables, key=lambda name: len(tables[name].rows)),
    )


def _listed(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:20]) or "any visible sheet"
