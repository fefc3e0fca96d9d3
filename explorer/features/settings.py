"""What the user can choose about vectors and about the split."""

from typing import Literal, Self

from pydantic import Field, model_validator

from explorer.options import Options

LARGEST_SEED = 2**31 - 1


class TokenSettings(Options):
    ngrams: Literal[1, 2] = Field(
        default=1, description="Count single words (1), or pairs of neighbouring words too (2)."
    )
    keep_case: bool = Field(default=False, description="Count Good and good as different words.")
    punctuation: bool = Field(default=False, description="Count punctuation marks as words.")
    stop_words: bool = Field(
        default=False, description="Leave out common English words such as the, of and is."
    )


class FeatureSettings(TokenSettings):
    values: Literal["counts", "presence", "tfidf"] = Field(
        default="counts",
        description="What a vector holds for a word: its count, 1 if present, or its TF-IDF.",
    )
    min_count: int = Field(
        default=1,
        ge=1,
        le=1_000_000,
        description="Keep a word only if the training texts use it at least this often.",
    )
    word_lists: tuple[tuple[str, str], ...] = Field(
        default=(), description="Named lists of words. Each counts how often a text uses them."
    )


class SplitSettings(Options):
    validation_share: float = Field(
        default=0.2,
        ge=0,
        le=0.9,
        description="The share of labelled texts held out to check the model as it learns.",
    )
    test_share: float = Field(
        default=0.0,
        ge=0,
        le=0.9,
        description="The share of labelled texts sealed away for one final test.",
    )
    split_seed: int = Field(
        default=0, ge=0, le=LARGEST_SEED, description="Decides which texts are held out."
    )

    @model_validator(mode="after")
    def _some_texts_train(self) -> Self:
        if round(self.validation_share + self.test_share, 9) > 0.95:
            raise ValueError("The validation and test shares must leave at least 5% to train on")
        return self


class TamperSettings(Options):
    flip_share: float = Field(
        default=0.0, ge=0, le=1, description="Give this share of the training texts a wrong label."
    )
    training_share: float = Field(
        default=1.0, gt=0, le=1, description="Train on only this share of the training texts."
    )
    planted_word: str = Field(
        default="", max_length=40, description="A word to plant in one class's training texts."
    )
    planted_class: str | None = Field(
        default=None, description="The class that gets the planted word: the last, unless named."
    )

    @property
    def tampers(self) -> bool:
        return bool(self.flip_share or self.planted_word or self.training_share < 1)
