"""Weights as they are typed or pasted: one, a list from a slide, or a block from a spreadsheet."""

import re

from explorer.engine.plan import LARGEST_WEIGHT
from explorer.errors import Refusal
from explorer.gui.phrasing import one_line

MOST_WEIGHTS = 1000
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_MINUS_SIGNS = str.maketrans("−–", "--")


def read_weights(text: str) -> list[list[float]]:
    """Rows of equal length. Tabs part cells; spaces, commas or semicolons part a list."""
    lines = text.translate(_MINUS_SIGNS).rstrip("\r\n").splitlines() or [""]
    rows = [line.split("\t") if "\t" in line else _items(line) for line in lines]
    if (count := sum(map(len, rows))) > MOST_WEIGHTS:
        raise Refusal(f"That is {count:,} weights. Set at most {MOST_WEIGHTS:,} at a time.")
    block = [[_weight(cell.strip()) for cell in row] for row in rows]
    if len({*map(len, block)}) > 1:
        raise Refusal("Those lines differ in length. Give each line as many weights as the first.")
    return block


def _items(line: str) -> list[str]:
    items: list[str] = []
    for part in re.split(r"\s*;\s*|\s*,\s+|\s+", line.strip(" [](),;")):
        whole = _DECIMAL_COMMA.fullmatch(part) or _THOUSANDS.fullmatch(part)
        items += [part] if whole else part.split(",")
    return items


def _weight(cell: str) -> float:
    if not cell:
        raise Refusal("A weight is missing. Give a number for each cell, such as 0 or −1.5.")
    if _THOUSANDS.fullmatch(cell):
        raise Refusal(
            f"The comma in “{one_line(cell, 30)}” can be read in more than one way. "
            "Use a point for decimals, nothing for thousands, and a space between weights."
        )
    try:
        if abs(value := float(cell.replace(",", "."))) <= LARGEST_WEIGHT:
            return value + 0.0
    except ValueError:
        pass
    raise Refusal(
        f"“{one_line(cell, 30)}” is not a weight. A weight is a number between "
        f"−{LARGEST_WEIGHT:,.0f} and {LARGEST_WEIGHT:,.0f}. Type one such as −1.5, "
        "or a list such as 2.5, −5, −1.2."
    )
