"""The table with its search and filter, kept in step with the corpus and the shared selection."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from explorer.corpus.annotations import BY_MODEL
from explorer.corpus.corpus import Corpus, Labels
from explorer.corpus.search import Among
from explorer.explain.hints import hint
from explorer.gui.phrasing import undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.tabs.texts import commands
from explorer.gui.tabs.texts.guess_bar import GuessBar, GuessSource
from explorer.gui.tabs.texts.table import TextsTable
from explorer.gui.tabs.texts.table_source import ListedTexts, TableSource, filters_for
from explorer.gui.theme.marks import mark_icon
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, label, tick_box
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.label_menu import fill_with_answers
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table_menu import add_table_actions
from explorer.gui.widgets.view import Card
from explorer.wording import counted

_NO_TEXTS = (
    "There are no texts yet",
    hint("Type or paste some below, drop a file on this window, or choose File > Open."),
)
_NO_MATCH = ("No text matches your search", hint("Search for something else, or show all texts."))


class TableCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = TableSource.shown_in(self)
        self.table = TextsTable()
        self.count = label(role="muted")
        self.search = QLineEdit(placeholderText="Search the texts", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the texts")
        self.search.setFixedWidth(theme().px(240))
        self.filter = Dropdown("Show", filters_for(Corpus()), then=self._filter_chosen)
        tip = "Texts that you relabel stay in the list until you filter again."
        self.again = button("Filter again", self._find, "link", tip=tip)
        self.bulk = button("", tip="Give one label to every text that was found")
        self._answers = QMenu(self)
        self._answers.aboutToShow.connect(self._offer_answers)
        self.bulk.setMenu(self._answers)
        self.guess_source = GuessSource.shown_in(self)
        self.guessing = tick_box("Show guesses")
        self.guessing.setToolTip("Show the model's guess for each text, with its confidence.")
        self.guessing.clicked.connect(self.guess_source.show)
        self.guess_bar = GuessBar(state)
        controls = [
            self.count,
            self.guessing,
            None,
            self.again,
            self.bulk,
            self.search,
            self.filter,
        ]
        self.fill("texts", "Texts", [*controls], self.guess_bar, (self.table, 1))
        self.guess_bar.hide()

        self._listed: ListedTexts | None = None
        self._offered: object = None
        self.search.textEdited.connect(self._find)
        self.search.returnPressed.connect(self.table.setFocus)
        self.table.selection_made.connect(self._selection_made)
        self.table.doubleClicked.connect(self._edit_text)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._show_menu)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)

    def refresh(self) -> None:
        source, corpus, texts = self.source, self.source.corpus, self.table.texts
        texts.corpus, texts.dataset, texts.sealed = corpus, self.state.dataset, source.sealed
        texts.guesses, guessing = self.guess_source.guesses, self.guess_source.shown
        self.guessing.setChecked(guessing)
        self.guess_bar.setVisible(guessing)
        if source.listed is not self._listed:
            self._show_rows(source.listed)
        if texts.show_columns(guessing):
            self.table.fit()
        offered = corpus.classes, corpus.multi_label, BY_MODEL in corpus.columns
        if offered != self._offered:
            self._offered = offered
            icons = {each.name: mark_icon(each) for each in corpus.classes}
            self.filter.offer(filters_for(corpus), icons)
            self.table.fit()
        self.filter.show_value(source.among)
        if self.search.text() != source.search:
            self.search.setText(source.search)
        self._show_selection()
        self._show_count()
        self.table.viewport().update()

    def _offer_answers(self) -> None:
        fill_with_answers(self._answers, self.state.corpus, self._label_all)

    def _label_all(self, answer: Labels) -> None:
        rows, before = self.table.texts.rows, self.state.corpus.labels
        labelling.give(self.state, rows, answer, only_add=True)
        after = self.state.corpus.labels
        changed = [row for row in rows if before[row] != after[row]]
        had = sum(before[row] is not None for row in changed)
        texts, name = counted(len(changed), "text"), labelling.label_names(answer)
        if labelling.toggles(self.state.corpus, answer):
            news = f"Added the label “{name}” to {texts}."
        elif had:
            news = f"Changed {texts} to “{name}”. {had:,} of them had a different label before."
        else:
            news = f"Changed {texts} to “{name}”."
        self.state.tell(f"{news} {undo_hint()}" if changed else "No label was changed.")

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _filter_chosen(self) -> None:
        self._find()
        self.table.setFocus()

    def _find(self) -> None:
        self.source.find(self.search.text(), self.filter.value)

    def _selection_made(self) -> None:
        self.source.select(self.table.spans(), self.table.leading_row())

    def _edit_text(self) -> None:
        commands.edit_selected(self, self.state)

    def _show_menu(self, place: QPoint) -> None:
        state, menu = self.state, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if count := len(self.source.selected_lines()):
            give = partial(commands.label_selected, state)
            fill_with_answers(menu.addMenu("Label as"), state.corpus, give)
            add_action(menu, "Edit text…\tF2", self._edit_text).setEnabled(count == 1)
            delete = partial(commands.delete_selected, state)
            add_action(menu, f"Delete {counted(count, 'text')}\tDel", delete)
            menu.addSeparator()
        add_table_actions(menu, self, state, self.table)
        menu.popup(self.table.viewport().mapToGlobal(place))

    def _show_rows(self, listed: ListedTexts) -> None:
        self._listed, bar = listed, self.table.verticalScrollBar()
        place = bar.value() if listed.keeps_scroll else 0
        self.table.advice = _NO_MATCH if len(listed.searched) else _NO_TEXTS
        self.table.texts.show_rows(self.source.corpus, listed.rows)
        self.table.fit()
        self.table.scrollToTop()
        bar.setValue(place)

    def _show_selection(self) -> None:
        table, selected = self.table, self.state.selected_row
        if self.source.corpus.texts is not self.state.corpus.texts:
            return  # An edit is under way, so the lines are those of the texts before it.
        if table.leading_row() != selected or table.spans() != self.source.selected_spans():
            line = self.source.line_of(selected)
            if line is None:
                table.clearSelection()
            else:
                table.select_line(line)

    def _show_count(self) -> None:
        source, corpus, shown = self.source, self.source.corpus, len(self.source.listed.rows)
        everything = f"{len(corpus):,}"
        self.count.setText(everything if shown == len(corpus) else f"{shown:,} of {everything}")
        self.bulk.setText(f"Label all {shown:,} as…")
        self.bulk.setVisible(source.is_narrowed and shown > 0 and bool(corpus.classes))
        relabelled = source.listed.searched.labels is not corpus.labels
        self.again.setVisible(relabelled and source.among is not Among.ALL)
