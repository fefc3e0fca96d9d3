"""What the user can choose about vectors and about the split."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from explorer.features.patterns import Patterns, as_pairs, checked
from explorer.features.stemming import Stemmer
from explorer.features.word_lists import WordLists, tidied
from explorer.options import Options

LARGEST_SEED = 2**31 - 1


class TokenSettings(Options):
    ngrams: Literal[1, 2, 3] = Field(
        default=1,
        description="Count single words only (1), also bigrams, which are pairs of neighbouring "
        "words (2), or also trigrams, which are three words in a row (3).",
    )
    tidy: bool = Field(
        default=True,
        description="Remove HTML tags, decode codes such as &amp;, replace each web address with "
        "one token, and treat different Unicode forms of a letter as the same.",
    )
    informal: bool = Field(
        default=True,
        description="Count emoticons such as :) as words, and read an acute accent or a backtick "
        "inside a word as an apostrophe.",
    )
    keep_case: bool = Field(
        default=False, description="Count “Good” and “good” as different words."
    )
    punctuation: bool = Field(default=False, description="Count punctuation marks as words.")
    stop_words: bool = Field(
        default=False, description="Leave out common English words such as “the”, “of” and “is”."
    )
    negation: bool = Field(
        default=False,
        description="Put NOT_ before every word that follows “not”, “no”, “never” or a word "
        "ending in “n't”, up to the next punctuation mark.",
    )
    stem: Stemmer = Field(
        default="none",
        description="Cut each word down to its stem, so that “loved” and “loving” both count as "
        "“love”. Choose the language of the texts. Porter is an older stemmer for English.",
    )
    split_on_spaces: bool = Field(
        default=False,
        description="Cut a text into tokens only at spaces, tabs and line breaks. Punctuation "
        "stays attached, so “good” and “good!” are different words.",
    )

    @field_validator("stem", mode="before")
    @classmethod
    def _language_in_lower_case(cls, language: object) -> object:
        return str(language).lower() if isinstance(language, str | None) else language


class DesignSettings(TokenSettings):
    word_lists: WordLists = Field(
        default=(),
        description="Each word list is one feature, which counts how often a text uses the words "
        "or punctuation marks in the list. If the list's name starts with “has”, the "
        "feature is 1 when any of them occurs, and 0 otherwise.",
    )
    pattern: Patterns = Field(
        default=(),
        description="Each regular expression is a feature that counts its matches. Start it with "
        "(?i) to ignore capitals. If its name starts with “has”, the count is at most 1.",
    )
    length: bool = Field(
        default=False,
        description="Add a feature for the number of tokens in the text. Punctuation marks are "
        "included if they count as words.",
    )
    log_length: bool = Field(
        default=False,
        description="Add a feature for the natural logarithm of the number of tokens.",
    )
    sentence_length: bool = Field(
        default=False, description="Add a feature for the mean number of tokens per sentence."
    )
    first_word: bool = Field(
        default=False,
        description="For each word, add a feature that is 1 if the text starts with that word.",
    )
    last_word: bool = Field(
        default=False,
        description="For each word, add a feature that is 1 if the text ends with that word.",
    )
    first_sentence: bool = Field(
        default=False,
        description="For each word, add a feature that is 1 if the word is in the first sentence.",
    )
    neighbours: Literal[0, 1, 2, 3] = Field(
        default=0,
        description="Add features for the words up to this many positions before and after a "
        "target word. Mark the target with square brackets, as in “the [bank] of the "
        "river”.",
    )
    endings: bool = Field(
        default=False,
        description="Add features for the last one, two and three letters of the target word, "
        "which is marked with square brackets.",
    )
    character_ngrams: Literal[0, 2, 3, 4, 5] = Field(
        default=0,
        description="Count each sequence of this many characters in a word. The sign _ marks the "
        "start and the end of the word.",
    )
    other_columns: tuple[str, ...] = Field(
        default=(),
        description="Use another column of the file as features. A column of numbers becomes one "
        "feature. In any other column, each different value becomes a feature that is "
        "1 or 0.",
    )

    @field_validator("word_lists")
    @classmethod
    def _tidy_lists(cls, lists: WordLists) -> WordLists:
        return tidied(lists)

    @field_validator("pattern", mode="before")
    @classmethod
    def _patterns_as_pairs(cls, given: object) -> object:
        return as_pairs(given)

    @field_validator("pattern")
    @classmethod
    def _check_patterns(cls, patterns: Patterns) -> Patterns:
        return checked(patterns)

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
        description="The value that a text's vector holds for each word: the word's count, 1 if "
        "the word is present, or the word's TF-IDF.",
    )
    min_count: int = Field(
        default=1,
        ge=1,
        le=1_000_000,
        description="Keep a word in the vocabulary only if it occurs at least this many times in "
        "the training set.",
    )
    words: bool = Field(
        default=True,
        description="Use one feature for each word. When this is off, only the designed features "
        "are used.",
    )
    scale: bool | None = Field(
        default=None,
        description="When this is on, each designed feature is divided by its largest absolute "
        "value. When it is off, no feature is scaled. By default, features with "
        "values above 10 are standardised.",
    )
    standardise: bool = Field(
        default=False,
        description="Standardise every column of numbers, even if its values stay below 10.",
    )


class SplitSettings(Options):
    validation_share: float = Field(
        default=0.2,
        ge=0,
        le=0.9,
        description="The fraction of the labelled texts that form the validation set. They are "
        "not used for training, but to check the model while it learns.",
    )
    test_share: float = Field(
        default=0.0,
        ge=0,
        le=0.9,
        description="The fraction of the labelled texts that form the test set. They stay hidden "
        "until the final evaluation.",
    )
    split: Literal["stratified", "random"] = Field(
        default="stratified",
        description="A stratified split holds out the same fraction of each class, and keeps "
        "texts with the same words in the same set. A random split assigns each text "
        "at random, as version 0.1 did.",
    )
    split_seed: int = Field(
        default=0,
        ge=0,
        le=LARGEST_SEED,
        description="The random seed that decides which texts go into the validation set and the "
        "test set.",
    )

    @model_validator(mode="after")
    def _some_texts_train(self) -> Self:
        if round(self.validation_share + self.test_share, 9) > 0.95:
            raise ValueError("The validation and test shares must leave at least 5% to train on")
        return self


class CorruptionSettings(Options):
    flip_share: float = Field(
        default=0.0,
        ge=0,
        le=1,
        description="Give a wrong label to this fraction of the training texts.",
    )
    training_share: float = Field(
        default=1.0, gt=0, le=1, description="Train on only this fraction of the training texts."
    )
    planted_word: str = Field(
        default="",
        max_length=40,
        description="A word to add to the training texts of one class, to see whether the model "
        "learns to rely on it.",
    )
    planted_class: str | None = Field(
        default=None,
        description="The class whose training texts get the planted word. By default it is the "
        "last class.",
    )

    @property
    def corrupts(self) -> bool:
        return bool(self.flip_share or self.planted_word or self.training_share < 1)
