"""A lesson's words are Markdown with formulas. The window and the web pages share this parse."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

WriteFormula: TypeAlias = Callable[[str, bool], str | None]
"""From LaTeX, and whether it stands on its own line, to HTML. None if it cannot be typeset."""

_LONGEST_FORMULA = 1000


def blocks(text: str, write_formula: WriteFormula) -> list[str]:
    """The HTML of each paragraph, list, table and full-width formula.

    Raw HTML, links and images stay as they were typed, so nothing can run or be fetched.
    """
    parser, environment = _parser(), {"write_formula": write_formula}
    return [parser.renderer.render(group, parser.options, environment) for group in _groups(text)]


def block_count(text: str) -> int:
    return len(_groups(text))


def literal(text: str) -> str:
    """Markdown that shows exactly this text."""
    text = re.sub(r"[\\`*_\[\]<>&$|~#]|^[-+=]|(?<=\d)[.)](?=\s|$)", r"\\\g<0>", text, flags=re.M)
    # Markdown would drop an empty line and an indent, and HTML would join spaces.
    text = re.sub(r"^[ \t]+|(?<= ) +", lambda spaces: "&nbsp;" * len(spaces[0]), text, flags=re.M)
    return re.sub(r"(?<=\n)(?=\n)", "&nbsp;", text)


def spoken(latex: str) -> str:
    """A formula as one line of plain text, to be copied or read aloud."""
    from pylatexenc.latex2text import LatexNodes2Text

    # Without brackets, 1/(1 + e) would be read as 1/1 + e.
    group = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    fraction = re.compile(rf"\\[dt]?frac{group}{group}")
    latex = latex.replace(r"\vert{}", "|")
    while found := fraction.search(latex):
        divided = f"{_bracketed(found[1])} / {_bracketed(found[2])}"
        latex = f"{latex[: found.start()]} {divided} {latex[found.end() :]}"
    latex = re.sub(rf"\\phantom{group}", "", latex)
    latex = re.sub(rf"([_^]){group}", lambda found: found[1] + _bracketed(found[2]), latex)
    latex = re.sub(r"\\hat\s*\{?y\}?", "ŷ", latex).replace(r"\mid", "|")
    latex = re.sub(r"\\(ln|log|exp|max|min|tanh)(?![a-z])", r" \1 ", latex)
    try:
        text = LatexNodes2Text(strict_latex_spaces=False).latex_to_text(latex)
    except Exception:  # The converter has no one error for what it cannot read.
        text = latex
    return " ".join(text.split())


def _bracketed(latex: str) -> str:
    is_one_term = re.fullmatch(r"\s*(\\partial\s*)?(\\?[A-Za-z]+|[\d.]+)(_\w)?\s*", latex)
    return f"{{{latex}}}" if is_one_term else f"({latex})"


@lru_cache(256)
def _groups(text: str) -> "list[list[Token]]":
    groups: list[list[Token]] = []
    for token in _parser().parse(re.sub(r"(?m)^\|.*", _without_bars_in_formulas, text)):
        if token.level == 0 and token.type == "math_block":
            groups += ([token.copy(content=row)] for row in _rows(token.content.strip()))
        elif token.level == 0 and token.nesting >= 0:
            groups.append([token])
        else:
            groups[-1].append(token)
    return groups


def _without_bars_in_formulas(row: re.Match[str]) -> str:
    """In a table, the bar of p(y|x) would end the cell."""
    formula = r"(?<!\\)\$(?!\s)[^$]+(?<![\s\\])\$(?!\d)"
    return re.sub(formula, lambda found: re.sub(r"(?<!\\)\|", r"\\vert{}", found[0]), row[0])


def _rows(latex: str) -> list[str]:
    """The rows of an aligned derivation are formulas of their own, to appear one by one."""
    found = re.fullmatch(r"\\begin\{(align(?:ed|\*)?)\}(.*)\\end\{\1\}", latex, re.S)
    if not found or "\\begin" in found[2]:
        return [latex]
    rows, side = [], ""
    for row in filter(str.strip, found[2].split("\\\\")):
        left, _, right = row.partition("&")
        side = left.strip() or side
        rows.append((left if left.strip() else rf"\phantom{{{side}}}") + right.replace("&", " "))
    return rows


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["link", "image", "autolink", "reference", "code", "lheading"])
    # As in Pandoc, a formula hugs its signs and no digit follows it, so "$5 or $10" is none.
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
    )
    # A formula on its own line needs no empty line above it.
    rules = parser.block.ruler
    math_block = next(rule.fn for rule in rules.__rules__ if rule.name == "math_block")

    def interrupting(state: Any, start: int, end: int, silent: bool) -> bool:
        if silent:
            return bool(state.src.startswith("$$", state.bMarks[start] + state.tShift[start]))
        return math_block(state, start, end, silent)

    rules.at("math_block", interrupting, {"alt": ["paragraph"]})
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _formula)
    return parser


def _formula(_: Any, tokens: "Sequence[Token]", at: int, options: Any, environment: Any) -> str:
    token = tokens[at]
    latex, is_alone = token.content.strip(), token.type != "math_inline"
    html = environment["write_formula"](latex, is_alone) if len(latex) <= _LONGEST_FORMULA else None
    html = html or escape(f"{token.markup}{latex}{token.markup}")
    return f'<p class="formula">{html}</p>\n' if token.block else html
