"""Formulas as outlines, for the window and for web pages."""

import re
from functools import lru_cache, partial
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from explorer import markup

TYPE_SIZE = 18
"""Of the type, in pixels, before a formula is scaled."""
_WIDEST, _TALLEST = 3000, 600


class Typeset(NamedTuple):
    latex: str
    drawing: bytes
    width: float
    top: float
    """From the baseline, so negative."""
    height: float


@lru_cache(maxsize=512)
def typeset(latex: str, colour: str, *, inline: bool = False) -> Typeset:
    """Slow the first time, and free of Qt: call it on the worker."""
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws almost nothing of SVG 2.
    formula = Latex(latex, size=TYPE_SIZE, color=colour, inline=inline)
    _, top, width, height = map(float, formula.svgxml().attrib["viewBox"].split())
    # In a PDF, Qt outlines even a shape that has no stroke, which makes every glyph bold.
    drawing = formula.svg().replace("<svg ", '<svg stroke-width="0" ', 1)
    return Typeset(latex, drawing.encode(), width, top, height)


@lru_cache(maxsize=512)
def drawn(latex: str, colour: str, is_alone: bool) -> Typeset | None:
    """For LaTeX that a user has typed. None if it cannot be typeset."""
    from latex2mathml.converter import convert

    # The typesetter would space a number's sign like a subtraction.
    latex = re.sub(r"(^|[=(\[,])(\s*)-", r"\1\2{-}", latex)
    try:
        if re.search(r"\\[A-Za-z]", convert(latex)):  # It prints a command that it does not know.
            return None
        formula = typeset(latex, colour, inline=not is_alone)
    except Exception:  # The typesetter has no one error for what it cannot read.
        return None
    return formula if 0 < formula.width < _WIDEST and 0 < formula.height < _TALLEST else None


def as_html(text: str, colour: str) -> list[str]:
    """Each block of some Markdown, for a browser."""
    return markup.blocks(text, partial(_as_image, colour))


def _as_image(colour: str, latex: str, is_alone: bool) -> str | None:
    """In an image, a browser runs and fetches nothing, whatever the LaTeX says."""
    if (formula := drawn(latex, colour, is_alone)) is None:
        return None
    height, depth = formula.height / TYPE_SIZE, (formula.top + formula.height) / TYPE_SIZE
    style = f"height: {1.1 * height:.3f}em; vertical-align: {-1.1 * depth:.3f}em"
    source = f"data:image/svg+xml,{quote(formula.drawing, safe=' =:/,')}"
    return f'<img src="{source}" style="{style}" alt="{escape(markup.spoken(latex))}">'
