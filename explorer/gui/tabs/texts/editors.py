"""The dialogs that change a text or a class's name, and a class's menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QColorDialog, QDialog, QLineEdit, QMenu, QPlainTextEdit, QWidget

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, LabelClass
from explorer.errors import Refusal
from explorer.gui.phrasing import as_caption, key_name, undo_hint
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.theme.marks import mark_icon
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, column, label, row
from explorer.wording import counted, one_line


class _EditDialog(QDialog):
    """A refused edit leaves the dialog open, with the reason and with what was typed."""

    def __init__(
        self, parent: QWidget, state: State, box: QWidget, edit: Callable[[Corpus], Corpus]
    ) -> None:
        super().__init__(parent)
        self._state, self._edit = state, edit
        self.problem = label(role="warning", wrap=True)
        keep = button("Change", self._keep, "primary", tip=key_name("Ctrl+Return"))
        keep.setDefault(True)
        keys = label(
            f"Press {key_name('Ctrl+Return')} to finish."
            if isinstance(box, QPlainTextEdit)
            else "",
            "note",
        )
        buttons = row((self.problem, 1), keys, button("Cancel", self.reject), keep)
        self.setLayout(column((box, 1), buttons, spacing=12, margin=16))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._keep)
        box.setFocus()

    def ask(self, title: str, width: int, height: int = 0) -> None:
        self.setWindowTitle(title)
        self.resize(theme().px(width), theme().px(height))
        self.exec()

    def _keep(self) -> None:
        try:
            corpus = self._edit(self._state.corpus)
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        else:
            self._state.edit(lambda _: corpus)
            self.accept()


def edit_text(parent: QWidget, state: State, at: int) -> None:
    if at in (sealed := sealed_texts(state)).rows:
        state.tell(sealed.hint)
        return
    box = QPlainTextEdit(state.corpus.texts[at], tabChangesFocus=True)
    box.setAccessibleName("The text")
    box.moveCursor(QTextCursor.MoveOperation.End)

    def edit(corpus: Corpus) -> Corpus:
        if not box.document().isModified():
            return corpus
        # toPlainText would turn no-break spaces into spaces.
        return edits.set_text(corpus, at, box.document().toRawText().replace("\u2029", "\n"))

    _EditDialog(parent, state, box, edit).ask(f"Edit text {at + 1:,}", 620, 280)


def class_menu(parent: QWidget, state: State, label_class: LabelClass) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    add_action(menu, "Rename…", partial(_rename, parent, state, label_class.name))
    colours = menu.addMenu("Colour")
    for number, colour in enumerate(theme().classes, 1):
        action = add_action(
            colours, f"Colour {number}", partial(_recolour, state, label_class, colour)
        )
        action.setIcon(mark_icon(LabelClass(label_class.name, label_class.slot, colour)))
    colours.addSeparator()
    add_action(colours, "Another colour…", partial(_pick_colour, parent, state, label_class))
    add_action(colours, "Default colour", partial(_recolour, state, label_class, None))
    merging = menu.addMenu("Merge into")
    merging.setEnabled(len(state.corpus.classes) > 1)
    merging.setStyleSheet("QMenu { menu-scrollable: 1 }")
    for other in state.corpus.classes:
        if other != label_class:
            merge = partial(_merge, state, label_class.name, other.name)
            add_action(merging, as_caption(other.name), merge).setIcon(mark_icon(other))
    menu.addSeparator()
    add_action(
        menu, "Remove the class but keep its texts", partial(_remove, state, label_class.name)
    )
    return menu


def _rename(parent: QWidget, state: State, name: str) -> None:
    box = QLineEdit(name)
    box.setAccessibleName("The class's name")
    box.selectAll()
    editor = _EditDialog(
        parent, state, box, lambda corpus: edits.rename_class(corpus, name, box.text())
    )
    editor.ask("Rename the class", 460)


def _recolour(state: State, label_class: LabelClass, colour: str | None) -> None:
    state.edit(partial(edits.recolour_class, name=label_class.name, colour=colour))


def _pick_colour(parent: QWidget, state: State, label_class: LabelClass) -> None:
    colour = QColorDialog.getColor(
        QColor(theme().class_colour(label_class)), parent, "Class colour"
    )
    if colour.isValid():
        _recolour(state, label_class, colour.name())


def _merge(state: State, name: str, into: str) -> None:
    moved = counted(state.corpus.class_sizes[name], "text")
    state.edit(partial(edits.merge_classes, name=name, into=into), merged_into=into)
    state.tell(f"Merged “{one_line(name)}” ({moved}) into “{one_line(into)}”. {undo_hint()}")


def _remove(state: State, name: str) -> None:
    affected = counted(state.corpus.class_sizes[name], "text")
    state.edit(partial(edits.remove_class, name=name))
    state.tell(
        f"Removed the class “{one_line(name)}” and took its label off {affected}. {undo_hint()}"
    )
