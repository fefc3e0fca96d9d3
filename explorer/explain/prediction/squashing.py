"""Scores on their way to probabilities, and scores as people type them."""

import re

import numpy as np

from explorer.arrays import Floats
from explorer.errors import Refusal

REFERENCE_SCORES = (0.6, 1.1, -1.5, 1.2, 3.2, -1.1)
"""Jurafsky and Martin's example."""
MOST_SCORES = 1000
LARGEST_SCORE = 1e15
_LARGEST_EXPONENT = 600


def softmax_working(scores: Floats) -> tuple[float, Floats, Floats]:
    """The shift, each exp(z − shift), and each one's share of their sum.

    The shift is taken off every score where exp z would overflow or vanish. It changes no share.
    """
    top = float(scores.max())
    shift = top if abs(top) > _LARGEST_EXPONENT else 0.0
    powers = np.exp(scores - shift)
    return shift, powers, powers / powers.sum()


def typed_scores(text: str) -> list[float]:
    """From “1 −2.5 3” or “[1, -2.5, 3]”."""
    text = text.replace("−", "-").strip("[]() ")
    plain_list = "." in text or (text.count(",") > 1 and not re.search(r"[\s;]", text))
    if re.search(r"\d,\d", text) and not plain_list:
        raise Refusal(
            "A comma between digits could mean two things. Use a point for decimals, as in 0.5, "
            "and put a space between one score and the next."
        )
    try:
        scores = [float(piece) for piece in re.findall(r"[^\s,;]+", text)]
    except ValueError:
        scores = []
    if not (0 < len(scores) <= MOST_SCORES and all(abs(z) <= LARGEST_SCORE for z in scores)):
        raise Refusal(
            f"The scores must be numbers between −{LARGEST_SCORE:g} and {LARGEST_SCORE:g}, and "
            f"there can be at most {MOST_SCORES:,} of them. "
            "Type them with spaces between them, as in 0.6 1.1 -1.5."
        )
    return scores
