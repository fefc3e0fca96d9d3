"""Texts and their labels as CSV, an Excel workbook or JSON Lines."""

import io
import json
import traceback
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_present_parts
from explorer.files import csv_rows, escape_for_xlsx, open_text, replacing
from explorer.reading.table import unique_name
from explorer.work import Progress, Work, in_background

FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook", ".jsonl": "JSON Lines"}

_Value: TypeAlias = str | tuple[str, ...] | None
_Columns: TypeAlias = dict[str, Iterable[_Value]]

_PART_NAMES = {part: part.name.lower() for part in Part} | {Part.TRAINING: "train"}
_OWN_COLUMNS = ("text", "label", "labels", "split")
_ROWS_A_SLICE = 100
_CELL_CHARACTERS = 32_767
_SHEET_COLUMNS = 16_384


def export(corpus: Corpus, path: Path) -> Work[None]:
    """Write the format that the extension names. Until the very end, `path` stays as it was."""
    writers = {".csv": _write_csv, ".xlsx": _write_xlsx, ".jsonl": _write_json_lines}
    if (write := writers.get(path.suffix.lower())) is None:
        raise Refusal(
            f"Cannot tell the format of {path.name}. Use a name that ends in .csv, .xlsx or .jsonl."
        )
    with replacing(path) as temporary:
        yield from write(_columns_of(corpus), len(corpus), temporary)


def export_split(experiment: Experiment, path: Path) -> Work[None]:
    """With the part that each text has now, so that another program can use the same split."""
    corpus = yield from with_present_parts(experiment.corpus, experiment.settings)
    yield from export(corpus, path)


def _columns_of(corpus: Corpus) -> _Columns:
    """Text, label (or labels), any split, then the others."""
    columns: _Columns = {"text": corpus.texts}
    if corpus.multi_label:
        columns["labels"] = corpus.labels
    else:
        columns["label"] = (labels[0] if labels else None for labels in corpus.labels)
    if corpus.parts.count(None) < len(corpus):
        columns["split"] = (None if part is None else _PART_NAMES[part] for part in corpus.parts)
    for name, cells in corpus.columns.items():
        # Under one of our own names, a column would be read back as the labels or the split.
        columns[unique_name(name, {*columns, *_OWN_COLUMNS})] = cells
    return columns


def _each_row(
    columns: _Columns, count: int, add: Callable[[int, tuple[_Value, ...]], object]
) -> Work[None]:
    """Call `add` with each text's number, counting from 1, and its values."""
    for place, row in enumerate(zip(*columns.values(), strict=True)):
        if place % _ROWS_A_SLICE == 0:
            yield Progress("Exporting the texts", place / count)
        add(place + 1, row)


def _as_cell(value: _Value) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, tuple) else value or ""


def _write_csv(columns: _Columns, count: int, path: Path) -> Work[None]:
    with csv_rows(path) as add:
        add(columns)
        yield from _each_row(columns, count, lambda _, row: add(map(_as_cell, row)))


def _write_json_lines(columns: _Columns, count: int, path: Path) -> Work[None]:
    def add(_: int, row: tuple[_Value, ...]) -> None:
        line = json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False)
        # JSON allows these in a string, but many programs end a line at them.
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
        file.write(line + "\n")

    with open_text(path) as file:
        yield from _each_row(columns, count, add)


def _write_xlsx(columns: _Columns, count: int, path: Path) -> Work[None]:
    from xlsxwriter import Workbook

    if len(columns) > _SHEET_COLUMNS:
        raise Refusal(
            f"An Excel sheet holds at most {_SHEET_COLUMNS:,} columns. Export as CSV or JSON "
            "Lines instead."
        )

    def add(number: int, row: Iterable[_Value]) -> None:
        for column, (name, cell) in enumerate(zip(columns, map(_as_cell, row), strict=True)):
            # Excel counts in UTF-16, where an emoji is two characters.
            if len(cell.encode("utf-16-le", "surrogatepass")) > 2 * _CELL_CHARACTERS:
                where = f"Text {number:,}" if number else "The header"
                raise Refusal(
                    f"{where} has more in its “{name[:40]}” column than the {_CELL_CHARACTERS:,} "
                    "characters that an Excel cell holds. Export as CSV or JSON Lines."
                )
            if cell:
                sheet.write_string(number, column, cell, None if number else bold)

    packed = io.BytesIO()
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory())
        # With constant_memory, each row is turned into XML as it comes, not all of them at the end.
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = Workbook(packed, options)
        sheet, bold = workbook.add_worksheet("Texts"), workbook.add_format({"bold": True})
        stack.callback(sheet.row_data_fh.close)
        # XlsxWriter's own escaping garbles escapes that overlap, as in _x005F_x000D_.
        sheet._escape_control_characters = escape_for_xlsx
        # The text format keeps a cell from becoming a formula when someone edits it.
        as_text = workbook.add_format({"num_format": "@"})
        sheet.set_column(0, 0, 80, as_text)
        sheet.set_column(1, len(columns) - 1, 20, as_text)
        sheet.freeze_panes(1, 0)
        add(0, columns)
        yield from _each_row(columns, count, add)
        clearing = stack.pop_all()
    yield from in_background(
        lambda: _pack(workbook, clearing), lambda: Progress("Packing the workbook", 1.0)
    )
    path.write_bytes(packed.getbuffer())


def _pack(workbook: Any, clearing: ExitStack) -> None:
    """Zip the workbook and clear its scratch files, even if the export is cancelled meanwhile."""
    from xlsxwriter.exceptions import FileCreateError

    with clearing:
        try:
            workbook.close()
        except FileCreateError as error:
            # The frames hold a half-written zip file, which must be closed before its buffer is.
            traceback.clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
