"""Cutting a text into tokens."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from html.entities import html5
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.features.settings import TokenSettings
from explorer.features.stemming import stem_of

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

SPLIT_TOKENS = TokenSettings.model_construct(informal=False)
"""What the split goes by. It must never change, or stored projects would hold out other texts."""

URL = "<url>"
NEGATED = "NOT_"
NEGATIONS = ("not", "no", "never")
_BETWEEN_SPACES = re.compile(r"\S+")
# Split on spaces, a token could pass for a designed feature, the bias or a hidden unit.
_RESERVED = re.compile(r"\\*(?:[\[{].|\((?:bias\)|unit)$)")
_ASCII_WORD = r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*"
# Each starts with its first mark and then looks behind it, so that other places fail quickly.
_EMOTICONS = (
    r"""[:;]['-]?[()](?![^\W_]|["'$][^\W_])""",
    # These must not follow a word, because of "Answer:D", "x=(" and "C:/".
    r"=(?<![^\W_]=)[()](?![^\W_])",
    r"[:;](?<![^\W_][:;])-?[DPOdpo/|](?!['.:-]?[^\W_]|[/|])",
)
_ACCENT_IN_WORD = re.compile(r"[´`](?<=[^\W_].|[\u0300-\u036f].)(?=[^\W_])")
_INFORMAL_MARK = re.compile("[:;=`]")

# The zero byte that parts two texts becomes a line break.
_BLANKING = b"\n" + bytes(
    code if chr(code).isalnum() or chr(code) == "'" else 32 for code in range(1, 256)
)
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
    left_out: bool = False
    """Whether it is a stop word that is not counted."""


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
    marks = settings.punctuation or settings.negation
    cutting: re.Pattern[str] | regex.Pattern[str] = (
        _BETWEEN_SPACES
        if settings.split_on_spaces
        else _pattern(marks, settings.tidy, settings.informal)
    )
    found: list[re.Match[str] | regex.Match[str]] = [*cutting.finditer(prepared(text, settings))]
    if not (settings.stop_words or _rewrites(settings)):
        keep_case = settings.keep_case
        return [Span(each[0] if keep_case else each[0].lower(), *each.span()) for each in found]
    words = [each[0] if settings.keep_case else each[0].lower() for each in found]
    return [
        Span(token, *found[at].span(), left_out)
        for at, token, left_out in _rewritten(words, settings)
    ]


def _rewritten(words: list[str], settings: TokenSettings) -> Iterator[tuple[int, str, bool]]:
    """Each token's place in `words`, its final form, and whether it is left out as a stop word.

    For negation, `words` has the punctuation marks even if they are not counted.
    """
    stem, negation, on_spaces = settings.stem, settings.negation, settings.split_on_spaces
    drops_marks = negation and not (settings.punctuation or on_spaces)
    negating = False
    for at, word in enumerate(words):
        token = word if stem == "none" else stem_of(word, stem)
        if negation:
            role = _role_in_negation(word)
            if negating and role.can_be_negated:
                token = NEGATED + token
            if role.negates is not None:
                negating = role.negates
            if drops_marks and is_mark(word):
                continue
        if on_spaces and _RESERVED.match(token):
            token = f"\\{token}"
        yield at, token, settings.stop_words and word.lower() in STOP_WORDS


class _Role(NamedTuple):
    can_be_negated: bool
    negates: bool | None
    """Whether the tokens after it are negated. None if it changes nothing."""


@lru_cache(maxsize=2**16)
def _role_in_negation(word: str) -> _Role:
    """A token that was split on spaces may have several parts, as "(not" and "good," do."""
    can_be_negated, negates = True, None
    for at, part in enumerate(_pattern(True, True, True).findall(word.lower())):
        if part[0] in ":;=" or is_mark(part):  # An emoticon counts as punctuation here.
            can_be_negated, negates = can_be_negated and at > 0, False
        elif part in NEGATIONS or part.endswith("n't"):
            negates = True
    return _Role(can_be_negated, negates)


def is_mark(token: str) -> bool:
    """Whether a token is one only when punctuation is counted."""
    return not token.isalnum() and not _pattern(False, True, True).match(token)


def tokens(text: str, settings: TokenSettings) -> list[str]:
    """The tokens that are counted, in order."""
    lowered, marks = text.lower(), settings.punctuation or settings.negation
    untidy = "&" in text or "<" in text or "://" in text or "www." in lowered
    if settings.split_on_spaces:
        text = prepared(text, settings)
        found = (text if settings.keep_case else text.lower()).split()
    elif text.isascii() and "`" not in text and not (untidy and settings.tidy):
        # The same rule as `spans`, several times as fast.
        pattern = _ascii_pattern(marks, settings.informal)
        found = pattern.findall(text if settings.keep_case else lowered)
    else:
        general = _pattern(marks, settings.tidy, settings.informal)
        found = general.findall(prepared(text, settings))
        found = found if settings.keep_case else list(map(str.lower, found))
    if _rewrites(settings):
        return [token for _, token, left_out in _rewritten(found, settings) if not left_out]
    if settings.stop_words:
        return [token for token in found if token.lower() not in STOP_WORDS]
    return found


def _rewrites(settings: TokenSettings) -> bool:
    return settings.negation or settings.split_on_spaces or settings.stem != "none"


def typed_term(typed: str, settings: TokenSettings) -> str:
    """The vocabulary's spelling of a typed word or n-gram: "not_Loved" may be NOT_love."""
    words = typed.split()
    prefixes = [NEGATED * word.upper().startswith(NEGATED) for word in words]
    if not (settings.negation and any(prefixes)):
        return " ".join(tokens(typed, settings))
    return " ".join(
        prefix + token
        for prefix, word in zip(prefixes, words, strict=True)
        for token in tokens(word[len(prefix) :], settings)
    )


def ngrams_of(counted: Sequence[Span], longest: int) -> Iterator[tuple[str, Sequence[Span]]]:
    """A text's bigrams and then its trigrams, each with the tokens that make it."""
    for size in range(2, longest + 1):
        for start in range(len(counted) - size + 1):
            run = counted[start : start + size]
            yield " ".join(span.token for span in run), run


class TokenBlock(NamedTuple):
    """The tokens of some texts that follow each other."""

    rows: slice
    lines: bytes
    """In UTF-8, with a space between two tokens and a line break between two texts."""
    informal: Sequence[int]
    """The lines that the setting `informal` may change."""


def token_blocks(
    texts: Sequence[str], settings: TokenSettings, for_split: Sequence[TokenBlock] = ()
) -> Iterator[TokenBlock]:
    """Each text's `tokens`. Under the usual settings, most are already in the blocks `for_split`.

    Those are the blocks of the same texts under `SPLIT_TOKENS`.
    """
    differing = SPLIT_TOKENS.differences(settings.only(TokenSettings))
    if for_split and differing <= {"informal", "ngrams"}:
        for rows, lines, informal in for_split:
            again = informal if settings.informal else ()
            yield TokenBlock(rows, _cut_again(lines, texts[rows], again, settings), informal)
        return
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 20
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // _CHARACTERS_A_BLOCK, prepend=-1)).tolist()
    for start, end in pairwise([*cuts, len(texts)]):
        block = texts[start:end]
        lines, others, faces = _plain_lines(block, settings)
        informal = [*faces, *(row for row in others if _may_be_informal(block[row]))]
        again = [*{*others, *faces}] if settings.informal else others
        yield TokenBlock(slice(start, end), _cut_again(lines, block, again, settings), informal)


def _cut_again(
    lines: bytes, texts: Sequence[str], rows: Sequence[int], settings: TokenSettings
) -> bytes:
    """`lines`, with the texts of `rows` cut one by one."""
    if not rows:
        return lines
    each = lines.split(b"\n")
    for row in rows:
        each[row] = " ".join(tokens(texts[row], settings)).encode("utf-8", "surrogatepass")
    return b"\n".join(each)


def _may_be_informal(text: str) -> bool:
    """An entity may stand for any character, but each ends in a semicolon."""
    return "´" in text or bool(_INFORMAL_MARK.search(unicodedata.normalize("NFKC", text)))


def _plain_lines(
    texts: Sequence[str], settings: TokenSettings
) -> tuple[bytes, Sequence[int], Sequence[int]]:
    """The lines of plain ASCII texts, all at once.

    Also returns the rows of the texts that are not plain, and of those that may have an emoticon.
    """
    joined = "\0".join(texts).encode("utf-8", "surrogatepass")
    ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
    one_by_one = settings.punctuation or settings.stop_words or _rewrites(settings)
    if one_by_one or len(ends) >= len(texts):
        return b"\n" * (len(texts) - 1), range(len(texts)), ()
    lowered = joined.lower()
    marks = np.flatnonzero(np.frombuffer(joined.translate(_NOT_PLAIN), bool)).tolist()
    marks += [at.start() for sign in (b"://", rb"www\.") for at in re.finditer(sign, lowered)]
    eyes = np.flatnonzero(np.frombuffer(joined.translate(_EYES), bool)[:-1])
    faces = eyes[_AFTER_EYES[np.frombuffer(lowered, np.uint8)[eyes + 1]]]
    # Blank all but the words. Keep only the first space after each, and none at a line's end.
    words = _LOOSE_APOSTROPHE.sub(b" ", joined if settings.keep_case else lowered)
    codes = np.frombuffer(b" " + words.translate(_BLANKING) + b"\n", np.uint8)
    codes = codes[1:][(codes[1:] != 32) | (codes[:-1] > 32)]
    lines = codes[:-1][(codes[:-1] != 32) | (codes[1:] > 32)].tobytes()
    other_rows, face_rows = (np.unique(ends.searchsorted(at)).tolist() for at in (marks, faces))
    return lines, other_rows, face_rows
