"""From a file, whatever its format, to a raw table. The content decides, not the extension."""

import re
from pathlib import Path

from explorer.corpus.decoding import decode, read_bytes
from explorer.corpus.delimited import read_delimited
from explorer.corpus.options import ReadOptions
from explorer.corpus.spreadsheet import is_export
from explorer.corpus.table import Notes, Table
from explorer.errors import Refusal
from explorer.work import Progress, Work

# Read as lines or cells, these would open without complaint and be wrong.
_UNREAD_FORMATS = {
    "JSON": r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*[\["]\s*[^\n]*[,\]]\s*$',
    "Weka ARFF": r"(?i)(%.*\n|\s)*@relation\s",
    "fastText": r"\s*__label__\S+ ",
    "Orange": r".*\t.*\n((d|c|s|t|discrete|continuous|string|time)(\t|\r?\n)){2,}",
    "HTML, XML or RTF": r"(?i)\s*(<\?xml|<!doctype|<html|\{\\rtf)",
}


def read_table(path: Path, options: ReadOptions) -> Work[Table]:
    yield Progress(f"Opening {path.name}", 0.0)
    notes = Notes()
    data = read_bytes(path)
    text = decode(data, path.name, options.encoding, notes)
    for name, opening in _UNREAD_FORMATS.items():
        if options.separator is None and re.match(opening, text[:2_000], re.MULTILINE):
            raise Refusal(
                f"{path.name} looks like {name}, which cannot be opened. Save it as CSV, "
                "or read it as one text a line with --separator none."
            )
    table = yield from read_delimited(text, path, options, notes, is_export(data))
    if not table.rows:
        cause = "has a header but no texts" if table.has_header else "is empty"
        raise Refusal(f"{path.name} {cause}. Choose a file with texts in it.")
    return table
