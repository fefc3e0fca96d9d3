"""The vocabulary, and the vectors that it gives to texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from explorer.arrays import Floats, Indices, Matrix, row_of_each_entry
from explorer.features.counting import Counts, count_terms
from explorer.features.settings import FeatureSettings
from explorer.work import Progress, Work


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """All that is needed to turn a new text into a vector."""

    settings: FeatureSettings
    features: Sequence[str]
    idf: Floats | None

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    def vectorise(self, texts: Sequence[str]) -> Work[Matrix]:
        """(texts, features). Words outside the vocabulary are left out."""
        counts = yield from count_terms(texts, self.settings)
        columns = np.array([self.column_of.get(term, -1) for term in counts.terms], np.intp)
        entries = counts.matrix.tocoo()
        known = columns[entries.col] >= 0
        places = (entries.row[known], columns[entries.col[known]])
        shape = (len(texts), len(self.features))
        return self.values(csr_array((entries.data[known], places), shape=shape))

    def values(self, counts: Matrix) -> Matrix:
        """Counts as they are, as presence, or as count × idf scaled to length 1."""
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
    seen = counts.matrix[training]
    uses = np.bincount(seen.indices, seen.data, len(counts.terms))
    kept = np.flatnonzero(uses >= settings.min_count)
    idf = None
    if settings.values == "tfidf":
        users = np.bincount(seen.indices, minlength=len(counts.terms))[kept]
        idf = np.log((1 + len(training)) / (1 + users)) + 1
    yield Progress("Choosing the vocabulary", 0.5)
    vocabulary = Vocabulary(settings, [counts.terms[term] for term in kept.tolist()], idf)
    kept_counts = counts.matrix[:, kept]
    return Vectors(vocabulary, kept_counts, vocabulary.values(kept_counts))
