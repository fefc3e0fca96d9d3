"""A menu of all that a text can be labelled as."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from explorer.corpus.corpus import Corpus, Labels
from explorer.gui.phrasing import as_caption
from explorer.gui.state import labelling
from explorer.gui.theme.marks import mark_icon
from explorer.gui.widgets.basics import add_action


def fill_with_answers(menu: QMenu, corpus: Corpus, give: Callable[[Labels], None]) -> None:
    menu.clear()
    menu.setStyleSheet("QMenu { menu-scrollable: 1 }")
    menu.setEnabled(bool(corpus.classes))
    for _, answer in labelling.answers(corpus):
        action = add_action(menu, as_caption(labelling.answer_name(answer)), partial(give, answer))
        action.setIcon(mark_icon(corpus.class_named[answer[0]] if answer else None))
