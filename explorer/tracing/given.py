"""What a student's loop hands over, as arrays, or a message that says what to change."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array, issparse

from explorer.arrays import Floats, Indices, Matrix
from explorer.errors import Refusal
from explorer.tracing.recording import Weights

Name = TypeVar("Name", bound=str)


def _array(value: Any, name: str) -> Floats:
    """As float32 if it is that, and otherwise as float64. It may be the caller's own array."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    if hasattr(value, "detach"):  # A PyTorch tensor.
        value = value.detach().cpu().numpy()
    try:
        array = np.array(value.toarray() if hasattr(value, "toarray") else value)
        return array if array.dtype == np.float32 else array.astype(np.float64)
    except (TypeError, ValueError):
        raise Refusal(
            f"{name} must be an array of numbers, and this {type(value).__name__} is not one. "
            "Convert it to a NumPy array."
        ) from None


def matrix(X: Any) -> tuple[Matrix, bool]:
    """X as a sparse matrix, and whether it was float32."""
    array: Any = X if issparse(X) else _array(X, "X")
    if array.ndim != 2 or 0 in array.shape:
        raise Refusal(
            f"X has the shape {array.shape}. Give it one row per text and one column per feature."
        )
    copy: Matrix = csr_array(array, dtype=np.float64, copy=True)
    copy.sum_duplicates()
    copy.eliminate_zeros()
    if not np.isfinite(copy.data).all():
        row = copy.tocoo().row[~np.isfinite(copy.data)][0]
        raise Refusal(
            f"Row {row} of X contains NaN or infinity. Look for a division by 0 or log(0) in your "
            "features, for example for an empty text."
        )
    return copy, array.dtype == np.float32


def label_values(y: Any, rows: int) -> Floats:
    try:
        values = _array(y, "y")
    except Refusal:
        raise Refusal(
            "y must hold numbers: 0 and 1, -1 and +1, or class numbers from 0. Pass the same "
            "numbers that your loop uses."
        ) from None
    if values.ndim == 2 and len(values) == rows:
        is_one_hot = np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all()
        if values.shape[1] == 1:
            values = values[:, 0]
        elif is_one_hot:
            values = values.argmax(axis=1).astype(np.float64)
    if values.shape != (rows,):
        raise Refusal(
            f"X has {rows:,} rows, but y has the shape {values.shape}. Give y one label for each "
            "row of X. If your X has one column per text, pass X.T."
        )
    if not np.isfinite(values).all():
        raise Refusal("y contains NaN. Leave out the texts that have no label.")
    return values.copy()


def classes(values: Floats, columns: int) -> tuple[Indices, list[str]]:
    """Each text's class number, and each class's label, for weights with so many columns."""
    found, count = set(values.tolist()), max(2, columns)
    numberings = [range(count), *([(-1, 1)] if count == 2 else [])]
    if columns > 1:
        numberings.append(range(1, count + 1))
    for labels in numberings:
        if found <= set(labels):
            return np.searchsorted(labels, values), [*map(str, labels)]
    listed = ", ".join(f"{label:g}" for label in sorted(found)[:10])
    if columns == 1:
        raise Refusal(
            f"w has one weight per feature, which suits two classes, but y holds {listed}. Use the "
            "labels 0 and 1, or -1 and +1. For more classes, give w one column per class."
        )
    raise Refusal(
        f"w has weights for {columns} classes, but y holds {listed}. Number the classes from 0 to "
        f"{columns - 1}."
    )


def weights(w: Any, b: Any, features: int) -> Weights:
    """The bias is a copy. The weights are not, as the trace has its own room for them."""
    array = _array(w, "w")
    if array.shape == (features,):
        array = array[:, None]
    elif array.ndim == 2 and array.shape[0] != features == array.shape[1]:
        array = array.T
    if array.ndim != 2 or array.shape[0] != features or not array.size:
        advice = "Give w one weight per feature, or one row per feature and one column per class."
        if features + 1 in array.shape:
            advice = "If w includes the bias, pass the bias as b, and the other weights as w."
        raise Refusal(f"X has {features:,} features, but w has the shape {array.shape}. {advice}")
    columns = array.shape[1]
    if b is None:
        return Weights(array, np.zeros(columns))
    bias = np.array([b]) if isinstance(b, float) else _array(b, "b").flatten()
    if len(bias) != columns:
        raise Refusal(
            f"b has {len(bias):,} numbers, but w has {columns} for each feature. The bias needs "
            f"{columns} too. Check that you sum or average its gradient over the batch."
        )
    return Weights(array, bias)


def rows(batch: Any, count: int, step: int) -> Indices:
    if batch is None:
        raise Refusal(
            f"Step {step:,} has no batch. Say which rows of X the update used, as in "
            "trace.record(w, b, batch=i). If it used them all, pass batch=range(len(y))."
        )
    if isinstance(batch, slice):
        batch = range(count)[batch]
    chosen = np.array(batch, ndmin=1)
    if chosen.dtype == bool and chosen.shape == (count,):
        chosen = np.flatnonzero(chosen)
    if chosen.ndim != 1 or chosen.dtype.kind not in "iu" or not len(chosen):
        raise Refusal(
            f"The batch of step {step:,} is not a row number, or a list of row numbers. Pass the "
            "positions of the rows in X, and not the rows themselves."
        )
    if not -count <= chosen.min() <= chosen.max() < count:
        raise Refusal(
            f"The batch of step {step:,} has a row outside X, whose rows are numbered from 0 to "
            f"{count - 1:,}. Pass the same X to Trace that your loop trains on."
        )
    return chosen.astype(np.intp) % count


def positive_number(value: Any, name: str) -> float:
    if not (isinstance(value, int | float | np.number) and 0 < float(value) < math.inf):
        raise Refusal(f"Give {name} a number above 0, such as 0.1.")
    return float(value)


def strength(value: Any, penalty: str) -> float:
    if penalty != "none":
        return 0.0 if value == 0 else positive_number(value, "strength")
    if value:
        raise Refusal('A strength needs a penalty. Also give penalty="l2" or penalty="l1".')
    return 0.0


def choice(value: object, name: str, options: Sequence[Name]) -> Name:
    for option in options:
        if str(value).lower().replace("_", "-") == option:
            return option
    raise Refusal(f"There is no {name} {value!r}. Choose one of these: {', '.join(options)}.")


def names(given: Iterable[object] | None, count: int, name: str, each: str) -> list[str] | None:
    if given is None:
        return None
    if isinstance(given, Mapping):  # A vocabulary, from each word to its column.
        if set(given.values()) != set(range(count)):
            raise Refusal(f"The dictionary for {name} must give each {each} of X one name.")
        given = sorted(given, key=given.__getitem__)
    listed = [*map(str, given)]
    if len(listed) != count:
        raise Refusal(f"X has {count:,} {each}s, but {name} has {len(listed):,} entries.")
    return listed
