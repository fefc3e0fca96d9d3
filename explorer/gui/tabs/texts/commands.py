"""Labelling, editing and deleting the selected texts, in either view of them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.corpus import edits
from explorer.corpus.corpus import Labels
from explorer.gui.phrasing import undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.tabs.texts import editors
from explorer.gui.tabs.texts.queue_source import QueueSource
from explorer.gui.tabs.texts.table_source import TableSource
from explorer.wording import counted


def label_selected(state: State, answer: Labels) -> None:
    """Label the selected texts and move on. A text that can have several labels stays."""
    queue, table, rows = QueueSource.of(state), TableSource.of(state), _selected_rows(state)
    if queue.one_at_a_time:
        queue.give(answer)
    elif rows:
        last, listed = table.line_of(rows[-1]), table.listed.rows
        labelling.give(state, rows, answer)
        if last is not None and not labelling.toggles(state.corpus, answer):
            table.select(set(), listed[min(last + 1, len(listed) - 1)])
    else:
        state.tell("Select a text first, then choose its class.")


def edit_selected(parent: QWidget, state: State) -> None:
    if state.selected_row is not None:
        with TableSource.of(state).keeping_search():
            editors.edit_text(parent, state, state.selected_row)


def delete_selected(state: State) -> None:
    rows = _selected_rows(state)
    if not rows:
        return
    with TableSource.of(state).keeping_search(deleted=rows):
        state.edit(partial(edits.delete_texts, rows=rows))
    # The row now holds another text. If that has a label, go on to one that waits.
    queue, at = QueueSource.of(state), state.selected_row
    if queue.one_at_a_time and at is not None and state.corpus.labels[at] is not None:
        queue.go_on()
    state.tell(f"Deleted {counted(len(rows), 'text')}. {undo_hint()}")


def _selected_rows(state: State) -> list[int]:
    table = TableSource.of(state)
    lines = [] if QueueSource.of(state).one_at_a_time else table.selected_lines()
    if lines:
        return [table.listed.rows[line] for line in lines]
    return [] if state.selected_row is None else [state.selected_row]
