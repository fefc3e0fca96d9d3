"""Cutting a text into tokens."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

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

_ASCII_WORD = r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*"
_ASCII_PATTERNS = {False: re.compile(_ASCII_WORD), True: re.compile(_ASCII_WORD + r"|[!-~]")}


class Span(NamedTuple):
    token: str
    start: int
    end: int


@cache
def _pattern(punctuation: bool) -> "regex.Pattern[str]":
    import regex

    scripts = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
    letter = rf"[\p{{L}}\p{{N}}--[[{scripts}]&&\P{{Nd}}]]"
    stem = rf"{letter}[{letter}\p{{M}}]*"
    kinds = [
        r"(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[0-9#*]\uFE0F?\u20E3)\X",
        # Persian and the Indic scripts put zero-width joiners inside words.
        rf"{stem}(?:['\u200C\u200D]{stem})*",
        r"[\p{L}\p{N}]\p{M}*",
    ]
    if punctuation:
        kinds.append(r"[\p{P}\p{S}]")
    return regex.compile("|".join(kinds), regex.V1)


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("’", "'")


def spans(text: str, settings: TokenSettings) -> list[Span]:
    """Every token, stop words too, with its place in `normalised(text)`."""
    return [
        Span(found[0] if settings.keep_case else found[0].lower(), *found.span())
        for found in _pattern(settings.punctuation).finditer(normalised(text))
    ]


def is_mark(token: str) -> bool:
    """Whether a token is one only when punctuation is counted."""
    return not token.isalnum() and not _pattern(False).match(token)


def tokens(text: str, settings: TokenSettings) -> list[str]:
    """The tokens that are counted, in order."""
    if text.isascii():
        # The same rule as `spans`, several times as fast.
        pattern = _ASCII_PATTERNS[settings.punctuation]
        found: list[str] = pattern.findall(text if settings.keep_case else text.lower())
    else:
        found = [span.token for span in spans(text, settings)]
    if settings.stop_words:
        return [token for token in found if token.lower() not in STOP_WORDS]
    return found
