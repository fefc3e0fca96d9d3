"""Text as LaTeX, and what a document needs in order to compile it."""

import re

from pylatexenc import latexencode

# pylatexenc's commands for these need further packages, so they are left for XeLaTeX.
_NEEDS_MORE_PACKAGES = re.compile(
    "[ŉƕƞΐϒ‑ℋℐℒℛℬℰℱℳ⅓-⅞↜↝⇅⇵∟∬∭∯∰∱∻∾≆≋≌≙≛≸≹⊧⊨⊫⊶⊷⊹⊾⋘⋙⋨⋰\u0250-\u02af\u0400-\u04ff\u2300-\U0010ffff]"
)
_EXACTLY = {
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "|": r"\textbar{}",
    # In braces, these neither join into ligatures nor continue the \\ of the row above.
    **{character: f"{{{character}}}" for character in "[*-"},
}
_PATTERNS = [
    (_NEEDS_MORE_PACKAGES, r"\g<0>"),
    (re.compile(",(?=,)"), ",{}"),  # Two commas would join into a quote mark.
]
_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[
        latexencode.UnicodeToLatexConversionRule(
            latexencode.RULE_DICT, {ord(character): code for character, code in _EXACTLY.items()}
        ),
        latexencode.UnicodeToLatexConversionRule(latexencode.RULE_REGEX, _PATTERNS),
        "defaults",
    ],
    unknown_char_warning=False,
)


def encode(text: str) -> str:
    return str(_ENCODER.unicode_to_latex(text))


def requirements(latex: str) -> str:
    if latex.isascii():
        return r"Needs \usepackage[T1]{fontenc} and \usepackage{amssymb}."
    return (
        r"Needs XeLaTeX or LuaLaTeX, \usepackage{fontspec,amssymb}, and a font that has all of "
        "this table's characters."
    )
