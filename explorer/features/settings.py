"""What the user can choose about vectors and about the split."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from explorer.features.word_lists import WordLists, tidied
from explorer.options import Options

LARGEST_SEED = 2**31 - 1


class TokenSettings(Options):
    ngrams: Literal[1, 2] = Field(
        default=1, description="Count single words (1), or pairs of neighbouring words too (2)."
    )
    tidy: bool = Field(
        default=True,
        description="Drop HTML tags, decode entities, make web addresses one word, and unify "
        "letter forms.",
    )
    informal: bool = Field(
        default=True,
        description="Count emoticons such as :) as words, and read an acute accent or a backtick "
        "inside a word as an apostrophe.",
    )
    keep_case: bool = Field(default=False, description="Count Good and good as different words.")
    punctuation: bool = Field(default=False, description="Count punctuation marks as words.")
    stop_words: bool = Field(
        default=False, description="Leave out common English words such as the, of and is."
    )


class DesignSettings(TokenSettings):
    word_lists: WordLists = Field(
        default=(),
        description="A list counts how often a text uses its words or marks. "
        "One whose name starts with 'has' gives 1 if any is there.",
    )
    length: bool = Field(
        default=False,
        description="The number of tokens, with punctuation if that is counted.",
    )
    log_length: bool = Field(default=False, description="The natural log of the number of tokens.")
    sentence_length: bool = Field(
        default=False, description="The number of tokens over the number of sentences."
    )
    first_word: bool = Field(default=False, description="For each word, 1 if it starts the text.")
    last_word: bool = Field(default=False, description="For each word, 1 if it ends the text.")
    first_sentence: bool = Field(
        default=False, description="For each word, 1 if it is in the first sentence."
    )
    neighbours: Literal[0, 1, 2, 3] = Field(
        default=0,
        description="Which word stands at each place, this far either side of a target that is "
        "marked as in 'the [bank] of the river'.",
    )
    endings: bool = Field(
        default=False, description="The last one, two and three letters of a marked target."
    )
    character_ngrams: Literal[0, 2, 3, 4, 5] = Field(
        default=0,
        description="Count each run of this many characters in a word, with _ for its two edges.",
    )
    other_columns: tuple[str, ...] = Field(
        default=(),
        description="Another column of the file. Numbers are one feature; "
        "otherwise each value is a feature of 1 or 0.",
    )

    @field_validator("word_lists")
    @classmethod
    def _tidy_lists(cls, lists: WordLists) -> WordLists:
        return tidied(lists)

    @field_validator("other_columns")
    @classmethod
    def _each_column_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not all(map(str.strip, names)):
            raise ValueError("Give each column's name")
        return tuple(dict.fromkeys(names))

    @property
    def designs(self) -> bool:
        """Whether any designed feature is turned on."""
        design_fields = DesignSettings.model_fields.keys() - TokenSettings.model_fields.keys()
        return any(getattr(self, name) for name in design_fields)

    @property
    def measures_length(self) -> bool:
        """Whether every token counts towards some feature."""
        return self.length or self.log_length or self.sentence_length


class FeatureSettings(DesignSettings):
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
    words: bool = Field(
        default=True, description="Give each word a feature. Without, only designed ones are left."
    )
    scale: bool | None = Field(
        default=None,
        description="Divide every designed feature by its largest size, or scale none. "
        "Unless told, those that pass 10 are standardised.",
    )
    standardise: bool = Field(
        default=False,
        description="Standardise every column of numbers, also those whose values stay below 10.",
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
    split: Literal["stratified", "random"] = Field(
        default="stratified",
        description="Stratified holds out the same share of each class, and keeps texts with the "
        "same words together. Random leaves each text to chance, as version 0.1 did.",
    )
    split_seed: int = Field(
        default=0, ge=0, le=LARGEST_SEED, description="Decides which texts are held out."
    )

    @model_validator(mode="after")
    def _some_texts_train(self) -> Self:
        if round(self.validation_share + self.test_share, 9) > 0.95:
            raise ValueError("The validation and test shares must leave at least 5% to train on")
        return self


class CorruptionSettings(Options):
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
    def corrupts(self) -> bool:
        return bool(self.flip_share or self.planted_word or self.training_share < 1)
