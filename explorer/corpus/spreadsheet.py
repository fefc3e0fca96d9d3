"""Keeping a text from being run as a formula when a spreadsheet opens it."""

import re

# Apostrophes count too, or a text that begins with '= could not be told from a guarded =.
_FORMULA = re.compile(r"[\s']*[=+\-@]")


def guard(cell: str) -> str:
    """The cell, with an apostrophe before it if it starts with =, +, - or @."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
