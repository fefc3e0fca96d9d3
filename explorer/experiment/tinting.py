"""A text cut into pieces, each with what it adds to a score."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from explorer.features.designed import Use, uses_to_show
from explorer.features.settings import FeatureSettings
from explorer.features.tokens import Span, ngrams_of, prepared, spans


class Piece(NamedTuple):
    text: str
    token: str | None = None
    """Its feature's name if it makes just one, and None for a piece that makes none."""
    amount: float | None = None
    """None if the model has no feature for the token."""


class Cut(NamedTuple):
    """A piece of a text, whatever the weights."""

    text: str
    token: str | None = None
    shares: tuple[tuple[str, float], ...] = ()
    """Each feature that the token helps to make, with the token's share of it."""


def cut(
    text: str, settings: FeatureSettings, counts: Mapping[str, float] | None = None
) -> list[Cut]:
    """Share each feature equally among the tokens that make it. A length or a column tints none.

    If `text` is only the start of a text, `counts` says how often the whole uses each feature.
    """
    counted = [span for span in spans(text, settings) if settings.words and not span.left_out]
    uses = [Use(span.token, (span,)) for span in counted]
    uses += [Use(term, behind) for term, behind in ngrams_of(counted, settings.ngrams)]
    if settings.designs:
        uses += uses_to_show(text, settings)
    repeats = {**Counter(use.feature for use in uses), **(counts or {})}
    shares: defaultdict[Span, list[tuple[str, float]]] = defaultdict(list)
    # A designed feature sees "loved" where the words have NOT_love. They are one piece of the text.
    word_at = {span.start: span for span in counted}
    for feature, behind, _, _ in uses:
        for span in behind:
            share = 1 / (repeats[feature] * len(behind))
            shares[word_at.get(span.start, span)].append((feature, share))

    text, found, end = prepared(text, settings), [], 0
    for span in sorted(shares, key=lambda span: span.start):
        found.append(Cut(text[end : span.start]))
        span_shares = tuple(shares[span])
        name = span_shares[0][0] if len(span_shares) == 1 else span.token
        found.append(Cut(text[span.start : span.end], name, span_shares))
        end = span.end
    return [piece for piece in (*found, Cut(text[end:])) if piece.text]


def tinted(cuts: Sequence[Cut], amounts: Mapping[str, float]) -> list[Piece]:
    """`amounts` holds value × weight for each feature that the model has."""
    found = []
    for text, token, shares in cuts:
        parts = [share * amounts[feature] for feature, share in shares if feature in amounts]
        found.append(Piece(text, token, sum(parts) if parts else None))
    return found
