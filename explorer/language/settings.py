"""What the user can choose about the language models."""

from typing import Literal, TypeAlias

from pydantic import Field

from explorer.options import Options

Smoothing: TypeAlias = Literal["none", "add-k", "discount", "backoff", "good-turing", "classes"]


class LanguageSettings(Options):
    lm_class: str | None = Field(
        default=None,
        description="Build the language model from the texts of one class. By default it uses the "
        "texts of all classes.",
    )
    lm_order: int = Field(
        default=2,
        ge=1,
        le=3,
        description="A unigram model (1) ignores the previous words. A bigram model (2) predicts "
        "a word from the previous word, and a trigram model (3) from the previous "
        "two.",
    )
    lm_smoothing: Smoothing = Field(
        default="add-k",
        description="How the language model gives some probability to n-grams that are not in the "
        "training set.",
    )
    lm_k: float = Field(
        default=1.0,
        ge=1e-6,
        le=100,
        description="The number k that add-k smoothing and class-based smoothing add to every "
        "count.",
    )
    lm_discount: float = Field(
        default=0.5,
        ge=0.01,
        le=0.99,
        description="The amount that absolute discounting and backoff subtract from every count "
        "above 0.",
    )
    lm_min_count: int = Field(
        default=2,
        ge=1,
        le=1_000_000,
        description="A word that occurs fewer times than this in the training set is replaced by "
        "<unk>, the unknown word.",
    )
