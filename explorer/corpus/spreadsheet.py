"""Keeping a text as it is, and never a formula, when a spreadsheet opens it."""

import re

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
