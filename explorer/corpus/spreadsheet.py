"""Keeping a text from being run as a formula when a spreadsheet opens it."""

import re

# Apostrophes count too, or a text that begins with '= could not be told from a guarded =.
_FORMULA = re.compile(r"[\s']*[=+\-@]")
_EXPORT = re.compile(rb'\xef\xbb\xbf"text","labels?"(,"|\r\n)')


def is_export(data: bytes) -> bool:
    """Whether a file begins as our export does. Elsewhere, '- may be a quotation and a dash."""
    return bool(_EXPORT.match(data))


def guard(cell: str) -> str:
    """The cell, with an apostrophe before it if it starts with =, +, - or @."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
