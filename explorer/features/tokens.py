"""Cutting a text into tokens."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html.entities import html5
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.features.settings import TokenSettings

if TYPE_CHECKING:
    import regex

# Negations are left off on purpose: dropping "not" would turn a review into its opposite.
STOP_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about after all also am an and any are as at be because been before being both by can
        could did do does doing during each for from had has have having he her here hers him his
        how i i'm if in into is it it's its just me my of on or our ours out she should so some such
        than that that's the their theirs them then there these they this those through to until up
        us was we were what when where which while who whom why will with would you your yours""",
    )
)

URL = "<url>"
_ASCII_WORD = r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*"
# Each starts with its first mark and then looks behind it, so that other places fail quickly.
_EMOTICONS = (
    r"""[:;]['-]?[()](?![^\W_]|["'$][^\W_])""",
    # These must not follow a word, because of "Answer:D", "x=(" and "C:/".
    r"=(?<![^\W_]=)[()](?![^\W_])",
    r"[:;](?<![^\W_][:;])-?[DPOdpo/|](?!['.:-]?[^\W_]|[/|])",
)
_ACCENT_IN_WORD = re.compile(r"[´`](?<=[^\W_].|[\u0300-\u036f].)(?=[^\W_])")

_BLANKING = bytes(code if chr(code).isalnum() or code in b"\0'" else 32 for code in range(256))
_LOOSE_APOSTROPHE = re.compile(rb"'(?:(?<![A-Za-z0-9]')|(?![A-Za-z0-9]))")
_NOT_PLAIN = bytes(code > 127 or code in b"&<`" for code in range(256))
_EYES = bytes(code in b":;=" for code in range(256))
_AFTER_EYES = np.array([code in b"'-()dpo/|" for code in range(256)])
_CHARACTERS_A_BLOCK = 40_000
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z0-9]{2,32};)")
# Only HTML's own names, and attributes only with a value, so that "a <b and c> d" keeps its words.
_TAG = re.compile(
    r"<!--[^<>]*-->|</?(?:a|abbr|b|big|blockquote|body|br|center|cite|code|dd|del|div|dl|dt|em|font"
    r"|h[1-6]|head|hr|html|i|iframe|img|ins|li|link|meta|ol|p|pre|q|s|small|span|strike|strong|sub"
    r"|sup|table|tbody|td|th|thead|title|tr|tt|u|ul)(?:\s[^<>=]*=[^<>]*|\s*/?)>",
    re.IGNORECASE,
)
# It stops at a script without spaces, and leaves the sentence's own punctuation.
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.)[!#-;=?-~\u00c0-\u052f]*[0-9A-Za-z/\u00c0-\u052f]", re.IGNORECASE
)


class Span(NamedTuple):
    token: str
    start: int
    end: int


@cache
def _ascii_pattern(punctuation: bool, informal: bool) -> re.Pattern[str]:
    return re.compile("|".join([_ASCII_WORD, *_EMOTICONS * informal, *["[!-~]"] * punctuation]))


@cache
def _pattern(punctuation: bool, tidy: bool, informal: bool) -> "regex.Pattern[str]":
    import regex

    scripts = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
    letter = rf"[\p{{L}}\p{{N}}--[[{scripts}]&&\P{{Nd}}]]"
    stem = rf"{letter}[{letter}\p{{M}}]*"
    kinds = [
        r"(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[0-9#*]\uFE0F?\u20E3)\X",
        # Persian and the Indic scripts put zero-width joiners inside words.
        rf"{stem}(?:['\u200C\u200D]{stem})*",
        r"[\p{L}\p{N}]\p{M}*",
        *_EMOTICONS * informal,
    ]
    if punctuation:
        kinds.append(r"[\p{P}\p{S}]")
    return regex.compile("|".join([URL] * tidy + kinds), regex.V1)


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("’", "'")


def prepared(text: str, settings: TokenSettings) -> str:
    """The text that tokens are cut from."""
    if settings.tidy:
        text = _TAG.sub(" ", _ENTITY.sub(_decoded, text))
    if settings.informal:
        # This comes before NFKC, which turns ´ into a space and a combining accent.
        text = _ACCENT_IN_WORD.sub("'", text)
    if not settings.tidy:
        return normalised(text)
    text = normalised(unicodedata.normalize("NFKC", text.replace("\N{SOFT HYPHEN}", "")))
    # Python lowers İ to an i with a second dot.
    return _ADDRESS.sub(URL, text if settings.keep_case else text.replace("İ", "I"))


def _decoded(entity: re.Match[str]) -> str:
    """Whole entities only: `html.unescape` would find ® in "rock&reggae"."""
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" or name in html5 else entity[0]


def spans(text: str, settings: TokenSettings) -> list[Span]:
    """Every token, stop words too, with its place in `prepared(text)`."""
    return [
        Span(found[0] if settings.keep_case else found[0].lower(), *found.span())
        for found in _pattern(settings.punctuation, settings.tidy, settings.informal).finditer(
            prepared(text, settings)
        )
    ]


def is_mark(token: str) -> bool:
    """Whether a token is one only when punctuation is counted."""
    return not token.isalnum() and not _pattern(False, True, True).match(token)


def tokens(text: str, settings: TokenSettings) -> list[str]:
    """The tokens that are counted, in order."""
    lowered = text.lower()
    untidy = "&" in text or "<" in text or "://" in text or "www." in lowered
    if text.isascii() and "`" not in text and not (untidy and settings.tidy):
        # The same rule as `spans`, several times as fast.
        pattern = _ascii_pattern(settings.punctuation, settings.informal)
        found: list[str] = pattern.findall(text if settings.keep_case else lowered)
    else:
        general = _pattern(settings.punctuation, settings.tidy, settings.informal)
        found = general.findall(prepared(text, settings))
        found = found if settings.keep_case else list(map(str.lower, found))
    if settings.stop_words:
        return [token for token in found if token.lower() not in STOP_WORDS]
    return found


def token_lines(texts: Sequence[str], settings: TokenSettings) -> Iterator[list[str]]:
    """Each text's `tokens` with single spaces between them, a block of texts at a time."""
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 20
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // _CHARACTERS_A_BLOCK, prepend=-1)).tolist()
    for start, end in pairwise([*cuts, len(texts)]):
        block = texts[start:end]
        lines, others = _plain_lines(block, settings)
        for row in others:
            lines[row] = " ".join(tokens(block[row], settings))
        yield lines


def _plain_lines(texts: Sequence[str], settings: TokenSettings) -> tuple[list[str], Iterable[int]]:
    """The lines of plain ASCII texts, all at once; and which of the texts are not such."""
    joined = "\0".join(texts).encode("utf-8", "surrogatepass")
    ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
    if settings.punctuation or settings.stop_words or len(ends) >= len(texts):
        return [""] * len(texts), range(len(texts))
    lowered = joined.lower()
    marks = np.flatnonzero(np.frombuffer(joined.translate(_NOT_PLAIN), bool)).tolist()
    marks += [at.start() for sign in (b"://", rb"www\.") for at in re.finditer(sign, lowered)]
    if settings.informal:
        eyes = np.flatnonzero(np.frombuffer(joined.translate(_EYES), bool)[:-1])
        marks += eyes[_AFTER_EYES[np.frombuffer(lowered, np.uint8)[eyes + 1]]].tolist()
    # Blank all but the words, and keep only the first space after each.
    words = _LOOSE_APOSTROPHE.sub(b" ", joined if settings.keep_case else lowered)
    codes = np.frombuffer(b" " + words.translate(_BLANKING) + b"\0", np.uint8)
    spaced = codes[1:][(codes[1:] != 32) | (codes[:-1] > 32)].tobytes().replace(b" \0", b"\0")
    return spaced.decode("latin-1").split("\0")[:-1], np.unique(ends.searchsorted(marks)).tolist()
