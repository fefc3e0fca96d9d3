"""Giving labels, which is the same in the table, one text at a time and on the map."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, LabelClass, Labels
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.wording import one_line

NO_LABEL_KEY = "-"
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def key_of(label_class: LabelClass) -> str:
    """The first nine slots have a number key."""
    return str(label_class.slot + 1) if label_class.slot < 9 else ""


def answers(corpus: Corpus) -> list[tuple[str, Labels]]:
    """All that a text can be given, each with its key or with ""."""
    if not corpus.classes:
        return []
    found: list[tuple[str, Labels]] = [(key_of(each), (each.name,)) for each in corpus.classes]
    return [*found, *([(NO_LABEL_KEY, ())] if corpus.multi_label else []), ("0", None)]


def keyed_answers(corpus: Corpus) -> dict[str, Labels]:
    return {key: answer for key, answer in answers(corpus) if key}


def typed(event: QKeyEvent) -> str:
    """The character of a key that is not part of a shortcut, or ""."""
    plain = event.text().isprintable() and not event.modifiers() & _COMMAND_KEYS
    return event.text() if plain else ""


def label_names(labels: Labels) -> str:
    if labels is None:
        return "not labelled"
    return one_line(", ".join(labels)) or "no label applies"


def answer_name(answer: Labels) -> str:
    return label_names(answer) if answer else label_names(answer).capitalize()


def toggles(corpus: Corpus, answer: Labels) -> bool:
    """Whether the answer is one label among several, so that the text may need more."""
    return bool(answer) and corpus.multi_label


def give(state: State, rows: Sequence[int], answer: Labels, *, only_add: bool = False) -> None:
    """Sealed test texts keep their labels."""
    before, sealed = state.corpus, sealed_texts(state).rows
    if not sealed.isdisjoint(rows):
        rows = [row for row in rows if row not in sealed]
        state.tell("Sealed test texts keep their labels. You can unseal them in the Evaluate tab.")
        if not rows:
            return
    if answer and before.multi_label:
        change = edits.add_label if only_add else edits.toggle_label
        state.edit(partial(change, rows=rows, name=answer[0]))
    else:
        state.edit(partial(edits.set_labels, rows=rows, labels=answer))
    if state.corpus is not before:
        ensure_model(state)


def ensure_model(state: State) -> None:
    """At step 0 every weight is 0, whatever the labels, so there would be nothing to see."""
    if not state.player.point and not state.player.playing:
        state.player.go_to_end()
