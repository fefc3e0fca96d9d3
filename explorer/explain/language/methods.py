"""What the smoothings are called and how they are explained, and how figures are written."""

import math
from typing import NamedTuple

from explorer.formatted import Formatted
from explorer.language.settings import LanguageSettings, Smoothing
from explorer.wording import brief, from_log, number

ORDERS = {1: "Unigram", 2: "Bigram", 3: "Trigram"}


class Method(NamedTuple):
    name: str
    idea: str
    formulas: tuple[str, ...]


_SEEN = r"P_{\text{seen}} = \frac{c - d}{C}"
METHODS: dict[Smoothing, Method] = {
    "none": Method(
        "No smoothing",
        "A word's probability is its share of the counts. What was never seen is impossible.",
        (r"P = \frac{c}{C}",),
    ),
    "add-k": Method(
        "Add-k",
        "Pretend that every word of the vocabulary was seen k more times than it was.",
        (r"P = \frac{c + k}{C + kV}",),
    ),
    "discount": Method(
        "Absolute discounting",
        "Take d from the count of every seen word. The unseen words share it equally.",
        (_SEEN, r"P_{\text{unseen}} = \frac{dT}{C} \cdot \frac{1}{V - T}"),
    ),
    "backoff": Method(
        "Weighted backoff",
        "Take d from the count of every seen word. The unseen words share it in proportion to Q, "
        "their probability after a context one word shorter. Below unigrams, Q is 1/V.",
        (_SEEN, r"P_{\text{unseen}} = \frac{dT}{C} \cdot \frac{Q}{Q_{\text{all unseen}}}"),
    ),
    "good-turing": Method(
        "Good-Turing",
        "N[c] n-grams were seen c times. Counts up to 5 become c*, unless N[c+1] is 0. "
        "Then each context is scaled to sum to 1.",
        (r"c^* = (c + 1) \frac{N[c+1]}{N[c]}",),
    ),
    "classes": Method(
        "Class-based",
        "Pool the counts of each word list, of numbers and of capitalised names. Predict the "
        "class by add-k, then the word within it. Any other word is a class by itself.",
        (r"P = \frac{c' + k}{C' + kV'} \cdot P(w \mid \text{class})",),
    ),
}
USE_K: tuple[Smoothing, ...] = ("add-k", "classes")
USE_DISCOUNT: tuple[Smoothing, ...] = ("discount", "backoff")


def method_title(method: Smoothing, settings: LanguageSettings) -> str:
    name = METHODS[method].name
    if method in USE_K:
        return f"{name}, k = {brief(settings.lm_k, 6)}"
    return f"{name}, d = {brief(settings.lm_discount, 6)}" if method in USE_DISCOUNT else name


def perplexity_text(value: float) -> str:
    return Formatted(f"{value:,.1f}", value) if value < 1e7 else number(value)


def product_text(bits: float) -> str:
    """The probability 2^−bits."""
    return from_log(-bits * math.log(2))
