"""Cutting a word down to its stem, with the Snowball stemmers."""

from functools import lru_cache
from typing import Literal

Stemmer = Literal[
    "none", "english", "porter", "arabic", "armenian", "basque", "catalan", "czech", "danish",
    "dutch", "esperanto", "estonian", "finnish", "french", "german", "greek", "hindi", "hungarian",
    "indonesian", "irish", "italian", "lithuanian", "nepali", "norwegian", "persian", "polish",
    "portuguese", "romanian", "russian", "serbian", "spanish", "swedish", "tamil", "turkish",
    "yiddish",
]  # fmt: skip


@lru_cache(maxsize=2**19)
def stem_of(token: str, language: Stemmer) -> str:
    """Capital letters stay where they were. Marks and emoticons are left as they are."""
    if language == "none" or not token[0].isalnum():
        return token
    import snowballstemmer

    # A stemmer holds the word that it is working on, so two threads must not share one.
    stem: str = snowballstemmer.stemmer(language).stemWord(token.lower()) or token
    letters = zip(token.ljust(len(stem)), stem, strict=False)
    return "".join(old if old.lower() == new else new for old, new in letters)
