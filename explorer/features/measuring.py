"""Measuring every designed feature in every text, before any vocabulary is chosen."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Flags, Matrix
from explorer.features.designed import Design
from explorer.features.other_columns import ColumnEncoding, Encoding, feature_of
from explorer.features.settings import DesignSettings
from explorer.work import Progress, Work

_CHARACTERS_A_SLICE = 4000


@dataclass(frozen=True, eq=False)
class TextMeasures:
    features: Sequence[str]
    fixed: int
    """So many come first, in the user's order, and are kept however rare. The rest are sorted."""
    counts: Matrix
    """(texts, features): how often each text shows each feature. It shows a length once."""
    values: Matrix
    """(texts, features), with entries in the same places."""
    blanks: dict[str, Flags]
    """For each numeric column's feature, the texts that have no value."""


def measure(
    texts: Sequence[str], settings: DesignSettings, columns: Sequence[Encoding]
) -> Work[TextMeasures]:
    design = Design(settings)
    fixed = [*design.fixed, *(feature for column in columns for feature in column.fixed)]
    numbers = {feature: number for number, feature in enumerate(dict.fromkeys(fixed))}
    fixed_count, unreported = len(numbers), 0
    places, counts, values, starts = array("q"), array("d"), array("d"), array("q", [0])
    for row, text in enumerate(texts):
        if (unreported := unreported + len(text) + 1) > _CHARACTERS_A_SLICE:
            unreported = 0
            yield Progress("Measuring the designed features", row / len(texts))
        uses = [*design.uses(text), *(use for column in columns for use in column.uses(row))]
        times = Counter(use.feature for use in uses)
        for feature, use in {use.feature: use for use in uses if use.value}.items():
            places.append(numbers.setdefault(feature, len(numbers)))
            counts.append(times[feature])
            values.append(use.value * times[feature] if use.adds else use.value)
        starts.append(len(places))

    found = list(numbers)
    features = found[:fixed_count] + sorted(found[fixed_count:])
    rank = np.argsort([numbers[feature] for feature in features])
    matrices = []
    for entries in (counts, values):
        yield Progress("Measuring the designed features", 1.0)
        parts = (np.array(entries), rank[np.asarray(places)], np.array(starts))
        matrices.append(csr_array(parts, shape=(len(texts), len(features))).sorted_indices())
    blanks = {
        feature_of(column.name): column.blanks()
        for column in columns
        if isinstance(column, ColumnEncoding) and column.numeric
    }
    return TextMeasures(features, fixed_count, matrices[0], matrices[1], blanks)
