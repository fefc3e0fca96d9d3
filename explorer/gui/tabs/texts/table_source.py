"""Which texts the table lists, and which of its lines are selected."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from explorer.corpus.annotations import BY_MODEL
from explorer.corpus.corpus import Corpus
from explorer.corpus.search import Among, Filter, find_rows, is_narrowed
from explorer.gui.state.sealed_texts import SealedTexts, sealed_texts
from explorer.gui.state.state import State
from explorer.gui.widgets.source import Source


def filters_for(corpus: Corpus) -> dict[Filter, str]:
    kinds = list(Among) if corpus.multi_label else [Among.ALL, Among.NOT_LABELLED, Among.BY_MODEL]
    if BY_MODEL not in corpus.columns:
        kinds.remove(Among.BY_MODEL)
    options: dict[Filter, str] = {among: among.value for among in kinds}
    return options | {each.name: each.name for each in corpus.classes}


class ListedTexts(NamedTuple):
    searched: Corpus
    rows: Sequence[int]
    keeps_scroll: bool = False


@dataclass(frozen=True, eq=False)
class _TextSearch:
    corpus: Corpus
    sealed: SealedTexts
    unsealed: bool


class TableSource(Source):
    """A text that is relabelled stays in a filtered table, where a slip can be seen and mended."""

    def __init__(self, state: State) -> None:
        watched = state.corpus_changed, state.selection_changed, state.player.dataset_changed
        super().__init__(state, *watched, state.seal_changed)
        self.corpus, self.sealed = Corpus(), SealedTexts()
        self.search = ""
        self.among: Filter = Among.ALL
        self.listed = ListedTexts(self.corpus, ())
        self._spans: set[range] = set()
        self._last_search: _TextSearch | None = None
        self._searching = self._editing = False
        self._newly_opened = True
        state.opened.connect(self._opened)

    @property
    def is_narrowed(self) -> bool:
        return is_narrowed(self.search, self.among)

    def find(self, search: str, among: Filter) -> None:
        self.search, self.among = search, among
        self._start_search()
        self.invalidate()

    def line_of(self, row: int | None) -> int | None:
        if row is None:
            return None
        rows = self.listed.rows
        line = bisect_left(rows, row)
        return line if line < len(rows) and rows[line] == row else None

    def selected_spans(self) -> set[range]:
        """The selected lines as runs. They always hold the state's selected text."""
        line = self.line_of(self.state.selected_row)
        if line is None or self.corpus.texts is not self.state.corpus.texts:
            return set()
        return self._spans if any(line in span for span in self._spans) else {range(line, line + 1)}

    def selected_lines(self) -> list[int]:
        return sorted({line for span in self.selected_spans() for line in span})

    def select(self, spans: set[range], leading_row: int | None) -> None:
        self._spans = spans
        self.state.select_row(leading_row)
        self.changed.emit()

    @contextmanager
    def keeping_search(self, deleted: Sequence[int] = ()) -> Iterator[None]:
        """For an edit of the texts in the table, which then stays as it was, less `deleted`."""
        before, rows = self.state.corpus, self.listed.rows
        self._editing = True
        try:
            yield
        finally:
            self._editing = False
        corpus = self.state.corpus
        if self._in_sight() and corpus.texts is not before.texts:
            gone = set(deleted)
            kept: Sequence[int] = range(len(corpus))
            if len(rows) < len(before):
                kept = [row - bisect_left(deleted, row) for row in rows if row not in gone]
            self._list(ListedTexts(corpus, kept, keeps_scroll=True))
            if self._searching:
                self._start_search()
            if deleted:
                self.state.select_row(_nearest(kept, bisect_left(rows, deleted[0])))
        self.invalidate()

    def update(self) -> None:
        if self._editing:
            return
        corpus, selected = self.state.corpus, self.state.selected_row
        if (
            self._newly_opened
            or corpus.texts is not self.corpus.texts
            or (selected is not None and self.line_of(selected) is None)
            or self.among not in filters_for(corpus)
        ):
            self._list_all()
        self.corpus, self.sealed = corpus, sealed_texts(self.state)
        if self._newly_opened and selected is None and None in corpus.labels:
            selected = corpus.labels.index(None)
        self._newly_opened = False
        selected = self._take_results(self._follow_seal(selected))
        if selected != self.state.selected_row:
            self.state.select_row(selected)

    def pause(self) -> None:
        """A late answer must not change the text that is shown elsewhere."""
        super().pause()
        if self._searching:
            self._list_all()

    def _follow_seal(self, selected: int | None) -> int | None:
        """A sealed text among the results would give it away. Returns the row to select."""
        sealed, last = self.sealed, self._last_search
        if sealed.provisional or not self.is_narrowed or last is None:
            return selected
        # A search that ran before the split was ready left out more than the test texts.
        if last.sealed.provisional or last.unsealed != self.state.unsealed:
            self._start_search()
        if not sealed.rows or sealed.rows.isdisjoint(self.listed.rows):
            return selected
        kept = [row for row in self.listed.rows if row not in sealed.rows]
        self._list(ListedTexts(self.listed.searched, kept, keeps_scroll=True))
        if selected is not None and selected in sealed.rows:
            return _nearest(kept, bisect_left(kept, selected))
        return selected

    def _take_results(self, selected: int | None) -> int | None:
        """Returns the row to select: what a number key would label is always in sight."""
        search = self._last_search
        if search is None or not self._searching:
            return selected
        work = partial(find_rows, search.corpus, self.search, self.among, search.sealed.rows)
        rows = self.jobs.get(search, work)
        if rows is not None:
            self._searching = False
            self._list(ListedTexts(search.corpus, rows))
            return self._follow_seal(_nearest(rows, self.line_of(selected) or 0))
        if self.jobs.is_stopped:
            self._list_all()
        return selected

    def _start_search(self) -> None:
        state = self.state
        self._last_search = _TextSearch(state.corpus, sealed_texts(state), state.unsealed)
        self._searching = True

    def _list_all(self) -> None:
        self.search, self.among = "", Among.ALL
        self._last_search, self._searching = None, False
        self._list(ListedTexts(self.state.corpus, range(len(self.state.corpus))))

    def _list(self, listed: ListedTexts) -> None:
        self.corpus, self.listed, self._spans = self.state.corpus, listed, set()

    def _opened(self) -> None:
        self._newly_opened = True
        self.invalidate()


def _nearest(rows: Sequence[int], line: int) -> int | None:
    return rows[min(line, len(rows) - 1)] if rows else None
