"""From a file, whatever its format, to a raw table. The content decides, not the extension."""

import re
from pathlib import Path

from explorer.errors import Refusal, option
from explorer.files import is_export
from explorer.reading.decoding import decode, read_bytes, with_newlines
from explorer.reading.delimited import read_delimited
from explorer.reading.formats import fasttext, folders, json_records, orange, weka, workbooks
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.table import Notes, Table
from explorer.work import Progress, Work

_MARKUP = re.compile(r"\s*(<\?xml|<!doctype|<html|\{\\rtf)", re.IGNORECASE)
_OPENING_CHARACTERS = 20_000


def read_table(path: Path, options: ReadOptions) -> Work[Table]:
    yield Progress(f"Opening {path.name}", 0.0)
    if folders.is_folder(path):
        return (yield from folders.read(path, options))
    data = read_bytes(path)
    if workbooks.recognises(data):
        return _with_rows((yield from workbooks.read(data, path.name, options)))
    notes = Notes()
    text, exported = decode(data, path.name, options.encoding, notes), is_export(data)
    del data
    return (yield from read_text(text, path, options, notes, exported))


def read_text(
    text: str, path: Path, options: ReadOptions, notes: Notes, exported: bool = False
) -> Work[Table]:
    """A separator among the options makes any text a plain table."""
    if options.separator is None and not exported:
        opening = with_newlines(text[:_OPENING_CHARACTERS])
        if json_records.recognises(opening, path):
            return _with_rows((yield from json_records.read(text, path.name, options, notes)))
        if weka.recognises(opening, path):
            return _with_rows((yield from weka.read(text, path.name, options, notes)))
        if fasttext.recognises(opening):
            return _with_rows((yield from fasttext.read(text, path.name, options, notes)))
        if orange.recognises(opening):
            return _with_rows((yield from orange.read(text, path, options, notes)))
        if _MARKUP.match(opening):
            raise AmbiguousFile(
                f"{path.name} looks like HTML, XML or RTF, which cannot be opened. Save it as CSV, "
                "or read it as one text a line with " + option("separator", "none") + "."
            )
    return _with_rows((yield from read_delimited(text, path, options, notes, exported)))


def _with_rows(table: Table) -> Table:
    if not table.rows:
        cause = "has a header but no texts" if table.has_header else "is empty"
        raise Refusal(f"{table.source} {cause}. Choose a file with texts in it.")
    return table
