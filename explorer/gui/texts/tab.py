"""The Texts tab: read, search, add and label texts."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy

from explorer.corpus import edits
from explorer.corpus.corpus import LabelClass
from explorer.gui.state import State
from explorer.gui.texts.about_card import AboutCard
from explorer.gui.texts.add_card import AddCard
from explorer.gui.texts.classes_card import ClassesCard, key_of
from explorer.gui.texts.reader_card import ReaderCard
from explorer.gui.texts.table_card import TableCard
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import column, row
from explorer.gui.widgets.painted import width_of
from explorer.gui.widgets.view import View

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class TextsTab(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.corpus_changed)
        self.listing = TableCard(state)
        self.table = self.listing.table
        self.classes = ClassesCard(state)
        self.about = AboutCard(state)
        self.reader = ReaderCard(state, self.table)
        self.adding = AddCard(state)
        for each in (self.listing, self.reader, self.adding):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        stage = column((self.listing, 3), (row((self.reader, 16), (self.adding, 9)), 1))
        self.setLayout(row(column((self.classes, 1), self.about), (stage, 1), margin=8))

        # A click on anything that takes no keys brings them to the table, so number keys work.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.table)
        self.classes.classes.chosen.connect(self.give_label)
        self.classes.ready.connect(self.table.setFocus)
        self.adding.added.connect(self.table.setFocus)

    def refresh(self) -> None:
        t, corpus = theme(), self.state.corpus
        self.about.show_description(corpus.description)
        # Long class names often differ only at their ends, so the side widens to show them.
        longest = max((each.name[:80] for each in corpus.classes), key=len, default="")
        wanted = round(width_of(longest, t.font())) + t.px(140)
        for card in (self.classes, self.about):
            card.setFixedWidth(min(max(wanted, t.px(244)), t.px(380)))

    def give_label(self, label_class: LabelClass | None) -> None:
        """Label the selected texts and move on. A text that can have several labels stays."""
        lines, shown = self.table.selected_lines(), self.table.texts.rows
        rows = [shown[line] for line in lines]
        if not rows:
            self.state.tell("Select a text first, then choose its class.")
        elif label_class and self.state.corpus.multi_label:
            self.state.edit(partial(edits.toggle_label, rows=rows, name=label_class.name))
        else:
            labels = (label_class.name,) if label_class else None
            if self.state.edit(partial(edits.set_labels, rows=rows, labels=labels)):
                self.table.select_line(min(lines[-1] + 1, len(shown) - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keyed = {key: each for each in (*self.state.corpus.classes, None) if (key := key_of(each))}
        if event.text() not in keyed or event.modifiers() & _COMMAND_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # A key held too long must not label texts unread.
            self.give_label(keyed[event.text()])
