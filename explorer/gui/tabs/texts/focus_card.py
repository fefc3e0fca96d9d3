"""One text at a time: a key labels it and brings the next.

The text shown is the selected text, and only the user changes that. A new ranking decides what
comes next, never what is on screen.
"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar

from explorer.corpus.corpus import Part
from explorer.corpus.search import find_classes
from explorer.explain.hints import hint
from explorer.explain.labelling_queue import scores_of
from explorer.gui.plots.map.callouts import verdict
from explorer.gui.state import labelling
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.tabs.texts.keys import MOST_KEYS, KeyPad, LabelKey
from explorer.gui.tabs.texts.queue_source import QueueSource
from explorer.gui.tabs.texts.side_cards import TextPane, label_entries, show_selected_text
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import ENTER_KEYS, button, column, label, row, tick_box
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Legend
from explorer.gui.widgets.painted import RIGHT, Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.wording import counted

_ORDERS = {"random": "In random order", "file": "In file order", "unsure": "Least confident first"}
_SCROLL = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class FocusCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        seal = (state.seal_changed, state.player.dataset_changed)
        super().__init__(state, style, state.corpus_changed, state.selection_changed, *seal)
        self.source = QueueSource.shown_in(self)
        self.labels, self.left = Legend(), label(role="muted")
        self.order = Dropdown("Order", _ORDERS, then=self._order_chosen)
        self.order.setToolTip(
            "This decides which text comes next. Only a random order gives a fair estimate of the "
            "accuracy."
        )
        self.guessing = tick_box("Show the prediction")
        self.guessing.setToolTip("Untick this so that the model's prediction cannot influence you.")
        self.guessing.clicked.connect(self.source.show_guess)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Texts labelled")
        self.text = TextPane("huge")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.guess, self.last = Readout(), Readout(size="small", align=RIGHT)
        self.pad = KeyPad()
        self.name = QLineEdit(placeholderText="Type a class name and press Enter")
        self.name.setAccessibleName("Find a class")
        self.name.setFixedWidth(theme().px(260))
        self.back = button(
            "←  Back", self.source.go_back, tip="Go back to the previous text (Left arrow key)"
        )
        self.skip = button(
            "Skip  →",
            self.source.go_on,
            tip="Go to the next text (Right arrow key, or Enter if this text has a label)",
        )
        moves = row(self.back, self.skip, (self.last, 1))
        # Above the text, the keys are near its first line and stay still whatever its length.
        keys = column(self.pad, row((self.guess, 1), self.name), spacing=10)
        body = column(keys, (self.text, 1), moves, spacing=24, margin=16)
        choices = row(self.left, self.guessing, self.order, spacing=14)
        self.fill("text", "Text", [(self.labels, 1), choices], self.progress, (body, 1))

        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.pad.chosen.connect(self.source.give)
        self.source.answered.connect(self._stop_typing)
        self.name.textChanged.connect(self.invalidate)
        state.player.frame_shown.connect(self._show_guess)
        state.opened.connect(self.name.clear)

    def refresh(self) -> None:
        corpus, at = self.state.corpus, self.state.selected_row
        waiting = len(corpus) - corpus.labelled_count
        self.title.setText("One at a time" if at is None else f"Text {at + 1:,}")
        self.labels.show_entries(label_entries(self.state))
        self.left.setText(f"{waiting:,} left to label")
        self.progress.setRange(0, max(1, len(corpus)))
        self.progress.setValue(corpus.labelled_count)
        if not len(corpus):
            advice = "There are no texts yet. Add some in the table."
        elif waiting:
            advice = f"You have {counted(waiting, 'text')} left to label. "
            advice += hint("Press → for the next one.")
        else:
            advice = "Every text is labelled. See the model in the Train tab."
        show_selected_text(self.text, self.state, advice)
        self.skip.setText("Skip  →" if at is not None and corpus.labels[at] is None else "Next  →")
        self.name.setVisible(not all(map(labelling.key_of, corpus.classes)))
        if self.state.history.can_redo:
            self.source.last_label = ""
        self.last.show_text(self.source.last_label, theme().muted)
        self.order.show_value(self.source.order)
        self.guessing.setChecked(self.source.shows_guess)
        self._show_keys()
        self._show_guess()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, character, state = event.key(), labelling.typed(event), self.state
        if self.name.hasFocus():
            if key == Qt.Key.Key_Escape:
                self._stop_typing()
            elif key in ENTER_KEYS and self.name.text() and self.pad.keys:
                self.source.give(self.pad.keys[0].answer)
        elif key == Qt.Key.Key_Right:
            self.source.go_on()
        elif key == Qt.Key.Key_Left:
            self.source.go_back()
        elif key in ENTER_KEYS:
            if state.selected_row is None or state.corpus.labels[state.selected_row] is not None:
                self.source.go_on()
        elif key in _SCROLL:
            self.text.keyPressEvent(event)
        elif character.strip() and not character.isdigit() and self._starts_a_name(character):
            self.name.setFocus()
            self.name.setText(character)
        else:
            super().keyPressEvent(event)

    def _starts_a_name(self, character: str) -> bool:
        return self.name.isVisible() and character not in labelling.keyed_answers(self.state.corpus)

    def _stop_typing(self) -> None:
        self.name.clear()
        if self.isVisible():
            self.setFocus()

    def _show_keys(self) -> None:
        corpus, at, query = self.state.corpus, self.state.selected_row, self.name.text()
        if at in sealed_texts(self.state).rows:
            at = None
        held = None if at is None else corpus.labels[at]
        offered = [(cap, each) for cap, each in labelling.answers(corpus) if each is not None]
        room = min(len(offered), MOST_KEYS if corpus.multi_label else MOST_KEYS - 1)
        if query:
            found = enumerate(find_classes(corpus, query)[:room])
            offered = [("" if place else "Enter", (each.name,)) for place, each in found]
        keys = [
            LabelKey(cap, each, corpus.class_named[each[0]], each[0] in (held or ()))
            if each
            else LabelKey(cap, each, None, held == ())
            for cap, each in offered
            if cap or query
        ]
        self.pad.show_keys(keys, room)
        self.pad.setVisible(at is not None)
        if query:
            self.last.show_text(
                "" if keys else "No class has that name. Press Esc to cancel.", theme().danger
            )

    def _show_guess(self) -> None:
        if self.isVisible():
            self.guess.show_text(self._guess(), theme().muted)

    def _guess(self) -> str:
        state, at, snapshot = self.state, self.state.selected_row, self.state.snapshot
        if at is None or at in sealed_texts(state).rows:
            return ""
        if not state.corpus.classes:
            return hint("First add the classes: type a name on the left and press Enter.")
        if not self.source.shows_guess:
            return ""
        if state.corpus.parts[at] == Part.TEST:
            return "This text is in the test set, so no prediction is shown."
        if snapshot is None:
            return "A prediction appears when you have labelled texts of two classes."
        if (scores := scores_of(snapshot, state.corpus, at)) is not None:
            return f"The model predicts {verdict(snapshot, scores)}."
        return "A prediction appears after your next label." if snapshot.untrained else ""

    def _order_chosen(self, order: str) -> None:
        self.source.choose_order(order)
        self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_guess()
