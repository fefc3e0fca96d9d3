"""Tables as CSV, Markdown and LaTeX."""

import csv
import math

from explorer.export.cells import as_latex, as_markdown, write_cells
from explorer.formatted import Formatted

CELLS = [
    ["name", "n"],
    ["=a|<b>\n*50%_\\x", Formatted("−0.5", -0.51234)],
    ["[1]", 1200],
    ["A: SGD :smile:", Formatted("∞", math.inf)],
]


def test_markdown_shows_the_screens_numbers_and_escapes_only_markup():
    assert as_markdown(CELLS).splitlines()[1:] == [
        "| --- | ---: |",
        r"| =a\|\<b\> \*50%\_\\x | −0.5 |",
        r"| \[1\] | 1200 |",
        r"| A: SGD \:smile: | ∞ |",
    ]


def test_csv_has_numbers_in_full_and_no_formula(tmp_path):
    write_cells(CELLS, path := tmp_path / "table.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [
            ["'" + CELLS[1][0], "-0.51234"],
            ["[1]", "1200"],
            ["A: SGD :smile:", "∞"],
        ]


def test_latex_encodes_letters_and_keeps_quote_marks_straight():
    comment, *table = as_latex([["Θ α ą «"], ['[1] "it\'s" 5%']]).splitlines()
    assert comment == r"% Needs \usepackage[T1]{fontenc} and \usepackage{amssymb}."
    assert table[2] == r"\ensuremath{\Theta} \ensuremath{\alpha} \k{a} {\guillemotleft} \\"
    assert table[4] == r"{[}1] \textquotedbl{}it\textquotesingle{}s\textquotedbl{} 5\% \\"


def test_latex_says_when_its_letters_need_another_engine():
    table = as_latex([["word"], ["мир 世界"]])
    assert table.startswith("% Needs XeLaTeX or LuaLaTeX") and "мир 世界" in table
