"""A corpus from Python's own lists, NumPy arrays or pandas columns, always taken by position."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from explorer import limits
from explorer.corpus.corpus import Corpus, Labels
from explorer.errors import Refusal
from explorer.reading.bounds import too_long, too_many_texts
from explorer.reading.spellings import commonest_spellings, labels_in, list_in

_SEVERAL = (list, tuple, Set, np.ndarray)


class GivenTexts(NamedTuple):
    corpus: Corpus
    label_of: dict[str, Any]
    """For a class's name, such as "1", the first label that was given for it, such as 1."""


def corpus_from(texts: Iterable[str], labels: Iterable[object] | None) -> GivenTexts:
    written = texts_from(texts)
    given = [None] * len(written) if labels is None else _column(labels, "labels")
    if len(given) != len(written):
        raise Refusal(
            f"The number of texts is {len(written):,}, but the number of labels is "
            f"{len(given):,}. Give one label per text, and use None for a text that has no label."
        )
    # pandas reads a saved column of lists back as strings.
    strings = (cell.strip() for cell in given if isinstance(cell, str))
    listed = all(list_in(cell) is not None for cell in strings if cell)
    found = [_labels(value, place, listed) for place, value in enumerate(given)]
    label_of: dict[str, Any] = {}
    for value in given:
        for label in value if isinstance(value, _SEVERAL) else (value,):
            if (name := class_name(label)) not in label_of:
                label_of[name] = label.item() if isinstance(label, np.generic) else label
    return GivenTexts(Corpus.of(written, _spelt_alike(found), name="Texts from Python"), label_of)


def texts_from(texts: Iterable[str]) -> list[str]:
    if issparse(texts):
        raise Refusal(
            "These are vectors, but the classifier takes the texts themselves and counts their "
            "words. Leave out the vectoriser."
        )
    column = _column(texts, "texts")
    if len(column) > limits.TEXTS:
        raise too_many_texts("The list")
    for place, text in enumerate(column):
        if not isinstance(text, str):
            what = "missing" if _is_missing(text) else f"of type {type(text).__name__}"
            raise Refusal(
                f"The text at position {place} is {what}. Every text must be a string: "
                "drop that row, or convert it."
            )
        if len(text) > limits.TEXT_CHARACTERS:
            raise too_long(f"Position {place}")
    return list(map(str, column))


def _column(values: object, name: str) -> list[Any]:
    unordered_or_single = isinstance(values, str | bytes | Mapping | Set)
    if unordered_or_single or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise Refusal(
            f"The {name} must be a list or one column, with an entry for each text, "
            f"and this {type(values).__name__} is not. Give [...] or table['column']."
        )
    return list(values)


def _is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _labels(value: object, place: int, listed: bool) -> Labels:
    if isinstance(value, str):
        return labels_in(str(value), listed)
    if isinstance(value, _SEVERAL):
        return tuple(sorted({_name(item, place) for item in value} - {""}))
    return (name,) if (name := _name(value, place)) else None


def class_name(value: object) -> str:
    """The name of a label's class, or "" for a missing label."""
    if _is_missing(value):
        return ""
    # One missing value turns a pandas column of whole numbers into floats.
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).strip()


def _name(value: object, place: int) -> str:
    if isinstance(value, str | Number | np.bool_) or _is_missing(value):
        return class_name(value)
    raise Refusal(
        f"The label at position {place} is of type {type(value).__name__}. "
        "Give a name, a number, a list of those, or None."
    )


def _spelt_alike(labels: list[Labels]) -> list[Labels]:
    """As in a file, names that differ only in case or spacing are one class."""
    counts = Counter(name for text_labels in labels for name in text_labels or ())
    if len(counts) > limits.CLASSES:
        raise Refusal(
            f"There are more labels than the limit of {limits.CLASSES:,} classes. "
            "Check that the texts come first and the labels second."
        )
    class_of = commonest_spellings(counts)
    for name, usual in class_of.items():
        if name != usual:
            warnings.warn(f"The label {name!r} is taken as {usual!r}.", stacklevel=5)
    return [
        text_labels and tuple(dict.fromkeys(class_of[name] for name in text_labels))
        for text_labels in labels
    ]
