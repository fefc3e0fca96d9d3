"""The Texts tab: read, search, add, edit and label texts."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from explorer.corpus import edits
from explorer.corpus.corpus import Labels
from explorer.gui.phrasing import undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.tabs.texts import editors
from explorer.gui.tabs.texts.classes_card import ClassesCard
from explorer.gui.tabs.texts.clusters_card import ClustersCard
from explorer.gui.tabs.texts.focus_card import FocusCard
from explorer.gui.tabs.texts.side_cards import AboutCard, AddCard, ReaderCard
from explorer.gui.tabs.texts.table_card import TableCard, fill_with_answers
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import (
    DELETE_KEYS,
    add_action,
    button,
    column,
    fill_room,
    holder,
    row,
)
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.painted import width_of
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table_menu import add_table_actions
from explorer.gui.widgets.view import Pages, View
from explorer.wording import counted


class TextsTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.corpus_changed, state.selection_changed, state.scene.changed)
        self.listing = TableCard(state, style)
        self.table = self.listing.table
        self.classes = ClassesCard(state, style)
        self.about = AboutCard(state, style)
        self.reader = ReaderCard(state, style, self.table)
        self.adding = AddCard(state, style)
        self.single = FocusCard(state, style)
        self.view = Choices(
            {False: "Table", True: "One at a time", "clusters": "k-means"}, self._choose_view
        )
        self._one_at_a_time = False
        self.clusters = Pages({"clusters": partial(ClustersCard, state, style)})
        self.edit = button("Edit text…", self.edit_text, "quiet", tip="F2, or double-click it")
        self.delete = button("Delete", self.delete_texts, "quiet", tip="Delete the selected texts")
        fill_room(self.listing, self.reader, self.adding, self.single)
        below = row((self.reader, 16), (self.adding, 9))
        self._tabular = holder(column((self.listing, 3), (below, 1)))
        bar = holder(row(self.view, None, self.edit, self.delete, margin=4), "card")
        body = column((self._tabular, 1), (self.single, 1), (self.clusters, 1))
        self._side = holder(column((self.classes, 1), self.about))
        self.setLayout(column(bar, (row(self._side, (body, 1)), 1), margin=8))

        # A click on anything that takes no keys brings them to the texts, so number keys work.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.classes.classes.chosen.connect(self.give_label)
        self.classes.ready.connect(self._start_labelling)
        self.adding.added.connect(self.table.setFocus)
        self.table.doubleClicked.connect(self.edit_text)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._show_menu)
        state.opened.connect(self._opened)
        self._opened()

    def refresh(self) -> None:
        t, corpus = theme(), self.state.corpus
        self.about.show_description(corpus.description)
        # Long class names often differ only at their ends, so the side widens to show them.
        longest = max((each.name[:80] for each in corpus.classes), key=len, default="")
        wanted = round(width_of(longest, t.font())) + t.px(164)
        self._side.setFixedWidth(min(max(wanted, t.px(244)), t.px(400)))
        for each in (self.edit, self.delete):
            each.setEnabled(self.state.selected_row is not None)
        if self.state.scene.choices.texts_clusters != (self.view.value == "clusters"):
            self.show_view(self._one_at_a_time)

    def _choose_view(self, view: bool | str) -> None:
        self.state.scene.set(texts_clusters=view == "clusters")
        self.show_view(view if isinstance(view, bool) else self._one_at_a_time)

    def show_view(self, one_at_a_time: bool) -> None:
        """k-means takes the place of either view, for as long as the scene says so."""
        self._one_at_a_time, clusters = one_at_a_time, self.state.scene.choices.texts_clusters
        self.view.show_value("clusters" if clusters else one_at_a_time)
        for part in (self.single, self._tabular, self.clusters):
            part.hide()
        for own in (self._side, self.edit, self.delete):
            own.setVisible(not clusters)
        keyed: QWidget = self.single if one_at_a_time else self.table
        if clusters:
            keyed = self.clusters.open("clusters")
            self.clusters.show()
        elif one_at_a_time:
            self.single.show()
            self.single.start()
        else:
            self._tabular.show()
        self.setFocusProxy(keyed)
        if self.isVisible():
            keyed.setFocus()

    def give_label(self, answer: Labels) -> None:
        """Label the selected texts and move on. A text that can have several labels stays."""
        if self.view.value:
            self.single.give(answer)
        elif lines := self.table.selected_lines():
            labelling.give(self.state, self._selected_rows(), answer)
            if not labelling.toggles(self.state.corpus, answer):
                self.table.select_line(min(lines[-1] + 1, len(self.table.texts.rows) - 1))
        else:
            self.state.tell("Select a text first, then choose its class.")

    def edit_text(self) -> None:
        if self.state.selected_row is not None:
            with self.listing.keeping_search():
                editors.edit_text(self, self.state, self.state.selected_row)

    def delete_texts(self) -> None:
        state, rows = self.state, self._selected_rows()
        if not rows:
            return
        with self.listing.keeping_search(deleted=rows):
            state.edit(partial(edits.delete_texts, rows=rows))
        # The row now holds another text. If that has a label, go on to one that waits.
        at = state.selected_row
        if self.view.value and at is not None and state.corpus.labels[at] is not None:
            self.single.go_on()
        state.tell(f"Deleted {counted(len(rows), 'text')}. {undo_hint()}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keyed, character = labelling.keyed_answers(self.state.corpus), labelling.typed(event)
        # Neither a key held too long nor one pressed over k-means may change texts unread.
        if event.isAutoRepeat() or self.view.value == "clusters":
            event.ignore()
        elif character in keyed:
            self.give_label(keyed[character])
        elif event.key() in DELETE_KEYS and not self.classes.classes.hasFocus():
            self.delete_texts()
        elif event.key() == Qt.Key.Key_F2:
            self.edit_text()
        else:
            super().keyPressEvent(event)

    def _selected_rows(self) -> list[int]:
        if self.view.value:
            return [] if self.state.selected_row is None else [self.state.selected_row]
        return [self.table.texts.rows[line] for line in self.table.selected_lines()]

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if count := self.table.selected_count():
            fill_with_answers(menu.addMenu("Label as"), self.state.corpus, self.give_label)
            add_action(menu, "Edit text…\tF2", self.edit_text).setEnabled(count == 1)
            add_action(menu, f"Delete {counted(count, 'text')}\tDel", self.delete_texts)
            menu.addSeparator()
        add_table_actions(menu, self, self.state, self.table)
        menu.popup(self.table.viewport().mapToGlobal(place))

    def _start_labelling(self) -> None:
        self.show_view(None in self.state.corpus.labels)

    def _opened(self) -> None:
        corpus = self.state.corpus
        self.show_view(bool(corpus.classes) and corpus.mostly_unlabelled)
