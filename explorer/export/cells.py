"""A table's cells as CSV, Markdown or LaTeX. The first row is the heading, and text stays text.

Markdown and LaTeX are for reading, so they show numbers as the screen does. CSV has them in full.
"""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from explorer.files import replacing, write_rows
from explorer.formatted import Formatted

Cell: TypeAlias = str | int
"""Text, a whole number, or a `Formatted` number."""
Cells: TypeAlias = Sequence[Sequence[Cell]]
FORMATS = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}

# A colon before a space is harmless. Any other may start an emoji or a link.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$@]|:(?=\S)")


def value_of(cell: Cell) -> str | float:
    """For a spreadsheet. What is not a finite number, such as "–" or "∞", stays as it is shown."""
    if isinstance(cell, Formatted):
        return cell.value if math.isfinite(cell.value) else str(cell)
    return cell


def as_markdown(cells: Cells) -> str:
    heading, *rows = _escaped(cells, lambda text: _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text))
    rule = ["---:" if numeric else "---" for numeric in _numeric_columns(cells)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *rows))


def as_latex(cells: Cells) -> str:
    """A tabular, after a comment that says what the document needs."""
    from explorer.export import latex

    heading, *rows = (" & ".join(row) + r" \\" for row in _escaped(cells, latex.encode))
    sides = "".join("r" if numeric else "l" for numeric in _numeric_columns(cells))
    body = [r"\hline", heading, r"\hline", *rows, r"\hline"]
    table = "\n".join([rf"\begin{{tabular}}{{{sides}}}", *body, r"\end{tabular}", ""])
    return f"% {latex.requirements(table)}\n{table}"


def write_cells(cells: Cells, path: Path) -> None:
    """In the format that the path's suffix names, or else as CSV."""
    if write := {".md": as_markdown, ".tex": as_latex}.get(path.suffix.lower()):
        with replacing(path) as temporary:
            temporary.write_text(write(cells), encoding="utf-8", errors="backslashreplace")
    else:
        write_rows(([value_of(cell) for cell in row] for row in cells), path)


def _escaped(cells: Cells, escape: Callable[[str], str]) -> list[list[str]]:
    return [[escape(" ".join(str(cell).split())) for cell in row] for row in cells]


def _numeric_columns(cells: Cells) -> list[bool]:
    columns = zip(*cells[1:], strict=True) if len(cells) > 1 else ([cell] for cell in cells[0])
    return [any(isinstance(cell, Formatted | int) for cell in column) for column in columns]
