"""A table's cells as CSV, Markdown or LaTeX. The first row is the heading, and text stays text."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TypeAlias

from explorer.files import replacing, write_rows

Cells: TypeAlias = Sequence[Sequence[str | float | Decimal]]
FORMATS = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}

_MATHS = {
    "\\": r"\backslash", "<": "<", ">": ">", "|": "|", "−": "-", "×": r"\times", "÷": r"\div",
    "·": r"\cdot", "∞": r"\infty", "±": r"\pm", "∂": r"\partial", "‖": r"\|", "→": r"\to",
    "δ": r"\delta", "η": r"\eta", "θ": r"\theta", "λ": r"\lambda", "μ": r"\mu", "σ": r"\sigma",
    "Δ": r"\Delta", "Σ": r"\Sigma", "ŷ": r"\hat y",
}  # fmt: skip
_LATEX = str.maketrans(
    {own: f"${command}$" for own, command in _MATHS.items()}
    | {own: "\\" + own for own in "&%$#_{}"}
    # In braces, they neither join into ligatures nor continue the \\ of the row above.
    | {own: f"{{{own}}}" for own in "[*-`'"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def as_markdown(cells: Cells) -> str:
    heading, *rows = _written(cells, lambda text: re.sub(r"[\\`*_\[\]<>|&~$:@]", r"\\\g<0>", text))
    rule = ["---:" if figures else "---" for figures in _hold_figures(cells)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *rows))


def as_latex(cells: Cells) -> str:
    """A tabular that needs no package."""
    written = _written(cells, lambda text: text.translate(_LATEX))
    heading, *rows = (" & ".join(row) + r" \\" for row in written)
    sides = "".join("r" if figures else "l" for figures in _hold_figures(cells))
    body = [r"\hline", heading, r"\hline", *rows, r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{sides}}}", *body, r"\end{tabular}", ""])


def write_cells(cells: Cells, path: Path) -> None:
    """In the format that the path's suffix names, or else as CSV."""
    if write := {".md": as_markdown, ".tex": as_latex}.get(path.suffix.lower()):
        with replacing(path) as temporary:
            temporary.write_text(write(cells), encoding="utf-8", errors="backslashreplace")
    else:
        write_rows(([_for_csv(cell) for cell in row] for row in cells), path)


def _for_csv(cell: str | float | Decimal) -> str | float:
    if isinstance(cell, Decimal):
        return int(cell) if cell == int(cell) else float(cell)
    return cell


def _written(cells: Cells, escape: Callable[[str], str]) -> list[list[str]]:
    """A page has no use for more than six digits."""

    def write(cell: str | float | Decimal) -> str:
        if isinstance(cell, str):
            return escape(" ".join(cell.split()))
        return f"{cell:.6g}" if cell % 1 else f"{cell:.0f}"

    return [[write(cell) for cell in row] for row in cells]


def _hold_figures(cells: Cells) -> list[bool]:
    return [any(not isinstance(cell, str) for cell in own) for own in zip(*cells, strict=True)]
