import json

import pytest

from explorer.experiment.tinting import cut
from explorer.features.settings import FeatureSettings, TokenSettings
from explorer.features.tokens import spans, tokens

CASES = {
    "A<BR>b</p><a href='http://x.org/y'>link</a>": "a b link",
    "fish &amp;amp; chips &lt;br /&gt; rock&reggae; R&D &#x27;": "fish chips rock reggae r d",
    "if a <b and c> d, vector<int>": "if a b and c d vector int",
    "WWW.Example.org, (http://t.co/x_1). Awww.so cute": "<url> <url> awww so cute",
    "看https://example.org/ü吧": "看 <url> 吧",
    "İSTANBUL ｆｕｌｌ ﬂat co\N{SOFT HYPHEN}op": "istanbul full flat coop",
}


@pytest.mark.parametrize("text", CASES)
def test_markup_addresses_and_letter_forms(text):
    settings = TokenSettings()
    assert tokens(text, settings) == CASES[text].split()
    assert [span.token for span in spans(text, settings)] == CASES[text].split()
    pieces = [piece for piece in cut(text, FeatureSettings()) if piece.token]
    assert [piece.text.lower() for piece in pieces] == CASES[text].split()


def test_the_public_cases(shared):
    for text, expected in json.loads((shared / "course-files/tokens.json").read_bytes()).items():
        assert tokens(text, TokenSettings()) == expected


def test_tidying_can_be_turned_off():
    found = tokens("a<br>&amp; www.x.org <url>", TokenSettings(tidy=False))
    assert found == ["a", "br", "amp", "www", "x", "org", "url"]
