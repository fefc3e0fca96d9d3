"""Markdown with formulas, and the words of lessons that were stored before it."""

import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import markup
from explorer.lessons import library
from explorer.typesetting import drawn

FORMULA_2 = re.compile(r"\\\$|\$(?!\s)((?:\\[^\n]|[^$\\\n]){1,400})(?<!\s)\$(?!\d)")


def as_html(text):
    return "".join(markup.blocks(text, lambda latex, _: f"⟦{html.escape(latex)}⟧"))


def as_read(text):
    """What is on the screen, if it is one paragraph with no styles."""
    shown = as_html(text).removeprefix("<p>").removesuffix("</p>\n").replace("<br />", "")
    assert "<" not in shown
    return html.unescape(shown).replace("\N{WORD JOINER}", "").replace("\xa0", " ")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**bold** and $a*b*c$", "<p><strong>bold</strong> and ⟦a*b*c⟧</p>"),
        ("So\n$$ z = 1 $$\nthen", '<p>So</p><p class="formula">⟦z = 1⟧</p><p>then</p>'),
        ("- one\n- two", "<ul><li>one</li><li>two</li></ul>"),
        ("$5 or $10", "<p>$5 or $10</p>"),
        ("<img src=x onerror=y>", "<p>&lt;img src=x onerror=y&gt;</p>"),
        ("![a](file:///x) [b](javascript:y)", "<p>![a](file:///x) [b](javascript:y)</p>"),
    ],
)
def test_markdown_has_formulas_and_nothing_that_runs_or_is_fetched(typed, shown):
    assert as_html(typed).replace("\n", "") == shown


def stored(tmp_path, version, note):
    pages = [{"note": note, "setup": {}}]
    content = {"format": "sgd-explorer lesson", "version": version, "title": "x", "pages": pages}
    (path := tmp_path / "old.sgdlesson").write_text(json.dumps(content))
    return library.load(path).pages[0].note


PIECES = [*"$$$*_`#>-+=|[]()<&~!\\ \n\na1.", "$x$", "$a*b*$", "&amp;", "1. ", "---", "    "]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join))
def test_a_stored_lesson_reads_as_it_did(tmp_path_factory, note):
    def lines(text):
        return [line.rstrip() for line in text.strip().split("\n")]

    folder = tmp_path_factory.getbasetemp()
    in_format_2 = FORMULA_2.sub(lambda found: f"⟦{found[1]}⟧" if found[1] else "$", note)
    assert lines(as_read(stored(folder, 2, note))) == lines(in_format_2)
    assert lines(as_read(stored(folder, 1, note))) == lines(note)


def test_a_formula_can_be_read_aloud():
    assert markup.spoken(r"\sigma(z) = \frac{1}{1 + e^{-z}}") == "σ(z) = 1 / (1 + e^(-z))"
    assert markup.spoken(r"-y \ln \hat{y}") == "-y ln ŷ"


def test_a_formula_in_a_table_may_have_a_bar():
    assert r"⟦p(y\vert{}x)⟧" in as_html("| a | b |\n|---|---|\n| loss | $p(y|x)$ |")


def test_each_row_of_a_derivation_is_a_block():
    derivation = r"$$\begin{aligned} L &= a \\ &= b \end{aligned}$$"
    assert markup.block_count(derivation) == 2 and r"\phantom{L}= b" in as_html(derivation)


def test_a_misspelt_command_is_not_typeset():
    assert drawn(r"\frac{1}{2}", "#000", False) and not drawn(r"\fract{1}{2}", "#000", False)
