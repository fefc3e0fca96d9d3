"""The table with its search and filter, kept in step with the corpus and the shared selection."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from explorer.corpus.corpus import Corpus, Labels
from explorer.corpus.search import Among, Filter, find_rows, is_narrowed
from explorer.explain.hints import hint
from explorer.gui.phrasing import as_caption, undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.tabs.texts.table import TextsTable
from explorer.gui.theme.marks import mark_icon
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, label
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.wording import counted

_JOB = "search texts"
_NO_TEXTS = (
    "There are no texts yet",
    hint("Type or paste some below, drop a file on this window, or choose File > Open."),
)
_NO_MATCH = ("No text matches", hint("Search for something else, or show all texts."))


def fill_with_answers(menu: QMenu, corpus: Corpus, give: Callable[[Labels], None]) -> None:
    menu.clear()
    menu.setStyleSheet("QMenu { menu-scrollable: 1 }")
    menu.setEnabled(bool(corpus.classes))
    for _, answer in labelling.answers(corpus):
        action = add_action(menu, as_caption(labelling.answer_name(answer)), partial(give, answer))
        action.setIcon(mark_icon(corpus.class_named[answer[0]] if answer else None))


def _filters(corpus: Corpus) -> dict[Filter, str]:
    kinds = list(Among) if corpus.multi_label else [Among.ALL, Among.NOT_LABELLED]
    options: dict[Filter, str] = {among: among.value for among in kinds}
    return options | {each.name: each.name for each in corpus.classes}


class TableCard(Card):
    """A text that is relabelled stays in a filtered table, where a slip can be seen and mended."""

    def __init__(self, state: State, style: PanelStyle) -> None:
        watched = (state.corpus_changed, state.selection_changed, state.player.dataset_changed)
        super().__init__(state, style, *watched, state.seal_changed)
        self.table = TextsTable()
        self.count = label(role="muted")
        self.search = QLineEdit(placeholderText="Search the texts", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the texts")
        self.search.setFixedWidth(theme().px(240))
        self.filter = Dropdown("Show", _filters(Corpus()), then=self._filter_chosen)
        tip = "Texts that you relabel stay in the list until you filter again."
        self.again = button("Filter again", self._find, "link", tip=tip)
        self.bulk = button("", tip="Give one label to every text that was found")
        self._answers = QMenu(self)
        self._answers.aboutToShow.connect(self._offer_answers)
        self.bulk.setMenu(self._answers)
        controls = [self.count, None, self.again, self.bulk, self.search, self.filter]
        self.fill("texts", "Texts", [*controls], (self.table, 1))

        self._newly_opened = True
        self._searched: Corpus | None = None
        self._searched_unsealed = False
        self._search_is_partial = False
        """The search ran before the split was ready, so it left out more than the test texts."""
        self._editing = False
        self._offered: object = None
        self.search.textEdited.connect(self._find)
        self.search.returnPressed.connect(self.table.setFocus)
        self.table.row_chosen.connect(state.select_row)
        state.opened.connect(self._opened)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)

    @contextmanager
    def keeping_search(self, deleted: Sequence[int] = ()) -> Iterator[None]:
        """For an edit of the texts in the table, which then stays as it was, less `deleted`."""
        texts, bar = self.table.texts, self.table.verticalScrollBar()
        before, rows, place = self.state.corpus, texts.rows, bar.value()
        self._editing = True
        try:
            yield
        finally:
            self._editing = False
        if self.isVisible() and (corpus := self.state.corpus).texts is not before.texts:
            gone = set(deleted)
            kept: Sequence[int] = range(len(corpus))
            if len(rows) < len(before):
                kept = [row - bisect_left(deleted, row) for row in rows if row not in gone]
            self._show_rows(corpus, kept)
            bar.setValue(place)
            if deleted:
                line = min(bisect_left(rows, deleted[0]), len(kept) - 1)
                self.state.select_row(kept[line] if kept else None)
        self.invalidate()

    def refresh(self) -> None:
        if self._editing:
            return
        corpus, texts, selected = self.state.corpus, self.table.texts, self.state.selected_row
        before, texts.dataset = texts.corpus, self.state.dataset
        hidden = selected is not None and texts.line_of(selected) is None
        if self._newly_opened or corpus.texts is not before.texts or hidden:
            self._show_all()
        texts.corpus, texts.sealed = corpus, sealed_texts(self.state)
        self._follow_seal()
        if (offered := (corpus.classes, corpus.multi_label)) != self._offered:
            self._offered, among = offered, self.filter.value
            icons = {each.name: mark_icon(each) for each in corpus.classes}
            self.filter.offer(_filters(corpus), icons)
            if self.filter.value != among:
                self._show_all()
            self.table.fit()
        if self._newly_opened:
            self._newly_opened = False
            if selected is None and None in corpus.labels:
                self.state.select_row(corpus.labels.index(None))
        self._show_selection()
        self._show_count()
        self.table.viewport().update()

    def _follow_seal(self) -> None:
        """A sealed text that stayed among the results would give its words or label away."""
        texts, bar = self.table.texts, self.table.verticalScrollBar()
        if texts.sealed.provisional or not is_narrowed(self.search.text(), self.filter.value):
            return
        if self._search_is_partial or self.state.unsealed != self._searched_unsealed:
            self._find()
        if texts.sealed.rows and not texts.sealed.rows.isdisjoint(texts.rows):
            selected, place = self.state.selected_row, bar.value()
            kept = [row for row in texts.rows if row not in texts.sealed.rows]
            self._show_rows(self._searched or texts.corpus, kept)
            bar.setValue(place)
            if selected is not None and selected in texts.sealed.rows:
                line = min(bisect_left(kept, selected), len(kept) - 1)
                self.state.select_row(kept[line] if kept else None)

    def _opened(self) -> None:
        self._newly_opened = True
        self.state.worker.drop(_JOB)
        self.invalidate()

    def _offer_answers(self) -> None:
        fill_with_answers(self._answers, self.state.corpus, self._label_all)

    def _label_all(self, answer: Labels) -> None:
        rows, before = self.table.texts.rows, self.state.corpus.labels
        labelling.give(self.state, rows, answer, only_add=True)
        after = self.state.corpus.labels
        changed = [row for row in rows if before[row] != after[row]]
        had = sum(before[row] is not None for row in changed)
        others = f" ({had:,} labelled before)" if had else ""
        news = f"{counted(len(changed), 'text')} changed to “{labelling.label_names(answer)}”"
        if labelling.toggles(self.state.corpus, answer):
            news = f"Added “{labelling.label_names(answer)}” to {counted(len(changed), 'text')}"
            others = ""
        self.state.tell(f"{news}{others}. {undo_hint()}" if changed else "Nothing changed.")

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _filter_chosen(self) -> None:
        self._find()
        self.table.setFocus()

    def _find(self) -> None:
        corpus, sealed = self.state.corpus, sealed_texts(self.state)
        self._search_is_partial, self._searched_unsealed = sealed.provisional, self.state.unsealed
        work = find_rows(corpus, self.search.text(), self.filter.value, sealed.rows)
        self.state.worker.submit(_JOB, work, partial(self._found, corpus), self._stopped)

    def _found(self, searched: Corpus, rows: Sequence[int]) -> None:
        if not self.isVisible():
            self._stopped("")  # A late answer must not change the text that is shown elsewhere.
            return
        if searched.texts is not self.state.corpus.texts:
            self._find()
            return
        self._show_rows(searched, rows)
        # What a number key would label is always in sight.
        if self.table.texts.line_of(self.state.selected_row) is None:
            self.state.select_row(rows[0] if rows else None)
        self.invalidate()

    def _stopped(self, reason: str) -> None:
        self._show_all()
        self.invalidate()

    def _show_all(self) -> None:
        self.state.worker.drop(_JOB)
        self.search.clear()
        self.filter.show_value(Among.ALL)
        self._show_rows(self.state.corpus, range(len(self.state.corpus)))

    def _show_rows(self, searched: Corpus, rows: Sequence[int]) -> None:
        self._searched = searched
        self.table.advice = _NO_MATCH if len(searched) else _NO_TEXTS
        self.table.texts.sealed = sealed_texts(self.state)
        self.table.texts.show_rows(self.state.corpus, rows)
        self.table.fit()
        self.table.scrollToTop()

    def _show_selection(self) -> None:
        if self.table.leading_row() != self.state.selected_row:
            line = self.table.texts.line_of(self.state.selected_row)
            self.table.clearSelection() if line is None else self.table.select_line(line)

    def _show_count(self) -> None:
        corpus, shown = self.state.corpus, len(self.table.texts.rows)
        everything = f"{len(corpus):,}"
        self.count.setText(everything if shown == len(corpus) else f"{shown:,} of {everything}")
        self.bulk.setText(f"Label all {shown:,} as…")
        narrowed = is_narrowed(self.search.text(), self.filter.value)
        self.bulk.setVisible(narrowed and shown > 0 and bool(corpus.classes))
        relabelled = self._searched is not None and self._searched.labels is not corpus.labels
        self.again.setVisible(relabelled and self.filter.value is not Among.ALL)
