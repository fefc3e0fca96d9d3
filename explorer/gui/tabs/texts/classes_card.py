"""The card around the classes: making another, and how far the labelling has got."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Signal
from PySide6.QtWidgets import QLineEdit, QProgressBar

from explorer.corpus import edits
from explorer.corpus.corpus import LabelClass
from explorer.explain.hints import hint
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.tabs.texts.class_list import ClassList
from explorer.gui.tabs.texts.commands import label_selected
from explorer.gui.tabs.texts.editors import class_menu
from explorer.gui.tabs.texts.queue_source import QueueSource
from explorer.gui.widgets.basics import button, label, row, tick_box
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card


class ClassesCard(Card):
    ready = Signal()
    """The user has no more classes to make."""

    def __init__(self, state: State, style: PanelStyle) -> None:
        seal = (state.seal_changed, state.player.dataset_changed)
        super().__init__(state, style, state.corpus_changed, state.selection_changed, *seal)
        self.classes = ClassList()
        self.hint = label(role="note", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Texts labelled")
        self.labelled = label(role="note")
        self.name = QLineEdit(placeholderText="New class")
        self.name.setAccessibleName("The name of a new class")
        self.name.returnPressed.connect(self._add)
        self.name.installEventFilter(self)
        adding = row(self.name, button("", self._add, tip="Add this class", icon="add"), spacing=6)
        self.several = tick_box("Allow several labels per text")
        self.several.setToolTip(
            "The model then makes a separate yes-or-no decision for each label."
        )
        self.several.clicked.connect(self._switch)
        self.classes.chosen.connect(partial(label_selected, state))
        self.classes.menu_wanted.connect(self._show_menu)
        body = (self.hint, adding, (self.classes, 1), self.several, self.progress, self.labelled)
        self.fill("classes", "Classes", [None], *body, spacing=8)

    def refresh(self) -> None:
        corpus, selected = self.state.corpus, self.state.selected_row
        if selected in sealed_texts(self.state).rows:
            selected = None
        self.classes.show_classes(corpus, None if selected is None else corpus.labels[selected])
        self.several.setChecked(corpus.multi_label)
        self.progress.setRange(0, max(1, len(corpus)))
        self.progress.setValue(corpus.labelled_count)
        self.labelled.setText(f"{corpus.labelled_count:,} of {len(corpus):,} texts labelled")
        if len(corpus.classes) < 2:
            advice = "You need at least two classes. To add one, type its name and press Enter."
        elif self.name.hasFocus():
            advice = "Type the name of another class, or press Enter to start labelling."
        elif corpus.multi_label:
            advice = "Press a number key or click a class to add or remove its label."
        else:
            advice = "Press a number key or click a class to label the selected text."
        self.hint.setText(hint(advice))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.invalidate()
        return False

    def _switch(self, multi_label: bool) -> None:
        self.state.edit(partial(edits.set_multi_label, multi_label=multi_label))
        self.invalidate()

    def _show_menu(self, label_class: LabelClass, place: QPoint) -> None:
        class_menu(self, self.state, label_class).popup(place)

    def _add(self) -> None:
        # The focus stays here after a class is made, or the digits of the next name would label.
        if not self.name.text() and self.state.corpus.classes:
            QueueSource.of(self.state).choose_view(None in self.state.corpus.labels)
            self.ready.emit()
        elif self.state.edit(partial(edits.add_class, name=self.name.text())):
            self.name.clear()
            self.classes.scrollToBottom()
