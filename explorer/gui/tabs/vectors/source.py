"""The document-term matrix, with the part of it and of its vocabulary that the user has chosen."""

from functools import partial
from typing import NamedTuple

from explorer.arrays import Indices
from explorer.explain.vectors.term_matrix import (
    Raster,
    SortKey,
    TermMatrix,
    VisibleRange,
    lay_out_matrix,
)
from explorer.features.patterns import pattern_feature
from explorer.features.tokens import normalised
from explorer.gui.state.state import State
from explorer.gui.widgets.source import Source
from explorer.work import Work


class VocabularyQuery(NamedTuple):
    search: str = ""
    key: SortKey = "uses"
    descending: bool = True


class VocabularyListing(NamedTuple):
    terms: TermMatrix
    query: VocabularyQuery
    columns: Indices


class MatrixSource(Source):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.dataset_changed)
        self.laid_out: TermMatrix | None = None
        self.terms: TermMatrix | None = None
        """The same, unless there is nothing to show in it. Then `trouble` says why."""
        self.trouble = ""
        self.query = VocabularyQuery()
        self.listing: VocabularyListing | None = None
        self.across = self.down = VisibleRange.whole(1)
        self.most_blocks = (1.0, 1.0)
        """How many blocks the heat map has room for, down and across."""
        self.raster: Raster | None = None

    def blocks(self) -> tuple[range, range]:
        return self.down.blocks(self.most_blocks[0]), self.across.blocks(self.most_blocks[1])

    def look_at(self, across: VisibleRange, down: VisibleRange) -> None:
        self.across, self.down = across, down
        self.invalidate()

    def list_words(self, query: VocabularyQuery) -> None:
        self.query = query
        self.invalidate()

    def update(self) -> None:
        dataset, jobs = self.state.dataset, self.jobs
        if dataset:
            self.laid_out = jobs.newest("matrix", dataset, partial(lay_out_matrix, dataset))
            self.trouble = _trouble_with(self.laid_out) if self.laid_out else ""
            if jobs.is_stopped:
                self.laid_out, self.trouble = None, jobs.stopped
        else:
            self.laid_out, self.trouble = None, self.state.player.trouble
        terms = self.terms = None if self.trouble else self.laid_out

        shape = terms.matrix.shape if terms else (1, 1)
        if shape != (self.down.size, self.across.size):
            self.down, self.across = map(VisibleRange.whole, shape)
        classes = len(terms.dataset.classes) if terms else 0
        if isinstance(self.query.key, int) and self.query.key >= classes:
            self.query = VocabularyQuery(self.query.search)
        if terms is None:
            self.listing = self.raster = None
            return
        blocks, query = self.blocks(), self.query
        raster = jobs.newest("raster", (terms, blocks), partial(terms.raster, *blocks))
        self.raster = raster if raster and raster.terms.matrix.shape == shape else None
        self.listing = jobs.newest("listing", (terms, query), partial(_list, terms, query))


def _list(terms: TermMatrix, query: VocabularyQuery) -> Work[VocabularyListing]:
    search = normalised(query.search).strip()
    columns = yield from terms.listing(search, query.key, descending=query.descending)
    return VocabularyListing(terms, query, columns)


def _trouble_with(terms: TermMatrix) -> str:
    if not len(terms.dataset.corpus):
        return terms.dataset.trouble
    if not len(terms.rows):
        return "Every text is in the sealed test set. Add a text to the training set."
    vocabulary = terms.dataset.vocabulary
    patterns = (pattern_feature(name) for name, _ in vocabulary.settings.pattern)
    if any(feature not in vocabulary.column_of for feature in patterns):
        return terms.dataset.trouble
    if terms.features:
        return ""
    if not vocabulary.settings.words:
        return (
            "There are no features. Under Designed features, add one or tick “Use the words too”."
        )
    return (
        "The vocabulary is empty. Lower the minimum count, keep the stop words, "
        "or add training texts that contain words."
    )
