"""The vocabulary, and the vectors that it gives to texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from explorer.arrays import Floats, Indices, Matrix, row_of_each_entry
from explorer.features.counting import Counts, count_terms, no_terms
from explorer.features.given import GIVEN, GivenColumn
from explorer.features.measuring import TextMeasures, measure
from explorer.features.other_columns import ColumnEncoding, OtherColumns, cells_of, feature_of
from explorer.features.settings import FeatureSettings
from explorer.work import Progress, Work

SMALLEST_SCALE = 1e-15
"""A feature that is never larger in training is left as it is."""
_LARGEST_UNSCALED = 10


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """All that is needed to turn a new text into a vector."""

    settings: FeatureSettings
    features: Sequence[str]
    """Any designed features, then the words."""
    idf: Floats | None
    """(features,). A designed feature has a 1, which is not used."""
    scales: Floats | None = None
    """(features,): what each is divided by. A word has a 1."""
    means: Floats | None = None
    """(features,): what is subtracted before dividing. It is 0 unless standardised."""

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    def vectorise(self, texts: Sequence[str], cells: OtherColumns | None = None) -> Work[Matrix]:
        """(texts, features). Words outside the vocabulary are left out."""
        settings = self.settings
        counts = no_terms(len(texts))
        if settings.words:
            counts = yield from count_terms(texts, settings)
        words = self.values(self._known(counts.matrix, counts.terms))
        if not settings.designs:
            return words
        columns = [
            GivenColumn(cells_of(name, cells or {}), texts, settings.words)
            if name == GIVEN
            else ColumnEncoding(
                name, cells_of(name, cells or {}), feature_of(name) in self.column_of
            )
            for name in settings.other_columns
        ]
        measures = yield from measure(texts, settings, columns)
        return words + self.scaled(self._known(measures.values, measures.features), measures)

    def scaled(self, values: Matrix, measures: TextMeasures) -> Matrix:
        """The leading features' values as the model sees them. A missing one becomes the mean."""
        if self.scales is None:
            return values
        if self.means is not None and len(centred := np.flatnonzero(self.means)):
            shifts = np.tile(self.means[centred], (values.shape[0], 1))
            for at, column in enumerate(centred.tolist()):
                shifts[measures.blanks.get(self.features[column], []), at] = 0
            rows, places = shifts.nonzero()
            values = values - csr_array(
                (shifts[rows, places], (rows, centred[places])), values.shape
            )
        divided = values.data / self.scales[values.indices]
        return csr_array((divided, values.indices, values.indptr), shape=values.shape)

    def _known(self, matrix: Matrix, names: Sequence[str]) -> Matrix:
        """(texts, names) → (texts, features). Names outside the vocabulary are dropped."""
        columns = np.array([self.column_of.get(name, -1) for name in names], np.intp)
        entries = matrix.tocoo()
        known = columns[entries.col] >= 0
        places = (entries.row[known], columns[entries.col[known]])
        return csr_array((entries.data[known], places), shape=(matrix.shape[0], len(self.features)))

    def values(self, counts: Matrix) -> Matrix:
        """(texts, features) of counts → the same counts, presence (0 or 1), or tf-idf.

        tf-idf is count × idf, with each text's vector then scaled to length 1.
        """
        if self.settings.values == "counts":
            return counts
        if self.idf is None:
            values = np.ones(counts.nnz)
        else:
            values = counts.data * self.idf[counts.indices]
            rows = row_of_each_entry(counts.indptr)
            values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True, eq=False)
class Vectors:
    vocabulary: Vocabulary
    counts: Matrix
    """(texts, features): how often each text uses each feature."""
    matrix: Matrix
    """(texts, features): the values that the model sees."""


def build_vectors(counts: Counts, training: Indices, settings: FeatureSettings) -> Work[Vectors]:
    """Choose the vocabulary and the idf from the `training` rows alone, and vectorise all rows.

    idf = ln((1 + texts) / (1 + texts that use the word)) + 1
    """
    yield Progress("Choosing the vocabulary", 0.0)
    total_counts = counts.matrix.T @ np.bincount(training, minlength=counts.matrix.shape[0]).astype(
        float
    )
    kept = np.flatnonzero(total_counts >= settings.min_count)
    idf = None
    if settings.values == "tfidf":
        document_frequency = np.bincount(
            counts.matrix[training].indices, minlength=len(counts.terms)
        )[kept]
        idf = np.log((1 + len(training)) / (1 + document_frequency)) + 1
    yield Progress("Choosing the vocabulary", 0.5)
    vocabulary = Vocabulary(settings, [counts.terms[term] for term in kept.tolist()], idf)
    kept_counts = counts.matrix[:, kept]
    return Vectors(vocabulary, kept_counts, vocabulary.values(kept_counts))


def with_designed(words: Vectors, measures: TextMeasures, training: Indices) -> Work[Vectors]:
    """Put the designed features before the words, chosen and scaled by `training` rows alone."""
    yield Progress("Choosing the designed features", 0.0)
    settings, idf = words.vocabulary.settings, words.vocabulary.idf
    training_counts = measures.counts[training]
    total_counts = np.bincount(
        training_counts.indices, training_counts.data, len(measures.features)
    )
    kept = np.flatnonzero(
        (total_counts >= settings.min_count) | (np.arange(len(total_counts)) < measures.fixed)
    )
    features = [*(measures.features[at] for at in kept.tolist()), *words.vocabulary.features]
    counts, values = measures.counts[:, kept], measures.values[:, kept]
    training_values = values[training]
    largest = np.zeros(len(features))
    np.maximum.at(largest, training_values.indices, np.abs(training_values.data))
    scales = means = None
    to_standardise = largest > _LARGEST_UNSCALED
    if settings.standardise:
        to_standardise |= np.array([feature in measures.blanks for feature in features], bool)
        to_standardise &= largest > 0
    if settings.scale:
        scales = largest
    elif settings.scale is None and len(large := np.flatnonzero(to_standardise)):
        scales, means = np.ones(len(features)), np.zeros(len(features))
        for column, column_values in zip(
            large.tolist(), training_values[:, large].T.toarray(), strict=True
        ):
            if (blank := measures.blanks.get(features[column])) is not None:
                column_values = column_values[~blank[training]]
            means[column] = column_values.mean()
            scales[column] = column_values.std() if np.ptp(column_values) else 1.0
    if scales is not None:
        scales[scales < SMALLEST_SCALE] = 1
    if idf is not None:
        idf = np.concatenate([np.ones(len(kept)), idf])
    yield Progress("Choosing the designed features", 0.5)
    vocabulary = Vocabulary(settings, features, idf, scales, means)
    return Vectors(
        vocabulary,
        csr_array(hstack([counts, words.counts], format="csr")),
        csr_array(hstack([vocabulary.scaled(values, measures), words.matrix], format="csr")),
    )
