"""A text cut into pieces, each with what it adds to a score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from explorer.features.settings import TokenSettings
from explorer.features.tokens import STOP_WORDS, normalised, spans


class Piece(NamedTuple):
    text: str
    token: str | None = None
    """None for what lies between the counted tokens."""
    amount: float | None = None
    """None if the model has no feature for the token."""


class Cut(NamedTuple):
    """A piece of a text, whatever the weights."""

    text: str
    token: str | None = None
    shares: tuple[tuple[str, float], ...] = ()
    """Each feature that the token helps to make, with the token's share of it."""


def cut(text: str, settings: TokenSettings, counts: Mapping[str, float] | None = None) -> list[Cut]:
    """Share each feature equally among the tokens that make it.

    If `text` is only the start of a text, `counts` says how often the whole uses each feature.
    """
    counted = [
        span
        for span in spans(text, settings)
        if not (settings.stop_words and span.token.lower() in STOP_WORDS)
    ]
    uses: list[tuple[str, tuple[int, ...]]]
    uses = [(span.token, (place,)) for place, span in enumerate(counted)]
    if settings.ngrams == 2:
        uses += [(f"{left} {right}", (*a, *b)) for (left, a), (right, b) in pairwise(uses)]
    repeats = {**Counter(feature for feature, _ in uses), **(counts or {})}
    shares: list[list[tuple[str, float]]] = [[] for _ in counted]
    for feature, places in uses:
        for place in places:
            shares[place].append((feature, 1 / (repeats[feature] * len(places))))

    text, found, end = normalised(text), [], 0
    for span, own in zip(counted, shares, strict=True):
        found.append(Cut(text[end : span.start]))
        found.append(Cut(text[span.start : span.end], span.token, tuple(own)))
        end = span.end
    return [piece for piece in (*found, Cut(text[end:])) if piece.text]


def tinted(cuts: Sequence[Cut], amounts: Mapping[str, float]) -> list[Piece]:
    """`amounts` holds value × weight for each feature that the model has."""
    found = []
    for text, token, shares in cuts:
        parts = [share * amounts[feature] for feature, share in shares if feature in amounts]
        found.append(Piece(text, token, sum(parts) if parts else None))
    return found
