"""A text cut into pieces, each with what it adds to a score."""

from collections import Counter
from collections.abc import Mapping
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


def pieces(text: str, settings: TokenSettings, amounts: Mapping[str, float]) -> list[Piece]:
    """Share each feature's amount, value × weight, equally among the tokens that make it."""
    counted = [
        span
        for span in spans(text, settings)
        if not (settings.stop_words and span.token.lower() in STOP_WORDS)
    ]
    uses: list[tuple[str, tuple[int, ...]]]
    uses = [(span.token, (place,)) for place, span in enumerate(counted)]
    if settings.ngrams == 2:
        uses += [(f"{left} {right}", (*a, *b)) for (left, a), (right, b) in pairwise(uses)]
    repeats = Counter(feature for feature, _ in uses)
    shares: dict[int, float] = {}
    for feature, places in uses:
        if feature in amounts:
            for place in places:
                share = amounts[feature] / repeats[feature] / len(places)
                shares[place] = shares.get(place, 0.0) + share

    text, found, end = normalised(text), [], 0
    for place, span in enumerate(counted):
        found.append(Piece(text[end : span.start]))
        found.append(Piece(text[span.start : span.end], span.token, shares.get(place)))
        end = span.end
    return [piece for piece in (*found, Piece(text[end:])) if piece.text]
