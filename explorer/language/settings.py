"""What the user can choose about the language models."""

from typing import Literal, TypeAlias

from pydantic import Field

from explorer.options import Options

Smoothing: TypeAlias = Literal["none", "add-k", "discount", "backoff", "good-turing", "classes"]


class LanguageSettings(Options):
    lm_class: str | None = Field(
        default=None, description="Build the language model from this class's texts, or from all."
    )
    lm_order: int = Field(
        default=2,
        ge=1,
        le=3,
        description="The language model predicts a word from no words (1), one (2) or two (3).",
    )
    lm_smoothing: Smoothing = Field(
        default="add-k", description="How the language model gives probability to the unseen."
    )
    lm_k: float = Field(
        default=1.0,
        ge=1e-6,
        le=100,
        description="What add-k and class-based smoothing add to every count.",
    )
    lm_discount: float = Field(
        default=0.5,
        ge=0.01,
        le=0.99,
        description="What absolute discounting and backoff take from every count above zero.",
    )
    lm_min_count: int = Field(
        default=2,
        ge=1,
        le=1_000_000,
        description="A word used less often than this in training is <unk>, the unknown word.",
    )
