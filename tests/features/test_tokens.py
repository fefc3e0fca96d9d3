import json
from itertools import product
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from explorer.experiment.model import Model
from explorer.features.settings import TokenSettings
from explorer.features.split import split_tokens
from explorer.features.tokens import normalised, spans, token_blocks, tokens
from explorer.project.storing import load
from explorer.work import finish

CASES = json.loads(Path(__file__).with_name("tokens.json").read_bytes())


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_tokens_in_many_scripts(text, expected):
    assert tokens(text, TokenSettings()) == expected
    places = [normalised(text)[start:end] for _, start, end, _ in spans(text, TokenSettings())]
    assert [place.lower() for place in places] == expected


@given(
    st.text("aZ1'_-#* .\n") | st.text("aD3 :;=<()-'`/_.") | st.text(st.characters(codec="ascii"))
)
@example("".join(map(chr, range(128))))
@example("'tis rock'n'roll, dogs' a''b snake_case 3.5 #1")
def test_the_ascii_path_equals_the_general_one(text):
    for case in (False, True):
        for punctuation in (False, True):
            settings = TokenSettings(keep_case=case, punctuation=punctuation)
            assert tokens(text, settings) == [span.token for span in spans(text, settings)]


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("keep_case", "The film is not good"),
        ("punctuation", "the film is not good !"),
        ("stop_words", "film not good"),
    ],
)
def test_options(option, expected):
    assert tokens("The film is not good!", TokenSettings(**{option: True})) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("didn´t didn`t didn&acute;t `code`", "didn't didn't didn't code"),
        ("nice :) sad :( wink ;D", "nice :) sad :( wink ;d"),
        ("café:))) :-P :'( =) :/", "café :) :-p :'( =) :/"),
        ("a:b 8) note:Don't Answer:D 10:30 :Don't", "a b 8 note don't answer d 10 30 don't"),
        ("x=(1) see:(a) n<3 <30 C:/ http://a.org/:D", "x 1 see a n 3 30 c <url>"),
    ],
)
def test_informal_writing(text, expected):
    assert tokens(text, TokenSettings()) == expected.split()


def test_informal_writing_can_be_turned_off():
    assert tokens("didn`t :) ;D", TokenSettings(informal=False)) == ["didn", "t", "d"]


def test_released_models_and_projects_keep_their_tokens():
    folder = Path(__file__).parents[1] / "project" / "0.2.0"
    assert not Model.load(folder / "tokens.json").vocabulary.settings.informal
    assert not finish(load(folder / "tokens.sgdx")).experiment.settings.informal


PIECES = [
    *"aB9 \t\n\0'’.,&<>é_😀",
    "www.",
    "WWW.x",
    "http://a",
    "&amp;",
    "<br>",
    "&#58;",
    "：",
    "the",
    *":;=()-`´Dp3/|",
    ":)",
    ";D",
    "İ",
    "\ud800",
]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=5),
    st.fixed_dictionaries(
        dict.fromkeys(("keep_case", "informal", "tidy", "punctuation", "stop_words"), st.booleans())
    ),
)
def test_cutting_many_texts_at_once_gives_each_its_own_tokens(texts, options):
    for_split = finish(split_tokens(texts))
    for own, known in product((TokenSettings(), TokenSettings(**options)), ((), for_split)):
        blocks = token_blocks(texts, own, known)
        lines = [
            line.decode(errors="surrogatepass") for b in blocks for line in b.lines.split(b"\n")
        ]
        assert lines == [" ".join(tokens(text, own)) for text in texts]
        assert [*map(str.split, lines)] == [tokens(text, own) for text in texts]
