"""What the smoothings are called and how they are explained, and how figures are written."""

import math
from typing import NamedTuple

from explorer.explain.hints import hint
from explorer.formatted import Formatted
from explorer.language.settings import LanguageSettings, Smoothing
from explorer.language.smoothing import ClassBased, LanguageModel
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
        "A word's probability is its count divided by the count of the context. A word that never "
        "followed the context in the training set gets probability 0.",
        (r"P = \frac{c}{C}",),
    ),
    "add-k": Method(
        "Add-k",
        "Add k to the count of every word in the vocabulary, so that no count is 0.",
        (r"P = \frac{c + k}{C + kV}",),
    ),
    "discount": Method(
        "Absolute discounting",
        "Subtract d from the count of every word that was seen after the context. The probability "
        "that this frees is shared equally among the unseen words.",
        (_SEEN, r"P_{\text{unseen}} = \frac{dT}{C} \cdot \frac{1}{V - T}"),
    ),
    "backoff": Method(
        "Discounting with backoff",
        "Subtract d from the count of every word that was seen after the context. The probability "
        "that this frees is shared among the unseen words in proportion to Q. Q is a word's "
        "probability after a context that is one word shorter. In a unigram model, Q is 1/V.",
        (_SEEN, r"P_{\text{unseen}} = \frac{dT}{C} \cdot \frac{Q}{Q_{\text{all unseen}}}"),
    ),
    "good-turing": Method(
        "Good-Turing",
        "N[c] is the number of n-grams that were seen c times. Each count c from 0 to 5 is "
        "replaced by c*, unless N[c+1] is 0.",
        (r"c^* = (c + 1) \frac{N[c+1]}{N[c]}",),
    ),
    "classes": Method(
        "Class-based",
        "Similar words share their counts. Each of your word lists is one word class, and so are "
        "the numbers and the names. Every other word is a class by itself. Add-k predicts the "
        "class, and then the word is predicted within its class.",
        (r"P = \frac{c' + k}{C' + kV'} \cdot P(w \mid \text{class})",),
    ),
}
HOW_TO_POOL = hint("To group words, add a word list under Designed features in the Vectors tab.")
USE_K: tuple[Smoothing, ...] = ("add-k", "classes")
USE_DISCOUNT: tuple[Smoothing, ...] = ("discount", "backoff")


def method_title(method: Smoothing, settings: LanguageSettings) -> str:
    name = METHODS[method].name
    if method in USE_K:
        return f"{name}, k = {brief(settings.lm_k, 6)}"
    return f"{name}, d = {brief(settings.lm_discount, 6)}" if method in USE_DISCOUNT else name


def same_as_add_k(model: LanguageModel) -> str:
    """Why class-based smoothing gives the figures of add-k. It is empty in every other case."""
    if isinstance(model, ClassBased) and model.equals_add_k:
        return (
            "Class-based smoothing lets a group of similar words share their counts. No words are "
            "grouped here, so it equals add-k."
        )
    return ""


def perplexity_text(value: float) -> str:
    return Formatted(f"{value:,.1f}", value) if value < 1e7 else number(value)


def product_text(bits: float) -> str:
    """The probability 2^−bits."""
    return from_log(-bits * math.log(2))
