"""Features whose values are given by name, by a Python function or as the columns of a matrix.

The values are one column of the corpus, so they follow its edits and are saved with it:

    Corpus.of(texts, labels, columns={GIVEN: cells_from_matrix(texts, matrix, names)})
    Settings().changed(other_columns=(GIVEN,), words=False, scale=False)

A cell is JSON. It holds a checksum of its text too, so that values are never used for another text.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from explorer.errors import Refusal
from explorer.features.designed import Use, is_designed

GIVEN = "features from Python"
"""The name of the column."""
LARGEST_VALUE = 1e15
NO_CODE = (
    "Some features came from Python code. SGD Explorer keeps their values and never the code, so "
    "it cannot score a new or edited text."
)

FeatureFunction: TypeAlias = Callable[[str], Mapping[str, Any]]


class GivenColumn(NamedTuple):
    cells: Sequence[str]
    texts: Sequence[str]
    beside_words: bool
    """Beside the words, a name is written in braces, so that it cannot be taken for a word."""
    training: Sequence[int] = ()

    @property
    def fixed(self) -> list[str]:
        """The features that the training texts name, even with a 0, in the order first named."""
        names = dict.fromkeys(name for row in self.training for name in self._values(row))
        return [self._feature(name) for name in names]

    def uses(self, row: int) -> list[Use]:
        return [Use(self._feature(name), value=value) for name, value in self._values(row).items()]

    def _feature(self, name: str) -> str:
        return f"{{{name}}}" if self.beside_words or is_designed(name) else name

    def _values(self, row: int) -> dict[str, float]:
        text = self.texts[row]
        try:
            cell = json.loads(self.cells[row])
            if cell["text"] == _checksum(text):
                values = {name: float(value) for name, value in cell["values"].items()}
                if all(abs(value) < LARGEST_VALUE for value in values.values()):
                    return values
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            pass
        raise Refusal(
            f"{NO_CODE} It has no values for {_quoted(text)}. Keep to the original texts, or turn "
            f"off “{GIVEN}” under Designed features in the Vectors tab."
        )


def cells_from_function(texts: Iterable[str], function: FeatureFunction) -> tuple[str, ...]:
    if not callable(function):
        raise Refusal(
            "Give features a function from a text to a dictionary of numbers, such as "
            'lambda text: {"length": len(text)}.'
        )
    cells = []
    for text in texts:
        try:
            values = function(text)
        except Exception as error:
            raise Refusal(
                f"The features function raised {type(error).__name__} for {_quoted(text)}: {error}"
            ) from error
        cells.append(_cell(text, _checked(text, values)))
    return tuple(cells)


def cells_from_matrix(texts: Sequence[str], matrix: Any, names: Sequence[str]) -> tuple[str, ...]:
    """`matrix` is (texts, names), dense or sparse. The names must all differ.

    The first cell names every column. So if the first text is a training text, the vocabulary has
    all the names in their order, even those whose values are all 0.
    """
    if len(set(names)) < len(names):
        raise Refusal("Two features have the same name. Give each feature a different name.")
    rows = csr_array(matrix, dtype=float, copy=True)
    rows.sum_duplicates()
    cells: list[str] = []
    for text, (start, end) in zip(texts, pairwise(rows.indptr.tolist()), strict=True):
        values = {} if cells else dict.fromkeys(names, 0.0)
        named = (names[column] for column in rows.indices[start:end].tolist())
        values.update(zip(named, rows.data[start:end].tolist(), strict=True))
        cells.append(_cell(text, values))
    return tuple(cells)


def _checked(text: str, values: object) -> dict[str, float]:
    if not isinstance(values, Mapping):
        what = "None" if values is None else f"a value of type {type(values).__name__}"
        raise Refusal(
            f"The features function returned {what} for {_quoted(text)}. It must return a "
            'dictionary of numbers, such as {"length": 12}.'
        )
    for name, value in values.items():
        if not (isinstance(name, str) and name and name == name.strip()):
            raise Refusal(
                f"The features function returned the key {name!r:.60} for {_quoted(text)}. Each "
                "key is a feature's name, so it must be a string that is not empty and has no "
                "space at either end."
            )
        if not isinstance(value, Real | np.bool_):
            cure = "Each value must be a number, True or False."
            if isinstance(value, str):
                cure += f' For a category, put it in the name: {{"{name}={value:.40}": 1}}.'
        elif not abs(values[name]) < LARGEST_VALUE:
            cure = "Each value must be a finite number between -1e15 and 1e15."
        else:
            continue
        raise Refusal(
            f"The features function gave “{name}” the value {value!r:.60} for {_quoted(text)}. "
            f"{cure}"
        )
    return {name: float(value) for name, value in values.items()}


def _cell(text: str, values: Mapping[str, float]) -> str:
    short = {name: int(value) if value.is_integer() else value for name, value in values.items()}
    return json.dumps({"values": short, "text": _checksum(text)}, ensure_ascii=False)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.strip().encode(errors='replace')):08x}"


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"the text “{line[:40]}{'…' if line[40:] else ''}”"
