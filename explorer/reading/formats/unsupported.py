"""Files that cannot be opened. Each is named for what it is, with advice that works."""

import re

from explorer.errors import Refusal
from explorer.reading.file import File
from explorer.reading.table import Table
from explorer.work import Work

_TO_A_TABLE = "Convert it to a table with one row for each text, and save that as CSV."
_FROM_PYTHON = "Load it in Python, and save it as Parquet or CSV."
_UNPACK = "Unpack it first, and open what it holds."
_BY_FIRST_BYTES = (
    (rb"ARROW1\x00|\xff\xff\xff\xff.{2}\x00\x00", "an Arrow file", _FROM_PYTHON),
    (rb"\x80[\x02-\x05][\x95\]}c(]", "a Python pickle", _FROM_PYTHON),
    (rb"SQLite format 3\x00", "an SQLite database", "Export its table of texts as CSV."),
    (
        rb"%PDF-\d\.\d *[\r\n%]",
        "a PDF document",
        "Copy its texts into a spreadsheet, one text per row.",
    ),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
)
_BY_OPENING = (
    (
        r"version https://git-lfs\S*\s+oid ",
        "a Git LFS pointer, not the data itself",
        "Run “git lfs pull” in its repository, or download the file from the site's own page.",
    ),
    (
        r"(?i)\s*(<!doctype html|<html[^<>]*>\s*<)",
        "a web page",
        "If you meant to download data, use the site's link to the raw file.",
    ),
    (r"\s*(<\?xml|(?i:<!doctype))", "XML", _TO_A_TABLE),
    (r"\s*\{\\rtf", "an RTF document", "Save it as plain text, with one text per line."),
)
_CONLL = "a CoNLL file, with one word per line", (
    "This app classifies whole texts. Convert it to a table with one row for each sentence."
)  # fmt: skip
_TAG = r"(O|[BIES]-[\w-]+)"
_PARTS_OF_SPEECH = (
    "ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|"
    r"CC|CD|DT|IN|JJ[RS]?|MD|NNP?S?|POS|PRP\$?|RB[RS]?|RP|TO|VB[DGNPZ]?|W(DT|P|RB)|[.,:]"
)
_TAGGED_WORD = re.compile(
    rf"\S+((\t\S+)*\t|( +\S+){{0,3}} +){_TAG}|\S+[ \t]+({_PARTS_OF_SPEECH})"
    r"|\d+[-.\d]*(\t[^\t]*){9}"
)
_ROOT = re.compile(r"\s*<([\w:-]+)(?: [^<>\n]*)?>\s*<[\w:-]+[ >]")


def recognises(file: File) -> bool:
    return _kind(file) is not None


def read(file: File) -> Work[Table]:
    what, advice = _kind(file) or ("", "")
    raise Refusal(f"{file.name} cannot be opened, because it is {what}. {advice}")


def _kind(file: File) -> tuple[str, str] | None:
    for start, what, advice in _BY_FIRST_BYTES:
        if re.match(start, file.data, re.DOTALL):
            return what, advice
    for opening, what, advice in _BY_OPENING:
        if re.match(opening, file.opening):
            return what, advice
    if _is_xml(file):
        return "XML", _TO_A_TABLE
    return _CONLL if _is_conll(file.opening) else None


def _is_xml(file: File) -> bool:
    """One element holds all the others. Texts that each have their own markup are not XML."""
    if not (root := _ROOT.match(file.opening)):
        return False
    end = file.text.find(closing := f"</{root[1]}>")
    return end >= 0 and not file.text[end + len(closing) :][:100].strip()


def _is_conll(opening: str) -> bool:
    """Nearly every line is a word with its tags, and empty lines part the sentences."""
    lines = [line.strip() for line in opening.split("\n")[:-1] if not line.startswith("#")]
    words = [line for line in lines if line]
    tagged = sum(len(line) < 400 and bool(_TAGGED_WORD.fullmatch(line)) for line in words)
    in_sentences = 0 < lines.count("") < len(words) / 2
    return in_sentences and tagged >= 0.9 * len(words)
