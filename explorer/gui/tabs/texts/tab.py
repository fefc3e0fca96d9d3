"""The Texts tab: read, search, add, edit and label texts."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.tabs.texts import commands
from explorer.gui.tabs.texts.classes_card import ClassesCard
from explorer.gui.tabs.texts.clusters_card import ClustersCard
from explorer.gui.tabs.texts.focus_card import FocusCard
from explorer.gui.tabs.texts.partner_card import PartnerCard
from explorer.gui.tabs.texts.queue_source import QueueSource
from explorer.gui.tabs.texts.side_cards import AboutCard, AddCard, ReaderCard
from explorer.gui.tabs.texts.table_card import TableCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import (
    DELETE_KEYS,
    button,
    column,
    fill_room,
    holder,
    row,
)
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.painted import width_of
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Pages, View


class TextsTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        source = QueueSource.of(state)
        watched = state.corpus_changed, state.selection_changed, state.scene.changed
        super().__init__(state, *watched, source.changed)
        self.source = source
        self.listing = TableCard(state, style)
        self.table = self.listing.table
        self.classes = ClassesCard(state, style)
        self.about = AboutCard(state, style)
        self.reader = ReaderCard(state, style)
        self.adding = AddCard(state, style)
        self.single = FocusCard(state, style)
        self.partner = PartnerCard(state, style)
        views = {
            False: "Table",
            True: "One at a time",
            "partner": "A classmate's labels",
            "clusters": "k-means",
        }
        self.view = Choices(views, self._choose_view)
        self.clusters = Pages({"clusters": partial(ClustersCard, state, style)})
        edit = partial(commands.edit_selected, self, state)
        delete = partial(commands.delete_selected, state)
        self.edit = button(
            "Edit text…", edit, "quiet", tip="Edit the selected text (F2, or double-click the text)"
        )
        self.delete = button("Delete", delete, "quiet", tip="Delete the selected texts")
        fill_room(self.listing, self.reader, self.adding, self.single, self.partner)
        below = row((self.reader, 16), (self.adding, 9))
        self._tabular = holder(column((self.listing, 3), (below, 1)))
        bar = holder(row(self.view, None, self.edit, self.delete, margin=4), "card")
        body = column((self._tabular, 1), (self.single, 1), (self.partner, 1), (self.clusters, 1))
        self._side = holder(column((self.classes, 1), self.about))
        self.setLayout(column(bar, (row(self._side, (body, 1)), 1), margin=8))

        # A click on anything that takes no keys brings them to the texts, so number keys work.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.classes.ready.connect(self._show_view)
        self.adding.added.connect(self.table.setFocus)
        state.opened.connect(self._show_view)
        self._show_view()

    def refresh(self) -> None:
        t, corpus = theme(), self.state.corpus
        self.about.setVisible(bool(corpus.description))
        # Long class names often differ only at their ends, so the side widens to show them.
        longest = max((each.name[:80] for each in corpus.classes), key=len, default="")
        wanted = round(width_of(longest, t.font())) + t.px(164)
        self._side.setFixedWidth(min(max(wanted, t.px(256)), t.px(400)))
        for each in (self.edit, self.delete):
            each.setEnabled(self.state.selected_row is not None)
        if self._wanted_view() != self.view.value:
            self._show_view()

    def _wanted_view(self) -> bool | str:
        choices = self.state.scene.choices
        if choices.texts_clusters:
            return "clusters"
        return "partner" if choices.texts_partner else self.source.one_at_a_time

    def _choose_view(self, view: bool | str) -> None:
        if isinstance(view, bool):
            # The old view must not come into sight on the way out of k-means.
            self.source.one_at_a_time = view
        self.state.scene.set(texts_clusters=view == "clusters", texts_partner=view == "partner")
        self.source.choose_view(self.source.one_at_a_time)
        self._show_view()

    def _show_view(self) -> None:
        view = self._wanted_view()
        self.view.show_value(view)
        for part in (self._side, self.edit, self.delete):
            part.setVisible(isinstance(view, bool))
        self._tabular.setVisible(view is False)
        self.single.setVisible(view is True)
        self.partner.setVisible(view == "partner")
        self.clusters.setVisible(view == "clusters")
        keyed: QWidget = self.single if view else self.table
        if view == "partner":
            keyed = self.partner
        elif view == "clusters":
            keyed = self.clusters.open("clusters")
        self.setFocusProxy(keyed)
        if self.isVisible():
            keyed.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keyed, character = labelling.keyed_answers(self.state.corpus), labelling.typed(event)
        # Neither a key held too long nor one pressed over another view may change texts unread.
        if event.isAutoRepeat() or isinstance(self.view.value, str):
            event.ignore()
        elif character in keyed:
            commands.label_selected(self.state, keyed[character])
        elif event.key() in DELETE_KEYS and not self.classes.classes.hasFocus():
            commands.delete_selected(self.state)
        elif event.key() == Qt.Key.Key_F2:
            commands.edit_selected(self, self.state)
        else:
            super().keyPressEvent(event)
